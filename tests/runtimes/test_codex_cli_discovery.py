"""Where Codex CLI is listed, and that it is one agent from every folder of a project."""

import shutil

import codex_cli_memories as codex
import pytest
from codex_cli_memories import repository, session

from memories import card, plain, write


def runtimes(cli, *words):
    result = cli("status", "--json", *words)
    return [] if result.status else [a["runtime"] for a in cli.json("status", *words)["agents"]]


def test_an_agents_file_is_enough_and_the_main_agent_stays_the_same(cli, project):
    write(project / "AGENTS.md", "- Use tabs.\n")
    plain(project)
    assert runtimes(cli) == ["plain", "claude-code", "codex-cli"]


def test_being_installed_is_not_enough_but_a_session_is(cli, project):
    codex.build(project.parent / "other")
    assert runtimes(cli) == [] and "sevenfold --all" in cli("status").err
    session(project)
    assert runtimes(cli) == ["codex-cli"]


def test_a_home_named_by_the_variable_is_the_last_resort(cli, project, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(project.parent / "elsewhere"))
    codex.build(project.parent / "other")
    assert runtimes(cli) == ["codex-cli"] and "Apples" in cli.show(1)
    plain(project)
    assert runtimes(cli) == ["plain"]


@pytest.mark.parametrize("start", ["..", ".", "memories", "memories/rollout_summaries"])
def test_from_its_own_folders_it_is_the_main_agent_and_no_plain_folder(cli, project, start):
    repository(codex.build(project).parent, {})
    found = runtimes(cli, "-C", codex.home() / start)
    assert found[0] == "codex-cli" and "plain" not in found
    assert "British" in cli.show(2, "-C", codex.home() / start)


@pytest.mark.parametrize("place", [".", "memories", ".codex/memories", "memories_v2"])
def test_a_copy_is_known_by_its_marks(cli, project, place):
    codex.memories_folder(project / place)
    start = project / place if "v2" in place else project
    assert runtimes(cli, "-C", start) == ["codex-cli"]
    assert cli.show(1, "-C", start).startswith("v1\n\n# Orchard")


def test_a_dnd_folder_with_a_file_of_that_name_stays_plain(cli, project):
    write(plain(project).with_name("memory_summary.md"), "# Summary\n")
    assert runtimes(cli, "-C", "memory") == ["plain"]


def test_a_memories_folder_nearby_neither_displaces_a_memory_nor_hides_a_chain(cli, project):
    codex.memories_folder(project / "memories")
    plain(project)
    assert runtimes(cli) == ["plain", "codex-cli"]
    write(project / "work/AGENTS.md", "At work.")
    assert runtimes(cli, "-C", "work") == ["claude-code", "codex-cli"]
    assert cli.show(2, "-C", "work", "--agent", "codex-cli") == "At work."


def test_a_home_is_known_by_its_name_before_it_has_a_summary(cli, project):
    write(project / ".codex/memories/MEMORY.md", codex.task_group("bees", "Hives.", "They swarm."))
    assert runtimes(cli, "-C", ".codex/memories") == ["codex-cli"]


def test_all_finds_the_home_when_its_projects_are_gone(cli, project):
    write(codex.home() / "AGENTS.md", "Mine.")
    codex.configure(codex.trusting(project / "gone"))
    assert "codex-cli" in cli.agents("--all")


def test_a_worktree_inside_its_home_is_a_project(cli, project):
    codex.build(project)
    repository(worktree := codex.home() / "worktrees/1/orchard", {"AGENTS.md": "In the worktree."})
    assert cli.show(2, "-C", worktree, "--agent", "codex-cli").endswith("In the worktree.")


def test_all_finds_each_project_once_or_else_the_home(cli, project):
    first, second = project.parent / "first", project.parent / "second"
    codex.build(first)
    assert cli.agents("--all") == ["codex-cli"]
    for folder in (first, second):
        repository(folder, {"api/x": ""})
    session(second / "api")
    session(second, name="2")
    assert cli.agents("--all") == ["first/codex-cli", "second/codex-cli"]


def test_moving_between_folders_records_nothing(cli, project):
    files = {"AGENTS.override.md": "Root.", "a/AGENTS.override.md": "A.", "b/x": ""}
    files |= {"a/agent-notes/n.md": "A note.", "a/.agents/skills/s/SKILL.md": card("s", "S.")}
    repository(project, files)
    for start in (".", "a", "b", "a", "."):
        assert cli.json("log", "-C", start)["operations"] == []
    write(project / "a/AGENTS.override.md", "A, and more.")
    (edit,) = cli.json("log", "-C", "a")["operations"]
    assert cli.json("log", "-C", "b")["operations"] == [edit]


def test_a_deleted_memories_folder_can_be_brought_back(cli, project):
    summary = codex.memories_folder(project / "memories")
    before = summary.read_bytes()
    cli.json("log")
    shutil.rmtree(summary.parent)
    (deletion,) = cli.json("log")["operations"]
    cli.json("undo", deletion["id"])
    assert summary.read_bytes() == before
