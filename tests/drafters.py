"""A stand-in for a model: a server on loopback, and the settings that name it."""

import json
import os
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from memories import write

KEY = "k7Qw2ZxV9mN4pL8sT3bY6cR1"
WORDY = (
    "- Please do keep in mind that the cider press, which stands in the barn, "
    "has got a total of 4 trays."
)
SHORT = "- The cider press in the barn has 4 trays."
PAD = f"# Orchard\n\n## Rules\n\n- Always log the harvest in kilograms.\n\n## Now\n\n{WORDY}\n"
MERGED = (
    "Title: Irrigation pump\nSummary: The irrigation pump moves 60 litres a minute.\nContent:\n"
    "- It stalls below two bars.\n- The irrigation pump restarts a minute after a stall."
)


def configure(**table):
    lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in table.items())
    return write(Path(os.environ["SEVENFOLD_HOME"]) / "sevenfold.toml", f"[drafter]\n{lines}")


def script(code, **table):
    configure(command=[sys.executable, "-S", "-c", code], **table)


def completion(text, ending="stop", **more):
    message = {"role": "assistant", "content": text, **more}
    return json.dumps({"choices": [{"message": message, "finish_reason": ending}]})


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        try:
            self.server.answer(self)
        except OSError:
            self.server.hung_up.set()

    def send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def drip(self):
        self.send_response(200)
        self.end_headers()
        while not self.server.closing.wait(0.01):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.hung_up, self.closing = threading.Event(), threading.Event()
        self.says(SHORT)

    def says(self, text, meanwhile=lambda: None):
        def answer(handler):
            meanwhile()
            handler.send(completion(text))

        self.answer = answer

    @property
    def prompts(self):
        return [body["messages"][0]["content"] for _, _, body in self.requests]


@pytest.fixture
def server(project, monkeypatch):
    with Server() as served:
        threading.Thread(target=served.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("ORCHARD_KEY", KEY)
        configure(url=served.url, model="tiny", key_env="ORCHARD_KEY")
        yield served
        served.closing.set()
        served.shutdown()
