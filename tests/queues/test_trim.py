import pytest

import memories
from chances import plain_chances  # noqa: F401
from memories import KINDS, PAD, RULE, append, config, section, tree, write


def trim(cli, budget):
    return cli.json("approve", "--all", "--queue", "trim", "--budget", budget)["operation"]


def all_text(*folders):
    return "".join(data.decode() for data, _ in tree(*folders).values() if data)


@pytest.mark.parametrize("build", KINDS)
def test_the_budget_is_met_with_every_line_on_disk_and_every_rule_loaded(cli, project, build):
    build(project)
    before = tree(project, config())
    assert cli.proposals("trim") == []
    operation = trim(cli, 330)
    assert cli.layer(1)["prompt_tokens"] <= 330
    assert RULE in cli.show(1)
    assert all(line in all_text(project, config()) for line in PAD.splitlines())
    assert cli.proposals("trim", "--budget", 330) == cli.proposals("p6") == []
    cli.json("undo", operation)
    assert tree(project, config()) == before


def test_a_section_moves_word_for_word_and_leaves_a_pointer(cli, project):
    pad = write(project / "MEMORY.md", f"# T\n\n{section('Pears')}{RULE}\n\n## Now\n- x\n")
    trim(cli, 100)
    assert (project / "memory/pears.md").read_text() == f"{section('Pears')}{RULE}\n"
    head, _, rest = pad.read_text().partition(" — ")
    assert head == "# T\n\n## Pears\n\n- [Pears](memory/pears.md)"
    assert rest.partition("\n")[2] == f"{RULE}\n\n## Now\n- x\n"


def test_the_plan_stops_once_the_budget_is_met(cli, project):
    memories.plain(project)
    assert len(cli.proposals("trim", "--budget", cli.layer(1)["prompt_tokens"] - 20)) == 1


@pytest.mark.parametrize("together", [True, False])
def test_the_ids_of_one_listing_can_all_be_approved(cli, project, together):
    memories.lingtai_old(project)
    ids = [proposal["id"] for proposal in cli.proposals("trim", "--budget", 200)]
    assert len(ids) > 1
    for batch in [ids] if together else [[one] for one in ids]:
        cli.json("approve", *batch, "--budget", 200)
    assert cli.layer(1)["prompt_tokens"] <= 200


@pytest.mark.parametrize(
    "text",
    [
        "".join(section(f"Field {n}", 2) + "\n" for n in range(60)),
        section("x", 150).partition("\n\n")[2],
        "".join(
            f"Row {n} of the north field was sown with barley in spring.\n\n" for n in range(150)
        ),
    ],
    ids=["many small sections", "no headings", "prose"],
)
def test_any_shape_of_pad_can_be_brought_within_budget(cli, project, text):
    write(project / "MEMORY.md", text)
    trim(cli, 500)
    assert cli.layer(1)["prompt_tokens"] <= 500
    assert all(line in all_text(project) for line in text.splitlines())


def test_trimming_ends_a_cut_that_is_within_budget(cli, project):
    write(memories.auto_memory(project) / "MEMORY.md", "".join(f"- n{n}\n" for n in range(240)))
    assert cli.proposals("trim")[0]["cut_tokens_saved"] > 0
    trim(cli, 2000)
    assert cli.layer(1)["cut_tokens"] == 0


@pytest.mark.parametrize(
    "rule",
    [
        "Always run this first:\n\n```\nmake check\n```",
        "- The billing database " + "is very old and " * 15 + "slow. Never write to it.",
        "1. Tag the release.\n2. Sign the tag.\n3. Never skip this step.",
        "## Never do these\n\n- Force pushes to the main branch\n- Deploys on a Friday",
        "| Job | Note |\n|---|---|\n| ~~purge~~ | never drop this function |",
    ],
)
def test_a_rule_keeps_what_it_needs_to_make_sense(cli, project, rule):
    write(project / "MEMORY.md", f"# T\n\n{section('Apples')}\n{rule}\n\n## Now\n")
    trim(cli, 100)
    assert rule in cli.show(1)
    assert "row 7" not in cli.show(1)


def test_index_lines_and_imports_stay(cli, project):
    pad = memories.claude(project)
    write(project / "style.md", "Imported.")
    write(project / "CLAUDE.md", f"# T\n\n{section('Build')}- See @style.md\n\n## End\n")
    trim(cli, 10)
    assert all(f"({name}.md)" in pad.read_text() for name, _, _ in memories.ENTRIES)
    assert "Imported." in cli.show(2)
    assert "row 7" not in cli.show(2)


def test_shared_instructions_are_trimmed_into_files_with_the_same_readers(cli, project):
    write(project / "CLAUDE.md", section("Build"))
    rules = write(project / ".claude/rules/a.md", section("Lint"))
    write(config() / "CLAUDE.md", section("Habits"))
    trim(cli, 100)
    assert rules.read_text() == section("Lint")
    for notes in (project / "claude-notes", config() / "claude-notes"):
        assert len(list(notes.iterdir())) == 1
    assert not memories.auto_memory(project).exists()
    assert f"({config()}/claude-notes/habits.md)" in cli.show(2)


def test_lingtais_identity_is_trimmed_into_the_codex(cli, project):
    write(memories.lingtai_old(project, "x").with_name("lingtai.md"), PAD)
    trim(cli, 300)
    assert cli.layer(2)["prompt_tokens"] <= 300
    assert "] Apples" in cli.show(3)


def test_a_rejected_section_stays_until_it_changes(cli, project):
    pad = memories.plain(project)
    (apples,) = [p for p in cli.proposals("trim", "--budget", 50) if p["title"] == "Apples"]
    cli.json("reject", apples["id"], "--budget", 50)
    trim(cli, 50)
    assert section("Apples") in pad.read_text()
    write(pad, pad.read_text().replace("Apples row 3", "Apples row three"))
    assert [p["title"] for p in cli.proposals("trim", "--budget", 50)] == ["Apples"]


def test_an_id_outlives_an_edit_elsewhere_but_not_one_to_its_text(cli, project):
    pad = memories.plain(project)
    first, second = cli.proposals("trim", "--budget", 100)[:2]
    append(pad, "- Appended.\n")
    write(pad, pad.read_text().replace(f"{second['title']} row 3", "Edited"))
    assert cli("approve", second["id"], "--budget", 100).status == 3
    cli.json("approve", first["id"], "--budget", 100)
    assert pad.read_text().endswith("- Appended.\n")


def test_a_file_saved_on_windows_gives_the_same_result_and_stays_as_saved(cli, project):
    clean, saved = write(project / "a/MEMORY.md", PAD), project / "b/MEMORY.md"
    write(saved, "\ufeff" + PAD.rstrip().replace("\n", "\r\n"))
    for folder in "ab":
        cli.json("approve", "--all", "--queue", "trim", "--budget", 300, "-C", folder)
    assert (
        saved.read_bytes() == ("\ufeff" + clean.read_text().rstrip().replace("\n", "\r\n")).encode()
    )


def test_a_hostile_heading_stays_text(cli, project):
    home = memories.lingtai_new(project, section("../../x: [y](z) #'\"", 30)).parents[1]
    trim(cli, 50)
    assert (home / "knowledge/x-y-z/KNOWLEDGE.md").is_file()
    assert cli.problems() == {}


def test_relative_links_in_moved_text_are_explained(cli, project):
    write(
        project / "CLAUDE.md",
        section("Build") + "- Row 14 yielded [9 kg](docs/row.md) across 2 terraces.\n",
    )
    trim(cli, 50)
    assert "relative to `../`" in (project / "claude-notes/build.md").read_text()


def test_dividers_go_with_the_entries_that_they_divide(cli, project):
    pad = write(project / "MEMORY.md", "\n§\n".join(f"Row {n} is barley." for n in range(80)))
    trim(cli, 200)
    assert "§\n§" not in pad.read_text()


def test_a_budget_that_cannot_be_met_is_reported(cli, project):
    memories.plain(project)
    for words in (["approve", "--all"], ["review"]):
        assert "Still over a limit" in cli(*words, "--queue", "trim", "--budget", 20).err
