"""Runs the real Codex CLI inside the sandbox, against a mock of the Responses API.

A job is {"program", "runs"}, each run being the arguments of `run`. For each it prints the exit
status, the output, the requests that reached the mock, and the locks held during consolidation.
"""

import fcntl
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

USAGE = {"input_tokens": 4321, "output_tokens": 21, "total_tokens": 4342}
DONE = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "OK"}]}
CONSOLIDATION_MARK = b"phase2_workspace_diff.md"


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        server.requests.append(json.loads(body))
        if CONSOLIDATION_MARK in body:
            server.locked = [str(lock) for lock in server.home.glob("*.lock") if is_locked(lock)]
            server.may_answer.set()
        # The program would exit with its own answer, and take consolidation with it.
        server.may_answer.wait(20)
        items = server.replies.pop(0) if server.replies else [DONE]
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


def is_locked(path):
    with path.open() as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def run(program, cwd, words, env=(), replies=(), waits_for_consolidation=False):
    environ = os.environ | dict(env)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
    server.requests, server.replies, server.locked = [], [*replies], []
    server.home, server.may_answer = Path(environ["HOME"], ".codex"), threading.Event()
    if not waits_for_consolidation:
        server.may_answer.set()
    threading.Thread(target=server.serve_forever, args=[3600], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    settings = [
        f'model_providers.mock={{name="mock", base_url="{address}", wire_api="responses"}}',
        'model_provider="mock"',
        "analytics.enabled=false",
        "features.plugins=false",
        "check_for_update_on_startup=false",
    ]
    done = subprocess.run(
        [program, *(word for setting in settings for word in ("-c", setting)), *words],
        cwd=cwd,
        env=environ,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
    )
    out, err = (data.decode("utf-8", "replace") for data in (done.stdout, done.stderr))
    seen = {"requests": server.requests, "locked": server.locked}
    return {"status": done.returncode, "out": out, "err": err, **seen}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    json.dump([run(job["program"], **each) for each in job["runs"]], sys.stdout)
