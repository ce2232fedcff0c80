"""A file that several agents load is charged to each, and proposed, recorded and decided once."""

import pytest
from shared_projects import LAYOUTS, SHARED, fallback, imported, linked, with_openclaw

from sevenfold.curate.proposal import Queue

import memories
from memories import PAD, RULE, append, tree, write

NOTE = "- Always oil the saw before the winter pruning.\n"
SHORT = "# Orchard\n\n- Always log the harvest in kilograms.\n"
#: Where the agents differ: one only quotes the file, or each has its own name for it.
unevenly = pytest.mark.parametrize("layout", [imported, linked])


def ids(proposals):
    return [each["id"] for each in proposals]


def listed_once(cli, agents, queue):
    """A queue of a bare `review`, which must be what each agent sees."""
    bare = cli.proposals(queue)
    assert len(set(ids(bare))) == len(bare)
    for agent in agents:
        assert ids(cli.proposals(queue, "--agent", agent)) == ids(bare), agent
    return bare


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_is_charged_and_a_trim_is_proposed_once(cli, project, layout):
    agents = layout(project)
    memories.budget(project, 400)
    status, before = cli.json("status")["agents"], tree(project)
    assert [agent["name"] for agent in status] == agents
    assert all(agent["layers"][2]["prompt_tokens"] > 600 for agent in status)
    trims = listed_once(cli, agents, "trim")
    (owner,) = {each["agent"] for each in trims}
    assert {owner, *trims[0]["shared_with"]} == set(agents)
    other = next(agent for agent in reversed(agents) if agent != owner)
    cli.json("approve", *ids(trims), "--agent", other)
    for old, new in zip(status, cli.json("status")["agents"], strict=True):
        assert new["layers"][2]["prompt_tokens"] < old["layers"][2]["prompt_tokens"] - 200
    assert RULE in (project / SHARED).read_text()
    assert cli.proposals("p6") == []
    cli.json("undo", "--agent", other)
    assert tree(project) == before


@pytest.mark.parametrize("layout", [imported, linked, with_openclaw])
def test_an_outside_edit_is_recorded_and_classified_once(cli, project, layout):
    agents = layout(project, SHORT)
    cli.json("log")
    append(project / SHARED, NOTE)
    for words in (*(("--agent", agent) for agent in reversed(agents)), ()):
        assert ids(cli.json("log", *words)["operations"]) == ["1"]
    (note,) = listed_once(cli, agents, "p6")
    other = next(agent for agent in reversed(agents) if agent != note["agent"])
    cli.json("reject", note["id"], "--agent", other)
    assert cli.proposals("p6") == []
    cli.json("reject", "--clear", "--agent", other)
    forget = ("--verdict", "forget", "--agent", other)
    cli.json("approve", *ids(cli.proposals("p6", *forget)), *forget)
    assert (project / SHARED).read_text() == SHORT
    assert cli.proposals("p6") == []


@unevenly
def test_a_rewrite_is_one_alert_and_one_review(cli, project, layout):
    agents = layout(project)
    cli.json("log")
    write(project / SHARED, SHORT)
    (rewrite,) = listed_once(cli, agents, "trim")
    other = next(agent for agent in reversed(agents) if agent != rewrite["agent"])
    assert len(cli.json("log", "--agent", other)["alerts"]) == 1
    cli.json("reject", rewrite["id"], "--revert", "--agent", other)
    assert (project / SHARED).read_text() == PAD
    after = cli.json("review")
    assert after["proposals"] == [] and not after.get("alerts")


@unevenly
def test_a_pin_holds_for_all(cli, project, layout):
    first, *_, last = layout(project)
    memories.budget(project, 200)
    row = "Apples row 3 "

    def is_moved():
        return any(f"-- {row}" in each["diff"] for each in cli.proposals("trim"))

    assert is_moved()
    for pins, unpins in ((first, last), (last, first)):
        cli.json("pin", row, "--agent", pins)
        assert not is_moved()
        cli.json("pin", row, "--remove", "--agent", unpins)
        assert is_moved()


@unevenly
def test_a_rejected_trim_does_not_come_back_from_another_agent(cli, project, layout):
    agents = layout(project)
    memories.budget(project, 200)
    trims = cli.proposals("trim")
    cli.json("reject", *ids(trims), "--agent", agents[-1])
    gone = {x for each in trims for x in each["diff"].splitlines() if x.startswith("-- ")}
    assert not any(line in each["diff"] for each in cli.proposals("trim") for line in gone)
    cli.json("reject", "--clear", "--agent", agents[-1])
    assert ids(cli.proposals("trim")) == ids(trims)


@unevenly
def test_a_submission_can_be_decided_from_the_other_side(cli, project, layout):
    first, *_, last = agents = layout(project)
    new = write(project.parent / "new.md", PAD.replace("4 trays", "5 trays"))
    proposal = cli.json("propose", SHARED, new, "--agent", last)["id"]
    assert ids(listed_once(cli, agents, "trim")) == [proposal]
    cli.json("approve", proposal, "--agent", first)
    assert (project / SHARED).read_text() == new.read_text()
    assert "approved" in cli("decision", proposal, "--agent", last).out
    assert cli.json("review")["proposals"] == []


def test_a_bulk_trim_meets_the_budget_of_each(cli, project):
    fallback(project)
    memories.budget(project, 600)
    assert cli("check").status == 1
    cli.json("approve", "--all", "--queue", "trim")
    assert cli("check").status == 0
    assert len([*project.glob("*-notes")]) == 1


def test_an_audit_covers_the_notes_that_another_agent_classifies(project, open_workspace):
    fallback(project, SHORT)
    _, second = open_workspace().curators()
    assert second.queue(Queue.P6) == []
    (proposal,) = second.auditing().queue(Queue.P6)
    assert proposal.state.agent.name == "claude"
