"""Search through every layer."""

import pytest

import memories
from driving import using
from memories import append, card, write


@pytest.fixture
def pad(project):
    pad = memories.lingtai_new(project)
    home = pad.parents[1]
    append(pad, "- The quince is\n  ripe: https://example.org/quince\n- 榅桲要在十月采摘。\n")
    append(home / "system/lingtai.md", "I like Quince.\n")
    write(home / "knowledge/jam/KNOWLEDGE.md", card("jam", "Making jam.", "Boil the quince."))
    write(home.parent / ".shared/peel/SKILL.md", card("peel", "Peel a quince."))
    memories.say(pad, "Is the quince ripe?")
    memories.lingtai_new(project, "- Only I know of medlars.\n", name="quince")
    return pad


def hits(cli, *words):
    return cli.json("search", *words)["hits"]


def test_every_layer_is_searched(cli, pad):
    assert {hit["layer"] for hit in hits(cli, "QUINCE", "--agent", "lead")} == set(range(7))


def test_all_words_must_occur_and_none_is_a_pattern(cli, pad):
    (hit,) = hits(cli, "is ripe", "https")
    assert "quince is" in pad.read_text().splitlines()[hit["line"] - 1]
    assert len(hits(cli, "十月")) == 1
    assert hits(cli, "q.*e") == hits(cli, "(") == hits(cli, " ") == []


def test_a_hit_past_the_cut_says_so(cli, project):
    memories.claude(project, "- early fig\n" + "- x\n" * 220 + "- late fig\n")
    assert [(hit["line"], hit["cut"]) for hit in hits(cli, "fig")] == [(1, False), (222, True)]


async def test_enter_goes_to_the_hit_in_any_agent(open_workspace, pad):
    async with using(open_workspace()) as person:
        await person.press("slash", *"boil", "enter")
        await person.sees("Boil the quince.")
        assert person.app.main.pane.subject.title == "jam"
        await person.press("slash", *"medlar")
        await person.sees("0 hits in lead")
        await person.press("tab", "enter")
        assert person.app.state.agent.name == "quince"
        await person.press("c")
        await person.sees("P6 classification")
        assert "medlars" in person.screen
