"""Where OpenClaw's agents are found, and the limits that their settings give them."""

import shutil
from pathlib import Path

import pytest
from openclaw_memories import configure, state, workspace

from memories import write

LONG = "- The pump is blue.\n" * 100
SMALL = {"defaults": {"bootstrapMaxChars": 500}}


def runtimes(cli, *words):
    return [agent["runtime"] for agent in cli.json("status", *words)["agents"]]


def is_cut(cli, *words):
    return "truncated" in cli.show(1, *words)


@pytest.mark.parametrize("start", ["", ".openclaw", ".openclaw/workspace/memory"])
def test_it_is_found_from_its_own_folders(cli, start):
    write(workspace(state() / "workspace", LONG) / "memory/figs.md", "Figs.")
    configure(agents=SMALL)
    assert runtimes(cli, "-C", Path.home() / start)[0] == "openclaw"
    assert is_cut(cli, "-C", Path.home() / start)


def test_it_is_not_in_an_unrelated_project_unless_a_variable_names_it(project, cli, monkeypatch):
    workspace(state() / "workspace")
    workspace(Path.home() / ".openclaw-work/workspace", "- At work.\n")
    assert "openclaw.json" in cli("status").err
    assert runtimes(cli, "--all").count("openclaw") == 2
    monkeypatch.setenv("OPENCLAW_PROFILE", "work")
    assert cli.show(1) == "- At work."
    write(project / "MEMORY.md", "- Ours.\n")
    assert runtimes(cli) == ["plain"]


@pytest.mark.parametrize(
    ("names", "is_ours"),
    [
        ("MEMORY SOUL", True),
        ("AGENTS SOUL", True),
        ("MEMORY AGENTS USER", True),
        ("MEMORY USER memory/2026-01-02", True),
        ("MEMORY AGENTS", False),
        ("MEMORY USER", False),
        ("MEMORY CLAUDE SOUL", False),
        ("memory/MEMORY memory/SOUL AGENTS SOUL USER", False),
    ],
)
def test_a_workspace_is_told_by_its_files(project, cli, names, is_ours):
    for name in names.split():
        write(project / f"{name}.md", "- A fact.\n")
    assert ("openclaw" in runtimes(cli)) == is_ours


@pytest.mark.parametrize("shape", ["list", "entries"])
def test_each_agent_has_its_workspace_and_its_own_limits(project, cli, shape):
    entries = {"main": {"default": True}, "Scout": {"bootstrapMaxChars": 9000}}
    entries["far"] = {"workspace": str(project)}
    roster = entries if shape == "entries" else [{"id": k, **v} for k, v in entries.items()]
    configure(agents=SMALL | {shape: roster})
    for folder in (state() / "workspace", state() / "workspace-scout"):
        workspace(folder, LONG)
    write(project / "MEMORY.md", LONG)
    assert cli.agents() == ["far", "openclaw", "scout"]
    assert [is_cut(cli, "--agent", name) for name in cli.agents()] == [True, True, False]


def test_a_workspace_has_the_limits_of_the_profile_that_names_it(project, cli):
    workspace(project, LONG)
    assert not is_cut(cli)
    entries = {"clerk": {"workspace": str(project), "bootstrapMaxChars": 500}}
    configure(Path.home() / ".openclaw-work", agents={"entries": entries})
    assert cli.agents()[0] == "clerk" and is_cut(cli)


def test_all_finds_a_profiles_workspaces_wherever_they_are(project, cli):
    write(project.parent / "desk/MEMORY.md", "- A fact.\n")
    write(state() / "workspace-work/MEMORY.md", "- Where versions before 2026.8 put it.\n")
    roster = [{"id": "lead"}, {"id": "clerk", "workspace": str(project.parent / "desk")}]
    configure(Path.home() / ".openclaw-work", agents={"list": roster})
    assert sorted(cli.agents("--all")) == ["clerk", "lead"]


def test_an_agent_that_runs_in_a_project_is_listed_after_its_own_agents(project, cli):
    workspace(state() / "workspace")
    write(project / "CLAUDE.md", "Use tabs.\n")
    configure(agents={"defaults": {"cwd": str(project)}})
    assert runtimes(cli) == ["claude-code", "openclaw"]


def test_a_repository_inside_a_workspace_keeps_its_own_main_agent(project, cli):
    (workspace(project) / "app/.git").mkdir(parents=True)
    write(project / "app/CLAUDE.md", "Use tabs.\n")
    assert runtimes(cli, "-C", project / "app")[:2] == ["claude-code", "openclaw"]


def test_a_copy_is_read_and_not_the_original_that_its_settings_name(project, cli):
    workspace(state() / "desk", LONG)
    configure(agents={"defaults": {"bootstrapMaxChars": 500, "workspace": "~/.openclaw/desk"}})
    shutil.copytree(state(), project / "backup")
    write(state() / "desk/MEMORY.md", "- Changed since.\n")
    assert is_cut(cli, "-C", project / "backup") and is_cut(cli, "-C", project / "backup/desk")


def test_settings_in_a_clone_cannot_make_any_folder_a_workspace(project, cli):
    write(project.parent / "private/MEMORY.md", "- Not theirs.\n")
    configure(project, agents={"defaults": {"workspace": "../private"}})
    assert cli("status").status == 2


def test_nor_can_they_lead_to_your_own_workspaces(project, cli):
    configure(project, agents={"defaults": {"workspace": str(workspace(state() / "workspace"))}})
    assert cli("status").status == 2
    configure(project, agents={"defaults": {"workspace": str(workspace(project.parent / "desk"))}})
    assert runtimes(cli) == ["openclaw"]
    (project / ".git").mkdir()
    assert cli("status").status == 2


def test_variables_move_the_state_the_settings_and_the_workspace(project, cli, monkeypatch):
    root = project.parent
    workspace(root / "s/workspace", LONG)
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(root / "s"))
    assert not is_cut(cli)
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", str(configure(root / "c", agents=SMALL)))
    assert is_cut(cli)
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(workspace(root / "w", "- Moved.\n")))
    assert cli.show(1) == "- Moved."


def test_json5_and_includes_are_read(project, cli):
    workspace(project, LONG)
    write(project / "conf/a.json5", "{defaults: {bootstrapMaxChars: 0x100, skills: []}}")
    write(project / "openclaw.json", "\ufeff// Ours\r\n{agents: {$include: ['conf/a.json5'],},}")
    assert is_cut(cli) and not cli.problems()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n apiKey: 'hunter2-hunter2' oops}", "not JSON5 at line 2"),
        ("", "it is empty"),
        ("[]", "does not hold an object"),
        ("{$include: 'openclaw.json'}", "includes itself"),
        ("{$include: '../other.json'}", "outside the settings' folder"),
        ("{$include: 'none.json'}", "can't be read"),
        ("{agents: {defaults: {bootstrapMaxChars: '9'}}}", "must be a number"),
        ("{a:" * 3000, "not JSON5"),
    ],
    ids=range(8),
)
def test_broken_settings_are_named_and_the_defaults_apply(project, cli, text, cause):
    workspace(project, LONG)
    write(project / "openclaw.json", text)
    message = cli.problems()["openclaw.json"]
    assert cause in message and "hunter2" not in message
    assert not is_cut(cli)


def test_the_hook_for_extra_files_adds_only_known_names(project, cli):
    workspace(project)
    write(project / "apps/a/AGENTS.md", "Oil the press.")
    write(project / "apps/a/NOTES.md", "Not loaded.")
    hook = {"bootstrap-extra-files": {"enabled": True, "paths": ["apps/**/*.md", "../*.md"]}}
    configure(project, hooks={"internal": {"entries": hook}})
    assert cli.show(2).endswith("Oil the press.")


@pytest.mark.parametrize("place", [".", "workspace"])
def test_settings_beside_or_above_a_lone_pad_make_it_a_workspace(project, cli, place):
    write(project / place / "MEMORY.md", LONG)
    configure(project, agents=SMALL)
    assert is_cut(cli, "-C", project / place)
