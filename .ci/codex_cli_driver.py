"""Runs the real Codex CLI inside the sandbox, against a mock of the Responses API.

A job is {"program", "runs": [{"cwd", "env", "words", "replies"}]}. For each run it prints the
exit status, the output, and the requests that reached the mock.
"""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 4321, "output_tokens": 21, "total_tokens": 4342}
DONE = {
    "type": "message",
    "role": "assistant",
    "content": [{"type": "output_text", "text": "Done."}],
}


class Mock(BaseHTTPRequestHandler):
    requests, replies = [], []

    def do_POST(self):
        self.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        items = self.replies.pop(0) if self.replies else [DONE]
        events = [
            {"type": "response.created", "response": {"id": "r"}},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {"id": "r", "usage": USAGE}},
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def run(program, port, cwd, words, env=(), replies=()):
    Mock.requests[:], Mock.replies[:] = [], replies
    provider = f'{{name="mock", base_url="http://127.0.0.1:{port}/v1", wire_api="responses"}}'
    settings = [
        f"model_providers.mock={provider}",
        'model_provider="mock"',
        "analytics.enabled=false",
        "features.plugins=false",
        "check_for_update_on_startup=false",
    ]
    done = subprocess.run(
        [program, *(word for setting in settings for word in ("-c", setting)), *words],
        cwd=cwd,
        env=os.environ | dict(env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
    )
    out, err = (data.decode("utf-8", "replace") for data in (done.stdout, done.stderr))
    return {"status": done.returncode, "out": out, "err": err, "requests": [*Mock.requests]}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    json.dump([run(job["program"], server.server_port, **one) for one in job["runs"]], sys.stdout)
