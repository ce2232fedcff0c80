"""The real OpenClaw, as the checks call it. `openclaw_driver.py` says what a step may hold."""

from openclaw_driver import PORT
from sandbox import OracleError, installed, run_driver

try:  # At once, since each test's environment is cleared.
    PREFIX, NODE, ABSENCE = installed("SEVENFOLD_OPENCLAW"), installed("SEVENFOLD_NODE"), ""
except OracleError as error:
    PREFIX, NODE, ABSENCE = None, None, f"ORACLE UNAVAILABLE: {error}"
WINDOW = 150_000
MODEL = {"id": "m", "name": "m", "contextWindow": WINDOW, "maxTokens": 4096}
PROVIDER = {"baseUrl": f"http://127.0.0.1:{PORT}/v1", "api": "openai-completions", "apiKey": "none"}


def settings(**defaults):
    """An `openclaw.json` whose model is the mock."""
    return {
        "models": {"providers": {"mock": PROVIDER | {"models": [MODEL]}}},
        "agents": {"defaults": {"model": {"primary": "mock/m"}, **defaults}},
    }


def turn(message="Hello.", agent="main", **more):
    return {"args": ["agent", "--local", "--agent", agent, "--message", message], **more}


def run(root, steps, seconds=300):
    """`root / "home"` is the home folder. Raises OracleError if OpenClaw or Node is missing."""
    if ABSENCE:
        raise OracleError(ABSENCE)
    job = {"node": str(NODE), "package": str(PREFIX / "node_modules/openclaw"), "steps": steps}
    programs = [folder for folder in (PREFIX, NODE) if folder != root]
    return run_driver("openclaw_driver.py", root, programs, job, seconds=seconds)


if __name__ == "__main__":
    # Installed with --ignore-scripts, it runs them at its first start, so must be writable then.
    (seen,) = run(PREFIX, [{"args": ["--version"]}])
    print(seen["out"], seen["err"])
    raise SystemExit(seen["status"])
