"""Updates and duplicates: both notes shown, and every way workable across layers."""

import pytest

from sevenfold.curate.classifying import cues

import memories
from driving import using
from memories import KINDS, RULE, append, card, config, tree, write


def stored(workspace):
    return "\n".join(entry.block.text for entry in workspace.states()[0].snapshot[3].entries)


def approve(cli, verdict, way=0):
    proposal = cli.proposals("p6", "--verdict", verdict)[way]
    cli.json("approve", proposal["id"], "--verdict", verdict)
    return proposal


@pytest.mark.parametrize(
    ("build", "way"), [(memories.claude, 1), (memories.lingtai_old, 0), (memories.lingtai_new, 0)]
)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The low field freezes first.", "The low field never freezes first."),
        ("Late frosts come until mid May.", "Late frosts do not come until mid May."),
    ],
)
def test_a_pad_note_updates_one_statement_of_an_entry(
    cli, project, open_workspace, build, way, old, new
):
    pad = build(project)
    cli.json("log")
    append(pad, f"- {new}\n")
    before = tree(project, config())
    (proposal,) = cli.proposals("p6")
    assert (proposal["verdict"], proposal["target"]["text"]) == ("update", old)
    assert proposal["target"]["entry"] == "frost-dates"
    assert not approve(cli, "update", way)["lossless"]
    winner, loser = (old, new) if way else (new, old)
    codex = stored(open_workspace())
    assert f"{winner} (" in codex and f"“{loser}”" in codex
    assert "Late frosts" in codex and "The low field" in codex
    assert loser not in cli.show(1) + cli.show(3)
    assert cli.proposals("p6") == []
    cli.json("undo")
    assert tree(project, config()) == before


@pytest.mark.parametrize("build", KINDS)
def test_a_fuller_pad_note_takes_the_place_of_an_entrys_statement(
    cli, project, open_workspace, build
):
    pad = build(project)
    cli.json("log")
    append(pad, "- It primes itself: the tank lies in a hollow.\n")
    assert cli.proposals("p6")[0]["verdict"] == "duplicate"
    assert "Only this one is loaded" in approve(cli, "duplicate")["reason"]
    assert "hollow" not in pad.read_text()
    assert stored(open_workspace()).count("primes itself") == 1
    assert "lies in a hollow" in stored(open_workspace())


def test_a_rule_stays_loaded_although_an_entry_has_it_too(cli, project):
    pad = memories.plain(project)
    write(pad.with_name("spray.md"), card("spray", "Spraying.", "Never spray in a high wind."))
    cli.json("log")
    append(pad, "- Never spray in a high wind.\n")
    assert "Keeps both" in cli.proposals("p6")[0]["effect"]
    cli.json("approve", "--all", "--queue", "p6")
    assert "high wind" in cli.show(1)


@pytest.mark.parametrize(
    ("block", "rest"),
    [
        (
            "- Sheds\n  - The north shed is\n    locked.\n  - The van is blue.",
            "  - The van is blue.",
        ),
        ("| The north shed is locked |\n| The van is blue |", "| The van is blue |"),
    ],
)
def test_an_update_rewrites_one_statement_of_a_long_block(cli, project, block, rest):
    pad = write(project / "MEMORY.md", f"# T\n\n{block}\n\n## Now\n".replace("\n", "\r\n"))
    cli.json("log")
    append(pad, "- The north shed is not locked.\r\n")
    approve(cli, "update")
    text = pad.read_bytes().decode()
    assert f"{rest}\r\n" in text and "\n" not in text.replace("\r\n", "")
    assert "The north shed is not locked. (replaces" in text.partition("## Now")[0]


@pytest.mark.parametrize("is_later", [False, True])
def test_of_a_rule_in_both_layers_the_cost_is_shown_and_the_persons_copy_is_kept(
    cli, project, is_later
):
    pad = memories.claude(project)
    if is_later:
        cli.json("log")
    append(project / "CLAUDE.md", f"\n{RULE}\n")
    (proposal,) = cli.proposals("p6")
    assert "pays twice" in proposal["reason"] and "Keeps your copy" in proposal["effect"]
    assert proposal["tokens_saved"] > 0 and proposal["lossless"]
    cli.json("approve", proposal["id"])
    assert RULE in (project / "CLAUDE.md").read_text() and RULE not in pad.read_text()


def test_the_agents_longer_wording_never_replaces_the_persons_in_bulk(cli, project):
    pad = memories.claude(project)
    cli.json("log")
    append(pad, "- Answer in British English, because the buyers are in Kent.\n")
    assert cli.json("approve", "--all", "--queue", "p6") == {"operation": None}
    before = (project / "CLAUDE.md").read_text()
    approve(cli, "duplicate")
    assert (project / "CLAUDE.md").read_text() == before
    assert "British" not in pad.read_text()


def test_of_a_repeated_rule_the_fuller_is_kept_and_the_repeat_is_noted(cli, project):
    fuller = "- Do not run the migrations, because they lock the table.\n"
    pad = write(
        project / "MEMORY.md", f"- Do not run the migrations.\n- The van is blue.\n{fuller}"
    )
    (proposal,) = cli.proposals("p6")
    assert "the agent ignores" in proposal["reason"] and proposal["lossless"]
    cli.json("approve", proposal["id"])
    assert pad.read_text() == f"{fuller}- The van is blue.\n"


def test_a_paraphrase_is_never_removed_in_bulk(cli, project):
    pad = write(project / "MEMORY.md", "- The irrigation pump moves 60 litres a minute.\n")
    cli.json("log")
    append(pad, "- Irrigation pump: it moves 60 litres per minute\n")
    (proposal,) = cli.proposals("p6")
    assert (proposal["verdict"], proposal["lossless"]) == ("duplicate", False)
    assert cli.json("approve", "--all", "--queue", "p6") == {"operation": None}


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("drop table orders", "drop table invoices", True),
        ("Logs go to `var/app.log`", "The logs are written to `var/web.log`", True),
        ("Set max_tries when it is flaky", "If it is flaky, set min_wait", True),
        ("Logs go to `var/app.log`", "The logs are written to var/app.log", False),
        ("Flash with `make flash`", "Run `make flash` from the `build` folder to flash", False),
    ],
)
def test_notes_that_name_different_things(first, second, differ):
    assert cues.name_different_things(first, second) is differ


async def test_the_app_shows_both_notes_and_which_is_loaded(project, open_workspace):
    filler = "".join(f"- n{n}\n" for n in range(205))
    memories.claude(project, f"- Use npm for installs.\n{filler}- Correction: use pnpm.\n")
    async with using(open_workspace(), size=(80, 24)) as person:
        await person.press("p")
        for text in ("MEMORY.md:1 · loaded", "MEMORY.md:207 · not loaded", "Use npm for", "% sure"):
            assert text in person.screen
        spans = [span for row in person.app.screen.preview.rows for span in row.lead]
        assert [text for text, tone in spans if tone == "chosen"] == [
            "Correction:",
            "pnpm",
            "npm for installs",
        ]


def test_the_next_line_of_a_series_corrects_no_earlier_one(cli, project):
    memories.plain(project)
    assert (
        cli.json("classify", "Apples row 14 yielded 518 kg across 17 terraces.")["target"] is None
    )


def test_the_fields_of_a_list_are_not_taken_for_rivals(cli, project):
    pad = write(
        project / "MEMORY.md",
        "# T\n## Press\n- Location: `barn/north`\n- Accent: `#C1503C` by day\n",
    )
    cli.json("log")
    append(pad, "- Background: `#F4F3EE` by day\n## Mower\n- Location: `barn/south`\n")
    assert [proposal["target"] for proposal in cli.proposals("p6")] == [None, None]
