import pytest

from sevenfold.curate.classifying import cues

import memories
from memories import append, card, config, tree, write


@pytest.fixture
def pad(cli, project):
    path = memories.plain(project)
    assert cli.proposals("p6") == []
    return path


def decide(cli, verdict, way=0):
    proposal = cli.proposals("p6", "--verdict", verdict)[way]
    cli.json("approve", proposal["id"], "--verdict", verdict)
    return proposal


@pytest.mark.parametrize(
    ("note", "verdict"),
    [
        ("From now on, net the cherries in June.", "invariant"),
        ("Quince keeps for three months in a cool cellar, medlar about two weeks.", "topic"),
        ("12 Dec: mended the gate.", "session_log"),
        ("Waiting for the kettle, back in a minute.", "forget"),
        ("The cider press has 6 trays.", "update"),
        ("the cider press has 4 trays", "duplicate"),
    ],
)
def test_a_new_note_gets_a_suggestion_with_its_reason(cli, pad, note, verdict):
    append(pad, f"- {note}\n")
    (proposal,) = cli.proposals("p6")
    assert (proposal["verdict"], proposal["sources"]) == (verdict, [str(pad)])
    assert proposal["reason"]
    assert f"-- {note}" in proposal["diff"]


@pytest.mark.parametrize("build", [memories.claude, memories.lingtai_old])
@pytest.mark.parametrize(
    "verdict", ["invariant", "topic", "session_log", "forget", "vault", "update", "duplicate"]
)
def test_every_verdict_changes_the_files_and_can_be_undone(cli, project, build, verdict):
    pad = build(project)
    cli.json("log")
    append(pad, "- The cider press has 4 trays, all of oak.\n")
    before, waiting, cost = tree(project, config()), cli.proposals("p6"), cli.json("status")
    proposal = decide(cli, verdict)
    assert tree(project, config()) != before
    assert cli.proposals("p6") == []
    totals = [
        sum(layer["prompt_tokens"] for layer in status["agents"][0]["layers"])
        for status in (cost, cli.json("status"))
    ]
    assert totals[0] - totals[1] == proposal["tokens_saved"]
    cli.json("undo")
    assert tree(project, config()) == before
    assert cli.proposals("p6") == waiting


def test_an_invariant_joins_the_rules(cli, pad):
    append(pad, "- Net the cherries.\n")
    decide(cli, "invariant")
    assert "kilograms.\n- Net the cherries.\n\n## Apples" in pad.read_text()


def test_a_rules_section_is_made_above_the_others(cli, project):
    pad = write(project / "MEMORY.md", "# Title\n\n## Now\n- a\n")
    cli.json("log")
    append(pad, "- Never guess.\n")
    decide(cli, "invariant")
    assert pad.read_text() == "# Title\n\n## Rules\n\n- Never guess.\n\n## Now\n- a\n"


def test_a_topic_goes_to_the_entry_it_belongs_with(cli, pad):
    append(pad, "- Frosts in the low field can reach minus four.\n")
    decide(cli, "topic")
    assert (pad.parent / "frost-dates.md").read_text().endswith("can reach minus four.\n")
    assert "minus four" not in pad.read_text()


def test_the_session_log_gets_one_pointer_and_is_never_merged(cli, pad):
    for note in ("- 1 May: the irrigation pump stalled.\n", "- 2 May: the pump restarted.\n"):
        append(pad, note)
        decide(cli, "session_log")
    assert pad.read_text().count("(session_log.md)") == 1
    assert "stalled.\n- 2 May" in (pad.parent / "session_log.md").read_text()
    assert cli("review", "--merge", "session_log.md", "--merge", "pump-limits.md").status == 2


@pytest.mark.parametrize(("way", "winner", "loser"), [(0, 6, 4), (1, 4, 6)])
def test_an_update_keeps_what_lost_and_the_person_picks_the_winner(cli, pad, way, winner, loser):
    append(pad, "- The cider press has 6 trays.\n")
    assert not decide(cli, "update", way)["lossless"]
    (line,) = [line for line in pad.read_text().splitlines() if "cider" in line]
    assert line.startswith(f"- The cider press has {winner} trays. (")
    assert f"{loser} trays" in line


def test_a_new_topic_file_is_one_decision_and_forgetting_it_takes_its_index_line(cli, pad):
    before = tree(pad.parent)
    write(pad.parent / "bees.md", card("bees", "Hives stand by the wall."))
    append(pad, "- [Bees](bees.md) — hives\n")
    assert [proposal["verdict"] for proposal in cli.proposals("p6")] == ["topic"]
    assert not decide(cli, "forget")["lossless"]
    assert tree(pad.parent) == before


def test_bulk_approval_passes_over_what_is_lossy(cli, pad):
    append(pad, "- Waiting for the kettle.\n- 12 Dec: mended the gate.\n")
    cli.json("approve", "--all", "--queue", "p6")
    assert [proposal["verdict"] for proposal in cli.proposals("p6")] == ["forget"]
    assert cli.json("approve", "--all", "--queue", "p6") == {"operation": None}


def test_a_rejection_holds_until_the_text_changes(cli, pad):
    append(pad, "- 12 Dec: mended the gate.\n")
    cli.json("reject", cli.proposals("p6")[0]["id"])
    write(pad, "\n" + pad.read_text())
    assert cli.proposals("p6") == []
    write(pad, pad.read_text().replace("the gate", "the fence"))
    cli.json("reject", cli.proposals("p6")[0]["id"])
    cli.json("reject", "--clear")
    assert len(cli.proposals("p6")) == 1


@pytest.mark.parametrize(
    ("shorter", "fuller", "is_repeat"),
    [
        ("Do not run the migrations.", "Do not run the migrations, because they lock it.", True),
        ("重试次数字段是 maxTry", "重试次数的字段是 maxTry", True),
        ("Do not run the migrations.", "Do not run the migrations on Fridays.", False),
        ("drop table orders", "drop table invoices", False),
        ("use tabs", "do not use tabs", False),
        ("Use ports 80", "Use ports 80 - 90", False),
        ("keep x > 5", "keep x < 5", False),
    ],
)
def test_a_repeat_says_the_same(shorter, fuller, is_repeat):
    assert cues.repeats(shorter, fuller) is is_repeat


def test_at_first_sight_only_what_is_plainly_amiss_is_raised(cli, project):
    text = (
        "## A\n- Use tabs.\n- Status: done\n- 3 May: mowed.\n"
        "## B\n- Status: done\n- Do not use tabs.\n"
    )
    write(project / "MEMORY.md", text)
    assert [(p["verdict"], p["title"]) for p in cli.proposals("p6")] == [
        ("update", "Do not use tabs.")
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Set the offset to 5 degrees", "Set the offset to -5 degrees"),
        ("Run `git branch -D` to clean up", "Run `git branch -d` to clean up"),
        ("Never push to main", "Never push to main, unless it is approved"),
        ("## Staging\n- Run the deploy script", "x\n## Production\n- Run the deploy script"),
    ],
)
def test_notes_that_only_look_alike_are_never_removed_in_bulk(cli, project, first, second):
    write(project / "MEMORY.md", f"# T\n{first if '#' in first else '- ' + first}\n- {second}\n")
    assert cli.json("approve", "--all", "--queue", "p6") == {"operation": None}


@pytest.mark.parametrize("other", ["CLAUDE.local.md", "../home/.claude/CLAUDE.md"])
def test_a_repeat_neither_leaks_to_more_readers_nor_is_lost_to_some(cli, project, other):
    write(project / "CLAUDE.md", "- Deploy with the release script\n")
    write(project / other, "- Deploy with the release script, using my own account\n")
    assert cli.proposals("p6") == []


def test_topics_under_one_heading_share_one_new_entry(cli, project):
    pad = write(project / "MEMORY.md", "# T\n## Storage\n")
    cli.json("log")
    append(pad, "- The cellar is dry.\n- A crate holds about 20 kg of apples.\n")
    cli.json("approve", "--all", "--queue", "p6")
    assert pad.read_text() == "# T\n## Storage\n- [Storage](memory/storage.md)\n"
    assert (project / "memory/storage.md").read_text().count("\n- ") == 2


def test_shelving_a_note_pushes_nothing_past_the_cut(cli, project):
    pad = write(
        memories.auto_memory(project) / "MEMORY.md", "".join(f"- n{n}\n" for n in range(200))
    )
    loaded = cli.show(1)
    cli.json("log")
    append(pad, "- 12 Dec: mended the gate.\n")
    decide(cli, "session_log")
    assert cli.show(1) == loaded
