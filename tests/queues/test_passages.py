"""Passages of the conversation, sent to the P6 queue before a molt."""

import pytest

import memories
from driving import using
from memories import say, tree, write

RULE = "Always rinse the press before the second batch."
FACT = "The cellar holds eleven barrels."


@pytest.fixture
def pad(project):
    pad = memories.lingtai_new(project)
    say(pad, f"Good morning.\n\n{RULE}\n\n{FACT}")
    return pad


def molt(pad):
    write(pad.parents[1] / "history/chat_history.jsonl", "")


def test_a_passage_outlives_the_molt_and_changes_nothing_until_approved(cli, project, pad):
    captured = cli.json("capture", "rinse the PRESS")
    assert (captured["text"], captured["verdict"]) == (RULE, "invariant")
    molt(pad)
    before = tree(project)
    (proposal,) = cli.proposals("p6")
    assert (proposal["id"], proposal["sources"]) == (captured["id"], ["conversation"])
    assert RULE not in pad.read_text()
    cli.json("approve", proposal["id"])
    assert f"kilograms.\n- {RULE}\n" in cli.show(1)
    assert cli.proposals("p6") == []
    cli.json("undo")
    assert tree(project) == before
    assert cli.proposals("p6") == [proposal]


@pytest.mark.parametrize("verdict", ["invariant", "topic", "session_log", "vault"])
def test_each_verdict_that_keeps_it_writes_it_once_word_for_word(cli, project, pad, verdict):
    cli.json("capture", "barrels")
    molt(pad)
    old = pad.read_text().splitlines()
    (proposal,) = cli.proposals("p6", "--verdict", verdict)
    assert proposal["lossless"]
    cli.json("approve", proposal["id"], "--verdict", verdict)
    assert sum(path.read_text().count(FACT) for path in project.rglob("*.md")) == 1
    assert set(old) <= set(pad.read_text().splitlines())
    assert cli.proposals("p6") == []


def test_forgetting_it_is_a_loss(cli, pad):
    cli.json("capture", "barrels")
    (proposal,) = cli.proposals("p6", "--verdict", "forget")
    assert (proposal["losses"], proposal["diff"]) == ([{"text": FACT, "fate": "dropped"}], "")


def test_it_can_correct_a_note_of_the_pad(cli, pad):
    say(pad, "The cider press has 6 trays.")
    captured = cli.json("capture", "6 trays")
    assert captured["verdict"] == "update"
    cli.json("approve", captured["id"])
    assert "- The cider press has 6 trays. (replaces" in pad.read_text()


def test_a_rejected_passage_can_be_sent_again(cli, pad):
    cli.json("reject", cli.json("capture", "barrels")["id"])
    assert cli.proposals("p6") == []
    cli.json("capture", "barrels")
    assert len(cli.proposals("p6")) == 1


def test_what_is_missing_or_too_long_is_refused(cli, pad):
    say(pad, "endless " * 2000)
    assert (cli("capture", "unsaid").status, cli("capture", "endless").status) == (2, 2)
    assert cli.proposals("p6") == []


async def test_a_person_picks_one_paragraph_of_a_turn(open_workspace, pad):
    async with using(open_workspace()) as person:
        await person.press("0", "enter", "down", "c")
        await person.sees("P6 (1)")
        await person.press("p", "y")
        assert RULE in pad.read_text()
        assert FACT not in pad.read_text()


async def test_undo_takes_back_a_capture_before_any_older_change(open_workspace, pad):
    async with using(open_workspace()) as person:
        await person.press("0", "enter", "down", "c", "p", "y", "q", "down", "c")
        await person.sees("P6 (1)")
        await person.press("u")
        await person.until(lambda: "P6 (1)" not in person.screen)
        assert RULE in pad.read_text()
