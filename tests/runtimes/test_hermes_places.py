"""Where Hermes is found, and what its records add."""

import json
import os
import shutil
from contextlib import closing

import pytest
from hermes_memories import ENTRIES, home, session, usual_home

from sevenfold.model.layers import Level

from memories import tree, write


def runtimes(cli, *words):
    found = cli("status", "--json", *words)
    return [] if found.status else [agent["runtime"] for agent in json.loads(found.out)["agents"]]


@pytest.mark.parametrize("start", ["..", ".", "memories", "skills/farm"])
def test_its_home_is_found_from_within_and_from_just_above(cli, start):
    home(usual_home(), "a")
    (usual_home() / "skills/farm").mkdir(parents=True)
    assert runtimes(cli, "-C", usual_home() / start) == ["hermes"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"memories/MEMORY.md": "a\r\n§\r\nb"}, ["hermes"]),
        ({"memories/MEMORY.md": "# Notes", "memories/USER.md": "# Me"}, ["hermes"]),
        ({"memories/MEMORY.md": "a", "config.yaml": ""}, ["hermes"]),
        ({"memories/MEMORY.md": "a"}, ["hermes"]),
        ({"memories/MEMORY.md": "a", "CLAUDE.md": "b"}, ["claude-code"]),
        ({"MEMORY.md": "a\n§\nb"}, ["hermes"]),
        ({"MEMORY.md": "a", "MEMORY.md.lock": ""}, ["hermes"]),
        ({"MEMORY.md": "# Notes", "USER.md": "# Me"}, ["plain"]),
        ({"memory/MEMORY.md": "See § 4.", "config.yaml": ""}, ["plain"]),
        ({"memories/2020.jpg": "", "config.yaml": ""}, []),
        ({".hermes/plans/one.md": "A plan."}, []),
    ],
)
def test_a_copy_is_known_by_its_marks(cli, project, files, expected):
    for name, text in files.items():
        write(project / name, text)
    assert runtimes(cli) == expected


def test_a_folder_named_memory_is_plain_from_within_as_from_above(cli, project):
    write(project / "memory/MEMORY.md", "a\n§\nb")
    assert runtimes(cli, "-C", "memory") == runtimes(cli) == ["plain"]


def test_being_installed_lists_it_only_with_all(cli, project):
    home(usual_home())
    assert "Hermes" in cli("status").err
    write(project / "CLAUDE.md", "Use pnpm.")
    assert runtimes(cli) == ["claude-code"]
    assert sorted(runtimes(cli, "--all")) == ["claude-code", "hermes"]


def test_a_named_home_is_the_last_resort(cli, project, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(home(project.parent / "data", "a").parents[1]))
    assert cli.show(1) == "a"
    write(project / "CLAUDE.md", "Use pnpm.")
    assert runtimes(cli) == ["claude-code"]


@pytest.mark.parametrize("sign", ["own file", "session"])
def test_where_it_works_it_follows_the_projects_own_agent(cli, project, sign):
    home(usual_home())
    write(project / "CLAUDE.md", "Use pnpm.")
    if sign == "session":
        session(usual_home(), project).close()
    else:
        write(project / ".hermes.md", "Use pnpm.")
    assert runtimes(cli) == ["claude-code", "hermes"]
    assert cli.show(2, "--agent", "hermes") == "Use pnpm."


def test_opening_it_in_another_project_is_no_edit(cli, project):
    home(usual_home())
    for name in ("one", "two", "one"):
        write(project / name / ".hermes.md", f"This is {name}.")
        assert cli.json("log", "-C", project / name)["operations"] == []


def test_profiles_are_agents_and_its_network(cli, project, open_workspace):
    root, coder = usual_home(), usual_home() / "profiles/coder"
    home(root, "a")
    home(coder, "b", memory_char_limit=10)
    assert cli.agents("-C", root) == ["hermes", "coder"]
    assert cli.agents("-C", coder / "memories") == ["coder", "hermes"]
    snapshot = open_workspace(coder).states()[0].snapshot
    assert [(x.label, x.depth) for x in snapshot[Level.NETWORK].items] == [
        *(("hermes", 0), ("coder", 1))
    ]
    write(root / "active_profile", "coder\n")
    write(project / "HERMES.md", "Use pnpm.")
    assert cli.agents() == ["coder"]


def test_a_deleted_memory_comes_back(cli, project):
    pad = home(project)
    before = pad.read_bytes()
    cli.json("log")
    shutil.rmtree(pad.parent)
    cli.json("undo", cli.json("log")["operations"][0]["id"])
    assert pad.read_bytes() == before


@pytest.mark.parametrize("is_running", [True, False])
def test_its_records_are_read_without_a_trace(project, open_workspace, is_running):
    home(project)
    calls = ("web_search", {"query": "frost"}), ("web_extract", {"urls": ["https://a.test/b"]})
    messages = [("user", "Hello."), ("assistant", None, *calls)]
    with closing(session(project, pad=ENTRIES[:2], messages=messages)) as database:
        if not is_running:
            database.close()
        before = tree(project, times=True)
        snapshot = open_workspace().states()[0].snapshot
        assert tree(project, times=True) == before
    talk, pad = snapshot[Level.CONVERSATION], snapshot[Level.PAD]
    assert (talk.reported_tokens, talk.items[-1].text) == (13_000, "user: Hello.")
    assert [item.label for item in snapshot[Level.WORLD].items] == ["a.test/b", "frost"]
    assert pad.is_pending
    assert pad.held[0].endswith(ENTRIES[1])
    assert not snapshot[Level.IDENTITY].is_pending


def test_the_last_calls_size_comes_from_the_log_and_an_ended_session_holds_nothing(
    project, open_workspace
):
    home(project)
    session(project, pad="a", ended=1).close()
    session(project, name="s2", source="subagent").close()
    line = "INFO [{}] agent.conversation_loop: API call #2: model=m provider=p in={} out=2\n"
    write(project / "logs/agent.log", line.format("s1", 14_500) + line.format("s2", 7))
    snapshot = open_workspace().states()[0].snapshot
    assert (snapshot[0].reported_tokens, snapshot[Level.PAD].held) == (14_500, None)
    assert snapshot[Level.NETWORK].items[1].label == "subagents"


def test_the_recorded_prompt_tells_of_a_blocked_entry_while_the_file_is_the_same(cli, project):
    pad = home(project, ["a", "b"])
    marker = "[BLOCKED: MEMORY.md entry contained threat pattern(s): stings. Removed…]"
    session(project, pad=["a", marker]).close()
    assert "blocks the entry at line 3 (stings)" in cli.problems()["MEMORY.md"]
    os.utime(write(pad, "a\n§\nc"), (2e9, 2e9))
    assert cli.show(1) == "a\n§\nc"
    assert "blocked part of it last time (stings)" in cli.problems()["MEMORY.md"]


def test_damaged_records_cost_only_the_conversation(cli, project):
    home(project, "a")
    write(project / "state.db", "Not a database. " * 99)
    write(project / "gateway.pid", '{"pid": -1}')
    assert (cli.show(1), [*cli.problems()]) == ("a", ["state.db"])
