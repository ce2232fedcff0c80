"""Ages, links, corrections that don't load, and the world."""

import pytest

from sevenfold.model.text.links import urls

import memories
from driving import using
from memories import card, tree, write


def entries(cli):
    return {entry["title"]: entry for entry in cli.json("list", "--layer", 3)["entries"]}


def lines(count, **special):
    notes = (
        special.get(f"line_{n}", f"- Row {n} holds {n * 7} trees.") for n in range(1, count + 1)
    )
    return "\n".join(notes) + "\n"


async def test_the_lines_past_the_cut_are_named_with_their_tokens(cli, project, open_workspace):
    memories.claude(project, lines(238))
    cut = cli.layer(1)["cut_tokens"]
    assert "lines 201–238 are not loaded (200-line limit)" in cli("status").out
    async with using(open_workspace(), size=(120, 60)) as person:
        await person.press("enter", "end")
        await person.sees(f"Lines 201–238 are not loaded: ≈{cut} tokens.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("use npm", "correction: use pnpm"),
        ("- Use npm for installs.", "- Correction: use pnpm, not npm."),
        ("- Deploy from the main branch.", "- **Correction (3 May):** deploy from release only."),
        ("- 安装依赖用 npm。", "- 更正：安装依赖用 yarn。"),
    ],
)
def test_a_correction_past_the_cut_is_shown_with_the_note_that_loads(cli, project, old, new):
    memories.claude(project, lines(210, line_5=f"{old}\n", line_202=f"\n{new}\n"))
    (proposal,) = cli.proposals("p6")
    assert proposal["verdict"] == "update"
    for part in ("MEMORY.md:5", old.removeprefix("- "), new.removeprefix("- "), "Only the old one"):
        assert part in proposal["reason"]
    cli.json("approve", proposal["id"])
    assert new.removeprefix("- ") in cli.show(1)


def test_a_correction_of_nothing_here_is_paired_with_nothing(cli, project):
    memories.claude(project, lines(210, line_203="- Correction: the van holds nine crates."))
    assert cli.proposals("p6") == []


async def test_an_old_memory_shows_its_age_and_nothing_expires(cli, project, open_workspace):
    folder = memories.claude(project).parent
    for path in folder.iterdir():
        memories.age(path, 90)
    before = tree(folder, times=True)
    assert cli.json("status")["agents"][0]["age_days"] == 90
    assert "Last written 90 days ago." in cli("status").out
    assert cli.proposals("p6") == cli.proposals("trim") == []
    async with using(open_workspace()) as person:
        await person.sees("written 90 days ago")
    assert tree(folder, times=True) == before


@pytest.mark.parametrize("folder", ["memory", "."])
def test_a_name_in_brackets_reaches_its_file(cli, project, folder):
    write(project / folder / "MEMORY.md", "- See [[retry-policy]], [[a-b]] and [[some-day]].\n")
    write(project / folder / "project_retry.md", card("retry-policy", "When to retry."))
    write(project / folder / "a_b.md", "Letters.\n")
    assert {title: entry["hidden"] for title, entry in entries(cli).items()} == {
        "retry-policy": False,
        "a_b": False,
    }
    assert cli.problems() == {}


def test_unlisted_unloaded_and_missing_entries_each_give_their_cause(cli, project):
    index = "- [Gone](gone.md) — lost\n- [Near](near.md) — close by\n"
    pad = memories.claude(project, index + lines(200) + "- [Far](far.md) — too late\n")
    for name in ("near", "far"):
        write(pad.parent / f"{name}.md", "A fact, told at some length. " * 20)
    found = entries(cli)
    assert found["frost-dates"]["remark"] == "not listed in MEMORY.md"
    assert found["Far"]["remark"] == "its index line, MEMORY.md:203, is past the 200-line limit"
    assert (found["Far"]["hidden"], found["Far"]["index_tokens"]) == (True, 0)
    assert 0 < found["Near"]["index_tokens"] < found["Near"]["stored_tokens"] / 5
    assert cli.problems() == {"gone.md": "missing, but linked at MEMORY.md:1"}
    assert [item["kind"] for item in cli.json("list", "--layer", 3)["items"]] == ["broken"]


async def test_the_world_says_which_memory_cites_each_source(cli, project, open_workspace):
    pad = memories.lingtai_new(project, "# Now\n- Prices: https://www.example.org/prices/#pears.\n")
    entry = write(
        pad.parents[1] / "knowledge/soil/KNOWLEDGE.md",
        card("soil", "Soil.", "https://example.org/soil"),
    )
    hit = {"title": "Soil", "url": "https://example.org/soil"}
    for number, (action, given, result) in enumerate(
        [
            ("search", {"query": "clay soil"}, {"results": [hit]}),
            ("browse", {"url": "https://example.org/prices"}, {}),
            ("browse", {"url": "https://example.org/news"}, {}),
        ]
    ):
        call = {"tool_name": "web", "tool_args": {"action": action, "input": given}}
        event = {"type": "tool_result", "tool_call_id": number, "status": "ok", "result": result}
        memories.log(pad.parents[1] / "logs/events.jsonl", event | call)
    items = cli.json("list", "--layer", 6)["items"]
    assert [(i["kind"], i["label"], [c["path"] for c in i["cited_by"]]) for i in items] == [
        ("page", "example.org/news", []),
        ("page", "example.org/prices", [str(pad)]),
        ("search", "clay soil", [str(entry)]),
        ("link", "example.org/soil", [str(entry)]),
    ]
    async with using(open_workspace()) as person:
        await person.press("6", "down")
        await person.sees("Pad · system/pad.md:2")


def test_a_change_that_makes_a_missing_index_keeps_what_the_client_would_list(cli, project):
    pad = memories.claude(project)
    pad.unlink()
    before = tree(pad.parent)
    cli.json("approve", cli.proposals("merge")[0]["id"])
    assert not any(entry["hidden"] for entry in entries(cli).values())
    assert "frost-dates.md" in pad.read_text()
    assert cli.problems() == {}
    cli.json("undo")
    assert tree(pad.parent) == before


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("见“https://a.org/z”以及https://b.org/a的说明", ["https://a.org/z", "https://b.org/a"]),
        (
            "https://a.org/w?a=1（注）和 https://a.org/wiki/潮汐。",
            ["https://a.org/w?a=1", "https://a.org/wiki/潮汐"],
        ),
        (
            "[x](https://a.org/A_(b)), __https://a.org/c__",
            ["https://a.org/A_(b)", "https://a.org/c"],
        ),
    ],
)
def test_a_link_ends_where_the_prose_goes_on(text, found):
    assert urls(text) == found
