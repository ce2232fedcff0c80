"""What the draft of a merge keeps, leaves out and flags."""

from dataclasses import replace

import pytest

from memories import card, write


@pytest.fixture
def pair(project, open_workspace):
    def merging(first, second, hooks=("Limits of the pump.", "Care of the pump.")):
        lines = ""
        for name, body, hook in zip(("pump-use", "pump-care"), (first, second), hooks, strict=True):
            write(project / f"memory/{name}.md", card(name, hook, body))
            lines += f"- [{name}]({name}.md) — {hook}\n"
        write(project / "memory/MEMORY.md", lines)
        workspace = open_workspace()
        curator = workspace.curators()[0]
        entries = [curator.entry_named(name) for name in ("pump-use", "pump-care")]
        return lambda edited=None: curator.merge(entries, edited)

    return merging


@pytest.mark.parametrize(
    ("first", "second", "fact"),
    [
        ("- The tank holds rain.\n- Hoses are green.", "* The tank holds rain", "tank holds rain"),
        (
            "Hoses are green. The tank holds rain.",
            "Taps are made of brass. The tank\r\nholds rain. Cans hang in the shed.",
            "holds rain",
        ),
        (
            "Do not run the pump dry.",
            "Do not run the pump dry, because the seal burns.",
            "pump dry",
        ),
        ("The tank holds rain.", "Taps are made of brass; the tank holds rain.", "tank holds rain"),
        ("## Winter\n- Drain every hose.", "## Winter\n- Drain every hose.\n- Lag taps.", "Drain"),
        ("## Notes\n- The tank holds rain.", "## Details\n- The tank holds rain.", "holds rain"),
        ("| a | b |\n|-|-|\n| tank | rain |", "| a | b |\n|-|-|\n| tank | rain |", "| a | b |"),
        ("水泵装在北边的棚里。水管是绿色的。", "水泵装在北边的棚里。龙头是铜的。", "北边的棚里"),
        ("重试次数字段是 maxTry", "重试次数的字段是 maxTry", "maxTry"),
    ],
)
def test_a_repeated_fact_is_said_once_and_nothing_is_lost(pair, first, second, fact):
    proposal = pair(first, second)()
    assert proposal.idea.entry.content.count(fact) == 1
    assert proposal.receipt.lossless
    assert not proposal.idea.cautions


@pytest.mark.parametrize(
    ("first", "second", "fact"),
    [
        ("## North\n- The tank holds rain.", "## South\n- The tank holds rain.", "holds rain"),
        ("In May:\n- Open the valve.", "In June:\n- Open the valve.", "Open the valve"),
        ("- Tank\n  - Check the lid.", "- Well\n  - Check the lid.", "Check the lid"),
        ("1. Open the valve.\n2. Wait.", "1. Open the valve.\n2. Prime.", "Open the valve"),
        ("The tank is old. It leaks badly.", "A hose is split. It leaks badly.", "leaks badly"),
        ("Water the beds.", "Water the beds, unless rain is due.", "Water the beds"),
    ],
)
def test_the_same_words_stay_where_they_mean_something_else(pair, first, second, fact):
    proposal = pair(first, second)()
    assert proposal.idea.entry.content.count(fact) == 2
    assert proposal.receipt.lossless


def test_a_paraphrase_stays(pair):
    content = pair("The tank holds rain.", "Rain is collected by the tank.")().idea.entry.content
    assert "The tank holds rain." in content
    assert "Rain is collected by the tank." in content


def test_the_title_and_the_summary_cover_every_member(pair):
    hooks = "Flow and pressure " + "in the long dry season " * 12, "Greasing the bearings."
    entry = pair("One.", "Two.", hooks)().idea.entry
    assert entry.title == "pump-use-care"
    assert entry.summary.startswith("Flow and pressure")
    assert entry.summary.endswith("Greasing the bearings.")
    assert len(entry.summary) < 150


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The pump moves 60 litres a minute.", "The pump moves 80 litres a minute."),
        ("Grease the seal.", "Do not grease the seal."),
        ("The pump is serviced on Tuesday.", "The pump is serviced on Friday."),
        ("The ledger is kept in Postgres.", "The ledger is kept in MySQL."),
        ("水泵每分钟抽 60 升水。", "水泵每分钟抽 80 升水。"),
    ],
)
def test_a_contradiction_keeps_both_sides_and_says_whose_they_are(pair, first, second):
    proposal = pair(f"- {first}\n- Hoses are green.", f"Taps are brass.\n\n{second}")()
    content = proposal.idea.entry.content
    assert f"- {first}\n  - ⚠ Conflict 1, not settled: this is from “pump-use”" in content
    assert f"{second}\n\n⚠ Conflict 1, not settled: this is from “pump-care”" in content
    assert first in proposal.idea.cautions[0]
    assert second in proposal.idea.cautions[0]


def test_a_contradiction_is_not_approved_in_bulk_nor_settled_by_the_summary(cli, pair):
    hooks = [f"The irrigation pump moves {n} litres a minute." for n in (60, 80)]
    pair("The pump stands in the shed.", "The pump is red.", hooks)
    (proposal,) = cli.proposals("merge")
    assert [side["text"] for side in proposal["conflicts"][0]] in (hooks, hooks[::-1])
    assert ("60" in proposal["draft"]["summary"]) == ("80" in proposal["draft"]["summary"])
    assert cli.json("approve", "--all", "--queue", "merge")["operation"] is None


def test_the_person_settles_a_contradiction_by_editing(pair):
    merging = pair("- The tank holds 900 litres.", "- The tank holds 1200 litres.")
    draft = merging().idea.entry
    assert merging(replace(draft, title="Tank")).idea.cautions

    one_side = merging(replace(draft, content=draft.content.replace("- The tank holds 900 l", "")))
    assert not one_side.idea.cautions
    assert "⚠" not in one_side.diff
    assert [loss.text for loss in one_side.receipt.losses] == ["The tank holds 900 litres."]

    unmarked = "\n".join(line for line in draft.content.split("\n") if "⚠" not in line)
    assert not merging(replace(draft, content=unmarked)).needs_a_look
