"""The write path beside an agent that takes no lock."""

import errno
import os
import subprocess
import sys

import pytest

from sevenfold.store import system

import memories
from memories import append, tree, write

TRIM = ("approve", "--all", "--queue", "trim", "--budget", "600")
MERGE = ("approve", "--all", "--queue", "merge")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs leases")


@pytest.fixture(params=["native", "portable"])
def pad(request, project, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(system, "_rename", lambda *_: False)
        monkeypatch.setattr(system, "_lease", lambda _: None)
    return memories.plain(project)


def just_before_the_swap(monkeypatch, intrude):
    """Have the agent write in the gap between our last comparison and our write."""
    swap_in, pending = system.swap_in, [intrude]

    def intruded(*paths):
        while pending:
            pending.pop()()
        swap_in(*paths)

    monkeypatch.setattr(system, "swap_in", intruded)


def rename_over(path, text):
    os.replace(write(path.with_suffix(".tmp"), text), path)


@pytest.mark.parametrize("how", ["append", "rewrite", "rename"])
def test_a_write_at_the_last_moment_is_merged(cli, pad, monkeypatch, how):
    new = pad.read_text() + "- Raced.\n"
    writes = {
        "append": lambda: append(pad, "- Raced.\n"),
        "rewrite": lambda: write(pad, new),
        "rename": lambda: rename_over(pad, new),
    }
    just_before_the_swap(monkeypatch, writes[how])
    cli.json(*TRIM)
    assert pad.read_text().endswith("- Raced.\n")
    assert cli.layer(1)["prompt_tokens"] < 620
    assert [proposal["title"] for proposal in cli.proposals("p6")] == ["Raced."]
    assert not list(pad.parent.glob(".*"))


def test_in_a_last_moment_conflict_the_agents_text_stands(cli, pad, monkeypatch):
    new = pad.read_text().replace("terraces", "steps")
    just_before_the_swap(monkeypatch, lambda: write(pad, new))
    assert "at the same moment" in cli(*TRIM).err
    assert pad.read_text() == new


@linux_only
@pytest.mark.parametrize("opened", ["before", "at the last moment"])
def test_a_file_held_open_for_writing_is_declined(cli, project, monkeypatch, opened):
    pad, held = memories.plain(project), []
    before = tree(project)
    monkeypatch.setattr(system, "WAIT_SECONDS", 0.1)
    if opened == "before":
        held.append(pad.open("ab"))
    else:
        just_before_the_swap(monkeypatch, lambda: held.append(pad.open("ab")))
    result = cli(*TRIM)
    assert result.status == 3
    assert "open for writing" in result.err
    assert tree(project) == before
    with held[0] as stream:
        stream.write(b"- Slow.\n")
    assert pad.read_text().endswith("- Slow.\n")
    assert not (project.parent / "state/rescued").exists()


def test_links_and_modes_survive_and_the_mtime_is_fresh(cli, pad, project):
    real = project / "real.md"
    pad.rename(real)
    pad.symlink_to(real)
    real.chmod(0o640)
    os.utime(real, (1, 1))
    assert str(real) in cli.proposals("trim", "--budget", 600)[0]["diff"]
    cli.json(*TRIM)
    assert pad.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert real.stat().st_mtime > 1e9


def test_a_file_that_is_not_utf8_is_never_edited(cli, pad):
    write(pad, pad.read_bytes() + b"caf\xe9\n")
    before = tree(pad.parent)
    assert cli.json(*TRIM) == {"operation": None}
    assert cli(*MERGE).status == 3
    assert tree(pad.parent) == before


@pytest.mark.parametrize("step", ["stage", "swap_in"])
def test_a_full_disk_leaves_everything_as_it_was(cli, pad, monkeypatch, step):
    real, calls = getattr(system, step), []

    def second_fails(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(*arguments)

    monkeypatch.setattr(system, step, second_fails)
    before = tree(pad.parent)
    result = cli(*MERGE)
    assert result.status == 3
    assert "No space left" in result.err
    assert tree(pad.parent) == before
    assert cli.json("log") == {"operations": []}


KILLED_AFTER = """
import os, sys
from sevenfold.cli.main import main
from sevenfold.store.slot import Slot
write, left = Slot.write, int(sys.argv[1])
def dying(slot):
    global left
    write(slot)
    left -= 1
    if not left:
        os._exit(9)
Slot.write = dying
main(sys.argv[2:])
"""


@pytest.mark.parametrize(
    ("words", "files"), [(MERGE, 1), (MERGE, 2), (MERGE, 3), (TRIM, 1), (TRIM, 2)]
)
def test_the_next_start_rolls_back_a_change_that_was_killed(cli, project, words, files):
    pad = memories.plain(project)
    before = tree(project)
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER, str(files), *words]).returncode == 9
    append(pad, "- After the crash.\n")
    assert [operation["author"] for operation in cli.json("log")["operations"]] == ["outside"]
    assert tree(project) == before | {pad: (before[pad][0] + b"- After the crash.\n", False)}


APPENDER = """
import itertools, random, select, sys
pauses = random.Random(1)
for number in itertools.count(1):
    with open(sys.argv[1], "a") as pad:
        pad.write(f"- Appended {number}.\\n")
    if select.select([sys.stdin], [], [], pauses.choice([0.001] * 20 + [0.02] * 5 + [0.4]))[0]:
        break
print(number)
"""


@linux_only
def test_no_append_of_a_real_process_is_lost(cli, project):
    pad = memories.plain(project)
    command = [sys.executable, "-c", APPENDER, pad]
    statuses = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        while statuses.count(0) < 30 and len(statuses) < 2000:
            statuses += [cli(*MERGE).status, cli("undo").status]
        written = int(agent.communicate()[0])
    assert set(statuses) <= {0, 3}
    assert statuses.count(0) >= 30
    appended = [line for line in pad.read_text().splitlines() if "Appended" in line]
    assert sorted(appended) == sorted(f"- Appended {n}." for n in range(1, written + 1))
