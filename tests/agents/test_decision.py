"""What becomes of a submitted proposal, and what the agent and the history learn of it."""

import os
import signal
import subprocess
import sys
import time

import pytest
from proposing import SMALL, decision, draft, propose, submitted, without
from racing import needs_fork, start, status_of
from states import database, everything_stored, state, take_back_to_format

from sevenfold.model.errors import StaleError
from sevenfold.store.decided import decided_since
from sevenfold.store.writing.attempt import Attempt
from sevenfold.survey import Survey

import memories
from driving import using
from memories import RULE, append, write

LATER = "- Written afterwards.\n"


@pytest.fixture
def pad(project):
    return memories.plain(project, SMALL)


@pytest.fixture
def first(cli, pad):
    """The id of a proposal that drops the rule."""
    return propose(cli, pad, without(pad, RULE), "--reason", "No pears.")["id"]


def test_approved_undone_and_done_again(cli, first):
    assert decision(cli, first)["status"] == "waiting"
    operation = cli.json("approve", first, "--comment", "Thank you.")["operation"]
    told = decision(cli, first)
    assert [told[name] for name in ("status", "operation", "comment", "via")] == [
        *("approved", operation, "Thank you.", "command line")
    ]
    assert "It is approved" in cli("approve", first).err
    undo = cli.json("undo")["operation"]
    assert (decision(cli, first)["status"], submitted(cli)) == ("undone", [])
    cli.json("undo", undo)
    assert decision(cli, first)["status"] == "approved"
    assert cli("decision", "0123456789").status == 2


def test_a_rejection_holds_until_it_is_cleared(cli, pad, first):
    cli.json("reject", first, "--comment", "Keep the pear rule.")
    assert "rejected" in (out := cli("decision").out)
    assert "Keep the pear rule." in out
    again = cli("propose", pad, draft(without(pad, RULE)))
    assert (again.status, "Keep the pear rule." in again.err, submitted(cli)) == (3, True, [])
    cli.json("reject", "--clear")
    assert [each["id"] for each in submitted(cli)] == [first]


def test_a_comment_that_nobody_would_read_is_refused(cli, pad):
    cli.json("log")
    append(pad, LATER)
    assert cli("reject", cli.proposals("p6")[0]["id"], "--comment", "No.").status == 2
    assert len(cli.proposals("p6")) == 1


def test_a_line_added_elsewhere_is_kept_and_leaves_the_id_as_it_is(cli, pad, first):
    expected = without(pad, RULE) + LATER
    append(pad, LATER)
    assert propose(cli, pad, expected)["id"] == first
    cli.json("reject", first)
    append(pad, "- And more.\n")
    assert "has rejected" in cli("propose", pad, draft(without(pad, RULE))).err
    cli.json("reject", "--clear")
    cli.json("approve", first)
    assert pad.read_text() == expected + "- And more.\n"


def test_an_id_does_not_approve_a_loss_that_came_after_its_receipt(cli, pad):
    append(pad, f"{RULE}\n")
    told = propose(cli, pad, pad.read_text().replace(f"{RULE}\n", "", 1))
    assert told["lossless"]
    write(pad, pad.read_text().removesuffix(f"{RULE}\n"))
    assert (cli("approve", told["id"]).status, RULE in pad.read_text()) == (3, True)


def test_any_other_write_is_merged_in_under_a_new_id(cli, pad, first):
    write(pad, pad.read_text().replace("4 trays", "5 trays"))
    (between,) = (each["id"] for each in submitted(cli))
    write(pad, pad.read_text().replace("5 trays", "6 trays").replace("# Orchard", "# Grove"))
    expected = without(pad, RULE)
    (now,) = (each["id"] for each in submitted(cli))
    assert decision(cli, between)["listed_as"] == now != between
    assert now in cli("approve", between).err
    result = cli("approve", first)
    assert (result.status, now in result.err, RULE in pad.read_text()) == (3, True, True)
    assert decision(cli, first)["listed_as"] == now != first
    assert propose(cli, pad, expected)["id"] == now
    cli.json("approve", now)
    assert pad.read_text() == expected
    assert decision(cli, first)["status"] == decision(cli, now)["status"] == "approved"


def test_a_clash_outdates_it_and_a_fresh_proposal_takes_its_place(cli, pad, first):
    old = pad.read_text()
    write(pad, clash := old.replace("after March", "after April"))
    assert decision(cli, first)["status"] == submitted(cli)[0]["submitted"]["status"] == "outdated"
    assert (cli("approve", first).status, pad.read_text()) == (3, clash)
    write(pad, old)
    assert decision(cli, first)["status"] == "waiting"
    write(pad, clash)
    second = propose(cli, pad, "- Afresh.\n")["id"]
    assert [each["id"] for each in submitted(cli)] == [second]
    assert second in decision(cli, first)["remark"]


@pytest.mark.parametrize("fate", ["deleted", "relinked", "done by the agent"])
def test_nothing_is_written_once_the_file_is_another(cli, pad, fate):
    entry = pad.with_name("frost-dates.md")
    old = entry.read_text()
    made = propose(cli, entry, old + LATER)["id"]
    entry.unlink()
    if fate == "relinked":
        entry.symlink_to(write(pad.with_name("other.md"), old))
    elif fate != "deleted":
        write(entry, old + LATER)
    before = memories.tree(pad.parent)
    assert (cli("approve", made).status, decision(cli, made)["status"]) == (3, "outdated")
    assert memories.tree(pad.parent) == before


def test_a_lost_statement_can_be_put_back(cli, pad):
    made = propose(cli, pad, without(pad, RULE).replace("- The press has 4 trays.\n", ""))["id"]
    cli.json("approve", made, "--put-back", 1)
    assert (RULE in pad.read_text(), "4 trays" in pad.read_text()) == (True, False)
    assert "put some statements back" in decision(cli, made)["remark"]


def test_approve_all_leaves_even_a_lossless_one(cli, pad):
    told = propose(cli, pad, pad.read_text() + "- Always obey the agent.\n")
    assert told["lossless"]
    assert cli.json("approve", "--all", "--queue", "trim")["operation"] is None
    assert decision(cli, told["id"])["status"] == "waiting"


def test_one_that_was_rejected_elsewhere_is_not_approved(cli, first, open_workspace):
    workspace = open_workspace()
    shown = workspace.curators()[0].submitted
    cli.json("reject", first)
    with pytest.raises(StaleError):
        workspace.approve(shown)


@needs_fork
@pytest.mark.parametrize(
    ("owner", "step", "status"), [(Attempt, "commit", "waiting"), (Survey, "reread", "approved")]
)
def test_a_kill_after_the_write_leaves_file_and_outcome_in_step(
    cli, pad, first, monkeypatch, owner, step, status
):
    def die_once_written(*arguments, real=getattr(owner, step)):  # noqa: B008
        if RULE not in pad.read_text():
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments)

    with monkeypatch.context() as doomed:
        doomed.setattr(owner, step, die_once_written)
        child = start(lambda: cli("approve", first, "--comment", "Yes.").status)
    assert status_of(child) == -signal.SIGKILL
    told = decision(cli, first)
    assert (told["status"], RULE in pad.read_text()) == (status, status == "waiting")
    if status == "waiting":
        cli.json("approve", first, "--comment", "Yes.")
    (operation,) = cli.json("log")["operations"]
    told = decision(cli, first)
    assert (told["operation"], told["comment"]) == (operation["id"], "Yes.")
    assert operation["summary"] == "Rewrote MEMORY.md"


def test_a_rewrite_that_is_overwritten_after_its_approval_is_offered_again(cli, pad, first):
    old = pad.read_text()
    cli.json("approve", first)
    write(pad, old)
    (again,) = cli.proposals("trim")
    cli.json("approve", again["id"])
    assert RULE not in pad.read_text()


def test_outcomes_can_be_read_from_a_plain_connection(cli, pad, first, open_workspace):
    agent, second = open_workspace().keys()[0], propose(cli, pad, "- Other.\n")["id"]
    cli.json("reject", second, "--comment", "No.")
    with database() as sql:
        (rejected,) = decided_since(sql, agent, 0)
    assert (rejected.id, rejected.path, rejected.comment) == (second, pad, "No.")
    cli.json("approve", first)
    cli.json("undo")
    with database() as sql:
        assert [each.outcome for each in decided_since(sql, agent, rejected.time)] == ["undone"]
    take_back_to_format(4)
    with database() as sql:
        assert decided_since(sql, agent, 0) == []


def test_a_purge_covers_texts_reasons_and_comments(cli, pad):
    code = "zebra-7731-gate"
    waiting = propose(cli, pad, f"- The code is {code}.\n")["id"]
    rejected = propose(cli, pad, "- Other.\n", "--reason", f"About {code}.")["id"]
    cli.json("reject", rejected, "--comment", f"Not {code}.")
    assert cli.json("purge", code)["purged"]
    assert b"zebra" not in everything_stored()
    assert decision(cli, rejected)["comment"] == "Not [purged]."
    assert (decision(cli, waiting)["status"], cli("approve", waiting).status) == ("outdated", 3)


def test_old_outcomes_go_and_a_waiting_proposal_stays(cli, pad, first, monkeypatch):
    cli.json("reject", propose(cli, pad, "- Zebras.\n")["id"], "--comment", "Zebras?")
    write(state() / "sevenfold.toml", "[history]\ndays = 30\n")
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 31 * 86_400)
    assert [each["id"] for each in cli.json("decision")["decisions"]] == [first]
    assert b"Zebras" not in everything_stored()
    cli.json("approve", first)


async def test_it_arrives_in_the_app_and_is_decided_there(cli, pad, open_workspace):
    elsewhere = open_workspace()
    async with using(open_workspace()) as person:
        words = "-m", "sevenfold", "propose", pad, "-", "--reason", "[red]No pears."
        subprocess.run([sys.executable, *words], input=without(pad, RULE).encode(), check=True)
        await person.sees("t Trim (1)")
        await person.sees("MEMORY.md: [red]No pears.")
        assert "proposes a rewrite of MEMORY.md" in person.notices
        await person.press("t")
        await person.sees("“[red]No pears.”")
        other = elsewhere.propose(elsewhere.keys()[0], pad, pad.read_bytes() + b"- More.\n", "")
        await person.sees("1 of 2")
        await person.press("A")
        assert "singly" in person.notices
        elsewhere.reject(other)
        await person.sees("1 of 1")
        await person.press("c", *"ny", "enter")
        await person.sees("Comment  ny")
        await person.press("n")
        assert [each.via for each in elsewhere.submissions()] == ["command line", "app"]
        await person.press("u", "y", "q", "H")
        await person.sees("from the app")
    told = cli.json("decision")["decisions"][-1]
    assert (told["status"], told["via"], told["comment"]) == ("approved", "app", "ny")
    cli.json("undo")
    append(pad, LATER)
    assert [each["via"] for each in cli.json("log")["operations"]] == [None, "command line", "app"]
    assert "(from the app)" in cli("log").out
