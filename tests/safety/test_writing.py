"""The write path beside an agent that takes no lock."""

import multiprocessing
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from racing import (
    MERGE,
    TRIM,
    edits_of,
    intrude,
    linux_only,
    needs_fork,
    rename_over,
    start,
    state,
    status_of,
    use_path,
    with_line,
)

from sevenfold.store.writing import displaced, system
from sevenfold.store.writing.pending import is_pending
from sevenfold.store.writing.slot import Slot
from sevenfold.store.writing.writer import Writer
from sevenfold.workspace import Workspace

import memories
from memories import append, tree, write

LINE = "- Raced.\n"
WRITES = {
    "append": append,
    "rewrite": lambda path, line: write(path, path.read_text() + line),
    "rename": lambda path, line: rename_over(path, path.read_text() + line),
}


@pytest.fixture(params=["native", "portable"])
def pad(request, project, monkeypatch):
    use_path(monkeypatch, request.param)
    return memories.plain(project)


@pytest.fixture
def portable_pad(project, monkeypatch):
    use_path(monkeypatch, "portable")
    return memories.plain(project)


def outside_edits(cli, action=None):
    operations = (each for each in cli.json("log")["operations"] if each["author"] == "outside")
    chosen = (each for each in operations if action in (None, each["action"]))
    return [edit for each in chosen for edit in edits_of(each["id"])]


def is_added(line, edits):
    return any(line.encode() in edit.after and line.encode() not in edit.before for edit in edits)


@pytest.mark.parametrize("how", WRITES)
@pytest.mark.parametrize(
    ("owner", "moment"), [(Writer, "apply"), (Slot, "write"), (system, "swap_in")]
)
def test_a_write_during_a_change_is_merged_and_shows_as_the_agents(
    cli, pad, monkeypatch, how, owner, moment
):
    intrude(monkeypatch, moment, lambda: WRITES[how](pad, LINE), owner=owner)
    assert cli(*TRIM).status == 0
    assert pad.read_text().endswith(LINE)
    assert cli.layer(1)["prompt_tokens"] < 620
    assert [proposal["title"] for proposal in cli.proposals("p6")] == ["Raced."]
    assert is_added(LINE, outside_edits(cli))
    assert not list(pad.parent.glob(".*"))


def test_a_write_at_each_of_several_swaps_keeps_its_order(cli, pad, monkeypatch):
    lines = [f"- Raced {n}.\n" for n in range(4)]
    intrude(monkeypatch, "swap_in", *(lambda line=line: append(pad, line) for line in lines))
    cli.json(*TRIM)
    assert pad.read_text().endswith("trays.\n" + "".join(lines))


def test_a_save_of_a_version_from_a_swap_ago_undoes_nothing(cli, pad, monkeypatch):
    old = pad.read_text() + LINE
    intrude(
        monkeypatch, "swap_in", lambda: write(pad, old), lambda: rename_over(pad, old + "- Z\n")
    )
    cli.json(*TRIM)
    assert pad.read_text().endswith(f"trays.\n{LINE}- Z\n")
    assert cli.layer(1)["prompt_tokens"] < 620


def test_a_last_moment_conflict_refuses_the_whole_change(cli, pad, project, monkeypatch):
    before, new = tree(project), pad.read_bytes().replace(b"terraces", b"steps")
    intrude(monkeypatch, "swap_in", lambda: write(pad, new))
    result = cli(*TRIM)
    assert result.status == 3
    assert "in the same place" in result.err
    assert tree(project) == before | {pad: (new, False)}


def test_a_write_to_a_file_that_is_being_removed_refuses_it_too(cli, pad, project, monkeypatch):
    before, topic = tree(project), pad.with_name("pump-restart.md")
    intrude(monkeypatch, "move", lambda: append(topic, LINE), on=topic)
    assert cli(*MERGE).status == 3
    assert tree(project) == with_line(before, topic, LINE)


def test_a_file_that_someone_else_makes_first_is_theirs(cli, pad, project, monkeypatch):
    before, real, made = tree(project), system.create, {}

    def beaten(new, target):
        made[target] = write(target, new.read_bytes()).read_bytes(), False
        real(new, target)

    monkeypatch.setattr(system, "create", beaten)
    assert cli(*TRIM).status == 3
    assert tree(project) == before | made


def test_a_version_that_cannot_be_merged_is_rescued_into_the_history(cli, pad, monkeypatch):
    first = pad.read_text().replace("4 trays", "5 trays")

    def second():
        write(pad, pad.read_text().replace("4 trays", "6 trays"))

    intrude(monkeypatch, "swap_in", lambda: write(pad, first), second)
    result = cli(*TRIM)
    (rescue,) = (each for each in cli.json("log")["operations"] if each["action"] == "rescued")
    assert f"operation {rescue['id']}" in result.err
    (edit,) = edits_of(rescue["id"])
    assert edit.before.decode() == first
    assert "6 trays" in pad.read_text()
    cli.json("restore", rescue["id"])
    assert pad.read_text().endswith("5 trays.\n- The cider press has 6 trays.\n")


def test_a_merged_line_that_a_stale_save_erases_is_in_the_history(cli, pad, monkeypatch):
    stale = []
    intrude(
        monkeypatch, "swap_in", lambda: append(pad, LINE), lambda: stale.append(pad.read_text())
    )
    cli.json(*TRIM)
    rename_over(pad, stale[0] + "- Saved late.\n")
    assert LINE not in pad.read_text()
    assert LINE.encode() in outside_edits(cli)[0].before


@pytest.mark.parametrize("how", ["append", "rename"])
def test_a_write_in_the_instant_with_no_file_is_merged(cli, portable_pad, monkeypatch, how):
    pad, text = portable_pad, portable_pad.read_text()
    act = {"append": lambda: append(pad, LINE), "rename": lambda: rename_over(pad, text + LINE)}
    intrude(monkeypatch, "create", act[how], on=pad)
    cli.json(*TRIM)
    assert pad.read_text().endswith("trays.\n" + LINE)
    assert pad.read_text().count("# Orchard") == 1
    assert cli.layer(1)["prompt_tokens"] < 620


@linux_only
@pytest.mark.parametrize("opened", ["before", "at the last moment"])
def test_a_file_held_open_for_writing_is_declined(cli, project, monkeypatch, opened):
    pad, held = memories.plain(project), []
    before = tree(project)
    monkeypatch.setattr(system, "WAIT_SECONDS", 0.05)
    if opened == "before":
        held.append(pad.open("ab"))
    else:
        intrude(monkeypatch, "swap_in", lambda: held.append(pad.open("ab")))
    result = cli(*TRIM)
    assert result.status == 3
    assert "open for writing" in result.err
    assert tree(project) == before
    with held[0] as stream:
        stream.write(b"- Slow.\n")
    assert pad.read_text().endswith("- Slow.\n")


@linux_only
def test_a_displaced_file_stays_until_its_writer_has_closed_it(cli, project, monkeypatch):
    pad, held = memories.plain(project), []
    monkeypatch.setattr(system, "WAIT_SECONDS", 0.05)
    intrude(monkeypatch, "swap_in", lambda: append(pad, LINE), lambda: held.append(pad.open("ab")))
    assert cli(*TRIM).status == 3
    assert is_pending(state())
    with held[0] as stream:
        stream.write(b"- Slow.\n")
    assert [edit.before[-8:] for edit in outside_edits(cli, "rescued")] == [b"- Slow.\n"]
    assert pad.read_text().endswith(LINE)
    assert not list(pad.parent.glob(".*"))


@linux_only
def test_without_leases_a_write_to_a_replaced_file_is_rescued_later(cli, portable_pad):
    with portable_pad.open("ab") as stream:
        cli.json(*TRIM)
        stream.write(b"- Slow.\n")
    assert [edit.before[-8:] for edit in outside_edits(cli, "rescued")] == [b"- Slow.\n"]
    assert len(outside_edits(cli, "rescued")) == 1
    assert not list(portable_pad.parent.glob(".*"))
    trimmed, (alert,) = portable_pad.read_text(), cli.json("log")["alerts"]
    cli.json("restore", "--alert", alert["id"])
    assert (portable_pad.read_text(), "alerts" in cli.json("log")) == (trimmed + "- Slow.\n", False)


def test_a_purge_lets_go_of_replaced_files(cli, portable_pad):
    cli.json(*MERGE)
    write(portable_pad, portable_pad.read_text().replace("cider press", "mill"))
    cli.json("purge", "cider press", "--yes")
    assert not any(b"cider press" in (data or b"") for data, _ in tree(state()).values())


def test_replaced_files_are_kept_only_for_a_while(cli, portable_pad, monkeypatch):
    cli.json(*TRIM)
    assert list((state() / "displaced").iterdir())
    monkeypatch.setattr(displaced, "KEPT_SECONDS", -1)
    cli.json("log")
    assert not list((state() / "displaced").iterdir())


@needs_fork
@pytest.mark.parametrize(("owner", "moment"), [(Writer, "apply"), (system, "swap_in")])
def test_a_pipe_in_place_of_a_file_blocks_nothing(cli, pad, project, monkeypatch, owner, moment):
    before = tree(project)
    intrude(monkeypatch, moment, lambda: (pad.unlink(), os.mkfifo(pad)), owner=owner)
    result = cli(*TRIM)
    assert result.status == 3
    assert "not a regular file" in result.err
    assert pad.is_fifo()
    assert tree(project) == before | {pad: (False, False)}


def test_a_file_that_is_not_utf8_is_never_edited(cli, pad):
    write(pad, pad.read_bytes() + b"caf\xe9\n")
    before = tree(pad.parent)
    assert cli.json(*TRIM) == {"operation": None}
    assert cli(*MERGE).status == 3
    assert tree(pad.parent) == before


@needs_fork
@pytest.mark.parametrize("second_state", ["state", "other"])
@pytest.mark.parametrize("queues", [("merge", "merge"), ("trim", "trim"), ("merge", "trim")])
def test_two_sevenfolds_approve_at_once(cli, pad, project, monkeypatch, second_state, queues):
    memories.budget(project, 600)
    ids, before = [cli.proposals(queue)[0]["id"] for queue in queues], tree(project)
    for each in dict.fromkeys(ids):
        cli.json("approve", each)
    whole = tree(project)
    for _ in set(ids):
        cli.json("undo")
    assert tree(project) == before
    # They meet as late as they can: with one state folder, that is just before its lock.
    owner, moment = (Workspace, "approve") if second_state == "state" else (Writer, "apply")
    both = multiprocessing.get_context("fork").Barrier(2)
    intrude(monkeypatch, moment, lambda: both.wait(60), owner=owner)

    def approve(proposal, name):
        os.environ["SEVENFOLD_HOME"] = str(project.parent / name)
        return cli("approve", proposal).status

    children = [
        start(partial(approve, ids[0], "state")),
        start(partial(approve, ids[1], second_state)),
    ]
    assert sorted(map(status_of, children)) == [0, 3 if ids[0] == ids[1] else 0]
    assert tree(project) == whole


@linux_only
def test_the_race_benchmark_finds_nothing_unrecoverable():
    script = Path(__file__).parents[2] / "benchmarks/race.py"
    run = subprocess.run(
        [sys.executable, script, "--operations", "32", "--paths", "native"], capture_output=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
