"""Whatever is done to entries, each keeps its own annotations and gets no other's."""

import random
import re

import openclaw_memories as claw
import pytest

from sevenfold.model.text.statements import statements

from memories import append, write

NOTES = [
    "Never spray within a week of picking.",
    "The low field freezes before the others.",
    "2025-03-02: mowed the verge and sold 40 crates to the inn on the hill.",
    "Always give weights in kilos.",
    "Retried the label printer twice, fine now.",
    "Ada prefers invoices on a Monday.",
    "We walked every row while the press warmed up, counting windfalls. Do not leave it running"
    " overnight. Afterwards we had tea and wrote up the green book.",
    "We met the co-op and went through the whole price list for cider apples, line by line.",
    "灌溉泵每天早上六点启动，运行四十分钟。",
]
STYLES = {
    "promoted": "<!-- openclaw-memory-promotion:{key} -->\n"
    "- {note} Source: memory/2026-03-01.md#L3-L3 <!-- trigger: {key} -->\n",
    "beside": "- {note} <!-- seen {key} --> <!-- verified -->\n",
    "above": "<!-- dream\n  id: {key}\n-->\n- {note}\n",
    "below": "- {note}\n<!-- dream: {key} -->\n\n",
}


def flat(text):
    return re.sub(r"(?m)^ +", "", text).rstrip("\n")


@pytest.mark.parametrize("style", STYLES)
def test_verdicts_a_restore_and_a_trim_keep_them_and_undo_gives_the_same_bytes(cli, project, style):
    chance = random.Random(style)
    notes = chance.sample(NOTES, len(NOTES))
    entries = [STYLES[style].format(note=note, key=f"k{n}k") for n, note in enumerate(notes)]
    old = f"# Memory\n\n{''.join(entries[:3])}\n## Harvest log\n\n{''.join(entries[3:6])}"
    new = f"{old}\n## Consolidated Memory (2026-03-04)\n\n{''.join(entries[6:])}".rstrip()
    end, pad = chance.choice(["\n", "\r\n"]), claw.workspace(project) / "MEMORY.md"
    for text in (old, new):
        pad.write_bytes(text.replace("\n", end).encode("utf-8-sig"))
        cli.json("log")
    start = pad.read_bytes()

    def check(gone=None):
        files = [flat(path.read_text()) for path in project.rglob("*.md")]
        for number, (note, entry) in enumerate(zip(notes, entries, strict=True)):
            assert any(flat(entry) in text for text in files) == (note != gone)
            holders = [text for text in files if f"k{number}k" in text]
            assert all(any(said in text for said in statements(note)) for text in holders)

    verdicts = ["invariant", chance.choice(["topic", "session_log"]), "forget"]
    for note, verdict in zip(notes[6:], verdicts, strict=True):
        offered = cli.proposals("p6", "--verdict", verdict)
        chosen = next(each for each in offered if note[:12] in each["title"])
        done = cli.json("approve", chosen["id"], "--verdict", verdict)["operation"]
        check(gone=note * (verdict == "forget"))
    cli.json("restore", done)
    cli.json("approve", "--all", "--queue", "trim", "--budget", 60)
    check()
    for operation in cli.json("log")["operations"]:
        if operation["author"] == "sevenfold":
            cli.json("undo", operation["id"])
    assert pad.read_bytes() == start


def test_a_persons_comment_is_text_in_any_memory(cli, project):
    note = "- Use the long ladder."
    pad = write(project / "MEMORY.md", f"{note}\n")
    cli.json("log")
    append(pad, f"{note} <!-- note: never in wind -->\n")
    assert "never in wind" in cli.json("log")["operations"][0]["summary"]
    cli.json("approve", "--all", "--queue", "p6")
    assert "never in wind" in pad.read_text()


@pytest.mark.parametrize("tail", ["", " <!-- importance: 5 -->"])
def test_a_comment_indented_under_a_repeat_passes_to_the_entry_that_stays(cli, project, tail):
    first, second = (f"- {NOTES[1]}{tail}\n  <!-- promoted: {night} -->\n" for night in (1, 2))
    pad = write(claw.workspace(project) / "MEMORY.md", f"{first}- {NOTES[0]}\n{second}")
    cli.json("approve", "--all", "--queue", "p6")
    assert pad.read_text() == f"{first}  <!-- promoted: 2 -->\n- {NOTES[0]}\n"
