import json

import pytest

import memories
from driving import using
from memories import ENTRIES, KINDS, append, card, config, tree, write


def merge(cli, *words):
    (proposal,) = cli.proposals("merge", *words)
    cli.json("approve", proposal["id"], *words)
    return proposal


@pytest.mark.parametrize("build", KINDS)
def test_entries_on_one_subject_become_one_that_keeps_every_fact(
    cli, project, build, open_workspace
):
    build(project)
    before = tree(project, config())
    proposal = merge(cli)
    assert len(proposal["sources"]) == 2
    assert proposal["lossless"]
    assert proposal["tokens_saved"] > 0
    entries = open_workspace().states()[0].snapshot[3].entries
    (merged,) = [entry for entry in entries if "pump" in entry.title]
    assert merged.index_text
    assert all(text in merged.content for entry in ENTRIES[:2] for text in entry)
    assert cli.proposals("p6") == []
    cli.json("undo")
    assert tree(project, config()) == before


def test_links_follow_by_path_and_by_name(cli, project):
    pad = memories.claude(project)
    write(pad.parent / "pump-restart.md", card("restarting", *ENTRIES[1][1:]))
    other = pad.parent / "frost-dates.md"
    append(
        other,
        "[[restarting]], [[pump_restart|it]], [x](./pump-restart.md#top), `pump-restart.md`\n",
    )
    assert merge(cli, "--merge", "pump-limits", "--merge", "pump-restart")["lossless"]
    assert other.read_text().endswith(
        "[[pump-limits]], [[pump-limits|it]], [x](pump-limits.md#top), `pump-limits.md`\n"
    )
    assert "pump-restart.md" not in pad.read_text()
    assert pad.read_text().count("pump-limits.md") == 1


def test_the_kept_files_other_front_matter_keeps_its_bytes(cli, project):
    kept = memories.claude(project).parent / "pump-limits.md"
    extra = "# a comment\nmetadata:\n    type: 'project'\n---"
    write(kept, kept.read_text().replace("\n---", "\n" + extra))
    merge(cli)
    assert extra in kept.read_text()


def test_other_codex_entries_keep_their_bytes_and_ids_follow(cli, project):
    pad = memories.lingtai_old(project)
    append(pad, "- See 0000aaa1, and exports/0000aaa1.txt.\n")
    codex = pad.parents[1] / "codex/codex.json"
    odd = '"title" :  "frost-dates \\u00e9"'
    write(codex, codex.read_text().replace('"title": "frost-dates"', odd))
    merge(cli)
    assert odd in codex.read_text()
    new_id = json.loads(codex.read_text())["entries"][-1]["id"]
    assert pad.read_text().endswith(f"- See {new_id}, and exports/0000aaa1.txt.\n")


def test_supporting_files_and_pins_move_with_a_knowledge_entry(cli, project):
    home = memories.lingtai_new(project).parents[1]
    write(home / "knowledge/pump-restart/bin/prime.sh", "prime\n").chmod(0o755)
    write(home / "system/pad_append.json", '["knowledge/pump-restart/bin/prime.sh"]')
    before = tree(project)
    merge(cli)
    assert (
        home / "knowledge/pump-limits/pump-restart/bin/prime.sh"
    ).stat().st_mode & 0o777 == 0o755
    assert not (home / "knowledge/pump-restart").exists()
    assert cli.problems() == {}
    cli.json("undo")
    assert tree(project) == before
    assert (home / "knowledge/pump-restart/bin/prime.sh").stat().st_mode & 0o777 == 0o755


def test_the_person_can_pick_any_group(cli, project):
    folder = memories.plain(project).parent
    merge(cli, "--merge", "frost-dates.md", "--merge", "pump-limits")
    assert "two bars" in (folder / "frost-dates.md").read_text()


def test_a_rule_in_an_index_line_stays_loaded(cli, project):
    pad = memories.plain(project)
    write(
        pad,
        pad.read_text().replace(
            "after a stall.", "after a stall. " + "Long. " * 40 + "Never run it dry."
        ),
    )
    merge(cli, "--merge", "pump-limits", "--merge", "pump-restart")
    assert "Never run it dry." in cli.show(1)


def test_a_rejected_group_comes_back_when_an_entry_changes(cli, project):
    folder = memories.plain(project).parent
    cli.json("reject", cli.proposals("merge")[0]["id"])
    assert cli.proposals("merge") == []
    append(folder / "pump-limits.md", "More.\n")
    assert len(cli.proposals("merge")) == 1


def test_steps_that_two_entries_share_stay_in_both_and_labels_are_kept(cli, project):
    folder = memories.plain(project).parent
    write(folder / "a.md", "## Forbidden\n- Drop the database\n")
    write(folder / "b.md", card("b", "Staging.\nowner: ops", "## Allowed\n- Drop the database"))
    merge(cli, "--merge", "a.md", "--merge", "b.md")
    merged = (folder / "a.md").read_text()
    assert merged.count("- Drop the database") == 2
    assert "owner: ops" in merged


@pytest.mark.parametrize(
    ("index", "after"),
    [
        (
            "| File | Of | About |\n|-|-|-|\n| [a](a.md) | x | Hoses |\n| [b](b.md) | y | Taps |\n",
            "| File | Of | About |\n|-|-|-|\n| [a-b](a.md) | x; y | Hoses; Taps |\n",
        ),
        (
            "| `b.md` | Taps |\r\n| `c.md` | Cans |\r\n| `a.md` | Hoses |",
            "| `a.md` | Hoses; Taps |\r\n| `c.md` | Cans |",
        ),
        ("- a.md: Hoses\n- [[b]] — Taps\n", "- a.md: Hoses; Taps\n"),
        (
            "- Water\n  - [a](a.md) — Hoses\n  - [b](b.md) — Taps\n",
            "- Water\n  - [a-b](a.md) — Hoses; Taps\n",
        ),
        (
            "- [a](a.md), [c](c.md)\n- [b](b.md)\n  * a child\n",
            "- [a](a.md), [c](c.md)\n- [b](a.md)\n  * a child\n",
        ),
    ],
)
def test_an_index_of_any_shape_follows(cli, project, index, after):
    pad = write(project / "memory/MEMORY.md", index)
    for name in "abc":
        write(pad.with_name(f"{name}.md"), f"About {name}.\n")
    assert merge(cli, "--merge", "a.md", "--merge", "b.md")["lossless"]
    assert pad.read_bytes().decode() == after


def test_a_file_that_the_readme_links_to_is_not_merged_away(cli, project):
    memories.plain(project)
    write(project / "README.md", "See [this](memory/pump-restart.md).\n")
    assert cli.proposals("merge") == []


@pytest.mark.parametrize("build", [memories.claude, memories.lingtai_new])
def test_links_in_skills_and_in_other_entries_follow(cli, project, build):
    pad = build(project)
    if build is memories.claude:
        holder = project / ".claude/skills/water/SKILL.md"
        links = f"[[pump-restart]] and {pad.parent}/pump-restart.md."
    else:
        holder = pad.parents[1] / ".library/custom/water/SKILL.md"
        links = "[[pump-restart]] and [it](../../../knowledge/pump-restart/KNOWLEDGE.md)."
        append(
            pad.parents[1] / "knowledge/frost-dates/KNOWLEDGE.md",
            "See [that](../pump-restart/KNOWLEDGE.md).\n",
        )
    write(holder, card("water", "Use when watering.", links))
    assert merge(cli, "--merge", "pump-limits", "--merge", "pump-restart")["lossless"]
    assert holder.read_text().count("pump-limits") == 2
    left = [data for data, _ in tree(project, config()).values() if data]
    assert not any(b"pump-restart/" in data or b"pump-restart.md" in data for data in left)


def test_supplementary_material_of_every_member_is_kept(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    data = json.loads(codex.read_text())
    for entry in data["entries"]:
        entry["supplementary"] = f"The manual of {entry['title']} is in the shed."
    write(codex, json.dumps(data))
    assert merge(cli)["lossless"]
    merged = json.loads(codex.read_text())["entries"][-1]
    assert merged["supplementary"].count("is in the shed") == 2


def test_a_pinned_entry_is_in_no_group_and_is_no_neighbour(cli, project, open_workspace):
    folder = memories.plain(project).parent
    append(folder / "frost-dates.md", "Drain the pump before a frost.\n")
    words = "--merge", "pump-limits", "--merge", "pump-restart"
    (proposal,) = cli.proposals("merge")
    assert "“pump”" in proposal["reason"]
    assert "frost-dates" in str(proposal["neighbours"]) + str(proposal["sources"])
    workspace = open_workspace()
    state = workspace.states()[0]
    frost, limits, _ = state.snapshot[3].entries
    workspace.pin(state.agent.key, [frost.block])
    assert "frost-dates" not in str(cli.proposals("merge")[0]["neighbours"])
    workspace.pin(state.agent.key, [limits.block])
    assert cli.proposals("merge") == []
    assert len(cli.proposals("merge", *words)) == 1


async def test_a_member_is_added_and_taken_out_by_key(project, open_workspace):
    folder = memories.plain(project).parent
    append(folder / "frost-dates.md", "A pump house can freeze as well.\n")
    async with using(open_workspace()) as person:
        await person.press("m", "enter")
        await person.sees("[ ] frost-dates")
        await person.press("space")
        assert "needs two" in person.notices
        await person.press("down", "down", "space")
        await person.sees("3 entries become one")
        await person.press("up", "space", "enter")
        await person.sees("pump-limits + frost-dates")
        await person.press("y")
    assert "Late frosts" in (folder / "pump-limits.md").read_text()
    assert (folder / "pump-restart.md").exists()
    assert not (folder / "frost-dates.md").exists()
