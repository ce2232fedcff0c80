"""The four jobs on the command line: each ends in a proposal, and only a person applies it."""

import json

import pytest
from drafters import KEY, MERGED, PAD, SHORT, WORDY, server

import memories

__all__ = ["server"]
CONDENSE = "draft", "condense", "cider press", "--yes"
MERGE = "draft", "merge", "pump-limits", "pump-restart", "--yes"
PASSWORD = "Hn4tB7qX2vMe93"


@pytest.mark.parametrize("kind", [memories.claude, memories.lingtai_old])
def test_a_condensed_block_waits_with_a_receipt_until_it_is_approved(project, cli, server, kind):
    pad = kind(project, PAD)
    before = pad.read_text()
    (draft,) = cli.json(*CONDENSE)["proposals"]
    assert (
        draft["submitted"]["by"] == "tiny" and draft["tokens_saved"] > 0 and not draft["lossless"]
    )
    assert cli.json("approve", "--all", "--queue", "trim")["operation"] is None
    assert pad.read_text() == before
    memories.append(pad, "- The ladder is in the shed.\n")
    assert cli("approve", draft["id"]).status == 3
    cli.json("approve", cli.proposals("trim")[0]["id"])
    assert pad.read_text() == before.replace(WORDY, SHORT) + "- The ladder is in the shed.\n"


def test_the_receipt_tells_what_the_model_changed(project, cli, server):
    memories.plain(project, PAD)
    server.says("- The cider press in the barn has 6 trays.")
    (draft,) = cli.json(*CONDENSE)["proposals"]
    assert draft["losses"][0]["fate"] == "changed" and "lacks: 6" in draft["reason"]


def test_a_section_keeps_its_headings_index_lines_pins_and_line_ends(project, cli, server):
    more = f"- [Gate](gate.md) — keys\n- Keep this one.\n\n### Later\n\n{WORDY[:-1]} too.\n"
    pad = memories.write(
        project / "memory/MEMORY.md", "\ufeff" + (PAD + more).replace("\n", "\r\n")
    )
    before = pad.read_bytes().decode()
    cli.json("pin", "Keep this one")
    server.says(SHORT[2:])
    cli.json("approve", cli.json("draft", "condense", "MEMORY.md:7", "--yes")["id"])
    assert len(server.prompts) == 2 and "Keep this" not in "".join(server.prompts)
    expected = before.replace(WORDY, SHORT).replace(f"{WORDY[:-1]} too.", SHORT)
    assert pad.read_bytes().decode() == expected


@pytest.mark.parametrize("kind", [memories.plain, memories.lingtai_old])
def test_an_entry_is_condensed(project, cli, server, kind):
    kind(project, PAD)
    server.says("Freezes first.")
    cli.json("approve", cli.json("draft", "condense", "frost-dates", "--yes")["id"])
    text = b"".join(data or b"" for data, _ in memories.tree(project).values()).decode()
    assert "Freezes first." in text and "low field" not in text and "It primes itself." in text


def test_a_whole_file_and_an_entrys_bare_file_name_are_places(project, cli, server):
    pad = memories.plain(project, PAD)
    memories.write(
        pad.parent / "old_well.md", memories.card("The well", "Its depth", "It is deep.")
    )
    rules, now = cli.json("draft", "condense", "MEMORY.md", "--dry-run")["prompts"]
    assert "kilograms" in rules and WORDY in now
    (prompt,) = cli.json("draft", "merge", "old_well", "pump-limits", "--dry-run")["prompts"]
    assert "It is deep." in prompt


def test_secrets_stay_here_and_come_back_as_they_were(project, cli, server):
    pad = memories.plain(project, f"{PAD[:-1]} Its password: {PASSWORD} and {KEY}\n")
    server.says("- Press password: [secret]")
    assert "has a mask" in cli(*CONDENSE).err
    server.says(SHORT)
    (lossy,) = cli.json(*CONDENSE)["proposals"]
    assert "leaves out 2 secrets" in lossy["reason"]
    assert "dropped" in [loss["fate"] for loss in lossy["losses"]]
    server.says("- Press password: ⟦secret 1⟧ and ⟦secret 2⟧")
    (draft,) = cli.json(*CONDENSE)["proposals"]
    assert draft["reason"] == "Condenses 1 block."
    cli.json("approve", draft["id"])
    assert pad.read_text().endswith(f"- Press password: {PASSWORD} and {KEY}\n")
    memories.append(project / "memory/pump-limits.md", f"password: {PASSWORD}\n")
    for words in (MERGE, ("draft", "groups"), ("draft", "classify", f"The pump takes {PASSWORD}")):
        cli(*words)
    assert len(server.prompts) == 6
    assert [text for text in server.prompts if PASSWORD in text or KEY in text] == []


def test_what_the_agent_writes_meanwhile_is_never_lost(project, cli, server):
    pad = memories.plain(project, PAD)
    server.says(SHORT, lambda: pad.write_text(pad.read_text().replace("4 trays", "5 trays")))
    result = cli(*CONDENSE)
    assert result.status == 3 and "changed while the model worked" in result.err
    server.says(SHORT, lambda: pad.write_text(pad.read_text().replace("kilograms", "pounds")))
    cli.json("approve", cli.json(*CONDENSE)["id"])
    assert "pounds" in pad.read_text() and SHORT in pad.read_text()


@pytest.mark.parametrize(("reply", "told"), [(WORDY, "no shorter"), ("4 <!-- trays", "open")])
def test_a_useless_draft_is_not_queued(project, cli, server, reply, told):
    memories.plain(project, PAD)
    server.says(reply)
    assert told in cli(*CONDENSE).err
    assert cli.proposals("trim") == []


@pytest.mark.parametrize("kind", [memories.plain, memories.lingtai_old])
def test_a_written_merge_waits_beside_the_offline_one(project, cli, server, kind):
    kind(project, PAD)
    (offline,), before = cli.proposals("merge"), memories.tree(project)
    server.says(MERGED)
    (draft,) = cli.json(*MERGE)["proposals"]
    assert (draft["by"], draft["draft"]["title"]) == ("tiny", "Irrigation pump")
    assert {"text": "It primes itself.", "fate": "dropped"} in draft["losses"]
    assert [each["id"] for each in cli.proposals("merge")] == [draft["id"], offline["id"]]
    cli.json("approve", draft["id"])
    assert "60 litres" in cli.show(3) + cli.show(1) and cli.proposals("merge") == []
    cli.json("undo")
    assert memories.tree(project) == before
    cli.json("reject", draft["id"])
    assert cli.proposals("merge") == [offline]


def test_a_written_merge_lapses_when_an_entry_changes(project, cli, server):
    memories.plain(project, PAD)
    server.says(MERGED)
    draft = cli.json(*MERGE)["id"]
    server.says(MERGED, lambda: memories.append(project / "memory/pump-limits.md", "Oil it.\n"))
    assert "has changed" in cli(*MERGE).err
    assert cli("approve", draft).status == 3


def test_a_found_group_is_lossless_and_still_never_approved_in_bulk(project, cli, server):
    memories.lingtai_old(project, PAD)
    server.says("Group: 1, 2\nGroup: 3, 44")
    assert cli.json("draft", "groups", "--yes")["remark"].endswith("queue already, 1 invalid.")
    cli.json("reject", cli.proposals("merge")[0]["id"])
    server.says("Group: 1, 3")
    (group,) = cli.json("draft", "groups")["proposals"]
    assert group["sources"] == ["0000aaa0", "0000aaa2"] and group["lossless"]
    assert cli.json("approve", "--all", "--queue", "merge")["operation"] is None
    assert cli.json("approve", group["id"])["operation"]


def test_a_second_opinion_decides_nothing(project, cli, server):
    pad = memories.plain(project, PAD)
    cli("review")
    memories.append(pad, "- Never lend the ladder.\n")
    waiting = cli.proposals("p6")
    server.says(json.dumps({"verdict": "session_log", "reason": "It is past."}))
    answer = cli.json("draft", "classify", waiting[0]["id"], "--yes")
    assert (answer["verdict"], answer["reason"]) == ("session_log", "It is past.")
    assert cli.proposals("p6") == waiting
    cli.json("approve", answer["id"], "--verdict", "session_log")
    assert "ladder" in (pad.parent / "session_log.md").read_text()


def test_a_purge_takes_the_drafts_too(project, cli, server, tmp_path):
    pad = memories.plain(project, PAD)
    server.says(MERGED)
    cli.json(*MERGE)
    (pad.parent / "pump-limits.md").unlink()
    cli.json("purge", "It stalls below two bars.", "--yes")
    assert not any(b"two bars" in (x or b"") for x, _ in memories.tree(tmp_path / "state").values())
