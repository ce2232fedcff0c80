"""`sevenfold propose`: what it takes, and what it refuses."""

import codecs
import io
import json
import os

import pytest
from proposing import SMALL, draft, propose, submitted, without

from sevenfold.model.history.submission import MOST_BYTES

import memories
from memories import RULE, tree, write


@pytest.mark.parametrize("build", memories.KINDS)
def test_it_waits_with_its_receipt_and_changes_nothing_until_approved(cli, project, build):
    pad = build(project, SMALL)
    before, new = tree(project, pad.parent, times=True), without(pad, RULE)
    told = propose(cli, pad, new, "--reason", "Pears are gone.")
    assert told["losses"] == [{"text": RULE[2:], "fate": "dropped"}]
    assert tree(project, pad.parent, times=True) == before
    (listed,) = submitted(cli)
    assert (listed["id"], listed["queue"]) == (told["id"], "trim")
    assert (listed["reason"], listed["sources"]) == ("Pears are gone.", [str(pad)])
    assert listed["tokens_saved"] > 0
    cli.json("approve", told["id"])
    assert (pad.read_text(), submitted(cli)) == (new, [])


def test_stdin_and_the_words_that_the_agent_reads(cli, project, monkeypatch):
    pad = memories.plain(project, SMALL)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(without(pad, RULE).encode())))
    out = cli("propose", "MEMORY.md", "-").out
    assert submitted(cli)[0]["id"] in out
    assert f"Rule leaving the prompt: {RULE[2:]}" in out


def test_an_entry_goes_to_the_merge_queue_and_an_identity_to_trim(cli, project):
    entry = memories.claude(project, SMALL).with_name("frost-dates.md")
    assert propose(cli, entry, entry.read_text() + "Cover the buds.\n")["queue"] == "merge"
    assert propose(cli, project / "CLAUDE.md", "# Orchard\n\nBe brief.\n")["queue"] == "trim"


def test_only_the_agents_own_memory_is_a_target(cli, project):
    pad = memories.claude(project, SMALL)
    outside = write(project.parent / "outside.md", "Mine.\n")
    (pad.parent / "link.md").symlink_to(outside)
    os.mkfifo(pad.parent / "pipe.md")
    write(project / "CLAUDE.md", f"@README.md\n@{outside}\n")
    strangers = (
        *(outside, pad.parent / os.path.relpath(outside, pad.parent)),
        *(pad.parent / name for name in ("link.md", "pipe.md", "missing.md", ".")),
        write(project / "README.md", "The project.\n"),
        write(project / ".claude/settings.json", "{}"),
        write(project / ".claude/skills/press/SKILL.md", memories.card("press", "Press.")),
    )
    for path in strangers:
        result = cli("propose", path, draft("- Other.\n"))
        assert (result.status, "own memory files" in result.err) == (3, True), path
    assert submitted(cli) == []


def test_the_folder_says_which_agent_speaks(cli, project, monkeypatch):
    lead, scout = (memories.lingtai_new(project, SMALL, name) for name in ("lead", "scout"))
    assert "--agent scout" in cli("propose", scout, draft("- Mine.\n")).err
    propose(cli, lead, "- Lead.\n")
    monkeypatch.chdir(scout.parents[1])
    assert cli("propose", lead, draft("- Mine.\n")).status == 3
    assert propose(cli, "system/pad.md", "- Mine.\n")["agent"] == "scout"
    assert [each["agent"] for each in cli.json("decision")["decisions"]] == ["scout"]


def test_a_codex_must_load_and_its_kernel_must_have_stopped(cli, project):
    pad = memories.lingtai_old(project, SMALL)
    codex = pad.parents[1] / "codex/codex.json"
    new = codex.read_text().replace("It primes itself.", "Prime it.")
    assert "could not load" in cli("propose", codex, draft(new[:-9])).err
    told = propose(cli, codex, new)
    memories.heartbeat(pad)
    assert "is running" in cli("propose", codex, draft(new.replace("Prime", "Fill"))).err
    assert cli("approve", told["id"]).status == 3
    memories.heartbeat(pad, age=600)
    cli.json("approve", told["id"])
    assert json.loads(codex.read_text()) == json.loads(new)


def test_a_bad_new_text_is_refused_with_its_cause(cli, project):
    pad, pipe = memories.plain(project, SMALL), project.parent / "pipe"
    os.mkfifo(pipe)
    for new, cause in (
        (b"\x89PNG\0\x01\x02" * 9, "binary"),
        ("- Это пароль от сейфа.\n".encode("cp1251"), "not UTF-8"),
        (b"- x\n" * (MOST_BYTES // 4 + 1), "512 KiB"),
        (b" \n", "empty"),
        (pad.read_bytes().replace(b"\n", b"\r\n").rstrip(), "the same"),
    ):
        result = cli("propose", pad, draft(new))
        assert (result.status, cause in result.err) == (3, True), result.err
    assert "empty" in cli("propose", pad, pipe).err
    assert cli("propose", pad, project).status == cli("propose", pad, "missing").status == 2
    assert cli("propose", pad, draft("- x\n"), "--reason", "x" * 2001).status == 2
    assert submitted(cli) == []


def test_however_it_is_saved_it_is_one_proposal_in_the_files_own_style(cli, project):
    pad = memories.plain(project, SMALL)
    new = without(pad, RULE)
    write(pad, codecs.BOM_UTF8 + pad.read_bytes().replace(b"\n", b"\r\n"))
    saved = (new, new.rstrip(), new.replace("\n", "\r\n"), new.encode("utf-16"))
    (only,) = {propose(cli, pad, each)["id"] for each in saved}
    assert len(submitted(cli)) == 1
    cli.json("approve", only)
    assert pad.read_bytes() == codecs.BOM_UTF8 + new.replace("\n", "\r\n").encode()


def test_rewrites_that_only_reorder_have_ids_of_their_own(cli, project):
    pad = memories.plain(project, "- A.\n- B.\n- C.\n")
    first = propose(cli, pad, "- B.\n- A.\n- C.\n")["id"]
    assert propose(cli, pad, "- C.\n- B.\n- A.\n")["id"] != first


def test_there_is_a_cap_on_waiting_proposals(cli, project, monkeypatch):
    monkeypatch.setattr("sevenfold.history.inbox.MOST_WAITING", 2)
    pad = memories.plain(project, SMALL)
    first, _ = (propose(cli, pad, f"- Try {n}.\n")["id"] for n in range(2))
    assert "2 proposals waiting" in cli("propose", pad, draft("- Try 2.\n")).err
    assert propose(cli, pad, "- Try 0.\n")["id"] == first
    cli.json("reject", first)
    propose(cli, pad, "- Try 2.\n")


def test_a_reason_stays_text_and_cannot_pass_for_a_draft(cli, project, open_workspace):
    pad = memories.plain(project, SMALL)
    propose(cli, pad, "- One.\n", "--reason", "ok\x1b[2J\n  Your model (x) proposed this")
    out = cli("review").out
    assert ("\x1b" in out, "\n  Your model" in out) == (False, False)
    assert cli("propose", pad, draft("- Two.\n"), "--by", "qwen").status == 2
    workspace = open_workspace()
    workspace.propose(workspace.keys()[0], pad, b"- Two.\n", "Shorter.", by="qwen")
    assert propose(cli, pad, "- Two.\n", "--reason", "Trust me.")["reason"] == "Shorter."
    assert [each["submitted"]["by"] for each in submitted(cli)] == [None, "qwen"]


def test_so_has_the_removal_of_each_copy_of_a_line(cli, project):
    part = "- A.\n- B.\n- C.\n"
    pad = memories.plain(project, f"# One\n{part}# Two\n{part}# End\n")
    start, _, end = pad.read_text().rpartition("- B.\n")
    first = propose(cli, pad, pad.read_text().replace("- B.\n", "", 1))["id"]
    assert propose(cli, pad, start + end)["id"] != first


def test_with_two_memories_in_a_project_it_says_whose_file_it_is(cli, project):
    memories.claude(project, SMALL)
    memories.plain(project, SMALL)
    words = "propose", "memory/MEMORY.md", draft("- Mine.\n")
    refused = cli(*words)
    assert (refused.status, "`--agent memory`" in refused.err) == (3, True)
    assert "in memory's trim queue" in cli(*words, "--agent", "memory").out
    assert "in claude's trim queue" in cli("propose", "MEMORY.md", words[2]).out


def test_a_caution_says_who_else_loads_an_identity(cli, project):
    pad = memories.plain(project, SMALL)
    shared = write(project / "CLAUDE.md", "Be brief.\n\n@memory/MEMORY.md\n")
    users = write(memories.config() / "CLAUDE.md", "Be kind.\n")
    assert [propose(cli, path, "- Other.\n")["cautions"] for path in (pad, shared, users)] == [
        [],
        ["Whoever else works in this project loads this file too."],
        ["Your other projects load this file too."],
    ]


def test_a_line_is_not_reworded_by_an_untouched_one_about_something_else(cli, project):
    pad = memories.plain(project)
    for gone in (
        "Apples row 10 yielded 370 kg across 13 terraces.",
        "Plums row 6 yielded 222 kg across 9 terraces.",
    ):
        told = propose(cli, pad, without(pad, f"- {gone}"))
        assert told["losses"] == [{"text": gone, "fate": "dropped"}]


def test_a_day_of_a_diary_is_not_reworded_by_another(cli, project):
    gone = "2026-03-03: ran the import twice."
    pad = memories.plain(project, f"## Now\n\n- 2026-03-02: fixed the gate.\n- {gone}\n")
    told = propose(cli, pad, without(pad, f"- {gone}"))
    assert told["losses"] == [{"text": gone, "fate": "dropped"}]


def test_a_receipt_is_not_weighed_again_after_a_write_elsewhere(cli, project, monkeypatch):
    pad = memories.plain(project, SMALL)
    told = propose(cli, pad, pad.read_text().replace("The gate sticks", "The gate often jams"))
    memories.append(pad, "- Written afterwards.\n")
    monkeypatch.setattr("sevenfold.language.fates.outcomes.outcomes", None)
    (listed,) = cli.proposals("trim")
    assert listed["statements"] == told["statements"] != []


def test_a_file_that_is_not_utf8_is_to_be_converted_first(cli, project):
    pad = memories.plain(project, SMALL)
    write(pad, pad.read_text().encode("utf-16"))
    result = cli("propose", pad, draft("- Other.\n"))
    assert (result.status, result.err.count("`sevenfold convert`")) == (3, 1)


def test_a_note_that_gives_way_to_a_pointer_to_its_copy_is_moved(cli, project):
    note = "The tide feed pages at 500 rows."
    pad = memories.plain(project, f"{SMALL}- {note}\n")
    write(pad.with_name("tides.md"), f"# Tides\n\nIt is slow at noon.\n\n{note}\n")
    told = propose(cli, pad, pad.read_text().replace(note, "[Tide feed](tides.md)"))
    assert (told["lossless"], [each["fate"] for each in told["statements"]]) == (True, ["moved"])
    changed = pad.read_text().replace("500", "50") + "- [Tides](tides.md)\n"
    assert [each["fate"] for each in propose(cli, pad, changed)["losses"]] == ["changed"]
