"""Rewrites whose loss lies in a statement's surroundings, and what a look at one may cost."""

import pytest
from test_rewrites import FRIDAY, edit, lost, rewrites, watched

from sevenfold.curate.accounting import tracing
from sevenfold.curate.proposal import Queue
from sevenfold.curate.rewriting.rewrites import ideas
from sevenfold.curate.state import MemoryState

import memories
from memories import append, card, write

PUSH, BACKUP = "- Push to main.\n", "- Always take a backup first.\n"


def rewritten(cli, project, old, new):
    pad = write(project / "memory/MEMORY.md", old)
    cli("log")
    return write(pad, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"## Tools\n\n- Run tests.\n\n## Never\n\n{PUSH}", f"## Tools\n\n- Run tests.\n{PUSH}"),
        (
            f"## Staging\n\n{BACKUP}- One.\n\n## Production\n\n- Two.\n",
            f"## Staging\n\n- One.\n\n## Production\n\n{BACKUP}- Two.\n",
        ),
        (
            f"## Staging\n\n{BACKUP}\n## Production\n\n{BACKUP}- Two.\n",
            f"## Staging\n\n{BACKUP}\n## Production\n\n- Two.\n",
        ),
    ],
)
def test_a_rule_under_a_heading_that_means_something_else_arrives(cli, project, old, new):
    pad = rewritten(cli, project, old, new)
    (item,) = rewrites(cli)
    assert [each["fate"] for each in item["statements"] if each["number"]] == ["changed"]
    assert " under “" in cli("review", item["id"]).out
    for remedy in (("approve", "--put-back", 1), ("reject", "--revert")):
        assert cli(*remedy, item["id"]).status == 0
        assert pad.read_text() == old and not rewrites(cli)
        cli("undo")


def test_a_renamed_heading_and_a_finished_task_are_upkeep(cli, project):
    old = f"## Rules\n\n{BACKUP}\n## To do\n\n- Fix the login.\n\n## Done\n"
    new = f"## Conventions\n\n{BACKUP}\n## To do\n\n## Done\n\n- Fix the login.\n"
    rewritten(cli, project, old, new)
    assert not rewrites(cli)


def test_a_bullet_comes_back_with_the_line_that_forbids_it(cli, project):
    old = f"Never do these:\n\n{PUSH}- Email clients.\n\nThe office is in Leeds.\n"
    pad = rewritten(cli, project, old, "The office is in Leeds.\n")
    (item,) = rewrites(cli)
    cli("approve", item["id"], "--put-back", lost(item)["Push to main."])
    assert pad.read_text() == old.replace("- Email clients.\n", "")


def test_a_labelled_fact_that_is_cut_short_arrives(cli, project):
    rewritten(cli, project, "- Port: 5433, and 6432 through the pooler\n", "- Port: 5433\n")
    assert rewrites(cli)


def test_a_rule_that_became_a_clause_is_still_loaded(cli, project):
    old = "- Never ship a release on a Friday.\n- Always take a backup before a migration.\n"
    new = "- Never ship releases on Fridays; always take a backup before migrations.\n"
    rewritten(cli, project, old, new)
    (item,) = rewrites(cli)
    assert len(lost(item)) == 2 and not item["rules_leaving"]


def test_putting_back_removes_no_note_on_another_matter(cli, project):
    new = "- The new intern starts in July at reception.\n"
    pad = rewritten(cli, project, f"- {FRIDAY}\n- Status: migrating the May bookings\n", new)
    (item,) = rewrites(cli)
    assert "(2 lost)" in cli("review", "--short").out
    assert cli("approve", item["id"], "--put-back", "1-2").status == 0
    assert new in pad.read_text() and "May bookings" in pad.read_text()


def test_a_reason_quotes_no_piece_of_a_secret(cli, project):
    old, new = (write(project / f"{n}.md", f"- db password: Tr0ub4dor&{n}xyz\n") for n in (3, 4))
    (statement,) = cli.json("loss", old, new)["statements"]
    assert statement["why"] == "a secret differs"


@pytest.mark.parametrize("remedy", [("--put-back", 1), ("--revert",)])
def test_a_diff_that_was_shown_is_refused_once_it_would_differ(cli, project, remedy):
    pad, _ = watched(cli, project)
    edit(pad, ("must take", "may take"))
    (shown,) = rewrites(cli, rewrites(cli)[0]["id"], *remedy)
    edit(pad, ("may take a backup", "may take a snapshot"))
    text = pad.read_bytes()
    assert cli("approve", shown["id"], *remedy).status == 3 and pad.read_bytes() == text


def test_reverting_a_merge_leaves_no_empty_folder(cli, project):
    knowledge = memories.lingtai_new(project).parents[1] / "knowledge"
    cli("log")
    files = memories.tree(knowledge)
    (knowledge / "pump-restart").rename(knowledge / "pump")
    edit(knowledge / "pump/KNOWLEDGE.md", ("It primes itself.", ""))
    cli("reject", rewrites(cli)[0]["id"], "--revert")
    assert memories.tree(knowledge) == files


def test_recording_judges_few_statements_of_a_long_entry(cli, project, monkeypatch):
    facts = [f"- Crate {n} weighs {n * 7} kg.\n" for n in range(400)]
    entry = write(memories.plain(project).with_name("crates.md"), "".join(facts))
    cli("log")
    judged = []
    monkeypatch.setattr(tracing, "is_rule", lambda said, _: bool(judged.append(said)))
    for kept in (facts[3:], facts[300:]):
        write(entry, "".join(kept))
        cli("log")
    assert len(judged) == 3


def test_rewrites_of_different_entries_are_read_together(cli, project, open_workspace, monkeypatch):
    folder = memories.plain(project).parent
    entries = [write(folder / f"dock-{n}.md", card(f"dock-{n}", "A dock.")) for n in range(6)]
    for number, entry in enumerate(entries):
        append(entry, f"Never moor a tanker at dock {number}.\n")
    cli("log")
    for entry in entries:
        write(entry, card(entry.stem, "A dock."))
        cli("log")
    (curator,) = open_workspace().curators()
    after, tried = MemoryState.after, []
    monkeypatch.setattr(MemoryState, "after", lambda *given: tried.append(1) or after(*given))
    assert len(list(ideas(Queue.MERGE, curator.state, curator.decisions))) == len(entries)
    assert len(tried) == 2
