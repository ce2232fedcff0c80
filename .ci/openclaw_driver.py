"""Runs the real OpenClaw against a mock provider. Start it only through `sandbox.run_driver`.

The job holds `node`, `package` and `steps`. A step has one of:
  `args`    the words after `openclaw`, with `replies` for the mock: texts, or [tool, arguments];
  `script`  a module for Node, which gets `input` as JSON on stdin and has `real()` in scope;
  `write`   texts by path.
Any step may have `env`. The answer has, for each step, `status`, `out`, `err` and `requests`.
"""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 18080  # The sandbox's loopback is its own, so any port is free.
USAGE = {"prompt_tokens": 12_000, "completion_tokens": 34, "total_tokens": 12_034}
# The bundle's file names and exports change with each build, but its functions keep their names.
PRELUDE = """
import fs from "node:fs";
const input = JSON.parse(fs.readFileSync(0, "utf8"));
async function real(name, prefixes) {
  const dist = process.env.PACKAGE + "/dist/";
  for (const file of fs.readdirSync(dist)) {
    if (![prefixes].flat().some((p) => file.startsWith(p)) || !/\\.m?js$/.test(file)) continue;
    const exported = new RegExp(`^export \\\\{.*\\\\b${name} as (\\\\w+)`, "m");
    const found = exported.exec(fs.readFileSync(dist + file, "utf8"));
    if (found) return (await import(dist + file))[found[1]];
  }
  throw new Error(`${name} is not exported`);
}
"""


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        reply = self.server.replies.pop(0) if self.server.replies else "Noted."
        if isinstance(reply, str):
            delta, reason = {"content": reply}, "stop"
        else:
            function = {"name": reply[0], "arguments": json.dumps(reply[1])}
            call = {"index": 0, "id": f"call{len(self.server.requests)}", "type": "function"}
            delta, reason = {"tool_calls": [call | {"function": function}]}, "tool_calls"
        chunks = [
            {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": USAGE},
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for data in (*map(json.dumps, chunks), "[DONE]"):
            self.wfile.write(f"data: {data}\n\n".encode())

    def log_message(self, *_):
        pass


def run(step, job, server):
    server.requests, server.replies = [], list(step.get("replies", []))
    for path, text in step.get("write", {}).items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, "utf-8")
    if "script" in step:
        words = ["--input-type=module", "--eval", PRELUDE + step["script"]]
    elif "args" in step:
        words = [f"{job['package']}/openclaw.mjs", *step["args"]]
    else:
        return {}
    Path("tmp").mkdir(exist_ok=True)
    environment = {
        **os.environ,
        "PATH": f"{job['node']}/bin:{os.environ['PATH']}",
        "PACKAGE": job["package"],
        "TMPDIR": os.path.abspath("tmp"),
        "TZ": "UTC",
        "OPENCLAW_NO_RESPAWN": "1",
        "NODE_OPTIONS": "--max-semi-space-size=128",  # A fifth less time in a run this short.
        "NODE_DISABLE_COMPILE_CACHE": "1",
        **step.get("env", {}),
    }
    done = subprocess.run(
        [f"{job['node']}/bin/node", *words],
        input=json.dumps(step.get("input")),
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    seen = {"status": done.returncode, "out": done.stdout, "err": done.stderr[-4000:]}
    return seen | {"requests": server.requests}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    json.dump([run(step, job, server) for step in job["steps"]], sys.stdout)
