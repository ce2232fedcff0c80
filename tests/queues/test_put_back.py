"""A proposal's receipt, and putting back what it loses."""

import pytest
from test_rewrites import BACKUP, FACT, FRIDAY, compress, edit, lost, rewrites, watched

from sevenfold.curate import moves
from sevenfold.curate.accounting.put_back import with_put_back
from sevenfold.curate.proposal import Idea, Queue, work_out
from sevenfold.model.receipt import Fate
from sevenfold.model.snapshot import NewEntry

import memories
from driving import using
from memories import append, write

RULE = "Never restart the queue by hand."


def proposed(workspace, start, new):
    """A proposal that puts `new` in the place of the block that opens with `start`."""
    (state,) = workspace.states()
    note = next(note for note in state.snapshot.notes.values() if note.text.startswith(start))
    return work_out(Idea(Queue.TRIM, "", "", (note,), ("",), moves.rewrite({note: new}), ""), state)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            f"## A\n\n- It has 4 workers. {RULE} It logs to disk.\n",
            "## A\n\n- It has 4 workers. It logs to disk.\n",
        ),
        (
            f"## A\n\n- Queue\n  - {RULE}\n  - It logs to disk.\n",
            "## A\n\n- Queue\n  - It logs to disk.\n",
        ),
        (
            f"## A\n\n- One.\n\n## B\n\n- {RULE}\n\n## C\n\n- Two.\n",
            "## A\n\n- One.\n\n## C\n\n- Two.\n",
        ),
        (
            f"| Part | Note |\n|---|---|\n| queue | {RULE} |\n| mail | slow |\n",
            "| Part | Note |\n|---|---|\n| mail | slow |\n",
        ),
        (
            "- Never restart the queue\n  by hand.\n- One.\n",
            "- Restart the queue by hand.\n- One.\n",
        ),
        (
            "- 队列有四个进程。不要手动重启队列。日志写在磁盘上。\n",
            "- 队列有四个进程。日志写在磁盘上。\n",
        ),
    ],
)
def test_a_statement_goes_back_exactly_where_it_stood(cli, project, old, new):
    pad = write(project / "memory/MEMORY.md", old)
    cli("log")
    write(pad, new)
    (item,) = rewrites(cli)
    assert cli("approve", item["id"], "--put-back", 1).status == 0
    assert pad.read_text() == old


def test_it_joins_its_renamed_section_and_leaves_a_form_that_says_more(cli, project):
    pad, _ = watched(cli, project)
    fuller = "You may take a backup before any migration, and Ines keeps the tapes in the red safe."
    edit(pad, ("## Rules", "## House rules"), (f"- {FRIDAY}\n", ""), (BACKUP, fuller))
    cli("approve", rewrites(cli)[0]["id"], "--put-back", "1-2")
    section = pad.read_text().split("## ")[1]
    assert section.startswith("House rules") and all(x in section for x in (FRIDAY, BACKUP, fuller))


@pytest.mark.parametrize(
    ("staying", "leaves"),
    [
        (f"1. {RULE}", False),
        (f"- **Queue**: {RULE}", False),
        (f"- The old advice was “{RULE}”", True),
        ("- The queue has 4 workers.", True),
    ],
)
def test_a_rule_that_stays_in_another_line_is_not_leaving(project, open_workspace, staying, leaves):
    write(project / "memory/MEMORY.md", f"{staying}\n\n## Done\n\n- We moved house. {RULE}\n")
    receipt = proposed(open_workspace(), "- We moved", "- We moved house.").receipt
    assert receipt.rules_leaving == (RULE,) * leaves


def test_a_paraphrase_that_stays_makes_a_removal_a_rewording(project, open_workspace):
    staying = "The nightly backup of the database runs at 02:00."
    notes = f"- {staying}\n- The database's nightly backup runs at 02:00.\n"
    write(project / "memory/MEMORY.md", notes)
    receipt = proposed(open_workspace(), "- The database's", "").receipt
    assert [(each.fate, each.becomes) for each in receipt.statements] == [(Fate.REWORDED, staying)]
    assert not receipt.lossless and str(receipt).endswith("reworded")


@pytest.mark.parametrize("build", memories.KINDS)
def test_an_edited_merge_draft_gets_its_statements_back(project, open_workspace, build):
    build(project)
    workspace = open_workspace()
    curator = workspace.curator(workspace.keys()[0])
    entries = list(map(curator.entry_named, ("pump-limits", "pump-restart")))
    summaries = " ".join(entry.summary for entry in entries)
    proposal = curator.merge(entries, NewEntry("pump", summaries, "It stalls below three bars."))
    changed, dropped = proposal.receipt.losses
    assert (changed.fate, changed.becomes) == (Fate.CHANGED, "It stalls below three bars.")
    assert (dropped.fate, dropped.text) == (Fate.DROPPED, "It primes itself.")

    amended = with_put_back(proposal, {changed.text, dropped.text})
    assert amended.receipt.lossless and amended.id != proposal.id
    workspace.approve([amended])
    (merged,) = (e for e in workspace.states()[0].snapshot[3].entries if "frost" not in e.title)
    assert changed.text in merged.content and dropped.text in merged.content
    assert "three" not in merged.content


def test_a_rule_that_would_leave_with_its_note_stays_on_request(cli, project):
    pad, _ = watched(cli, project)
    append(pad, f"- We fixed the queue today. {RULE}\n")
    options = "--verdict", "session_log"
    (item,) = (each for each in cli.proposals("p6", *options) if RULE in lost(each))
    assert f"1. Rule leaving the prompt: {RULE}" in cli("review", item["id"], *options).out
    (amended,) = cli.json("review", item["id"], *options, "--put-back", 1)["proposals"]
    assert amended["lossless"] and amended["tokens_saved"] < item["tokens_saved"]
    assert cli("approve", amended["id"], *options, "--put-back", 1).status == 0
    assert f"- {RULE}\n" in pad.read_text() and "We fixed" not in pad.read_text()
    assert "We fixed" in (pad.parent / "session_log.md").read_text()


async def test_one_key_puts_a_statement_back_and_takes_that_back(cli, project, open_workspace):
    pad, original = watched(cli, project)
    compress(pad)

    async with using(open_workspace()) as person:
        await person.sees("⚠ rewrote 2 rules")
        await person.press("t")
        await person.sees("Agent rewrote")
        await person.press("r")
        await person.sees("now You may take a backup")
        await person.press("space", "down", "space", "down", "space")
        await person.sees("lossless")
        await person.press("space")
        await person.until(lambda: person.screen.count("✓ put back") == 2)
        await person.press("escape")
        await person.sees("Puts 2 statements back")
        await person.press("y")
    assert pad.read_text() == original.decode().replace(f"- {FACT}\n", "")


async def test_n_writes_nothing_and_a_revert_is_shown_first(cli, project, open_workspace):
    pad, original = watched(cli, project)
    compress(pad)
    compressed = pad.read_bytes()

    async with using(open_workspace()) as person:
        await person.press("t")
        await person.sees("Agent rewrote")
        await person.press("n")
        await person.until(lambda: "as the agent wrote it" in person.notices)
        await person.press("u", "R")
        await person.sees("Revert the agent's change?")
        assert pad.read_bytes() == compressed
        await person.press("y")
        await person.until(lambda: pad.read_bytes() == original)
