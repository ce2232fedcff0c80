"""Each installation named in SEVENFOLD_INSTALLED runs away from the checkout, with no network."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import memories
from driving import Terminal

NO_NETWORK = ["unshare", "--map-root-user", "--net"]
SOURCE = Path(__file__).parents[1] / "tui"
pytestmark = pytest.mark.parametrize(
    "venv", os.environ["SEVENFOLD_INSTALLED"].split(":"), ids=["wheel", "git"]
)


def modules(package):
    return {path.relative_to(package) for path in package.rglob("*.py")}


def test_every_module_is_shipped(venv):
    (installed,) = Path(venv).glob("lib/*/site-packages/sevenfold")
    assert modules(SOURCE) <= modules(installed)


def test_it_runs_offline(venv, project, monkeypatch):
    command = [f"{venv}/bin/sevenfold"]
    if subprocess.run([*NO_NETWORK, "true"]).returncode == 0:
        monkeypatch.delenv("SEVENFOLD_OFFLINE")
        command = NO_NETWORK + command
    memories.plain(project)
    status = json.loads(subprocess.check_output([*command, "status", "--json"]))
    assert status["tokenizer"] == {"name": "estimate", "exact": False}
    subprocess.run([*command, "approve", "--all", "--queue", "merge"], check=True)
    with Terminal(*command, "demo") as terminal:
        terminal.wait_for("retried the import")
        assert terminal.finish(b"q") == 0
    assert subprocess.run([f"{venv}/bin/python", "-I", "-c", "import tui"]).returncode == 1
