"""Storing a block upward by hand."""

import pytest

from sevenfold.curate.storing.parcel import parcel_of
from sevenfold.curate.storing.upward import Home, destinations, storing
from sevenfold.model.errors import StaleError

import memories
from driving import using
from memories import KINDS, append, config, tree, write

FACT = "Apples row 3 yielded 111 kg across 6 terraces."
WITH_SKILLS = (memories.claude, memories.lingtai_old, memories.lingtai_new)


def at(path, text):
    lines = path.read_text().split("\n")
    return f"{path}:{next(n for n, line in enumerate(lines, 1) if text in line)}"


def build_with_library(build, project):
    pad = build(project)
    if build is memories.lingtai_old:
        manifest = pad.parents[1] / ".agent.json"
        write(manifest, manifest.read_text().replace('[["psyche"', '[["library", {}], ["psyche"'))
    return pad


def holders(project, text):
    files = tree(project, config()).items()
    return [path for path, (data, _) in files if data and text.encode() in data]


@pytest.mark.parametrize("build", KINDS)
@pytest.mark.parametrize("home", ["identity", "codex", "vault", "skill"])
def test_a_section_moves_word_for_word_only_with_yes_and_can_be_undone(cli, project, build, home):
    pad = build_with_library(build, project)
    before, words = tree(project, config()), ("store", at(pad, "## Apples"), "--to", home)
    if build is memories.plain and home in ("identity", "skill"):
        refused = cli(*words, "--yes")
        assert refused.status == 3
        assert "plain folder" in refused.err
        return
    shown = cli.json(*words)
    assert (shown["operation"], shown["lossless"]) == (None, True)
    assert tree(project, config()) == before
    assert cli.json(*words, "--yes")["tokens_saved"] == shown["tokens_saved"]
    (holder,) = holders(project, FACT)
    assert holder != pad
    assert (FACT in cli.show(2)) == (home == "identity")
    assert cli.problems() == {}
    cli.json("undo")
    assert {p: v for p, v in tree(project, config()).items() if v[0]} == {
        p: v for p, v in before.items() if v[0]
    }


@pytest.mark.parametrize("build", WITH_SKILLS)
def test_a_skill_is_listed_under_a_safe_name_and_says_when_to_use_it(cli, project, build):
    pad = build_with_library(build, project)
    words = "store", "--to", "skill", "--yes"
    cli.json(*words, at(pad, "## Apples"))
    assert "Use when a task involves Apples." in cli.show(4)
    cli.json(
        *words, at(pad, "## Plums"), "--name", "../Prùnes: <x>", "--description", "When: plums"
    )
    assert holders(project, "Plums row 1 ")[0].parent.name == "prunes-x"
    assert "When: plums" in cli.show(4)
    assert "&quot;" not in cli.show(4)
    assert cli(*words, at(pad, "## Pears"), "--name", "…").status == 2


def test_a_skill_that_would_not_be_listed_is_refused(cli, project):
    pad = memories.claude(project)
    write(project / ".claude/settings.json", '{"skillOverrides": {"apples": "off"}}')
    refused = cli("store", at(pad, "## Apples"), "--to", "skill", "--yes")
    assert refused.status == 3
    assert "skillOverrides" in refused.err


def test_no_move_narrows_the_readers(cli, project):
    memories.claude(project)
    mine = write(
        config() / "CLAUDE.md", "# Me\n\n## Tea\n\nOolong steeps briefly.\n\n## Ink\n\nBlue.\n"
    )
    place = at(mine, "Oolong")
    assert cli("store", place, "--to", "identity").status == 3
    assert cli("store", place, "--to", "codex", "--entry", "frost-dates").status == 3
    cli.json("store", place, "--to", "skill", "--yes")
    assert holders(project, "Oolong") == [config() / "skills/tea/SKILL.md"]
    cli.json("store", at(mine, "Blue"), "--to", "vault", "--yes")
    assert holders(project, "Blue.") == [config() / "claude-notes/vault.md"]


def test_a_block_joins_a_ranked_entry_under_its_heading(cli, project):
    pad = memories.plain(project)
    append(pad, "- Frosts in the low field killed the blossom.\n")
    words = "store", at(pad, "blossom"), "--to", "codex"
    assert cli.json(*words)["nearest_entries"][0]["title"] == "frost-dates"
    cli.json(*words, "--entry", "frost-dates", "--yes")
    assert (
        pad.with_name("frost-dates.md")
        .read_text()
        .endswith("## Now\n\n- Frosts in the low field killed the blossom.\n")
    )
    assert "blossom" not in pad.read_text()


def test_an_entry_becomes_a_skill_and_links_to_it_follow(cli, project):
    pad = memories.claude(project)
    append(pad.with_name("pump-limits.md"), "See [frosts](frost-dates.md).\n")
    assert cli.json("store", "frost-dates", "--to", "skill")["lossless"]
    cli.json("store", "frost-dates", "--to", "skill", "--yes")
    assert "frost-dates" in cli.show(4)
    assert "frost-dates" not in pad.read_text()
    assert "skills/frost-dates/SKILL.md)" in pad.with_name("pump-limits.md").read_text()


def test_a_rule_that_would_leave_the_prompt_is_named(cli, project):
    pad = memories.plain(project)
    shown = cli.json("store", at(pad, "## Pears"), "--to", "vault")
    assert memories.RULE[2:] in shown["rules_leaving"]
    assert not shown["lossless"]


@pytest.mark.parametrize(
    ("place", "status"), [("MEMORY.md:2", 2), ("MEMORY.md:9999", 2), ("no.md:1", 2), ("x", 2)]
)
def test_a_place_that_holds_no_block_is_an_error(cli, project, place, status):
    pad = memories.plain(project)
    assert cli("store", place, "--to", "vault", "--yes").status == status
    assert cli("store", at(pad, "(frost-dates.md)"), "--to", "vault", "--yes").status == 3


async def test_a_section_is_stored_as_a_skill_by_keys(project, open_workspace):
    pad = memories.claude(project)
    async with using(open_workspace()) as person:
        await person.press("down", "down", "U")
        await person.sees("A new skill: apples")
        await person.press("end", "enter")
        await person.sees("Store it?")
        await person.press("e")
        await person.sees("When to open it")
        await person.press("end", "2", "enter")
        await person.sees("skills/apples2")
        await person.press("y")
        await person.until(lambda: FACT not in pad.read_text())
        assert FACT in (project / ".claude/skills/apples2/SKILL.md").read_text()
        await person.until(lambda: "Done" in person.notices)
        await person.press("u")
        await person.until(lambda: FACT in pad.read_text())


def test_a_note_that_the_agent_adds_meanwhile_keeps_its_heading(project, open_workspace):
    pad = memories.claude(project)
    workspace = open_workspace()
    state = workspace.states()[0]
    heading = next(b for b in state.snapshot[1].documents[0].blocks if b.text == "## Now")
    parcel = parcel_of(state, heading)
    shown = storing(state, parcel, destinations(state, parcel, Home.SKILL)[0])
    append(pad, "- The gate is open.\n")
    with pytest.raises(StaleError):
        workspace.approve([shown])
    assert pad.read_text().endswith(
        "## Now\n\n- The cider press has 4 trays.\n- The gate is open.\n"
    )


def test_the_history_calls_it_a_store_and_offers_it_again_if_it_is_overwritten(cli, project):
    pad = memories.plain(project)
    before = pad.read_text()
    cli.json("store", at(pad, "## Apples"), "--to", "vault", "--yes")
    assert cli.json("log")["operations"][0]["action"] == "store"
    write(pad, before)
    cli.json("approve", cli.proposals("trim")[0]["id"])
    assert FACT not in pad.read_text()


def test_a_line_of_a_file_that_two_agents_have_is_not_guessed(cli, project):
    pads = [memories.lingtai_new(project, name=name) for name in ("lead", "scout")]
    words = "store", "system/pad.md:5", "--to", "identity", "--yes"
    refused = cli(*words)
    assert (refused.status, "lead, scout" in refused.err) == (2, True)
    cli.json(*words, "--agent", "scout")
    assert ["in kilograms" in pad.read_text() for pad in pads] == [True, False]
