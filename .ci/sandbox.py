"""Runs a driver script where a real runtime can reach only loopback and the test's own folder.

The driver starts its mock server and the runtime, and prints what it saw as JSON.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REFERENCE = os.environ.get("SEVENFOLD_REFERENCE", "")
NAMESPACES = ["--map-root-user", "--net", "--mount", "--pid", "--kill-child"]


class OracleError(Exception):
    pass


def installed(variable):
    """The folder that a runtime was installed in, as the environment names it."""
    if not (folder := os.environ.get(variable)) or not os.path.isdir(folder):
        raise OracleError(f"{variable} does not name an installation")
    return Path(folder).resolve()


def run_driver(driver, root, programs, job, python=None, seconds=180):
    """`root` is writable, and holds HOME. `programs` are folders that are mounted read-only.

    The driver is a file in this folder. It gets `job` as JSON on stdin, and an empty environment.
    """
    tools = Path(REFERENCE, "tools").resolve()
    if not (REFERENCE and (tools / "claude_code_oracle.py").is_file()):
        raise OracleError("SEVENFOLD_REFERENCE does not hold tools/claude_code_oracle.py")
    (root / "home").mkdir(exist_ok=True)
    own = os.path.realpath(sys.executable)
    plan = {
        "tools": str(tools),
        "root": str(root),
        "programs": [*map(str, programs), sys.base_prefix],
        "command": [str(python or own), "-B", str(HERE / driver)],
    }
    with tempfile.TemporaryDirectory() as jail:
        done = subprocess.run(
            ["unshare", *NAMESPACES, own, "-B", __file__, jail, json.dumps(plan)],
            input=json.dumps(job),
            env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "LANG": "C.UTF-8"}
            | {"HOME": str(root / "home")},
            capture_output=True,
            text=True,
            timeout=seconds,
        )
    if done.returncode:
        raise OracleError(done.stderr.strip()[-2000:] or f"exit status {done.returncode}")
    return json.loads(done.stdout)


def _enter(jail, plan):
    sys.path.insert(0, plan["tools"])
    from claude_code_oracle import enter_sandbox

    programs = [folder for folder in plan["programs"] if not folder.startswith("/usr")]
    for folder in programs:
        subprocess.run(["mount", "--rbind", "-o", "ro", folder, folder], check=True)
    enter_sandbox(jail, str(HERE), [plan["root"], *programs])
    os.chdir(plan["root"])
    return subprocess.run(plan["command"]).returncode


if __name__ == "__main__":
    sys.exit(_enter(sys.argv[1], json.loads(sys.argv[2])))
