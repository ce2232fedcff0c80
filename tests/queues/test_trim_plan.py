"""What a plan moves first, what it keeps, and what it calls things."""

import re

import pytest
from test_trim import all_text, trim

import memories
from chances import plain_chances  # noqa: F401
from memories import KINDS, RULE, append, card, config, section, write

DONE = "## Completed\n\n" + "".join(
    f"- [x] Fence {n} was mended with {n + 4} new posts along the lane.\n" for n in range(12)
)
LOG = "## Diary\n\n" + "".join(
    f"- 2026-03-{n + 10}: the tractor spent {n + 2} hours in the low field.\n" for n in range(12)
)
NOW = "## Current work\n\n" + "".join(
    f"- [ ] The gate of paddock {n} has {n + 2} broken bars.\n" for n in range(8)
)
STORY = "The barn was built of oak by the first tenants, and its roof was raised twice. "


def half(cli):
    layer = cli.layer(1)
    return (layer["prompt_tokens"] + layer["cut_tokens"]) // 2


def titles(cli, budget):
    return [proposal["title"] for proposal in cli.proposals("trim", "--budget", budget)]


def pointers(pad):
    return re.findall(r"(?m)^- \[(.+?)\]\((.+?)\) — (.+)$", pad.read_text())


def test_finished_items_go_first_then_logs_then_reference_and_current_work_last(cli, project):
    repeated = "- The cider press has 4 trays and a very slow screw.\n"
    text = f"# Farm\n\n{NOW}\n{section('Apples', 30)}{repeated * 2}\n{LOG}\n{DONE}"
    pad = write(project / "MEMORY.md", text)
    assert titles(cli, 420) == ["Repeats", "Completed", "Session log", "Apples"]
    trim(cli, 420)
    assert NOW in pad.read_text()
    assert (project / "memory/session_log.md").read_text().count("the tractor") > 6
    assert "(memory/session_log.md) — read to" in pad.read_text()
    assert 300 < cli.layer(1)["prompt_tokens"] <= 420


@pytest.mark.parametrize("note", ["shipped; never", "used by the trigger, never"])
def test_a_ticked_row_moves_and_its_rule_stays_with_the_header(cli, project, note):
    header = "| Task | State |\n|---|---|\n"
    rows = "".join(f"| ~~Index {n} rebuilt~~ | ✅ took {n + 9} minutes |\n" for n in range(25))
    row = f"| ~~Audit trigger~~ | ✅ {note} drop this function |\n"
    write(project / "MEMORY.md", f"# Db\n\n## Tasks\n\n{header}{rows}{row}")
    trim(cli, 70)
    assert header + row in cli.show(1) + "\n"
    assert "Index 3" not in cli.show(1)
    assert header + rows + row in (project / "memory/tasks.md").read_text()


def test_a_dated_rule_stays_when_its_log_goes(cli, project):
    rule = "- 2026-03-02: from now on, cite in GB/T style\n"
    pad = write(project / "MEMORY.md", f"# Thesis\n\n{LOG}{rule}")
    trim(cli, 60)
    assert rule in pad.read_text()
    assert "tractor" not in pad.read_text()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_blank_lines_are_offered_first_if_that_ends_the_cut(cli, project, end):
    fields = (f"## Field {n}\n\n- a{n}\n- b{n}\n- c{n}\n- d{n}\n\n" for n in range(32))
    text = "".join(fields) + "".join(f"- e{n}\n" for n in range(22)) + RULE
    assert (len(text.splitlines()), text.splitlines().count("")) == (247, 64)
    pad = write(memories.auto_memory(project) / "MEMORY.md", text.replace("\n", end))
    (proposal,) = cli.proposals("trim")
    assert (proposal["title"], proposal["lossless"]) == ("Blank lines", True)
    assert titles(cli, 400)[0] == "Blank lines"
    cli.json("approve", proposal["id"])
    assert pad.read_bytes().decode() == text.replace("\n\n", "\n").replace("\n", end)
    assert RULE in cli.show(1)
    assert cli.proposals("trim") == []


def test_blank_lines_that_cannot_end_the_cut_alone_go_last_or_not_at_all(cli, project):
    text = "\n".join(section(f"Field {n}", 20) for n in range(12))
    write(memories.auto_memory(project) / "MEMORY.md", text)
    assert "Blank lines" not in titles(cli, 1500)
    assert titles(cli, 9000)[1:][-1] == "Blank lines"
    trim(cli, 9000)
    assert cli.layer(1)["cut_tokens"] == 0


def test_text_past_the_cut_goes_first_and_its_rules_come_to_be_loaded(cli, project):
    text = "\n".join([DONE, *(section(f"Field {n}", 60) for n in range(3)), section("Pears", 40)])
    write(memories.auto_memory(project) / "MEMORY.md", text + RULE)
    assert RULE not in cli.show(1)
    assert "past the cut" in cli.proposals("trim", "--budget", 2500)[0]["reason"]
    trim(cli, 2500)
    assert RULE in cli.show(1)
    assert cli.layer(1)["cut_tokens"] == 0


def test_a_pointer_pushes_no_rule_past_the_cut(cli, project):
    rules = "".join(f"- Never enter field {n}.\n" for n in range(198))
    text = f"# T\n## Rules\n{rules}{section('Apples', 4)}{section('Pears', 4)}## End\n"
    write(memories.auto_memory(project) / "MEMORY.md", text)
    assert [p["lossless"] for p in cli.proposals("trim", "--budget", 9000)][:1] == [True]


def test_a_rule_keeps_its_whole_line_while_there_is_room(cli, project):
    line = f"- **Barn**: {STORY * 4}Never smoke in the barn.\n"
    pad = write(project / "MEMORY.md", f"# T\n\n{section('Apples', 30)}{line}")
    trim(cli, 200)
    assert line in pad.read_text()
    cli.json("undo")
    trim(cli, 50)
    assert "- **Barn**: Never smoke in the barn.\n" in pad.read_text()
    assert "oak" not in pad.read_text()
    assert line in (project / "memory/apples.md").read_text()


def test_a_nested_rule_keeps_its_parent_and_not_its_siblings(cli, project):
    siblings = "".join(f"  - Tank {n} holds {n * 90 + 50} litres of juice.\n" for n in range(20))
    rule = "  - Never open a valve without gloves.\n"
    pad = write(project / "MEMORY.md", f"# T\n\n## Cellar\n\n- The tanks\n{siblings}{rule}")
    trim(cli, 50)
    assert f"- The tanks\n{rule}" in pad.read_text()


def test_room_is_spent_on_the_likeliest_lines(cli, project, monkeypatch):
    def chances(block):
        return {block.text[2:]: 0.3 if "row 5 " in block.text else 0.02}

    monkeypatch.setattr("sevenfold.curate.trimming.sentences.rule_chances", chances)
    write(project / "MEMORY.md", "\n".join(map(section, ("Apples", "Pears", "Plums"))))
    trim(cli, 170)
    assert cli.show(1).count("row 5 ") == 3
    assert cli.layer(1)["prompt_tokens"] <= 170


@pytest.mark.parametrize("build", KINDS)
def test_a_later_plan_leaves_kept_rules_and_pointers_alone(cli, project, build):
    line = f"- **Barn**: {STORY * 4}Never smoke in the barn.\n"
    pad = build(project, memories.PAD.replace("## Plums\n\n", f"## Plums\n\n{line}"))
    trim(cli, 40)
    kept = pad.read_text()
    assert cli.proposals("trim", "--budget", 40) == cli.proposals("p6") == []
    append(pad, "\n" + section("Quinces"))
    trim(cli, 40)
    assert set(kept.splitlines()) <= set(pad.read_text().splitlines())
    assert "Quinces row" not in pad.read_text()


def test_new_text_on_a_subject_joins_its_entry_with_no_second_pointer(cli, project):
    pad = write(project / "MEMORY.md", f"# T\n\n{section('Apples')}")
    trim(cli, 40)
    more = section("Apples", 28).split("terraces.\n", 14)[-1]
    append(pad, more)
    (proposal,) = cli.proposals("trim", "--budget", 40)
    assert proposal["destination"]["entry"].endswith("apples.md")
    trim(cli, 40)
    assert more in (project / "memory/apples.md").read_text()
    assert len(pointers(pad)) == 1


def test_the_same_goes_for_shared_instructions(cli, project):
    instructions = write(project / "CLAUDE.md", f"# T\n\n{section('Build')}{RULE}\n")
    trim(cli, 50)
    append(instructions, section("Build", 28).split("terraces.\n", 14)[-1])
    trim(cli, 50)
    assert [path.name for path in (project / "claude-notes").iterdir()] == ["build.md"]
    assert RULE in cli.show(2)
    assert "row 20" not in cli.show(2)


def test_small_subsections_share_their_parents_entry(cli, project):
    trees = (section(name, 3).replace("## ", "### ") for name in ("Apples", "Pears", "Plums"))
    pad = write(project / "MEMORY.md", "# T\n\n## Trees\n\n" + "\n".join(trees) + "\n## End\n")
    trim(cli, 45)
    ((title, target, hook),) = pointers(pad)
    assert (title, target) == ("Trees", "memory/trees.md")
    assert set(hook.removeprefix("read when you need: ").split(", ")) == {
        "Apples",
        "Pears",
        "Plums",
    }
    assert "###" not in pad.read_text()
    assert (project / "memory/trees.md").read_text().startswith("## Trees\n\n### Apples\n")


@pytest.mark.parametrize(
    ("heading", "line", "hook"),
    [
        ("果园", "- 第{}排苹果树去年的产量是四百公斤，分布在三个梯田上。\n", "前读"),
        (
            "Frutteto",
            "- La fila {} del frutteto ha reso 400 chili di mele con la pioggia.\n",
            "leggi",
        ),
    ],
)
def test_a_pointer_is_in_the_pads_language(cli, project, heading, line, hook):
    pad = write(project / "MEMORY.md", f"## {heading}\n\n" + "".join(map(line.format, range(20))))
    trim(cli, half(cli))
    ((title, _, said),) = pointers(pad)
    assert title == heading
    assert hook in said


def test_a_soft_cap_is_not_broken(cli, project):
    memories.plain(project)
    write(project / "sevenfold.toml", "[budgets]\ncodex = 3\n")
    trim(cli, 300)
    assert cli.layer(1)["prompt_tokens"] <= 300
    assert len(list((project / "memory").iterdir())) == 5
    assert "Apples row 3" in (project / "memory/vault.md").read_text()


def test_a_move_that_costs_more_than_it_saves_is_not_offered(cli, project):
    memories.lingtai_new(project, f"## Apples\n\n- Row 1 yielded 37 kg.\n{RULE}\n")
    assert cli.proposals("trim", "--budget", 5) == []


def test_the_line_that_names_a_topic_file_stays_and_the_rest_of_its_block_goes(cli, project):
    write(project / "memory/tanks.md", card("tanks", "Sizes."))
    children = "".join(f"  - Vat {n} holds {n * 90 + 50} litres of juice.\n" for n in range(20))
    write(project / "memory/MEMORY.md", f"## Cellar\n\n- Sizes are in tanks.md\n{children}")
    trim(cli, 50)
    assert "- Sizes are in tanks.md" in cli.show(1)
    assert "Vat 3" not in cli.show(1)


def test_the_same_line_under_two_headings_is_no_repeat(cli, project):
    line = "- The database listens on port 5432.\n"
    write(project / "MEMORY.md", f"## Staging\n{line}## Production\n{line}{section('Apples')}")
    assert "Repeats" not in titles(cli, 100)


def test_steps_under_headings_of_one_name_can_be_approved_together(cli, project):
    trees = (
        section(name, 20).replace("\n\n", "\n\n### Notes\n\n")
        + f"\n### Care\n\n{RULE[:-1]} {name}.\n"
        for name in ("Apples", "Pears", "Plums")
    )
    pad = write(project / "MEMORY.md", "# T\n\n" + "\n".join(trees))
    ids = [proposal["id"] for proposal in cli.proposals("trim", "--budget", 160)]
    cli.json("approve", *ids, "--budget", 160)
    assert len(pointers(pad)) == len(ids) == 3
    assert cli.layer(1)["prompt_tokens"] <= 160


def test_an_id_outlasts_the_rejection_of_another(cli, project):
    memories.plain(project)
    first, *others = (p["id"] for p in cli.proposals("trim", "--budget", 400))
    cli.json("reject", first, "--budget", 400)
    cli.json("approve", *others, "--budget", 400)


def test_no_line_is_lost_from_a_pad_of_every_shape(cli, project):
    shapes = (
        "Title\n=====\n\n<!-- a comment -->\n\n**Commands**\n- `make` builds it\n\n---\n",
        f"### Deep\n{STORY * 3}\n{STORY}\n\n```sh\n# not a heading\n- not a bullet\n```\n\n---\n",
        f"## Steps\n1. {STORY}\n   ```\n   - make. Then wait\n   ```\n2. {STORY * 2}\n\n\t- deep\n",
        "| a | b |\n| 1 | 2 |\n\n> A quote.\n> More of it.\n-\n",
    )
    text = "\n".join([*shapes, DONE, LOG, NOW])
    write(memories.auto_memory(project) / "MEMORY.md", text)
    for budget in (half(cli), 200, 20):
        trim(cli, budget)
        assert set(text.splitlines()) <= set(all_text(config()).splitlines())
    assert cli.layer(1)["prompt_tokens"] < 330
