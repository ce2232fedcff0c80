import json
import sqlite3

import pytest

import memories
from memories import append, tree, write

TRIM = ("approve", "--all", "--queue", "trim", "--budget", 600)


@pytest.fixture
def pad(cli, project):
    path = memories.plain(project)
    assert cli.json("log") == {"operations": []}
    return path


def test_an_edit_made_while_closed_is_logged_once_and_can_be_undone(cli, pad):
    before = tree(pad.parent)
    append(pad, "- Quince ripens late.\n")
    (pad.parent / "frost-dates.md").unlink()
    write(pad.parent / "new.md", "New.\n")
    cli.json("log")
    (operation,) = cli.json("log")["operations"]
    assert (operation["author"], len(operation["paths"])) == ("outside", 3)
    assert cli("undo").status == 3
    cli.json("undo", operation["id"])
    assert tree(pad.parent) == before


def test_a_bare_undo_walks_back_through_our_operations(cli, pad):
    states = [tree(pad.parent)]
    for words in (TRIM, ("approve", "--all", "--queue", "merge")):
        cli.json(*words)
        states.append(tree(pad.parent))
    for expected in reversed(states[:-1]):
        last = cli.json("undo")["operation"]
        assert tree(pad.parent) == expected
    assert cli("undo").status == 3
    cli.json("undo", last)
    assert tree(pad.parent) == states[1]
    cli.json("undo")
    assert tree(pad.parent) == states[0]
    assert {operation["author"] for operation in cli.json("log")["operations"]} == {"sevenfold"}


def test_undo_keeps_later_edits(cli, pad):
    original = pad.read_text()
    cli.json(*TRIM)
    append(pad, "- Later.\n")
    cli.json("undo")
    assert pad.read_text() == original + "- Later.\n"


def test_undo_keeps_what_the_agent_added_to_a_file_that_we_made(cli, pad):
    (made,) = [path for path in cli.json(*TRIM)["paths"] if path != str(pad)]
    append(pad.parent / made, "- Later.\n")
    assert made in cli("undo").err
    assert (pad.parent / made).read_text() == "- Later.\n"


def test_undo_is_refused_rather_than_lose_an_overlapping_edit(cli, pad):
    cli.json(*TRIM)
    write(pad, pad.read_text().replace(".md) — read", ".md) — always read"))
    edited = tree(pad.parent)
    assert cli("undo").status == 3
    assert tree(pad.parent) == edited


def test_undoing_a_merge_keeps_an_entry_that_the_agent_added_since(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    original = json.loads(codex.read_text())["entries"]
    cli.json("approve", "--all", "--queue", "merge")
    later = {"id": "0000bbbb", "title": "t", "summary": "s", "content": "c"}
    write(codex, json.dumps({"entries": [*json.loads(codex.read_text())["entries"], later]}))
    cli.json("undo")
    assert json.loads(codex.read_text())["entries"] == [*original, later]


def test_pinning_a_file_is_not_creating_it(cli, project):
    home = memories.lingtai_old(project).parents[1]
    cli.json("log")
    source = write(project / "main.py", "print()\n")
    write(home / "system/pad_append.json", json.dumps([str(source)]))
    cli.json("undo", cli.json("log")["operations"][0]["id"])
    assert source.exists()


def test_another_projects_history_is_out_of_reach(cli, pad, project):
    operation = cli.json(*TRIM)["operation"]
    write(project / "other/MEMORY.md", "x")
    assert cli.json("log", "-C", "other") == {"operations": []}
    assert cli("undo", operation, "-C", "other").status == 2


def test_the_state_is_private_and_versioned(pad, project):
    database = project.parent / "state/history.sqlite3"
    assert database.stat().st_mode & 0o077 == database.parent.stat().st_mode & 0o077 == 0
    assert sqlite3.connect(database).execute("PRAGMA user_version").fetchone() == (6,)


@pytest.mark.parametrize("flaw", ["damaged", "newer"])
def test_an_unusable_history_is_kept_and_nothing_is_written(cli, project, flaw):
    pad = memories.plain(project)
    database = write(project.parent / "state/history.sqlite3", "junk" * 500 * (flaw == "damaged"))
    if flaw == "newer":
        sqlite3.connect(database).execute("PRAGMA user_version = 99")
    before = database.read_bytes(), tree(pad.parent)
    result = cli(*TRIM)
    assert result.status == 3
    assert str(database) in result.err
    assert (database.read_bytes(), tree(pad.parent)) == before
    assert cli("status").status == 0


def test_a_deleted_pad_can_be_brought_back(cli, pad):
    before = tree(pad.parent)
    pad.unlink()
    cli.json("undo", cli.json("log")["operations"][0]["id"])
    assert tree(pad.parent) == before
