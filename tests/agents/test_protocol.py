"""Knowing a memory that keeps the protocol, and keeping its shape in every proposal."""

import pytest
from protocol_memories import ENTRY, sound, under

from sevenfold.curate.proposal import Queue, Verdict
from sevenfold.model.blocks import parse
from sevenfold.model.protocol import HEADINGS, Part, outline_of

from memories import append, section, write

FRAME = [ENTRY, *(f"## {title}" for title in HEADINGS["en"].values())]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sistema di memoria inizializzato. Protocollo: memory-system seed.", "it"),
        (f"# Memory\n\n- {ENTRY}", "en"),
        (f"\ufeff# Memory\r\n\r\n> 2026-03-02: {ENTRY}\r\n", "en"),
        ("# 记忆\n\n记忆系统已初始化。协议：D-ND。", "zh"),
        ("This memory follows the D-ND protocol.", "en"),
        ("- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n- [D](d.md)\n\nProtocol: D-ND", "en"),
        (f"- One.\n- Two.\n- Three.\n- Four.\n- {ENTRY}", "en"),
        ("## 1. Invarianti\n## 2. Indice (P3)\n## Stato\n## 🧭 Lacune", "it"),
        ("## 不变量\n## 索引\n## 当前状态\n## 缺口", "zh"),
        ("## Invariants\n## Index\n## Current state\n## Open questions", "en"),
        ("**Invariants**\n\n**Index**\n\n**State**\n\n**Open gaps**", "en"),
    ],
)
def test_the_protocol_is_known_by_its_first_entry_or_its_four_parts(text, language):
    assert outline_of(parse(text)).language == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "## Rules\n## Index\n## Status\n## Open questions",
        "## Invariants\n## Index\n## Current state",
        "- The modem's protocol: MQTT.",
        "- Memory initialised. Protocol: SPI.",
        "- Read about the D-ND protocol some day.",
        f"```\n{ENTRY}\n```",
        f"- One.\n- Two.\n- Three.\n- The essay's first entry is “{ENTRY}”",
    ],
)
def test_a_mention_is_not_the_protocol(text):
    assert outline_of(parse(text)) is None


@pytest.mark.parametrize(
    "titles",
    [
        ("Rules", "Topics", "Now", "Known unknowns"),
        ("Hard rules", "Pointers", "Current focus", "What we don't know yet"),
        ("Regole", "Argomenti", "In corso", "Domande aperte"),
        ("铁律", "目录", "进展", "未知与缺口"),
    ],
)
def test_everyday_titles_name_the_parts_only_below_the_first_entry(titles):
    text = "".join(f"## {title}\n" for title in titles)
    assert outline_of(parse(text)) is None
    headings = outline_of(parse(f"{ENTRY}\n{text}")).headings
    assert tuple(headings[part].headings[-1] for part in Part) == titles


def test_a_part_holds_its_subsections_and_ends_at_the_next_heading():
    blocks = parse(f"{ENTRY}\n## Gaps\n- a\n### Wells\n- b\n## Other\n- c")
    outline = outline_of(blocks)
    assert [b.text for b in blocks if outline.part_of(b) is Part.GAPS] == [
        "- a",
        "### Wells",
        "- b",
    ]


def test_a_trim_leaves_the_frame_and_puts_its_pointers_in_the_index(cli, project):
    facts = section("Apples").partition("\n\n")[2]
    pad = sound(project, state=facts, gaps="- Is the well licensed?\n", end="\n" + section("Plums"))
    before = pad.read_bytes()
    cli.json("approve", "--all", "--queue", "trim", "--budget", 110)
    assert "yielded" not in pad.read_text()
    assert "licensed" in under(pad, "Gaps")
    assert set(FRAME) <= set(pad.read_text().splitlines())
    assert under(pad, "Index").count("](") == pad.read_text().count("](") > 1
    cli.json("undo")
    assert pad.read_bytes() == before


def test_no_verdict_takes_the_first_entry_away(project, open_workspace):
    pad = write(project / "memory/MEMORY.md", "# Farm\n")
    workspace = open_workspace()
    workspace.record()
    append(pad, f"\n- 2026-03-02: {ENTRY}\n")
    workspace.refresh()
    (curator,) = workspace.curators()
    assert curator.queue(Queue.P6) == []
    proposal = curator.classify(*curator.state.snapshot.notes.values())
    assert [way.diff for verdict in Verdict for way in curator.ways(proposal, verdict)] == [""]


@pytest.mark.parametrize(
    ("verdict", "title", "sign"),
    [
        ("invariant", "Invariants", "cider press"),
        ("topic", "Index", "cider-press.md"),
        ("session_log", "Index", "session_log.md"),
        ("vault", "Index", "vault.md"),
    ],
)
def test_what_a_verdict_writes_lands_under_the_right_part(cli, project, verdict, title, sign):
    pad = sound(project)
    cli.json("log")
    append(pad, "- The cider press has four trays.\n")
    (proposal,) = cli.proposals("p6", "--verdict", verdict)[-1:]
    cli.json("approve", proposal["id"], "--verdict", verdict)
    assert sign in under(pad, title)
    assert under(pad, "Gaps").strip() == ""


def test_a_new_gap_is_left_among_the_gaps(cli, project):
    pad = sound(project)
    cli.json("log")
    append(pad, "- We don't know why the valve sticks.\n")
    assert [(each["verdict"], each["diff"]) for each in cli.proposals("p6")] == [("invariant", "")]


def test_an_unlisted_topic_is_listed_in_an_empty_index(cli, project):
    pad = sound(project)
    write(pad, pad.read_text().replace("- [Pump](pump.md) — read before work on the pump\n", ""))
    cli.json("approve", "--all", "--queue", "merge")
    assert "(pump.md)" in under(pad, "Index")


def test_a_missing_part_is_made_in_the_memorys_language_below_the_first_entry(cli, project):
    entry = "Sistema di memoria inizializzato. Protocollo: memory-system seed."
    pad = write(project / "memory/MEMORY.md", f"{entry}\n\n## Appunti\n")
    cli.json("log")
    append(pad, "\n- Non potare mai dopo marzo.\n")
    cli.json("approve", cli.proposals("p6")[0]["id"])
    assert pad.read_text().startswith(f"{entry}\n\n## Invarianti\n\n- Non potare mai dopo marzo.\n")
