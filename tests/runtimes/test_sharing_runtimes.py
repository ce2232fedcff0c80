"""What each sharer's runtime needs is honoured, whichever agent a change comes through."""

import fcntl
import io
import json

import codex_cli_memories
import hermes_memories
import openclaw_memories
import pytest
from shared_projects import SHARED, fallback, imported, linked, with_openclaw

from sevenfold.model.errors import RefusedError

import memories
from driving import using
from memories import PAD, RULE, append, section, tree, write

REPEATED = "- Never spray the trees while they are in bloom."


@pytest.mark.parametrize("layout", [fallback, with_openclaw])
def test_of_a_repeat_the_copy_that_all_load_is_kept(cli, project, layout):
    layout(project, f"# Orchard\n\n{REPEATED}\n")
    pad = project / "MEMORY.md" if layout is with_openclaw else memories.auto_memory(project)
    pad = write(pad if pad.suffix else pad / "MEMORY.md", "- The pump is blue.\n")
    cli.json("log")
    append(pad, f"{REPEATED[:-1]}, because the bees would die.\n")
    cli.json("approve", *(each["id"] for each in cli.proposals("p6")))
    assert REPEATED[:-1] in (project / SHARED).read_text()


def test_a_trim_names_the_agent_that_is_sent_only_a_part(cli, project):
    files = {SHARED: section("Apples", 40), f"api/{SHARED}": section("Pears", 40)}
    codex_cli_memories.repository(project, files)
    codex_cli_memories.configure("project_doc_max_bytes = 3000\n")
    where = ("-C", "api", "--budget", 300)
    assert "also loaded by codex-cli (cut off at its limit)" in cli("review", *where).out
    cli.json("approve", "--all", "--queue", "trim", *where)
    assert "(from the repo's `api/`)" in (project / "api" / SHARED).read_text()
    assert cli.layer(2, "-C", "api", "--agent", "codex-cli")["cut_tokens"] == 0


def test_an_imported_hermes_file_is_changed_as_hermes_needs(cli, project, monkeypatch):
    monkeypatch.setattr("sevenfold.store.writing.locks.WAIT_SECONDS", 0.05)
    pad = hermes_memories.home(project / ".hermes")
    write(project / "CLAUDE.md", "@.hermes/memories/MEMORY.md\n")
    before = pad.read_bytes()
    cli.json("log")
    append(pad, "\n§\nToday I retried the import twice.")
    forget = ("--verdict", "forget", "--agent", "claude")
    (proposal,) = cli.proposals("p6", *forget)
    assert proposal["agent"] == "hermes"
    with pad.with_name("MEMORY.md.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert cli("approve", proposal["id"], *forget).status == 3
    cli.json("approve", proposal["id"], *forget)
    assert pad.read_bytes() == before


def test_what_codex_cli_regenerates_is_not_written_through_another_agent(project, open_workspace):
    raw = codex_cli_memories.memories_folder(project / "old").with_name("raw_memories.md")
    write(project / "CLAUDE.md", "@old/raw_memories.md\n")
    workspace = open_workspace()
    (agent,) = workspace.keys()
    with pytest.raises(RefusedError, match="Codex CLI"):
        workspace.save_edit(agent, workspace.passage(agent, raw, None), b"- Mine.\n")


def test_a_deleted_file_is_one_operation_and_its_link_holds_again(cli, project):
    linked(project)
    write(project / "CLAUDE.local.md", "Be brief.\n")
    cli.json("log")
    (project / SHARED).unlink()
    memories.age(project, 1)
    (operation,) = cli.json("log")["operations"]
    cli.json("undo", operation["id"])
    assert (project / "CLAUDE.md").is_symlink() and (project / SHARED).read_text() == PAD


def test_a_global_file_is_proposed_by_one_of_the_projects_that_need_it(cli, project):
    shared = write(memories.config() / "CLAUDE.md", PAD)
    for name, tokens in (("roomy", 2000), ("tight", 400), ("tighter", 400)):
        write(project.parent / name / "CLAUDE.md", f"- This is the {name} project.\n")
        memories.budget(project.parent / name, tokens)
        cli.json("log", "-C", project.parent / name)
    append(shared, "- Always oil the saw.\n")
    agents = cli.json("status", "--all")["agents"]
    assert len({agent["reviews_waiting"] for agent in agents}) == 1
    assert len(cli.json("log", "-C", project.parent / "tight")["operations"]) == 1
    cli.json("approve", "--all", "--queue", "trim", "-C", project.parent / "tight")
    assert cli("undo", "-C", project.parent / "roomy").status == 3


def test_a_subagent_leaves_the_instructions_to_the_main_agent(cli, project):
    write(project / "CLAUDE.md", PAD)
    write(
        project / ".claude/agents/critic.md",
        "---\nname: critic\ndescription: x\nmemory: project\n---\n",
    )
    write(project / ".claude/agent-memory/critic/MEMORY.md", "- Be kind.\n")
    memories.budget(project, 400)
    assert {each["agent"] for each in cli.proposals("trim")} == {"claude"}
    assert cli.proposals("trim", "--agent", "critic") == []


def test_the_hook_tells_claude_code_of_a_trim_that_was_another_agents(cli, project, monkeypatch):
    def hook(event):
        data = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": str(project)})
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
        return cli("hook").out

    imported(project)
    hook("SessionStart")
    cli.json("approve", "--all", "--queue", "trim", "--budget", 400, "--agent", "codex-cli")
    assert SHARED in hook("UserPromptSubmit")


async def test_the_app_decides_for_another_agent(project, open_workspace):
    imported(project)
    memories.budget(project, 400)
    before, workspace = tree(project), open_workspace()
    async with using(workspace) as person:
        await person.sees("Trim (1)")
        assert [*map(workspace.waiting, workspace.keys())] == [1, 1]
        await person.press("t")
        await person.sees("The figures are codex-cli's.")
        await person.press("y")
        assert RULE in (project / SHARED).read_text() != PAD
        await person.press("u")
    assert tree(project) == before


@pytest.mark.parametrize("build", [openclaw_memories.build, hermes_memories.build])
def test_init_starts_no_memory_in_the_folder_of_an_agent_that_would_not_load_it(
    cli, project, build
):
    build(project)
    name, before = cli.agents()[0], tree(project)
    result = cli("init", "--skill", "--yes")
    assert result.status == 3 and f"{name}'s own folder" in result.err
    for command in (("init",), ("hook", "install")):
        result = cli(*command, "--agent", name)
        assert result.status == 2 and name in result.err
    assert f"{name} will not run it" in cli("hook", "install", "--dry-run").out
    assert "sevenfold init" not in cli("health", "--agent", name).out
    assert "no inbox" in cli("tell", "reload").err
    assert tree(project) == before


def test_init_keeps_its_import_out_of_a_file_that_codex_cli_loads(cli, project):
    linked(project)
    result = cli("init", "--load", "--yes")
    assert "can't be set up for codex-cli" in result.out
    assert (project / SHARED).read_text() == PAD and "D-ND" in cli.show(1)


def test_a_bare_approve_all_names_another_runtime_whose_proposals_it_left(cli, project):
    codex_cli_memories.repository(project, {SHARED: section("Apples", 20), "CLAUDE.md": RULE})
    said = cli("approve", "--all", "--queue", "trim", "--budget", 100).err
    assert "add --agent codex-cli" in said


def test_from_another_folder_the_error_leads_to_a_global_agent(cli, project):
    hermes_memories.home(hermes_memories.usual_home())
    assert "status --all" in cli("status").err
    write(project / "CLAUDE.md", RULE)
    assert "status --all" in cli("review", "--agent", "hermes").err
