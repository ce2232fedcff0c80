import gc
import json
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from sevenfold.cli.main import main
from sevenfold.places import Places
from sevenfold.runtimes.registry import RUNTIMES
from sevenfold.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
RUNTIME_VARIABLES = [f"{runtime.name.split('-')[0].upper()}_" for runtime in RUNTIMES]
VOCABULARIES = Path(os.environ.get("TIKTOKEN_CACHE_DIR") or Path(sys.prefix) / "vocabularies")


def pytest_configure():
    """A run in the background ignores these signals, and so would the commands that it starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_collection_finish():
    """Or each full collection of garbage walks through every module and every test."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty project as the current folder, on a machine with nothing else on it."""
    root = tmp_path.resolve()
    for name in [*os.environ]:
        if name.startswith((*RUNTIME_VARIABLES, "XDG_", "SEVENFOLD_", "VISUAL", "NO_COLOR")):
            monkeypatch.delenv(name)
    for name, folder in {
        "HOME": "home",
        "CLAUDE_CONFIG_DIR": "home/.claude",
        "SEVENFOLD_HOME": "state",
        "SEVENFOLD_CLAUDE_MANAGED_DIR": "managed",
        "SEVENFOLD_HERMES_MANAGED_DIR": "managed-hermes",
        "SEVENFOLD_HERMES_SOURCE": "hermes-source",
        "SEVENFOLD_CODEX_CLI_SYSTEM_DIR": "etc-codex",
        "TIKTOKEN_CACHE_DIR": "no-vocabularies",
    }.items():
        monkeypatch.setenv(name, str(root / folder))
    monkeypatch.setenv("SEVENFOLD_OFFLINE", "1")
    monkeypatch.setattr("tiktoken.registry.ENCODINGS", {})
    (root / "project").mkdir()
    monkeypatch.chdir(root / "project")
    return root / "project"


@pytest.fixture
def vocabularies(monkeypatch):
    if not VOCABULARIES.is_dir():
        pytest.skip("no vocabularies; `make test` fetches them")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(VOCABULARIES))
    return VOCABULARIES


@pytest.fixture
def open_workspace(project):
    opened = []

    def open_(folder=project, **options):
        opened.append(Workspace(Places.at(folder), **options))
        return opened[-1]

    yield open_
    for workspace in opened:
        workspace.close()


@dataclass
class Result:
    status: int
    out: str
    err: str


class Cli:
    """Each call is a fresh start of the command, as far as state goes."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *words):
        self._capsys.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *self._capsys.readouterr())

    def json(self, *words):
        result = self(*words, "--json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    def proposals(self, queue, *words):
        return self.json("review", "--queue", queue, *words)["proposals"]

    def layer(self, number, *words):
        return self.json("status", *words)["agents"][0]["layers"][number]

    def show(self, number, *words):
        return self.json("show", "--layer", number, *words)["text"]

    def agents(self, *words):
        return [agent["name"] for agent in self.json("status", *words)["agents"]]

    def problems(self, *words):
        return {Path(p["path"]).name: p["message"] for p in self.json("status", *words)["problems"]}


@pytest.fixture
def cli(capsys):
    return Cli(capsys)
