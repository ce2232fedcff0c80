import json
import os

import pytest

import memories
from memories import KINDS, card, config, tree, write


def test_with_nothing_found_it_says_where_it_looked_and_offers_the_demo(cli, project):
    result = cli("status")
    assert result.status == 2
    for place in (
        project / ".lingtai",
        project / "memory/MEMORY.md",
        memories.auto_memory(project),
    ):
        assert str(place) in result.err
    assert "sevenfold demo" in result.err


@pytest.mark.parametrize("build", KINDS)
def test_memory_is_found_from_a_subfolder_of_the_repository(cli, project, build):
    build(project)
    (project / ".git").mkdir()
    (project / "src/deep").mkdir(parents=True)
    assert memories.RULE in cli.show(1, "-C", "src/deep")


def test_the_search_stops_at_the_git_root(cli, project):
    memories.plain(project)
    (project / "inner/.git").mkdir(parents=True)
    assert cli("status", "-C", "inner").status == 2


def test_agents_are_listed_in_order(cli, project):
    memories.plain(project)
    write(project / "CLAUDE.md", "Be brief.\n")
    write(project / ".claude/agent-memory/reviewer/MEMORY.md", "- A note.\n")
    for name in ("aide", "boss"):
        memories.lingtai_new(project, name=name)
    write(project / ".lingtai/human/.agent.json", '{"admin": null}')
    avatar = {"event": "avatar", "working_dir": "aide"}
    write(project / ".lingtai/boss/delegates/ledger.jsonl", json.dumps(avatar) + "\n{broken")
    assert cli.agents() == ["boss", "aide", "memory", "claude", "reviewer"]
    memories.claude(project)
    assert cli.agents() == ["boss", "aide", "claude", "memory", "reviewer"]
    assert cli.agents("-C", ".lingtai/aide")[:2] == ["aide", "boss"]


def test_an_imported_memory_folder_is_claude_codes_pad_and_is_not_cut(cli, project):
    memories.plain(project, memories.PAD + "- filler\n" * 300 + "- the end\n")
    write(project / "CLAUDE.md", "@memory/MEMORY.md\n")
    assert cli.agents() == ["claude"]
    assert cli.show(1).endswith("- the end")
    assert cli.show(2) == "@memory/MEMORY.md"


def test_outside_a_memory_folder_only_linked_files_are_topics(project, open_workspace):
    write(project / "MEMORY.md", "- [a](docs/a.md)\n- [r](README.md)\n- [out](../out.md)\n")
    for name in ("docs/a.md", "docs/b.md", "README.md", "../out.md"):
        write(project / name, "text\n")
    entries = open_workspace().states()[0].snapshot[3].entries
    assert [(entry.path.name, entry.curated) for entry in entries] == [
        ("a.md", True),
        ("README.md", False),
    ]


@pytest.mark.parametrize("build", KINDS)
def test_looking_changes_no_byte_and_no_mtime(cli, project, build):
    build(project)
    before = tree(project, config(), times=True)
    for command in (["status"], ["show", "--layer", "1"], ["review", "--budget", "100"], ["log"]):
        assert cli(*command).status == 0
    assert tree(project, config(), times=True) == before


def test_bad_files_are_named_and_the_rest_works(cli, project):
    folder = memories.plain(project).parent
    os.mkfifo(folder / "pipe.md")
    (folder / "loop.md").symlink_to("loop.md")
    (folder / "circle").symlink_to(".")
    write(folder / "latin.md", "café".encode("latin-1"))
    write(folder / "deep.md", card("deep", "[" * 5000))
    write(folder / os.fsdecode(b"odd\xff.md"), "text")
    os.truncate(write(folder / "huge.md", ""), 17 * 2**20)
    assert set(cli.problems()) == {"pipe.md", "loop.md", "circle", "latin.md", "huge.md", "deep.md"}
    assert cli.proposals("merge")
    assert cli("log").status == 0


def test_the_file_that_a_linked_pad_leads_to_is_no_topic_as_well(cli, project):
    write(project / "memory/real.md", "- Never spray during bloom.\n- Oil the saw.\n")
    (project / "memory/MEMORY.md").symlink_to("real.md")
    new = write(project.parent / "new.md", "- Oil the saw.\n")
    assert cli.layer(3)["stored_tokens"] == 0
    assert not cli.json("propose", "memory/MEMORY.md", new)["lossless"]
