"""A night's dreaming is one operation, and the agent's own edits are others."""

import hashlib
import json
import queue
from argparse import Namespace

import openclaw_memories as claw
import pytest
from dreamer import Watcher, appended, consolidated, entry, phases, sweep

from sevenfold.cli.watch import _Journal
from sevenfold.curate import editing
from sevenfold.model.errors import RefusedError

from memories import append, tree, write

OLD, NEW = "Status: the press is in the north barn.", "Status: the press is in the cider house."
REPEAT = "The gauge allows 60 requests a minute."
FACTS = "The low field freezes before the others.", "Pears keep for a month in the cellar."
PAD = f"# Memory\n\n- The pump is blue.\n- {REPEAT}\n- Mara owns the van.\n\n" + consolidated(
    "2026-03-01", entry(OLD, lineage="press")
)
NIGHT = {"added": FACTS, "merged": [REPEAT], "superseded": [("press", OLD, NEW)]}
TOLD = "1 superseded, 1 merged, 2 added (dreaming of 2026-03-04)"


@pytest.fixture
def pad(cli, project):
    claw.workspace(project, PAD)
    write(project / "memory/2026-03-04.md", "# 2026-03-04\n\n- Pruned row 4.\n")
    cli.json("log")
    return project / "MEMORY.md"


def log(cli):
    return [(each["action"], each["summary"]) for each in cli.json("log")["operations"]]


def latest(cli):
    return cli.json("log")["operations"][0]["id"]


@pytest.mark.parametrize("looks", ["never", "after each write"])
def test_a_night_is_one_operation_with_a_receipt_and_one_undo(cli, project, pad, looks):
    before = tree(project)
    for _ in phases(project, "2026-03-04", **NIGHT, inline=True):
        assert looks == "never" or len(log(cli)) == 1
    assert log(cli) == [("dreaming", TOLD)]
    notes = cli.proposals("p6")
    assert len(notes) == 3 and {each["batch"] for each in notes} == {latest(cli)}
    (rewrite,) = cli.proposals("trim")
    assert [(s["text"], s["becomes"]) for s in rewrite["statements"] if s["number"]] == [(OLD, NEW)]
    assert "dreaming did this" in rewrite["reason"] and not cli.proposals("merge")
    (night,) = cli.json("log", latest(cli))["operations"]
    assert {s["text"]: s["becomes"] for s in night["statements"]} == {OLD: NEW, REPEAT: REPEAT}
    assert not any(each["text"].startswith("<!--") for each in night["removed"])
    cli.json("undo", latest(cli))
    assert {path: held for path, held in tree(project).items() if path.is_file()} == {
        path: held for path, held in before.items() if path.is_file()
    }


def test_the_watcher_joins_phases_that_are_further_apart_than_a_burst(
    cli, project, pad, open_workspace, monkeypatch
):
    monkeypatch.setattr("sevenfold.history.recorder.GAP_SECONDS", 0)
    workspace, reports = open_workspace(), queue.SimpleQueue()
    workspace.watch(reports.put)
    for number, _ in enumerate(phases(project, "2026-03-04", **NIGHT)):
        if number == 2:
            append(pad, "- The gate sticks.\n")
        seen = workspace.history_revision()
        while workspace.history_revision() == seen:
            workspace.refresh(reports.get(timeout=20))
            workspace.record()
    assert log(cli) == [("pad", "The gate sticks."), ("dreaming", TOLD)]
    assert len({each["batch"] for each in cli.proposals("p6")}) == 2


def test_the_agents_own_edits_while_closed_are_not_swallowed(cli, project, pad):
    write(pad, PAD.replace("- Mara owns the van.\n", "- The gate sticks.\n"))
    append(project / "memory/2026-03-04.md", "- Mowed the verge.\n")
    awake = {path: path.read_text() for path in (pad, project / "memory/2026-03-04.md")}
    sweep(project, "2026-03-04", **NIGHT, inline=True)
    append(pad, "- Ada is away in May.\n")
    night, own = log(cli)
    assert night == ("dreaming", TOLD) and "reaming" not in "".join(own)
    cli.json("undo", latest(cli))
    awake[pad] += "- Ada is away in May.\n"
    assert {path: path.read_text() for path in awake} == awake


def test_several_nights_while_closed_are_an_operation_each(cli, project, pad):
    sweep(project, "2026-03-04", added=FACTS[:1])
    sweep(project, "2026-03-05")
    sweep(project, "2026-03-06", added=FACTS[1:], merged=[REPEAT])
    assert [summary for _, summary in log(cli)] == [
        "1 merged, 1 added (dreaming of 2026-03-06)",
        "nothing promoted (dreaming of 2026-03-05)",
        "1 added (dreaming of 2026-03-04)",
    ]
    diary = (project / "DREAMS.md").read_text()
    cli.json("undo", 1)
    assert FACTS[0] not in pad.read_text() and entry(FACTS[1]) in pad.read_text()
    assert (project / "DREAMS.md").read_text() == diary


def test_after_a_long_absence_the_oldest_nights_are_one(cli, project, pad, monkeypatch):
    monkeypatch.setattr("sevenfold.runtimes.openclaw.dreaming._MOST_NIGHTS", 2)
    for day in "456":
        sweep(project, f"2026-03-0{day}", added=[f"Row {day} is pears."])
    assert [summary for _, summary in log(cli)] == [
        "1 added (dreaming of 2026-03-06)",
        "2 added (dreaming of 2026-03-04 to 2026-03-05)",
    ]


def test_watch_tells_of_a_night_again_when_a_late_phase_promotes(
    project, pad, open_workspace, monkeypatch, capsys
):
    watcher = Watcher(open_workspace(), monkeypatch)
    journal = _Journal(watcher.workspace, Namespace(agent=None, json=True))
    for _ in phases(project, "2026-03-04", **NIGHT):
        watcher.look(then_wait=120)
        journal.tell()
    told = [json.loads(line)["operation"] for line in capsys.readouterr().out.splitlines()]
    assert [(each["id"], each["summary"]) for each in told] == [
        ("1", "nothing promoted (dreaming of 2026-03-04)"),
        ("1", TOLD),
    ]


def test_a_night_that_promotes_nothing_claims_no_edit_of_the_pad(cli, project, pad):
    write(pad, PAD.replace("blue", "red"))
    sweep(project, "2026-03-04")
    assert log(cli) == [
        ("dreaming", "nothing promoted (dreaming of 2026-03-04)"),
        ("pad", "The pump is red."),
    ]


def test_moving_or_removing_what_was_dreamt_is_no_dreaming(cli, project, pad):
    sweep(project, "2026-03-04", added=FACTS)
    cli.json("log")
    write(pad, entry(FACTS[1]) + pad.read_text().replace(entry(FACTS[1]), ""))
    cli.json("log")
    write(project / "DREAMS.md", (project / "DREAMS.md").read_text().replace("Of rem.\n", ""))
    assert [action == "dreaming" for action, _ in log(cli)] == [False, False, True]


def test_what_it_drops_to_make_room_can_be_put_back_with_its_marker(cli, project):
    old = appended("2026-02-01", *FACTS)
    pad = claw.workspace(project, f"# Memory\n\n- The pump is blue.\n{old}") / "MEMORY.md"
    cli.json("log")
    write(pad, "# Memory\n\n- The pump is blue.\n" + appended("2026-03-04", REPEAT))
    told = "2 dropped, 1 added (dreaming of 2026-03-04)"
    assert log(cli) == [("dreaming", told)]
    (rewrite,) = cli.proposals("trim")
    assert {(s["text"], s["fate"]) for s in rewrite["statements"]} == {
        (f, "dropped") for f in FACTS
    }
    number = next(s["number"] for s in rewrite["statements"] if s["text"] == FACTS[1])
    cli.json("approve", rewrite["id"], "--put-back", number)
    first, second = ("".join(old.splitlines(True)[n : n + 2]) for n in (3, 5))
    assert second in pad.read_text() and first not in pad.read_text()
    cli.json("restore", 1, "--block", "low field")
    assert first in pad.read_text() and second in pad.read_text()


def test_reverting_what_it_lost_keeps_what_it_added_whole(cli, project, pad):
    sweep(project, "2026-03-04", **NIGHT)
    cli.json("reject", cli.proposals("trim")[0]["id"], "--revert")
    text = pad.read_text()
    assert entry(OLD, lineage="press") in text and NEW not in text
    assert all(entry(fact) in text for fact in FACTS)
    assert text.count("memory-promotion") == text.count("Source:")


def test_a_diary_in_another_form_claims_the_rewrite_made_with_it(cli, project, pad):
    write(pad, "# Memory\n\n- The pump is blue. <!-- dreamt: 2026-03-04 -->\n")
    write(project / "DREAMS.md", "# Dreams\n\nTidied up.\n")
    assert [action for action, _ in log(cli)] == ["dreaming"]
    assert len(cli.proposals("trim")) == 1


def test_dreamings_files_take_no_proposal_and_no_edit(cli, project, pad, open_workspace):
    sweep(project, "2026-03-04", added=FACTS)
    result = cli("propose", project / "DREAMS.md", write(project.parent / "new.md", "# Less\n"))
    assert result.status == 3
    state = open_workspace().states()[0]
    with pytest.raises(RefusedError, match="dreaming's own file"):
        editing.edited(state, editing.passage_of(state, project / "DREAMS.md"), b"# Less\n")


def test_the_pad_is_left_alone_while_dreaming_holds_its_lock(cli):
    pad = claw.workspace(claw.state() / "workspace") / "MEMORY.md"
    claw.configure()
    cli.json("log", "-C", pad.parent)
    append(pad, "- The gate sticks.\n")
    cli.json("log", "-C", pad.parent)
    name = hashlib.sha256(bytes(pad.parent)).hexdigest()
    lock = write(claw.state() / f"locks/memory-promotion-{name}.lock", "{}")
    result = cli("undo", 1, "-C", pad.parent)
    assert result.status == 3 and "Dreaming is writing" in result.err
    lock.unlink()
    cli.json("undo", 1, "-C", pad.parent)


def test_restoring_a_night_leaves_the_reports_that_it_renewed(cli, project, pad):
    sweep(project, "2026-03-03", added=["Hens lay less in winter."])
    cli.json("log")
    sweep(project, "2026-03-04", **NIGHT)
    (night,) = cli.json("log", latest(cli))["operations"]
    assert night["diff"].startswith("--- MEMORY.md")
    cli.json("restore", night["id"])
    assert cli.json("log")["operations"][0]["paths"] == [str(pad)]
    assert entry(OLD, lineage="press") in pad.read_text() and NEW in pad.read_text()
