"""An agent's own rewrite, merge or deletion, in the queues."""

import json
import sqlite3

import pytest

import memories
from memories import KINDS, append, tree, write

FRIDAY = "Never ship a release on a Friday."
BACKUP = "You must take a backup before any migration."
FACT = "The staging database listens on port 5433."
PAD = f"""# Harbour

## Rules

- {FRIDAY}
- {BACKUP}
- Always answer in British English.

## Servers

- {FACT}
- The build server has 16 cores. It stands in the basement.
- The mail relay belongs to the finance team.

## Now

- Status: importing the March ledger
- [ ] Renew the certificate
"""


def edit(path, *swaps):
    text = path.read_bytes().decode()
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    write(path, text)


def rewrites(cli, *words):
    return [each for each in cli.json("review", *words)["proposals"] if "rewrite" in each]


def lost(proposal):
    return {each["text"]: each["number"] for each in proposal["statements"] if each["number"]}


def watched(cli, project, build=memories.plain):
    pad = build(project, PAD)
    cli("log")
    return pad, pad.read_bytes()


def compress(pad):
    edit(pad, (f"- {FRIDAY}\n", ""), ("You must take", "You may take"), (f"- {FACT}\n", ""))


@pytest.mark.parametrize("build", KINDS)
def test_a_rewrite_arrives_with_its_receipt_and_is_accepted_without_a_write(cli, project, build):
    pad, _ = watched(cli, project, build)
    compress(pad)
    (item,) = rewrites(cli, "--queue", "trim")
    assert list(lost(item)) == [FRIDAY, BACKUP, FACT]
    assert item["statements"][1]["becomes"] == "You may take a backup before any migration."
    assert f"-- {FRIDAY}" in item["diff"] and item["sources"] == [str(pad)]
    assert not item["lossless"] and item["rewrite"]["tokens_saved"] > 0

    files = tree(pad.parent, times=True)
    assert cli.json("approve", "--all", "--queue", "trim") == {"operation": None}
    assert cli("approve", item["id"]).status == 0
    assert tree(pad.parent, times=True) == files and not rewrites(cli)
    assert not [each for each in cli.proposals("p6") if "backup" in each["title"]]
    cli("undo")
    assert [each["id"] for each in rewrites(cli)] == [item["id"]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_part_is_restored_in_its_place_and_later_edits_stay(cli, project, newline):
    pad = memories.plain(project, PAD)
    write(pad, "\ufeff" + pad.read_text().replace("\n", newline))
    cli("log")
    original = pad.read_bytes().decode()
    swaps = (f"- {FRIDAY}{newline}", ""), ("must take", "may take"), (f"- {FACT}{newline}", "")
    edit(pad, *swaps)
    (item,) = rewrites(cli)
    append(pad, later := f"- The ferry leaves at noon.{newline}")
    assert cli("approve", item["id"], "--put-back", "1-2").status == 0
    assert pad.read_bytes().decode() == original.replace(*swaps[2]) + later
    assert not rewrites(cli)


@pytest.mark.parametrize("is_recorded_apart", [True, False])
def test_reverting_keeps_what_the_agent_added(cli, project, is_recorded_apart):
    pad, original = watched(cli, project)
    compress(pad)
    if is_recorded_apart:
        cli("log")
    append(pad, "- The ferry leaves at noon.\n")
    (item,) = rewrites(cli)
    (preview,) = rewrites(cli, item["id"], "--revert")
    assert f"+- {FRIDAY}" in preview["diff"]
    assert cli("reject", preview["id"], "--revert").status == 0
    assert pad.read_bytes() == original + b"- The ferry leaves at noon.\n"
    assert not rewrites(cli)


def test_reverting_keeps_a_line_that_the_agent_has_changed_again(cli, project):
    pad, _ = watched(cli, project)
    edit(pad, (f"- {FRIDAY}\n", ""), ("16 cores", "32 cores"))
    cli("log")
    edit(pad, ("32 cores", "64 cores"))
    (item,) = rewrites(cli)
    assert cli("reject", item["id"], "--revert").status == 0
    assert FRIDAY in pad.read_text() and "64 cores" in pad.read_text()


def test_rejecting_writes_nothing_and_says_so(cli, project):
    pad, _ = watched(cli, project)
    compress(pad)
    text, (item,) = pad.read_bytes(), rewrites(cli)
    assert "stays as the agent wrote it" in cli("reject", item["id"]).err
    assert pad.read_bytes() == text and not rewrites(cli)
    cli("reject", "--clear")
    assert rewrites(cli)


@pytest.mark.parametrize(
    "swaps",
    [
        [("certificate\n", "certificate\n- The ferry leaves at noon.\n")],
        [("[ ] Renew", "[x] Renew")],
        [("- [ ] Renew the certificate\n", "")],
        [("importing the March ledger", "idle")],
        [("port 5433", "port 5434")],
        [(f"- {FRIDAY}\n", ""), ("## Now\n\n", f"## Now\n\n* {FRIDAY}\n")],
        [("\n\n", "\n")],
    ],
)
def test_upkeep_is_no_rewrite(cli, project, swaps):
    pad, _ = watched(cli, project)
    edit(pad, *swaps)
    assert not rewrites(cli)


@pytest.mark.parametrize(
    "swap",
    [
        (f"- {FRIDAY}\n", ""),
        ("You must take", "You could take"),
        (FRIDAY, f"~~{FRIDAY}~~"),
        (FRIDAY, "Never ship a release on a Friday, unless it is urgent."),
    ],
)
def test_one_rule_dropped_or_weakened_arrives(cli, project, swap):
    pad, _ = watched(cli, project)
    edit(pad, swap)
    (item,) = rewrites(cli)
    assert len(lost(item)) == 1 and item["statements"][0]["rule"]


def test_text_moved_whole_to_another_file_is_not_lost(cli, project):
    pad, original = watched(cli, project)
    edit(pad, (f"- {FACT}\n", "- [Ports](ports.md)\n"))
    write(pad.parent / "ports.md", f"- {FACT}\n")
    assert not rewrites(cli)
    cli("undo", cli.json("log")["operations"][0]["id"])

    edit(pad, (f"- {FACT}\n", "- [Ports](ports.md)\n"), (f"- {FRIDAY}\n", ""))
    write(pad.parent / "ports.md", f"- {FACT}\n")
    (item,) = rewrites(cli)
    assert {each["text"]: each["fate"] for each in item["statements"]} == {
        FRIDAY: "dropped",
        FACT: "moved",
    }
    cli("reject", item["id"], "--revert")
    assert pad.read_bytes() == original and not (pad.parent / "ports.md").exists()


def test_edits_in_a_row_are_one_item_without_what_has_come_back(cli, project):
    pad, _ = watched(cli, project)
    rule = "Always lock the door of the server room."
    for swap in [
        ("British English.\n", f"British English.\n- {rule}\n"),
        (f"- {FRIDAY}\n", ""),
        ("must take", "should take"),
        ("should take", "may take"),
        (f"- {rule}\n", ""),
        ("## Now\n\n", f"## Now\n\n- {FRIDAY}\n"),
    ]:
        edit(pad, swap)
        cli("log")
    (item,) = rewrites(cli)
    assert set(lost(item)) == {BACKUP, rule}
    cli("approve", item["id"], "--put-back", "1,2")
    assert f"- {BACKUP}\n- Always answer in British English.\n- {rule}\n" in pad.read_text()
    assert "may take" not in pad.read_text()


@pytest.mark.parametrize("remedy", ["undo", "restore"])
def test_it_goes_once_the_history_has_mended_it(cli, project, remedy):
    pad, _ = watched(cli, project)
    compress(pad)
    (number,) = rewrites(cli)[0]["rewrite"]["operations"]
    assert cli(remedy, number).status == 0
    assert not rewrites(cli)
    cli("undo", cli.json("log")["operations"][0]["id"])
    assert rewrites(cli)


def test_our_own_edits_and_an_older_history_are_not_rewrites(cli, project, open_workspace):
    pad, _ = watched(cli, project)
    workspace = open_workspace()
    (agent,) = workspace.keys()
    passage = workspace.passage(agent, pad, None)
    workspace.save_edit(agent, passage, passage.original.replace(FRIDAY.encode(), b"Ship."))
    assert not rewrites(cli)
    edit(pad, (f"- {BACKUP}\n", ""))
    assert rewrites(cli)
    with sqlite3.connect(next((project.parent / "state").glob("*.sqlite*"))) as sql:
        sql.execute("DELETE FROM notes WHERE block LIKE 'rewrite:%'")  # As a release before had it.
    sql.close()
    assert not rewrites(cli)


@pytest.mark.parametrize("decision", ["approve", "reject", "dismiss"])
def test_an_alert_and_its_item_are_settled_together(cli, project, decision):
    pad = memories.lingtai_new(project)
    cli("log")
    write(pad, "# Orchard\n")
    listing = cli.json("review", "--queue", "trim")
    (alert,), (item,) = listing["alerts"], listing["proposals"]
    assert cli(decision, (alert if decision == "dismiss" else item)["id"]).status == 0
    assert "alerts" not in cli.json("review") and not rewrites(cli)


def test_bad_requests_are_named(cli, project):
    pad, _ = watched(cli, project)
    compress(pad)
    text, (item,) = pad.read_bytes(), rewrites(cli)
    assert "no loss number 9" in cli("approve", item["id"], "--put-back", 9).err
    assert "such as 1,3-5" in cli("approve", item["id"], "--put-back", "3-1").err
    assert cli("review", "--put-back", 1).status == cli("reject", "x", "--put-back", 1).status == 2
    assert pad.read_bytes() == text


def test_a_secret_that_went_with_a_rewrite_stays_masked(cli, project):
    pad = memories.plain(project, PAD + "- Always sign in with password: Zk8#vq29Lm41x\n")
    cli("log")
    edit(pad, ("Zk8#vq29Lm41x", "Pw7#tr55Qa93y"), (f"- {FRIDAY}\n", ""))
    (item,) = rewrites(cli)
    shown = cli("review", item["id"]).out + json.dumps(item)
    assert len(lost(item)) == 2 and "vq29" not in shown and "tr55" not in shown


def test_reverting_a_collapse_keeps_its_one_new_note_and_drops_the_placeholder(cli, project):
    pad, original = watched(cli, project)
    new = "- The ferry to the island leaves at noon.\n"
    write(pad, PAD[: PAD.index("## Servers")] + new + "… rest unchanged …\n")
    cli("reject", rewrites(cli)[0]["id"], "--revert")
    assert pad.read_text() == original.decode() + new


@pytest.mark.parametrize("build", KINDS)
def test_a_deleted_pad_is_reverted(cli, project, build):
    pad, original = watched(cli, project, build)
    pad.unlink()
    assert cli("reject", rewrites(cli)[0]["id"], "--revert").status == 0
    assert pad.read_bytes() == original
