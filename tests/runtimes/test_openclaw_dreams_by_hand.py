"""Nights in forms that the known sweep never writes, and days that only look like nights."""

import os
import time

import openclaw_memories as claw
import pytest
from dreamer import DIARY_END, EMPTY_DIARY, Watcher, appended, marker, sweep

from memories import append, write

RULE, FACT = "Never spray within a week of picking.", "Mara owns the van."
NEW = "The low field freezes before the others."
PAD = f"# Memory\n\n- The pump is blue.\n- {RULE}\n- {FACT}\n"
KEPT = "# Memory\n\n- The pump is blue.\n"
REWRITES = {
    "bare": f"{KEPT}- {NEW}\n",
    "commented": f"{KEPT}- {NEW} <!-- promoted: 2026-03-04 score=0.9 -->\n",
    "signed": f"{KEPT}<!-- openclaw:dreaming:promoted 2026-03-04 -->\n- {NEW}\n",
    "marked": f"{KEPT}{marker(NEW)}- {NEW}\n",
    "in a section": KEPT + appended("2026-03-04", NEW),
}
DIARIES = {
    "dated": "\n## 2026-03-04\n\nTidied up.\n",
    "undated": f"\nI let these go:\n\n- {RULE}\n- {FACT}\n",
    "framed": f"{EMPTY_DIARY.replace(DIARY_END, '')}*March 4, 2026 at 3:00 AM*\n\nZz.\n{DIARY_END}",
}


@pytest.fixture
def pad(cli, project):
    claw.workspace(project, PAD, DREAMS=EMPTY_DIARY)
    cli.json("log")
    return project / "MEMORY.md"


def actions(cli):
    return [each["action"] for each in cli.json("log")["operations"]]


def writes(pad, rewrite="commented", diary="dated"):
    return {
        "pad": lambda: write(pad, REWRITES[rewrite]),
        "diary": lambda: append(pad.with_name("DREAMS.md"), DIARIES[diary]),
        "state": lambda: write(pad.parent / "memory/.dreams/phase-signals.json", "{}"),
    }


def assert_one_night(cli, pad):
    (night,) = cli.json("log", "-p")["operations"]
    assert night["action"] == "dreaming" and night["summary"].startswith("2 dropped, 1 added (")
    assert {s["text"]: s["fate"] for s in night["statements"]} == {RULE: "dropped", FACT: "dropped"}
    (rewrite,) = cli.proposals("trim")
    assert rewrite["title"] == "Dreaming rewrote MEMORY.md"
    cli.json("undo", night["id"])
    assert (pad.read_text(), pad.with_name("DREAMS.md").read_text()) == (PAD, EMPTY_DIARY)


@pytest.mark.parametrize(
    ("rewrite", "diary", "order"),
    [
        ("commented", "undated", "closed"),
        ("in a section", "framed", "closed"),
        ("bare", "dated", "pad diary"),
        ("signed", "framed", "pad diary"),
        ("in a section", "dated", "pad diary"),
        ("commented", "undated", "diary pad"),
        ("marked", "dated", "diary pad"),
    ],
)
def test_a_night_is_one_operation_in_any_form_and_order(
    cli, pad, open_workspace, monkeypatch, rewrite, diary, order
):
    steps = writes(pad, rewrite, diary)
    if order == "closed":
        for step in steps.values():
            step()
    else:
        watcher = Watcher(open_workspace(), monkeypatch)
        for name in ("state", *order.split()):
            steps[name]()
            watcher.look(then_wait=180)
    assert_one_night(cli, pad)


def test_what_it_reports_or_files_away_is_part_of_it_and_the_days_note_is_not(cli, project, pad):
    write(project / "memory/2026-03-03.md", "# 2026-03-03\n\n- Dreamt up a new label.\n")
    write(project / "memory/2026-03-04.md", "# 2026-03-04\n\n## Light Sleep\n\n- Two seen.\n")
    write(project / "memory/archive.md", f"# Archive\n\n- {FACT}\n")
    for step in writes(pad).values():
        step()
    night, day = cli.json("log", "-p")["operations"]
    assert day["paths"] == [str(project / "memory/2026-03-03.md")] and len(night["paths"]) == 4
    assert {s["text"]: s["fate"] for s in night["statements"]} == {RULE: "dropped", FACT: "moved"}


@pytest.mark.parametrize("diary", ["dated", "undated"])
def test_the_edits_around_a_night_and_the_next_night_are_operations_of_their_own(cli, pad, diary):
    append(pad, "- The gate sticks.\n")
    cli.json("log")
    for step in writes(pad, diary=diary).values():
        step()
    cli.json("log")
    write(pad, "# Memory\n\n- The pump is red. <!-- checked -->\n")
    cli.json("log")
    write(pad, "# Memory\n\n- The pump is red now.\n")
    append(pad.with_name("DREAMS.md"), DIARIES[diary].replace("04", "05"))
    assert actions(cli) == ["dreaming", "pad", "dreaming", "pad"]


def test_a_diary_claims_no_everyday_note_and_nothing_written_hours_before(cli, pad):
    steps = writes(pad)
    steps["pad"]()
    os.utime(pad, (time.time() - 7200,) * 2)
    steps["diary"]()
    assert actions(cli) == ["dreaming", "pad"]
    append(pad, "- The gate sticks.\n")
    assert actions(cli) == ["pad", "dreaming", "pad"]


def test_a_rewrite_by_day_is_no_dream_though_a_search_updates_dreamings_state(cli, pad):
    steps = writes(pad)
    steps["pad"](), steps["state"]()
    assert actions(cli) == ["pad"]


def test_a_correction_of_the_diary_and_a_backfill_are_no_nights(cli, project, pad):
    diary = project / "DREAMS.md"
    sweep(project, "2026-03-04")
    cli.json("log")
    write(diary, diary.read_text().replace("Of rem.", "Of REM sleep."))
    cli.json("log")
    mark = "<!-- openclaw:dreaming:backfill-entry day=2026-02-0%s -->"
    old = "".join(f"---\n\n*February {n}, 2026*\n\n{mark % n}\n\nRain.\n" for n in (1, 2))
    write(diary, diary.read_text().replace(DIARY_END, old + DIARY_END))
    assert [action == "dreaming" for action in actions(cli)] == [False, False, True]
