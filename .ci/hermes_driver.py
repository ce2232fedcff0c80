"""Runs the real Hermes Agent inside the sandbox, under its own Python. See sandbox.py.

The job has any of these, and the answer has the same keys:
- `stores`: [{home, limits?, calls?}]. Its `MemoryStore` loads each home, then makes the `calls`,
  each a method's name and its arguments.
- `sessions`: [{home, cwd, replies?}]. The agent takes a turn against a mock model, which first
  makes the tool calls in `replies`. With `command`, it is started by its command line.
- `loop`: {home, stop, ready}. Its `MemoryStore` writes until the file `stop` exists.
"""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TARGETS = ("memory", "user")
PROMPT_TOKENS = 12_345


class Model(BaseHTTPRequestHandler):
    """Answers with the tool calls that are due, and then with a word."""

    requests, replies = [], []

    def do_GET(self):
        """It is the proxy too, so that no request is aimed anywhere else."""
        self.send_error(404)

    do_CONNECT = do_GET

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in body:
            return self.send_error(404)
        message = {"role": "assistant", "content": "Done."}
        if body.get("tools"):
            self.requests.append(body)
            if self.replies:
                name, arguments = self.replies.pop(0)
                function = {"name": name, "arguments": json.dumps(arguments)}
                call = {"index": 0, "id": f"call_{len(self.requests)}", "type": "function"}
                message = {"role": "assistant", "tool_calls": [call | {"function": function}]}
        sent = PROMPT_TOKENS + 100 * (len(self.requests) - 1)
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        reply = {
            "id": "mock",
            "model": body["model"],
            "choices": [choice | {"delta" if body.get("stream") else "message": message}],
            "usage": {"prompt_tokens": sent, "completion_tokens": 2, "total_tokens": sent + 2},
        }
        text = json.dumps(reply)
        data = (f"data: {text}\n\ndata: [DONE]\n\n" if body.get("stream") else text).encode()
        self.send_response(200)
        kind = "text/event-stream" if body.get("stream") else "application/json"
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)

    def log_message(self, *_):
        pass


def open_store(home, limits=()):
    os.environ["HERMES_HOME"] = home
    from tools.memory_tool import MemoryStore

    store = MemoryStore(*limits)
    store.load_from_disk()
    return store


def store_case(home, limits=(), calls=()):
    try:
        store = open_store(home, limits)
    except UnicodeError as error:
        return {"error": type(error).__name__}
    seen = {
        target: {
            "entries": list(store._entries_for(target)),
            "characters": store._char_count(target),
            "block": store.format_for_system_prompt(target) or "",
            "drift": _drifts(store, target),
        }
        for target in TARGETS
    }
    return seen | {"results": [getattr(store, name)(*arguments) for name, *arguments in calls]}


def _drifts(store, target):
    if backup := store._detect_external_drift(target):
        os.remove(backup)
    return bool(backup)


def session(url, home, cwd, replies=(), command=False):
    Model.requests[:], Model.replies[:] = [], replies
    os.environ["HERMES_HOME"] = home
    os.chdir(cwd)
    if command:
        program = Path(sys.executable).with_name("hermes")
        words = [sys.executable, "-B", program, "chat", "-Q", "-q", "Hello."]
        extra = {"CUSTOM_BASE_URL": url}
        subprocess.run(words, env=os.environ | extra, stdout=sys.stderr, stdin=subprocess.DEVNULL)
    else:
        from hermes_state import SessionDB
        from run_agent import AIAgent

        database = SessionDB(Path(home, "state.db"))
        options = {"provider": "custom", "model": "mock", "platform": "cli", "quiet_mode": True}
        agent = AIAgent(base_url=url, api_key="none", session_db=database, **options)
        agent.run_conversation("Hello.")
        database.close()
    first, last = Model.requests[0], Model.requests[-1]
    return {
        "prompt": first["messages"][0]["content"],
        "last_prompt": last["messages"][0]["content"],
        "tools": first["tools"],
        "results": [m["content"] for m in last["messages"] if m["role"] == "tool"],
        "prompt_tokens": PROMPT_TOKENS + 100 * (len(Model.requests) - 1),
    }


def sessions(cases):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    # Left alone, Hermes installs packages and a scanner, and looks up models and updates.
    os.environ.update(HERMES_DISABLE_LAZY_INSTALLS="1", TIRITH_ENABLED="0", NO_PROXY="127.0.0.1")
    os.environ.update(HTTP_PROXY=address, HTTPS_PROXY=address)
    return [session(f"{address}/v1", **case) for case in cases]


def loop(home, stop, ready):
    """Adds an entry and rewrites it, since only a rewrite consults the drift guard."""
    store, kept, refusals = open_store(home, (10**6, 10**6)), [], []
    Path(ready).touch()
    while not os.path.exists(stop):
        draft, final = f"Draft reading {len(kept)}.", f"Gauge {len(kept)} is calibrated."
        results = [store.add("memory", draft), store.replace("memory", draft, final)]
        refusals += (result["error"] for result in results if not result["success"])
        kept.append(final)
        time.sleep(0.02)
    return {"kept": kept, "refusals": refusals}


def main():
    job, answer = json.load(sys.stdin), {}
    with contextlib.redirect_stdout(io.StringIO()):
        if "stores" in job:
            answer["stores"] = [store_case(**case) for case in job["stores"]]
        if "sessions" in job:
            answer["sessions"] = sessions(job["sessions"])
        if "loop" in job:
            answer["loop"] = loop(**job["loop"])
    print(json.dumps(answer), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
