"""`--all`: every agent in the runtimes' own folders and in places opened before."""

import os
import shutil
from pathlib import Path

import pytest

import memories
from driving import using
from memories import append, section, write


@pytest.fixture
def fleet(cli, project):
    """One memory of each urgency. The calmest was opened first."""
    folders = {n: project.parent / n for n in ("calm", "waiting", "growing", "over", "cut")}
    pads = {n: write(folder / "MEMORY.md", "- Use tabs.\n") for n, folder in folders.items()}
    write(pads["over"], section("Apples", 150))
    pads["cut"].unlink()
    write(memories.auto_memory(folders["cut"]) / "MEMORY.md", "- x\n" * 210)
    for folder in folders.values():
        assert cli("log", "-C", folder).status == 0
    append(pads["growing"], section("Pears", 10))
    append(pads["waiting"], "- Ok.\n")
    return folders


def test_the_most_urgent_come_first(cli, fleet):
    agents = cli.json("status", "--all")["agents"]
    assert [(Path(agent["project"]).name, agent["urgency"]) for agent in agents] == [
        ("cut", "cut"),
        ("over", "over_budget"),
        ("growing", "growing"),
        ("waiting", "reviews_waiting"),
        ("calm", "none"),
    ]
    assert agents[2]["growth_tokens"] > 100
    assert agents[3]["reviews_waiting"] == 1
    assert "pad over" in cli("status", "--all").out.splitlines()[2]


def test_a_place_is_listed_once_opened_and_no_sooner(cli, project):
    memories.plain(project.parent / "near")
    assert cli("status", "--all").status == 2
    cli("status", "-C", project.parent / "near")
    cli("status", "-C", project.parent / "near/memory")
    assert cli.agents("--all") == ["memory"]
    shutil.rmtree(project.parent / "near")
    assert cli("status", "--all").status == 2


def test_agents_of_one_name_are_told_apart_and_keep_their_own_budgets(cli, project):
    for name, tokens in (("east", 100), ("west", 5000)):
        memories.lingtai_new(project.parent / name)
        memories.budget(project.parent / name, tokens)
        cli("status", "-C", project.parent / name)
    assert cli.agents("--all") == ["east/lead", "west/lead"]
    assert cli.layer(1, "--all", "--agent", "west/lead")["limits"][0]["limit"] == 5000


def test_one_bad_place_or_line_does_not_hide_the_others(cli, fleet):
    write(fleet["over"] / "sevenfold.toml", "[budgets")
    append(Path(os.environ["SEVENFOLD_HOME"]) / "opened.jsonl", '\n[1]\n{"path": "a\\u0000"}\n{"pa')
    assert len(cli.agents("--all")) == 4
    assert "sevenfold.toml" in cli.problems("--all")["over"]


def test_the_table_outlives_a_damaged_history(cli, fleet):
    write(Path(os.environ["SEVENFOLD_HOME"]) / "history.sqlite3", "not a database" * 100)
    result = cli("status", "--all")
    assert (result.status, "pad over" in result.out) == (0, True)
    assert "history" in result.err


def test_the_users_own_instructions_make_no_agent_of_every_folder(cli, project, fleet):
    write(memories.config() / "CLAUDE.md", "Be brief.\n")
    assert cli.agents() == ["claude"]
    assert len(cli.agents("--all")) == len(fleet)


def test_claude_codes_own_folder_leads_to_projects_never_opened(cli, project):
    other = project.parent / "記憶 app"
    pad = memories.claude(other)
    memories.log(pad.parents[1] / "s.jsonl", {"type": "user", "cwd": str(other), "message": {}})
    (agent,) = cli.json("status", "--all")["agents"]
    assert agent["project"] == str(other)
    assert agent["layers"][2]["prompt_tokens"] > 0


async def test_enter_goes_from_the_table_to_an_agent_that_can_be_curated(open_workspace, fleet):
    async with using(open_workspace(everywhere=True), at_table=True) as person:
        await person.sees("1 review")
        names = [line.split()[2] for line in person.screen.splitlines()[3:8]]
        assert names == ["cut/claude", "over", "growing", "waiting", "calm"]
        await person.press("down", "down", "down", "enter", "p", "y")
        assert (fleet["waiting"] / "MEMORY.md").read_text() == "- Use tabs.\n"


def test_an_agent_stays_open_when_its_last_own_file_goes(project, open_workspace):
    write(memories.config() / "CLAUDE.md", "Be brief.\n")
    own = write(project / "CLAUDE.md", "Use tabs.\n")
    workspace = open_workspace(everywhere=True)
    own.unlink()
    workspace.refresh()
    assert [state.snapshot[2].text for state in workspace.states()] == ["Be brief."]
