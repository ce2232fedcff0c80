"""The trim queue of a memory that has capped files and skills, and nowhere else to put text."""

import pytest
from hermes_edits import DIARY, FACTS, PERSON, PROCEDURE, RULE, D, entries, lay_out

from memories import section, tree, write

TIDES = [
    "TideLog stores its readings in SQLite under data/tides.db, with one table a station.",
    "The TideLog importer reads CSV from the harbour office. Never edit the raw files.",
    "TideLog charts are drawn by plot.py with matplotlib, and saved in out/.",
]


def size(*own):
    return len(D.join(own))


def kinds(proposals):
    return [each["title"].partition(":")[0] for each in proposals]


def test_a_trim_takes_repeats_then_moves_and_never_loses_text_in_bulk(project, cli):
    fuller = "The irrigation pump moves 60 litres a minute, at two bars."
    own = [FACTS[0], RULE, DIARY, PROCEDURE, PERSON, fuller]
    left = [RULE, "Releasing the gauge service:\nNever release on a Friday.", fuller]
    pad, user = lay_out(project, own, caps=(size(*left) + 35, 200))
    before = tree(project)
    steps = cli.proposals("trim")
    assert [(x["title"].partition(":")[0], x["lossless"]) for x in steps] == [
        ("Repeats", True),
        ("To USER.md", True),
        ("Skill", True),
        ("Forget", False),
    ]
    assert "gauge import" in steps[-1]["title"] and "With a first skill" in steps[2]["effect"]
    tokens = sum(cli.layer(n)["prompt_tokens"] for n in range(1, 7))
    cli.json("approve", steps[2]["id"])
    assert (
        tokens - sum(cli.layer(n)["prompt_tokens"] for n in range(1, 7)) == steps[2]["tokens_saved"]
    )
    cli.json("approve", "--all", "--queue", "trim")
    (skill,) = project.glob("skills/*/SKILL.md")
    assert PROCEDURE in skill.read_text() and skill.parent.name in cli.show(4)
    assert DIARY in entries(pad) and entries(user) == ["Name: Ada.", PERSON]
    cli.json("approve", cli.proposals("trim")[0]["id"])
    assert entries(pad) == left
    assert cli("check").status == 0
    for _ in range(3):
        cli.json("undo")
    assert {p: x for p, x in tree(project).items() if p.suffix != ".lock"} == before


def test_a_file_of_rules_gets_no_trim_and_is_told_why(project, cli):
    lay_out(project, [RULE, "Always log the harvest in kilograms."], caps=(50, 50))
    result = cli("review", "--queue", "trim")
    assert "Nothing is waiting" in result.out and "What is left is rules" in result.err


def test_a_file_that_is_nearly_full_gets_room_before_it_is_over(project, cli):
    own = [RULE, DIARY, *FACTS]
    lay_out(project, own, caps=(int(size(*own) / 0.85), 100))
    assert cli.proposals("trim") == []
    pad, _ = lay_out(project, own, caps=(size(*own) + 5, 100))
    (forget,) = cli.proposals("trim")
    assert "nearly full" in forget["reason"] and cli("check").status == 0
    cli.json("approve", forget["id"])
    assert (entries(pad), cli.proposals("trim")) == ([RULE, *FACTS], [])


def test_no_step_fills_the_other_file(project, cli):
    user = ["Always answer in Italian."]
    lay_out(project, [RULE, PERSON], user, caps=(size(RULE, PERSON), size(*user, PERSON) + 2))
    assert "To USER.md" not in kinds(cli.proposals("trim"))


def test_notes_that_open_with_one_name_become_one_skill_and_a_rule_keeps_its_subject(project, cli):
    own = [TIDES[0], RULE, *TIDES[1:], FACTS[0]]
    pad, _ = lay_out(project, own, caps=(size(*own), 100))
    cli.json("approve", "--all", "--queue", "trim")
    assert entries(pad) == [RULE, TIDES[1], FACTS[0]]
    assert f"{TIDES[0]}\n\n{TIDES[2]}" in (project / "skills/tidelog/SKILL.md").read_text()
    assert cli.show(4).endswith("- tidelog: Use when a task involves TideLog.")


def test_the_story_around_a_rule_is_the_last_to_be_forgotten(project, cli):
    rule = "Always check the free space before a deploy."
    pad, _ = lay_out(
        project, [f"Deploys: the disk filled up on Monday. {DIARY} {rule}", DIARY[12:]]
    )
    write(project / "config.yaml", "memory: {memory_char_limit: 160}")
    steps = [x for x in cli.proposals("trim", "--budget", 10) if not x["lossless"]]
    assert kinds(steps) == ["Forget", "Keep only the rules"]
    assert rule not in [loss["text"] for loss in steps[1]["losses"]]
    cli.json("approve", steps[1]["id"], "--budget", 10)
    assert entries(pad)[0] == f"Deploys:\n{rule}"


@pytest.mark.parametrize(
    ("titles", "budget", "expected"),
    [(["Apples", "Pears", "Plums"], 330, ["Skill"] * 2), (["Apples"], 100, ["Forget"] * 6)],
)
def test_for_a_budget_the_first_skills_must_repay_what_hermes_adds_with_them(
    project, cli, titles, budget, expected
):
    lay_out(project, "\n".join(map(section, titles)), caps=(9000, 100))
    assert kinds(cli.proposals("trim", "--budget", budget)) == expected


def test_a_page_that_trips_the_drift_guard_is_trimmed_until_it_does_not(project, cli):
    page = "\n".join(map(section, ("Apples", "Pears", "Plums"))).replace("\n", "\r\n")
    pad, _ = lay_out(project, page, caps=(1000, 100))
    assert "drift guard" in cli.problems()["MEMORY.md"]
    cli.json("approve", "--all", "--queue", "trim")
    assert (cli.problems(), cli("check").status) == ({}, 0)
    assert pad.read_bytes().decode().strip() in page


def test_a_repeat_that_hermes_drops_is_not_said_to_cost_twice(project, cli):
    pad, _ = lay_out(project, [FACTS[0], RULE, FACTS[0]])
    (repeat,) = cli.proposals("p6")
    assert "Only the old one is loaded" in repeat["reason"]
    cli.json("approve", repeat["id"])
    assert entries(pad) == [FACTS[0], RULE]
