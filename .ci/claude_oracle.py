"""Running the real Claude Code client against a mock server, through the reference oracle."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

REFERENCE = os.environ.get("SEVENFOLD_REFERENCE", "")
CLIENT = os.environ.get("SEVENFOLD_CLAUDE_CLIENT", "")
SCRIPT = Path(REFERENCE, "tools/claude_code_oracle.py").absolute()
CLIENT_PATH = Path(CLIENT).absolute()


class OracleError(Exception):
    pass


@dataclass
class Run:
    report: dict
    raw_requests: list

    @property
    def first(self):
        return self.report["requests"][0]

    def system_prompt(self, number):
        return self.raw_requests[number]["system"][-1]["text"]


def run_client(root, start, prompts=(), replies=(), env=None, arguments=(), mounts=()):
    """`root` holds `home`, and everything else that the client may see."""
    if not (REFERENCE and SCRIPT.is_file()):
        raise OracleError("SEVENFOLD_REFERENCE does not hold tools/claude_code_oracle.py")
    if not (CLIENT and CLIENT_PATH.is_file()):
        raise OracleError("SEVENFOLD_CLAUDE_CLIENT does not name the client")
    (root / "home").mkdir(exist_ok=True)
    script, raw = root / "replies.json", root / "raw.json"
    script.write_text(json.dumps(list(replies)))
    command = [sys.executable, SCRIPT, CLIENT_PATH, root / "home", root, "--cwd", start]
    command += ["--script", script, "--raw", raw]
    command += (f"--prompt={prompt}" for prompt in prompts)
    command += (f"--env={name}={value}" for name, value in (env or {}).items())
    command += (f"--client-arg={argument}" for argument in arguments)
    command += (f"--mount={folder}" for folder in mounts)
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise OracleError(done.stderr.strip()[-500:] or f"exit status {done.returncode}")
    return Run(json.loads(done.stdout), json.loads(raw.read_text())["requests"])


def tool(name, **given):
    return {"tool": name, "input": given}


def delegate(subagent):
    task = {"description": "Look", "prompt": "Look round.", "run_in_background": False}
    return tool("Agent", subagent_type=subagent, **task)
