"""The real OpenClaw, as the checks call it. `openclaw_driver.py` says what a step may hold."""

from openclaw_driver import PORT
from sandbox import installed, run_driver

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
    prefix, node = installed("SEVENFOLD_OPENCLAW"), installed("SEVENFOLD_NODE")
    job = {"node": str(node), "package": str(prefix / "node_modules/openclaw"), "steps": steps}
    return run_driver("openclaw_driver.py", root, [prefix, node], job, seconds=seconds)


def finish_install():
    """Installed with --ignore-scripts, it runs them at its first start, so must be writable."""
    prefix, node = installed("SEVENFOLD_OPENCLAW"), installed("SEVENFOLD_NODE")
    job = {"node": str(node), "package": str(prefix / "node_modules/openclaw")}
    job["steps"] = [{"args": ["--version"]}]
    (seen,) = run_driver("openclaw_driver.py", prefix, [node], job)
    print(seen["out"], seen["err"])
    return seen["status"]


if __name__ == "__main__":
    raise SystemExit(finish_install())
