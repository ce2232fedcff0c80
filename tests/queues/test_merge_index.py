"""Topic files that the index lacks, and paths that can't be verified."""

import pytest

import memories
from memories import append, card, write


@pytest.mark.parametrize("build", [memories.plain, memories.claude])
def test_an_unlisted_topic_file_is_offered_an_index_line(cli, project, build):
    pad = build(project)
    orphan = write(pad.with_name("bees.md"), card("bees", "Hives by the wall.", "Six colonies."))
    (proposal,) = [p for p in cli.proposals("merge") if p["sources"] == [str(orphan)]]
    cli.json("approve", proposal["id"])
    assert "until mid May.\n- [bees](bees.md) — Hives by the wall.\n" in cli.show(1)
    assert orphan.read_text().endswith("Six colonies.\n")
    assert all(len(p["sources"]) > 1 for p in cli.proposals("merge"))


def test_a_table_index_gets_a_row_and_a_rejection_is_remembered(cli, project):
    index = "| File | About |\n|-|-|\n| [cider](cider.md) | Pressing |\n"
    pad = write(project / "memory/MEMORY.md", index)
    for name, text in {"cider": "Press late.", "bees": "Six | seven hives.", "tax": "Due."}.items():
        write(pad.with_name(f"{name}.md"), text)
    bees, tax = cli.proposals("merge")
    cli.json("reject", tax["id"])
    cli.json("approve", bees["id"])
    assert pad.read_text() == index + "| [bees](bees.md) | Six \\| seven hives. |\n"
    append(pad.with_name("tax.md"), " In April.")
    assert cli.proposals("merge") == []


@pytest.mark.parametrize(
    "index",
    [
        "- Trees: [one](trees/oak.md), [two](trees/ash.md)",
        "- [Trees](trees/) — one file each",
        "Each tree has a file in `memory/trees/`.",
        "- `trees/*.md`: one file each",
        "- [Trees](list.md)",
    ],
)
def test_a_line_can_list_several_files(cli, project, index):
    pad = write(project / "memory/MEMORY.md", index)
    write(pad.parent / "trees/oak.md", "Acorns fall early.")
    write(pad.parent / "trees/ash.md", "Dieback was seen.")
    if "list.md" in index:
        write(pad.with_name("list.md"), "- [1](trees/oak.md)\n- [2](trees/ash.md)\n")
    assert [p for p in cli.proposals("merge") if len(p["sources"]) == 1] == []


def test_many_unlisted_files_come_a_few_at_a_time(cli, project):
    pad = write(project / "memory/MEMORY.md", "# Memory\n")
    for word in "bees tax cider gate ladder violin kiln harbour comet loom".split():
        write(pad.with_name(f"{word}.md"), word)
    assert len([p for p in cli.proposals("merge") if len(p["sources"]) == 1]) == 5


@pytest.mark.parametrize("build", [memories.plain, memories.claude])
def test_a_path_outside_the_project_or_ignored_by_git_is_never_called_stale(cli, project, build):
    pad = build(project)
    write(project / ".gitignore", "# vendored\n/external/\n*.log\n!keep.log\n")
    append(
        pad,
        "- Settings are in `~/.config/x`, the parser in external/y and/or src/app.py.\n"
        "- [Setup](~/.config/x.md) — mine\n- [Vendor](external/y.md) — theirs\n"
        "- See out/run.log, out/keep.log and https://example.org/external/z.\n"
        "- [Gone](gone.md) — really missing\n",
    )
    assert list(cli.problems()) == ["gone.md"]
    items = cli.json("list", "--layer", "world")["items"]
    (item,) = [item for item in items if item["kind"] == "paths"]
    assert item["label"] == "Cannot verify 5 paths"
    assert "~/.config/x: outside the project" in item["text"]
    assert "external/y: ignored by git" in item["text"]
    assert "out/run.log" in item["text"]
