"""What is offered for a Hermes memory, and what approving it leaves on disk."""

import pytest
from drafters import server
from hermes_edits import (
    DIARY,
    FACTS,
    PERSON,
    RULE,
    D,
    Walk,
    add,
    entries,
    is_tidy,
    lay_out,
)
from proposing import propose

from sevenfold.curate.proposal import Verdict

from driving import using
from memories import tree, write

__all__ = ["server"]


def size(*own):
    return len(D.join(own))


def test_an_edit_keeps_the_delimiter_and_adds_nothing(project, cli):
    pad, _ = lay_out(project, ["a", "b"])
    cli.json("review")
    add(pad, FACTS[3])
    (new,) = cli.json("review")["proposals"]
    assert new["queue"] == "p6" and "spare screw" in new["title"]
    (forget,) = cli.proposals("p6", "--verdict", "forget")
    assert " b\n-§\n" in forget["diff"] and "+b" not in forget["diff"]
    add(pad, "c")
    cli.json("approve", forget["id"], "--verdict", "forget")
    assert pad.read_text() == "a\n§\nb\n§\nc"
    assert [each["text"] for each in forget["statements"]] == FACTS[3].split("\n\n")
    cli.json("undo")
    assert entries(pad) == ["a", "b", FACTS[3], "c"]


def test_no_verdict_or_destination_needs_what_hermes_lacks(project, cli):
    pad, _ = lay_out(project, FACTS[1:])
    cli.json("review")
    add(pad, DIARY, FACTS[0])
    before = tree(project)
    diary, fact = cli.proposals("p6")
    assert (diary["verdict"], diary["lossless"]) == ("forget", False)
    assert "no session log" in diary["reason"]
    assert (fact["verdict"], fact["diff"]) == ("invariant", "")
    answer = cli.json("classify", "The barn key hangs behind the door.")
    assert {"topic", "session_log"}.isdisjoint(answer["alternatives"])
    assert sum(answer["chances"].values()) == pytest.approx(1, abs=0.01)
    for verdict in ("topic", "session_log", "vault"):
        result = cli("review", "--verdict", verdict)
        assert "Hermes has no" in result.err and "Nothing is waiting" in result.out
    for home in ("codex", "vault"):
        result = cli("store", "MEMORY.md:1", "--to", home)
        assert result.status == 3 and "Hermes has no" in result.err
    assert "no topic files" in cli("review", "--queue", "merge").err
    assert tree(project) == before


def test_an_update_records_what_it_replaces_only_if_there_is_room(project, cli):
    old, new = "Use tabs in the Makefile.", "Do not use tabs in the Makefile."
    pad, _ = lay_out(project, [old, FACTS[0]], caps=(size(old, FACTS[0], new), 100))
    cli.json("review")
    add(pad, new)
    (update,) = cli.proposals("p6")
    assert "no room" in update["effect"]
    cli.json("approve", update["id"])
    assert entries(pad) == [new, FACTS[0]]


def test_a_move_over_a_cap_is_refused_with_the_figures(project, cli):
    pad, user = lay_out(project, [FACTS[0], PERSON], caps=(500, 40))
    result = cli("store", "MEMORY.md:3", "--to", "identity", "--yes")
    assert result.status == 3 and f"USER.md to {size('Name: Ada.', PERSON)}/40" in result.err
    assert entries(user) == ["Name: Ada."]
    longer = propose(cli, user, f"Name: Ada.{D}{PERSON}")
    assert cli("approve", longer["id"]).status == 3
    user.unlink()
    write(project / "config.yaml", "memory:\n  user_char_limit: 100\n")
    cli.json("store", "MEMORY.md:3", "--to", "identity", "--yes")
    assert (pad.read_text(), user.read_text()) == (FACTS[0], PERSON)


@pytest.mark.parametrize(
    ("new", "fault"),
    [
        (f"{RULE} 👩\u200d👧{D}{FACTS[0]}", "threat scan blocks the entry at line 1"),
        (f"- {RULE}\n- {FACTS[0]}", "drift guard"),
    ],
)
def test_a_proposal_that_hermes_would_block_or_choke_on_is_refused(project, cli, new, fault):
    pad, _ = lay_out(project, [RULE, *FACTS[:3]], caps=(80 if "drift" in fault else 900, 100))
    before, refused = pad.read_bytes(), cli("approve", propose(cli, pad, new)["id"])
    assert (refused.status, pad.read_bytes()) == (3, before)
    assert fault in refused.err


def test_a_rewrite_by_hermes_is_put_back_or_reverted_as_entries(project, cli):
    pad, _ = lay_out(project, [RULE, *FACTS])
    cli.json("review")
    write(pad, D.join([FACTS[0], "The press has 4 trays.", "Ladders hang in the garage."]))
    (rewrite,) = cli.proposals("trim")
    number = next(x["number"] for x in rewrite["statements"] if x["text"] == RULE)
    cli.json("approve", rewrite["id"], "--put-back", number)
    assert entries(pad)[:2] == [RULE, FACTS[0]]
    cli.json("undo")
    add(pad, "Later.")
    cli.json("reject", cli.proposals("trim")[0]["id"], "--revert")
    assert entries(pad) == [RULE, *FACTS, "Ladders hang in the garage.", "Later."]


def test_a_models_list_becomes_entries_and_an_entry_has_one_origin(project, cli, server):
    pad, _ = lay_out(project, FACTS[:2])
    cli.json("review")
    add(pad, FACTS[3])
    assert "an outside edit" in cli("origin", "spare screw").out
    server.says("- The pump moves 60 litres a minute.\n- The press has 4 trays.")
    cli.json("approve", cli.json("draft", "condense", "MEMORY.md", "--yes")["id"])
    assert entries(pad) == ["The pump moves 60 litres a minute.", "The press has 4 trays."]


def test_any_run_of_edits_leaves_tidy_files_and_makes_no_other(project, open_workspace):
    walk = Walk(open_workspace, project, seed=0)
    for step in walk.steps(16):
        assert all(map(is_tidy, walk.files)), step
    made = {path.name for path in project.rglob("*.md")}
    assert made <= {"MEMORY.md", "USER.md", "SOUL.md", "SKILL.md"} and len(walk.done) > 3


async def test_the_app_says_why_a_key_does_nothing(project, open_workspace):
    pad, _ = lay_out(project, FACTS)
    workspace = open_workspace()
    workspace.record()
    add(pad, DIARY)
    workspace.refresh()
    async with using(workspace) as person:
        await person.press("p", str([*Verdict].index(Verdict.TOPIC) + 1))
        assert "no topic files" in person.notices
        await person.press("v")
        assert "no vault" in person.notices
        await person.press("q", "m")
        await person.sees("There are no entries to merge")
