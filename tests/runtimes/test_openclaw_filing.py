"""Where text goes in an OpenClaw workspace, and that annotations go with it."""

import re
from datetime import date

import openclaw_memories as claw
import pytest
from dreamer import appended, consolidated, entry, marker, tail

from sevenfold.curate import editing
from sevenfold.model.text.statements import statements

from memories import append, card, section, write

FACT, OTHER = "The low field freezes before the others.", "Pears keep for a month in the cellar."
START = "# Memory\n\n- The pump is blue.\n\n"


def arrive(cli, project, old, new):
    pad = claw.workspace(project, old) / "MEMORY.md"
    cli.json("log")
    append(pad, new)
    return pad


def decide(cli, verdict, text, way=0):
    offered = cli.proposals("p6", "--verdict", verdict)
    proposal = [each for each in offered if text[:25] in each["title"]][way]
    cli.json("approve", proposal["id"], "--verdict", verdict)
    return proposal


def everything(project):
    return "\n".join(path.read_text() for path in sorted(project.rglob("*.md")))


def test_annotations_are_no_statements():
    text = entry(f"Never prune in frost. {FACT}") + appended("2026-03-01", OTHER)
    assert statements(text) == ["Never prune in frost.", FACT, OTHER]


@pytest.mark.parametrize("verdict", ["session_log", "forget"])
def test_an_entry_takes_its_annotations_along_and_leaves_its_neighbours(cli, project, verdict):
    own = entry(FACT, lineage="frost")
    pad = arrive(cli, project, START, consolidated("2026-03-04", own, entry(OTHER)))
    proposal = decide(cli, verdict, FACT)
    assert {each["text"] for each in proposal["statements"]} <= {FACT}
    assert everything(project).count(own) == everything(project).count(marker(FACT))
    assert (own in everything(project)) == (verdict != "forget")
    assert entry(OTHER) in pad.read_text()


def test_a_nights_entries_can_be_forgotten_together_and_its_heading_goes(cli, project):
    old = START.replace("\n", "\r\n")
    pad = claw.workspace(project) / "MEMORY.md"
    pad.write_bytes(old.encode())
    cli.json("log")
    new = consolidated("2026-03-04", entry(FACT), entry(OTHER))
    pad.write_bytes((START + new).replace("\n", "\r\n").encode())
    offered = [p for p in cli.proposals("p6", "--verdict", "forget") if not p["lossless"]]
    ids = [p["id"] for p in offered if "vault" not in p["diff"]]
    cli.json("approve", *ids, "--verdict", "forget")
    assert pad.read_bytes() == old.encode().removesuffix(b"\r\n")


def test_a_repeat_is_seen_through_annotations_and_the_copy_that_stays_gets_them(cli, project):
    pad = arrive(cli, project, f"{START}- {FACT}\n\n", consolidated("2026-03-04", entry(FACT)))
    (proposal,) = cli.proposals("p6")
    assert proposal["verdict"] == "duplicate" and proposal["lossless"]
    cli.json("approve", proposal["id"])
    assert pad.read_text() == START + entry(FACT)


def test_a_repeat_does_not_confine_a_note_to_one_project(cli, project):
    scoped = f"- {FACT} <!-- importance: 5 --> <!-- project: path:/orchard -->\n"
    pad = arrive(cli, project, START + scoped, f"- {FACT}\n")
    decide(cli, "duplicate", FACT)
    assert pad.read_text() == f"{START}- {FACT} <!-- importance: 5 -->\n"


@pytest.mark.parametrize("way", [0, 1])
def test_an_update_keeps_both_notes_annotations_where_openclaw_reads_them(cli, project, way):
    new = "The low field never freezes before the others."
    old = START + consolidated("2026-03-01", entry(FACT), entry(OTHER))
    pad = arrive(cli, project, old, consolidated("2026-03-04", entry(new, "2026-03-03")))
    decide(cli, "update", new, way)
    *markers, line = pad.read_text().partition("(2026-03-01)\n\n")[2].splitlines(True)[:3]
    assert set(markers) == {marker(FACT), marker(new)}
    assert statements(line)[0] == (FACT if way else new)
    assert line.endswith("”) Source: memory/2026-03-0" + line.partition("memory/2026-03-0")[2])
    assert line.count("Source:") == 2 and line.endswith("-->\n")
    assert pad.read_text().endswith(entry(OTHER))


def test_a_rule_that_a_trim_copies_back_keeps_its_entrys_annotations(cli, project):
    rule = "Never spray within a week of picking."
    story = "we walked every row, counted the windfalls and wrote the figures in the green book"
    texts = [f"In week {number} {story}." for number in range(12)]
    texts[5] = " ".join([rule, *(f"In week 5{day} {story}." for day in "abcd")])
    pad = (
        claw.workspace(project, f"{START}## Harvest\n\n{''.join(map(entry, texts))}") / "MEMORY.md"
    )
    cli.json("approve", "--all", "--queue", "trim", "--budget", 110)
    left, whole = pad.read_text(), everything(project)
    assert f"{marker(texts[5])}- {rule} {tail(texts[5])}\n" in left
    assert texts[0] not in left and all(entry(text) in whole for text in texts)
    assert not re.search(r"promotion.*\n(?!- .*-->\n)", whole)


def test_a_directive_in_the_profile_keeps_the_line_set_above_it(cli, project):
    first, second = (f"<!-- observed: 2026-03-0{n} | status: active -->\n\n" for n in (1, 2))
    user = claw.workspace(project, USER="# User\n\n") / "USER.md"
    cli.json("log")
    append(user, f"{first}- Prefer short answers.\n\n{second}- Always give weights in kilos.\n")
    decide(cli, "forget", "Prefer short answers.")
    assert user.read_text() == f"# User\n\n{second}- Always give weights in kilos.\n"


def test_a_persons_own_wording_stands_and_the_marker_stays_above_it(project, open_workspace):
    pad = claw.workspace(project, START + entry(FACT) + entry(OTHER)) / "MEMORY.md"
    (state,) = [each for each in open_workspace().states() if each.agent.runtime == "openclaw"]
    block = next(note for note in state.snapshot.notes.values() if FACT in note.text)
    change = editing.edited(state, editing.passage_of(state, pad, block), b"- It is cold there.\n")
    assert (
        change.edits[0].after.decode()
        == f"{START}{marker(FACT)}- It is cold there.\n{entry(OTHER)}"
    )


def test_merged_topics_keep_their_annotations(cli, project):
    claw.workspace(project)
    shared = "- Frost settles in the low field on still nights.\n- Cover the seedlings by dusk.\n"
    for name, text in (("frost", FACT), ("frost-notes", OTHER)):
        write(
            project / f"memory/{name}.md", card(name, "Frost in the orchard", shared + entry(text))
        )
    cli.json("approve", cli.proposals("merge")[0]["id"])
    (merged,) = (project / "memory").iterdir()
    assert entry(FACT) in merged.read_text() and entry(OTHER) in merged.read_text()


def test_a_log_note_is_appended_to_its_own_days_note_behind_one_pointer(cli, project):
    old = write(project / "memory/2025-03-02.md", "# 2025-03-02\n\n- Pruned row 4.\n").read_text()
    notes = [
        "2025-03-02: mowed the verge.",
        "Mended the fence again.",
        "2025-03-05: sold 40 crates.",
    ]
    pad = arrive(cli, project, START, "".join(f"- {note}\n" for note in notes))
    effects = [decide(cli, "session_log", note)["effect"] for note in notes]
    for day, note in zip(("2025-03-02", date.today(), "2025-03-05"), notes, strict=True):
        text = (project / f"memory/{day}.md").read_text()
        assert text.startswith(f"# {day}\n") and text.endswith(f"- {note}\n")
    assert (project / "memory/2025-03-02.md").read_text().startswith(old)
    assert pad.read_text().count("](") == 1
    assert ["group chat" in effect for effect in effects] == [False, True, False]
    assert cli("check").status == 0 and not cli.proposals("merge")
    assert "2025-03" not in cli("health").out


def test_a_trim_sends_each_day_of_a_log_to_its_own_note(cli, project):
    story = "walked row {} with Ada, counted the windfalls and wrote the figures in the green book"
    days = [f"2025-03-0{number}" for number in range(1, 5)]
    log = "".join(
        f"### {d}\n\n" + "".join(f"- We {story.format(d[-1] * n)}.\n" for n in (1, 2, 3)) + "\n"
        for d in days
    )
    agents = "# Rules\n\nKeep daily notes in memory/YYYY-MM-DD.md.\n"
    pad = claw.workspace(project, f"{START}## Session log\n\n{log}", AGENTS=agents) / "MEMORY.md"
    cli.json("approve", "--all", "--queue", "trim", "--budget", 30)
    for day in days:
        assert (project / f"memory/{day}.md").read_text().count("windfalls") == 3
    assert "](" not in pad.read_text() and "windfalls" not in pad.read_text()


@pytest.mark.parametrize(("name", "folder"), [("SOUL", "soul-notes"), ("AGENTS", "agent-notes")])
def test_text_that_every_session_gets_stays_out_of_the_private_memory(cli, project, name, folder):
    claw.workspace(project, **{name: f"# {name}\n\n{section('Figs', 160)}"})
    private = write(project / "memory/figs.md", card("figs", "Figs", "Ada owes 40 for figs.\n"))
    before = private.read_text(), (project / "MEMORY.md").read_text()
    cli.json("approve", "--all", "--queue", "trim")
    (link,) = re.findall(r"\]\((.+?)\)", (project / f"{name}.md").read_text())
    assert link.startswith(f"{folder}/") and "Figs row 3" in (project / link).read_text()
    assert before == (private.read_text(), (project / "MEMORY.md").read_text())
    assert not cli.proposals("merge")
