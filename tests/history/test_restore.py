"""Bringing back a block, a file or all that an operation removed."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.model.change import Edit
from sevenfold.model.text.removals import removals
from sevenfold.model.text.restore import restored

import memories
from memories import append, card, tree, write


def whole(before, after, current=None, *, is_whole=True):
    edit = Edit(Path("MEMORY.md"), before.encode(), after.encode())
    parts = {part for removal in removals(edit) for part in removal.parts}
    now = edit.after if current is None else current.encode()
    return restored(edit, now, parts, is_whole=is_whole).decode()


def latest(cli):
    return cli.json("log")["operations"][0]["id"]


@pytest.fixture
def pad(cli, project):
    path = memories.plain(project)
    cli.json("log")
    return path


SHAPES = st.sampled_from(["- note {}", "  - child {}", "## Part {}", "Prose {}.", "| a | {} |"])
LINES = st.lists(st.tuples(SHAPES, st.booleans(), st.booleans()), min_size=1, max_size=25)


@given(LINES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_restoring_a_plain_removal_gives_the_same_bytes(lines, end, mark):
    texts = [
        end * (gap and n > 0) + shape.format(n) + end for n, (shape, gap, _) in enumerate(lines)
    ]
    left = [text for text, (_, _, stays) in zip(texts, lines, strict=True) if stays]
    before, after = mark + "".join(texts), mark + "".join(left)
    assert whole(before, after) == whole(before, after, is_whole=not left) == before


VERSION = st.lists(
    st.sampled_from(["", "## A", "## B", *(f"- {n}" for n in range(12))]), max_size=14
)


@given(VERSION, VERSION, VERSION)
def test_a_restore_keeps_every_present_line_and_brings_every_removed_one(before, after, current):
    result = whole(*("".join(f"{line}\n" for line in side) for side in (before, after, current)))
    remaining = iter(result.splitlines())
    assert all(line in remaining for line in current if line)
    assert set(before) - set(after) - {"", "## A", "## B"} <= set(result.splitlines())


ODD = [
    "",
    "\u3000",
    "\x1c",
    "# T",
    "## A",
    "===",
    "---",
    "name: x",
    "```",
    "|---|",
    "| a |",
    "  - c",
]
ODD_VERSION = st.lists(st.sampled_from(ODD), max_size=10).map("\n".join)


@given(ODD_VERSION, ODD_VERSION, ODD_VERSION)
def test_no_shape_of_markdown_makes_a_restore_drop_a_line(before, after, current):
    remaining = iter(whole(before, after, current, is_whole=False).split())
    assert all(word in remaining for word in current.split())


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("# A\n- a\n\n# B\n- b\n", "# A\n- a\n- new\n", "# A\n- a\n- new\n\n# B\n- b\n"),
        ("- a\n\n- b\n\n- c\n", "- a\n\n- c\n", "- a\n\n- b\n\n- c\n"),
        ("- a\n\n# B\n- b\n- c\n", "- a\n\n- c\n", "- a\n\n# B\n- b\n- c\n"),
        ("- a\n- b\n", "- a\n  - child\n", "- a\n  - child\n- b\n"),
        ("- a\n- b\n- c\n", "- c\n- a\n", "- c\n- a\n- b\n"),
        ("- a\n- b", "- a\r\n", "- a\r\n- b"),
        ("- a\n- b\n", "- a\n其余内容保持不变\n", "- a\n- b\n"),
        (
            card("n", "old", "One.\n\nTwo."),
            card("n", "new", "Two."),
            card("n", "new", "One.\n\nTwo."),
        ),
    ],
)
def test_old_and_new_lines_each_keep_their_place(before, after, expected):
    assert whole(before, after) == expected


STAGING = "## Staging\n\n### Rules\n\n- Backups: none\n- Safe to wipe at any time of day.\n"
PRODUCTION = "## Production\n\n### Rules\n\n- Backups: none\n- Back up first.\n"
BUILD, DEPLOY = (f"## {name}\n\nRun:\n\n```sh\nmake {name}\n```\n" for name in ("Build", "Deploy"))
PORTS, OWNERS = (f"## {name}\n\n| A | B |\n|---|---|\n| db | {name} |\n" for name in ("P", "O"))


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(("old", "new"), [(STAGING, PRODUCTION), (BUILD, DEPLOY), (PORTS, OWNERS)])
def test_lines_that_another_section_also_has_lead_nothing_into_it(old, new, is_later):
    top = "# Notes\n\n## First\n\n- Stays.\n\n"
    after = top + new * (not is_later)
    assert whole(top + old, after, top + new).split() == (top + old + new).split()


def test_a_cut_through_the_front_matter_comes_back_exactly():
    text = card("n", "d")
    assert whole(text, text[: text.index("description")]) == text


def test_a_renamed_title_or_heading_doubles_nothing():
    body = "\n\n- The pump moves sixty litres a minute.\n"
    before, after = f"# Orchard\n\n## Pump{body}\n## Gone\n\n- x\n", f"# Farm\n\n## Water{body}"
    assert whole(before, after) == f"{after}\n## Gone\n\n- x\n"


def test_a_block_comes_back_with_its_heading_and_later_edits_stay(cli, pad):
    write(pad, pad.read_text().replace(memories.section("Pears") + memories.RULE + "\n\n", ""))
    operation = latest(cli)
    append(pad, "- Later.\n")
    (listed,) = cli.json("log", operation)["operations"]
    (rule,) = [gone["id"] for gone in listed["removed"] if gone["text"] == memories.RULE]
    assert cli("restore", operation, "--block", "Pears row").status == 2
    before = tree(pad.parent)
    assert (
        f"+{memories.RULE}" in cli.json("restore", operation, "--block", rule, "--dry-run")["diff"]
    )
    assert tree(pad.parent) == before
    cli.json("restore", operation, "--block", rule)
    assert f"\n\n## Pears\n\n{memories.RULE}\n\n## Plums" in pad.read_text()
    assert pad.read_text().endswith("- Later.\n")
    assert cli("restore", operation, "--block", "never prune".capitalize()).status == 3
    cli.json("undo")
    assert tree(pad.parent) == before


def test_a_restore_works_where_an_undo_is_refused(cli, pad):
    write(pad, pad.read_text().replace("4 trays", "5 trays"))
    operation = latest(cli)
    write(pad, pad.read_text().replace("5 trays", "6 trays"))
    assert cli("undo", operation).status == 3
    cli.json("restore", operation)
    assert pad.read_text().endswith("has 4 trays.\n- The cider press has 6 trays.\n")


def test_a_file_comes_back_with_its_mode_and_its_index_line(cli, project):
    pad = memories.plain(project)
    (entry := pad.with_name("frost-dates.md")).chmod(0o600)
    cli.json("log")
    original = entry.read_bytes()
    for name in ("frost-dates.md", "pump-limits.md"):
        pad.with_name(name).unlink()
        write(pad, "".join(x for x in pad.read_text().splitlines(True) if name not in x))
    cli.json("restore", latest(cli), "--file", "frost-dates.md")
    assert (entry.read_bytes(), entry.stat().st_mode & 0o777) == (original, 0o600)
    assert ("frost-dates.md" in pad.read_text(), "pump-limits" in pad.read_text()) == (True, False)


def test_a_rename_loses_nothing(cli, pad):
    pad.with_name("frost-dates.md").rename(pad.with_name("frost.md"))
    assert cli("restore", latest(cli)).status == 3


def test_codex_entries_come_back_beside_new_ones(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    cli.json("log")
    old, new = json.loads(codex.read_text())["entries"], {"id": "b", "title": "t", "summary": "s"}
    write(codex, json.dumps({"version": 1, "entries": [old[1], new]}))
    operation = latest(cli)
    cli.json("restore", operation, "--block", "Late frosts")
    assert json.loads(codex.read_text())["entries"] == [old[1], old[2], new]
    cli.json("restore", operation)
    assert json.loads(codex.read_text())["entries"] == [*old, new]


def test_an_entry_hollowed_out_under_its_id_gets_its_text_back(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    entries = json.loads(codex.read_text())["entries"]
    for content in (memories.PAD, "… rest unchanged …"):
        write(codex, json.dumps({"entries": [e | {"content": content} for e in entries]}, indent=2))
        log = cli.json("log")
    cli.json("restore", "--alert", log["alerts"][0]["id"])
    assert {entry["content"] for entry in json.loads(codex.read_text())["entries"]} == {
        memories.PAD
    }


def test_a_linked_pad_whose_file_is_deleted_comes_back_there(cli, project):
    pad, real = memories.plain(project), project.parent / "dotfiles.md"
    pad.rename(real)
    pad.symlink_to(real)
    cli.json("log")
    text = real.read_text()
    real.unlink()
    cli.json("restore", "--alert", cli.json("log")["alerts"][0]["id"])
    assert (pad.is_symlink(), real.read_text()) == (True, text)


def test_nothing_is_restored_into_a_damaged_codex(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    cli.json("log")
    write(codex, damaged := codex.read_bytes()[:200] + b"]\n")
    assert "`sevenfold undo 1` brings back" in cli("log").err
    assert "damaged" in cli("restore", latest(cli)).err
    assert codex.read_bytes() == damaged


def subagent(project):
    return memories.topic_folder(project / ".claude/agent-memory/critic")


@pytest.mark.parametrize("build", [*memories.KINDS, subagent])
def test_a_memory_deleted_whole_while_closed_comes_back(cli, project, build):
    pad = build(project)
    home = pad.parents[1] if pad.name == "pad.md" else pad.parent
    cli.json("log")
    before = {p: data for p, (data, _) in tree(home).items() if data and p.name[0] != "."}
    shutil.rmtree(home)
    (alert,) = cli.json("review")["alerts"]
    cli.json("restore", "--alert", alert["id"])
    assert {p: data for p, (data, _) in tree(home).items() if data} == before


def test_an_avatar_deleted_while_closed_is_noticed_and_later_left_in_peace(cli, project):
    memories.lingtai_new(project)
    avatar = memories.lingtai_new(project, name="scout").parents[1]
    cli.json("log")
    shutil.rmtree(avatar)
    (alert,) = cli.json("review")["alerts"]
    assert alert["agent"] == "scout"
    cli.json("dismiss", alert["id"])
    assert cli("review", "--agent", "scout").status == 2
    cli.json("restore", *alert["operations"])
    assert (avatar / "system/pad.md").read_text() == memories.PAD


def test_a_file_swapped_for_a_link_is_not_written_through_unseen(cli, pad, project):
    victim, entry = write(project.parent / "victim.md", "Mine.\n"), pad.with_name("frost-dates.md")
    entry.unlink()
    entry.symlink_to(victim)
    operation = latest(cli)
    for command in ("undo", "restore"):
        result = cli(command, operation)
        assert (result.status, str(victim) in result.err) == (3, True)
        assert str(victim) in cli.json(command, operation, "--dry-run")["diff"]
    assert victim.read_text() == "Mine.\n"
    cli.json("undo", operation, "--elsewhere")
    assert "Late frosts" in victim.read_text()


def test_a_block_tells_when_it_came_and_what_it_replaced(cli, pad):
    numbers = []
    for old, new in (
        ("4 trays", "5 trays"),
        ("Apples row 1 ", "Apples row one "),
        ("5 trays", "6 trays"),
    ):
        write(pad, pad.read_text().replace(old, new))
        numbers.append(latest(cli))
    (block,) = cli.json("origin", "cider press")["blocks"]
    assert [(step["operation"], step["replaced"]) for step in block["origins"]] == [
        (numbers[2], ["- The cider press has 5 trays."]),
        (numbers[0], ["- The cider press has 4 trays."]),
        (None, []),
    ]
    assert "when the history begins" in cli("origin", "Late frosts").out
    assert cli("origin", "no such words").status == 2


def test_a_moved_block_and_an_entry_are_traced(cli, project):
    pad = memories.lingtai_old(project)
    cli.json("log")
    append(pad, "- Prefer tables.\n")
    came = latest(cli)
    write(pad, memories.PAD)
    append(pad.with_name("lingtai.md"), "\n- Prefer tables.\n")
    first, second = cli.json("origin", "prefer tables")["blocks"][0]["origins"]
    assert (first["moved_from"], second["operation"]) == (str(pad), came)
    merge = cli.json("approve", "--all", "--queue", "merge")["operation"]
    (step,) = cli.json("origin", "primes itself")["blocks"][0]["origins"]
    assert (step["operation"], len(step["replaced"])) == (merge, 2)


def test_an_edit_to_a_pinned_file_is_not_reverted_unseen(cli, project):
    home = memories.lingtai_old(project).parents[1]
    source = write(project / "main.py", "print()\n")
    write(home / "system/pad_append.json", json.dumps([str(source)]))
    cli.json("log")
    write(source, "exit()\n")
    assert cli("undo", latest(cli)).status == 3
    cli.json("undo", latest(cli), "--elsewhere")
    assert source.read_text() == "print()\n"
