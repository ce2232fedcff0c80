"""A remembered `status` is never other than a fresh one would be."""

import errno
import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import codex_cli_memories
import hermes_memories
import openclaw_memories
import pytest

from sevenfold.cli.main import recalled_status
from sevenfold.recall.answers import Slot

import memories
from memories import PAD, append, write

BUILDERS = {
    "plain": memories.plain,
    "claude": memories.claude,
    "lingtai": memories.lingtai_new,
    "hermes": hermes_memories.build,
    "openclaw": openclaw_memories.build,
    "codex": codex_cli_memories.build,
}
CHANGES = int(os.environ.get("RECALL_CHANGES", 8))
TICK_SECONDS = 0.015
ROOT = Path(__file__).parents[2] / "tui"


@pytest.fixture
def status(cli, capsys, monkeypatch):
    monkeypatch.setattr("sevenfold.cache._FINE_TICK_NS", TICK_SECONDS * 1e9)

    class Status:
        words = ("--json",)

        def remember(self):
            time.sleep(TICK_SECONDS)
            capsys.readouterr()
            recalled_status([*self.words])
            return capsys.readouterr().out

        def recall(self):
            return Slot([*self.words]).recall()

        def fresh(self):
            return cli("status", *self.words).out

    return Status()


def same_size_and_time(path):
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"e", b" "))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def into_link(path):
    path.rename(moved := path.with_name(f"moved-{path.name}"))
    path.symlink_to(moved)


MUTATIONS = (
    lambda path: append(path, "- The well ran dry in August.\n"),
    lambda path: write(path.with_name("new.md"), memories.card("new", "A new entry")),
    lambda path: write(path.with_name("CLAUDE.md"), "Answer briefly.\n"),
    lambda path: write(path.with_name("AGENTS.md"), "Answer briefly.\n"),
    lambda path: write(path.with_name("sevenfold.toml"), "[budgets]\npad = 77\n"),
    lambda path: path.with_name(".git").mkdir(exist_ok=True),
    lambda path: memories.age(path, 3),
    lambda path: path.write_bytes(b"\xff\xfe"),
    Path.unlink,
    same_size_and_time,
    into_link,
)


@pytest.mark.parametrize("runtime", BUILDERS)
def test_no_change_to_any_file_leaves_a_stale_answer(project, status, runtime):
    BUILDERS[runtime](project, PAD)
    write(project / "README.md", "# Orchard\n")
    chance = random.Random(os.environ.get("RECALL_SEED", "") + runtime)
    assert status.remember() == status.recall() == status.fresh()
    for _ in range(CHANGES):
        found = (p for p in sorted(project.parent.rglob("*")) if "state" not in p.parts)
        files = [path for path in found if path.is_file()]
        with suppress(OSError):  # Earlier changes may have made this one impossible.
            chance.choice(MUTATIONS)(chance.choice(files or [project / "MEMORY.md"]))
        recalled = status.recall()
        assert recalled is None or recalled == status.fresh()
        status.remember()


def test_a_file_that_could_change_within_its_tick_is_not_trusted(project, status, monkeypatch):
    written = memories.plain(project).stat().st_ctime_ns
    monkeypatch.setattr("sevenfold.recall.witness.time_ns", lambda: written + 1)
    assert status.remember()
    assert status.recall() is None


def test_it_lasts_through_heartbeats_and_ends_with_them(project, status):
    memories.heartbeat(pad := memories.lingtai_new(project), age=-600)
    record = write(pad.parents[1] / ".status.json", '{"uptime": 1, "tokens": {"api_calls": 2}}')
    assert json.loads(running := status.remember())["agents"][0]["running"]
    memories.heartbeat(pad, age=-601)
    write(record.with_name("next"), '{"uptime": 2, "tokens": {"api_calls": 2}}').replace(record)
    assert status.recall() == running
    write(record, '{"uptime": 3, "tokens": {"api_calls": 3}}')
    assert status.recall() is None
    assert status.remember() == status.recall()
    memories.heartbeat(pad, age=600)
    assert status.recall() is None


def test_it_ends_with_the_clients_process(project, status):
    memories.claude(project)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        record = json.dumps({"sessionId": "one", "cwd": str(project)})
        write(memories.config() / f"sessions/{client.pid}.json", record)
        assert json.loads(running := status.remember())["agents"][0]["running"]
        assert status.recall() == running
    assert status.recall() is None


@pytest.mark.parametrize(("words", "seconds"), [((), 61), (("--json",), 86_401)])
def test_it_ends_when_an_age_would_read_otherwise(project, status, monkeypatch, words, seconds):
    memories.plain(project)
    status.words = words
    assert status.remember() == status.recall()
    later = time.time() + seconds
    monkeypatch.setattr("time.time", lambda: later)
    assert status.recall() is None


def test_only_the_variables_that_were_read_count(project, status, monkeypatch):
    memories.claude(project)
    answer = status.remember()
    monkeypatch.setenv("ORCHARD", "pears")
    assert status.recall() == answer
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1")
    assert status.recall() is None


def test_a_forbidden_file_is_remembered_until_it_can_be_read(project, status, monkeypatch):
    forbidden, real = {str(memories.plain(project))}, os.open

    def guarded(path, *more, **options):  # Root, who may run the tests, can read any mode.
        if os.fspath(path) in forbidden:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *more, **options)

    monkeypatch.setattr(os, "open", guarded)
    assert "Permission denied" in (answer := status.remember())
    assert status.recall() == answer
    forbidden.clear()
    assert status.recall() is None


def test_an_unfinished_change_is_never_skipped(project, status):
    memories.plain(project)
    assert status.remember() == status.recall()
    write(project.parent / "state/unfinished/1", "")
    assert status.recall() is None


def test_damage_is_ignored_and_purge_clears_it(project, status, cli):
    memories.plain(project)
    answer = status.remember()
    (kept,) = (project.parent / "state/cache/answers").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b'"layer": 1', b'"layer": 7'))
    assert status.recall() is None
    assert status.remember() == answer == status.recall()
    assert cli("purge", "some text").status == 0
    assert list((project.parent / "state/cache").glob("*/*")) == []


def test_the_command_recalls_it_with_next_to_no_imports(project):
    memories.plain(project)
    time.sleep(0.06)
    script = (
        "import sys; before = set(sys.modules); from sevenfold.cli.main import main; main();"
        "print(*set(sys.modules) - before, file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, "status", "--json"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in "12")
    assert json.loads(first.stdout)["agents"] == json.loads(second.stdout)["agents"]
    assert not {"argparse", "json", "dataclasses", "sevenfold.places"} & {*second.stderr.split()}


def test_reading_a_memory_asks_nothing_that_a_witness_would_miss():
    unseen = re.compile(
        r"\btime\.(time|monotonic)|datetime\.now|from (os|time) import|os\.kill|subprocess"
        r"|\.r?glob\("
    )
    sources = [*ROOT.glob("runtimes/**/*.py"), *ROOT.glob("model/**/*.py"), ROOT / "survey.py"]
    found = {
        path.relative_to(ROOT).as_posix() for path in sources if unseen.search(path.read_text())
    }
    assert found <= {
        "model/present.py",
        # These time a wait, a cache, a message or a write. No figure depends on them.
        "model/heap.py",
        "model/history/bursts.py",
        "model/progress.py",
        "runtimes/disk.py",
        "runtimes/files.py",
        "runtimes/lingtai/channel.py",
        "runtimes/openclaw/filing.py",
        "survey.py",
    }
