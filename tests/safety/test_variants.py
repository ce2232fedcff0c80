"""One memory saved in many ways gives the same result, and keeps its way when it is changed."""

import itertools
import re
import shutil

import pytest

from sevenfold.curate.proposal import Queue
from sevenfold.model.blocks import BOM, parse
from sevenfold.model.text.lines import to_lf

import memories
from chances import plain_chances  # noqa: F401
from memories import KINDS, PAD, append, card, write

NOTES = (
    "- Always log the harvest in kilograms.\n"
    "- Never store pears beside the apples.\n"
    "- 12 Dec: retried the import twice.\n"
    "  - It ran out of disk.\n"
    "- The irrigation pump restarts twice a minute after a stall.\n"
)
# The long one leaves its rule behind as a new bullet. The last points back, as a step might.
LONG = "- The barn " + "is old and " * 20 + "dry. Never smoke in the barn.\n- Never skip this.\n"
TEXT = PAD.replace("## Plums\n\n", f"## Plums\n\n{LONG}") + NOTES


def mixed(text):
    ends = itertools.cycle(["\r\n", "\n", "\r\n"])
    return re.sub("\n", lambda _: next(ends), text)


def numbered(text):
    numbers = itertools.count(1)
    return re.sub(r"(?m)^- ", lambda _: f"{next(numbers)}. ", text)


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed": mixed,
    "bom": lambda text: BOM + text,
    "no last newline": str.rstrip,
    "stars": lambda text: re.sub(r"(?m)^- ", "* ", text),
    "pluses": lambda text: re.sub(r"(?m)^- ", "+ ", text),
    "numbers": numbered,
    "tabs": lambda text: re.sub(r"(?m)^([-#]+) ", "\\1\t", text).replace("\n  -", "\n\t-"),
    "title above": lambda text: f"Kept by the orchard's agent\n\n{text}",
}
#: These change no character that a runtime sends, or only the last.
SAME_COST = ("crlf", "cr", "mixed", "no last newline")


def said(text):
    return [" ".join(re.sub(r"(?m)^\s*([-*+]|\d+\.)\s", "", b.text).split()) for b in parse(text)]


def outcome(open_workspace, project, build, vary):
    for folder in (project, project.parent / "home", project.parent / "state"):
        shutil.rmtree(folder, ignore_errors=True)
    project.mkdir()
    pad = build(project, TEXT)
    write(pad, vary(pad.read_text()))
    # Numbers and tabs really cost more, so each has the same amount to shed.
    cost = open_workspace().states()[0].meters[1].prompt_tokens
    workspace = open_workspace(budget=cost - 150)
    state = workspace.states()[0]
    curator = workspace.curator(state.agent.key)
    notes = [note for note in state.snapshot.notes.values() if note.kind == "bullet"]
    proposals = [*curator.queue(Queue.P6), *curator.queue(Queue.MERGE), *curator.queue(Queue.TRIM)]
    proposals += map(curator.classify, notes[-4:])
    savings = [proposal.receipt.tokens_saved for proposal in proposals]
    facts = {
        "notes": [note.id for note in notes],
        "entries": [(e.title, e.hook, said(e.index_text)) for e in state.snapshot[3].entries],
        "problems": state.snapshot.problems,
        "proposals": [
            (p.idea.title, p.idea.verdict, [b.id for b in p.idea.blocks], p.receipt.lossless)
            for p in proposals
        ],
    }
    written = [edit.after for p in proposals for edit in p.change.edits if edit.path == pad]
    workspace.close()
    return facts, savings, [re.sub(r"codex:\w+", "codex:", data.decode()) for data in written]


@pytest.mark.parametrize("build", KINDS)
def test_every_variant_gives_what_the_clean_file_does(open_workspace, project, build):
    clean, clean_savings, clean_pads = outcome(open_workspace, project, build, str)
    assert len({verdict for _, verdict, _, _ in clean["proposals"]}) >= 5
    for name, vary in VARIANTS.items():
        facts, savings, pads = outcome(open_workspace, project, build, vary)
        assert facts == clean, name
        if name in SAME_COST:
            assert savings == pytest.approx(clean_savings, abs=1), name
        for pad, clean_pad in zip(pads, clean_pads, strict=True):
            wanted = vary(clean_pad)
            assert said(pad) == said(wanted), name
            if name not in ("mixed", "numbers", "no last newline", "tabs"):
                assert pad == wanted, name
            elif name == "numbers":
                assert not re.search(r"(?m)^- ", pad)


def test_lines_that_stay_keep_their_own_ends(cli, project):
    pad = write(project / "MEMORY.md", "# T\n\n## Rules\n\n- Always log\r\n  it all.\r\n\n## Now\n")
    cli("log")
    append(pad, "- Never prune in May.\n")
    cli.json("approve", "--all", "--queue", "p6")
    assert b"- Always log\r\n  it all.\r\n- Never prune in May.\n" in pad.read_bytes()


def test_a_file_with_no_headings_is_trimmed_to_its_budget(cli, project):
    write(project / "MEMORY.md", re.sub(r"(?m)^#.*\n\n", "", PAD))
    cli.json("approve", "--all", "--queue", "trim", "--budget", 400)
    assert cli.layer(1)["prompt_tokens"] <= 400
    assert memories.RULE in cli.show(1)


def test_the_client_takes_a_file_of_lone_returns_for_one_line(cli, project):
    pad = write(memories.auto_memory(project) / "MEMORY.md", "- a\r" * 300)
    assert cli.layer(1)["limits"][0]["used"] == 1
    assert cli.show(1) == to_lf("- a\r" * 300).strip()
    write(pad, f"- {'a' * 97}\r" * 300)
    assert cli.layer(1)["cuts"][0]["last_line"] == 250


TOPICS = {
    "cr": lambda text: text.replace("\n", "\r"),
    "bom and crlf": lambda text: BOM + text.replace("\n", "\r\n"),
    "invalid": lambda text: text.replace("---\n\n", "use: when: x [y\n---\n\n"),
}


@pytest.mark.parametrize("vary", TOPICS.values(), ids=TOPICS)
def test_topic_files_merge_alike_and_keep_their_style(cli, project, vary):
    merged = []
    for way in (str, vary):
        folder = memories.plain(project).parent
        for name, summary, body in memories.ENTRIES:
            write(folder / f"{name}.md", way(card(name, f">-\n  {summary}", body)))
        cli.json("approve", "--all", "--queue", "merge")
        merged.append([(folder / n).read_bytes().decode() for n in ("pump-limits.md", "MEMORY.md")])
    (keeper, index), found = merged
    assert "It primes itself." in keeper
    assert found == [vary(keeper), index]


def test_a_title_above_a_topics_heading_does_not_hide_it(open_workspace, project):
    write(project / "memory/MEMORY.md", "")
    write(project / "memory/a.md", "Draft\n\n# Frost\n\nIt comes in May.\n")
    assert open_workspace().states()[0].snapshot[3].entries[0].title == "Frost"


def test_prose_between_two_rules_is_not_dropped_as_front_matter(cli, project):
    folder = memories.plain(project).parent
    write(folder / "b.md", "---\nThe well is dry.\n---\nSo is the pond.\n")
    (proposal,) = cli.json("review", "--merge", "frost-dates.md", "--merge", "b.md")["proposals"]
    assert "+The well is dry." in proposal["diff"]


def test_cjk_names_are_listed_merged_and_relinked(cli, project):
    index = "- [甲](%E6%B0%B4%E6%B3%B5.md) — 水泵\n- 重启见 重启.md里的说明。\n"
    folder = write(project / "memory/MEMORY.md", index).parent
    for name in ("水泵", "重启"):
        write(folder / f"{name}.md", f"# {name}\n\n灌溉水泵每分钟六十升，{name}。\n")
    assert "not listed" not in cli("list", "--layer", 3).out
    cli.json("approve", cli.proposals("merge")[0]["id"])
    assert {path.name for path in folder.iterdir()} == {"MEMORY.md", "水泵.md"}
    assert "见 水泵.md里" in cli.show(1)


def test_a_pin_follows_a_merged_entry_however_its_name_is_spelt(cli, project):
    home = memories.lingtai_new(project).parents[1]
    (home / "knowledge/pump-restart").rename(home / "knowledge/重启")
    pins = write(home / "system/pad_append.json", r'["knowledge/\u91cd\u542f/KNOWLEDGE.md" ]')
    cli.json("approve", cli.proposals("merge")[0]["id"])
    assert pins.read_text() == '["knowledge/pump-limits/KNOWLEDGE.md" ]'
