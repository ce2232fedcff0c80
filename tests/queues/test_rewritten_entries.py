"""An agent's own merge or deletion of codex entries."""

import json

import pytest
from test_rewrites import compress, lost, rewrites, watched

import memories
from memories import KINDS, card, tree, write


def delete_entry(pad, name):
    if (codex := pad.parents[1] / "codex/codex.json").exists():
        entries = [e for e in json.loads(codex.read_text())["entries"] if e["title"] != name]
        write(codex, json.dumps({"version": 1, "entries": entries}, indent=2))
    elif (file := pad.parent / f"{name}.md").exists():
        file.unlink()
        lines = pad.read_text().splitlines(keepends=True)
        write(pad, "".join(line for line in lines if name not in line))
    else:
        (pad.parents[1] / "knowledge" / name / "KNOWLEDGE.md").unlink()


@pytest.mark.parametrize("build", KINDS)
@pytest.mark.parametrize("way", [("reject", "--revert"), ("approve", "--put-back", "1-2")])
def test_a_deleted_entry_comes_back_with_its_index_line(cli, project, build, way):
    pad, _ = watched(cli, project, build)
    files = tree(pad.parents[1])
    delete_entry(pad, "frost-dates")
    (item,) = rewrites(cli)
    assert (item["queue"], item["title"]) == ("merge", "Agent deleted frost-dates")
    assert cli(way[0], item["id"], *way[1:]).status == 0
    assert tree(pad.parents[1]) == files


def test_a_deletion_and_a_rewrite_made_unwatched_are_decided_apart(cli, project):
    pad, original = watched(cli, project)
    delete_entry(pad, "frost-dates")
    without_entry = pad.read_bytes()
    compress(pad)
    deletion, rewrite = rewrites(cli)
    cli("reject", rewrite["id"], "--revert")
    assert pad.read_bytes() == without_entry and not (pad.parent / "frost-dates.md").exists()
    cli("reject", deletion["id"], "--revert")
    assert pad.read_bytes() == original and (pad.parent / "frost-dates.md").exists()


def merge_pumps(pad):
    summary, body = memories.ENTRIES[0][1], "It stalls below two bars.\n\nIt primes itself."
    if (codex := pad.parents[1] / "codex/codex.json").exists():
        merged = {"id": "0000bbbb", "title": "pump", "summary": summary, "content": body}
        entries = [json.loads(codex.read_text())["entries"][2], merged]
        write(codex, json.dumps({"version": 1, "entries": entries}, indent=2))
        return codex
    delete_entry(pad, "pump-restart")
    return write(pad.parent / "pump-limits.md", card("pump-limits", summary, body))


@pytest.mark.parametrize("build", [memories.plain, memories.lingtai_old])
def test_an_agents_merge_takes_a_statement_into_the_merged_entry_or_is_reverted(
    cli, project, build
):
    pad, _ = watched(cli, project, build)
    files, gone = tree(pad.parents[1]), memories.ENTRIES[1][1]
    merged = merge_pumps(pad)
    (item,) = rewrites(cli)
    assert item["title"].startswith("Agent merged") and list(lost(item)) == [gone]
    cli("approve", item["id"], "--put-back", 1)
    assert gone in merged.read_text() and "pump-restart" not in merged.read_text() + pad.read_text()
    cli("undo")
    cli("reject", item["id"], "--revert")
    assert tree(pad.parents[1]) == files
