"""`sevenfold classify`, the audit, and notes that come back session after session."""

import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sevenfold.curate.classifying.topics import name_for
from sevenfold.model.blocks import parse

import memories
from driving import using
from memories import append, tree, write

PAD = """# Orchard

- The cider press has 4 trays.
- Use tabs.
- 重试次数字段是 maxTry
- drop table orders
- Never prune the pear trees after March.
"""
STALLS = "the irrigation pump stalls when the filter is clogged"


@pytest.fixture
def pad(project):
    return write(project / "MEMORY.md", PAD)


def piped(cli, monkeypatch, data, *words):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    result = cli("classify", *words)
    assert result.status == 0
    return result.out.splitlines()


@pytest.mark.parametrize(
    ("note", "verdict", "target"),
    [
        ("重试次数的字段是 maxTry", "duplicate", "重试次数字段是 maxTry"),
        ("do not use tabs", "update", "Use tabs."),
        ("The cider press has 6 trays.", "update", "The cider press has 4 trays."),
        ("2026-03-02: from now on, cite in GB/T style", "invariant", None),
    ],
)
def test_a_note_gets_a_verdict_with_its_odds_and_target(cli, project, pad, note, verdict, target):
    before = tree(project, times=True)
    answer = cli.json("classify", note)
    assert answer["verdict"] == answer["alternatives"][0] == verdict
    assert 0 < answer["confidence"] <= 1 and answer["reason"]
    assert sum(answer["chances"].values()) == pytest.approx(1, abs=0.01)
    found = answer["target"] and (answer["target"]["path"], answer["target"]["text"])
    assert found == (target and (str(pad), target))
    assert tree(project, times=True) == before
    assert not (project.parent / "state/history.sqlite3").exists()


@pytest.mark.parametrize("note", ["drop table invoices", "`drop table invoices`"])
def test_another_identifier_makes_no_duplicate(cli, pad, note):
    assert cli.json("classify", note)["verdict"] != "duplicate"


def test_with_no_older_note_there_is_no_update_or_duplicate(cli, project):
    write(project / "MEMORY.md", "# Empty\n")
    alternatives = cli.json("classify", "Never guess a weight.", "--section", "Rules")[
        "alternatives"
    ]
    assert (alternatives[0], len(alternatives)) == ("invariant", 4)


def test_the_difference_is_marked(cli, pad):
    told = cli("classify", "The cider press has 6 trays.").out
    assert "has {+6+} trays" in told and "has [-4-] trays" in told and "next is" in told


def test_each_line_of_stdin_gets_one_answer_against_the_memory_alone(cli, pad, monkeypatch):
    rule = b"Always ask before deleting a file."
    lines = [b"\xef\xbb\xbfUse tabs.\r", b"", b"\xff\xfe", b"x" * 90_000, rule, rule, b"a\x0cb\rc"]
    answers = list(map(json.loads, piped(cli, monkeypatch, b"\n".join(lines), "--json")))
    verdicts = [answer["verdict"] for answer in answers]
    assert verdicts[:-1] == ["duplicate", None, None, None, "invariant", "invariant"]
    assert len(piped(cli, monkeypatch, b"\n".join(lines))) == len(lines)


def test_an_answer_comes_before_the_next_line_is_sent(pad):
    command = [sys.executable, "-m", "sevenfold", "classify", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Use tabs.\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["verdict"] == "duplicate"


@pytest.mark.parametrize("words", [[" "], ["x" * 10_001], ["--all", "a note"]])
def test_what_is_no_note_is_refused(cli, pad, words):
    assert cli("classify", *words).status == 2


def test_a_secret_is_masked_in_the_difference(cli, pad):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    append(pad, f"- Use the token {secret} for the mirror.\n")
    for words in ([], ["--json"]):
        told = cli("classify", f"Do not use the token {secret} for the mirror.", *words).out
        assert "update" in told and secret[8:20] not in told


def test_an_audit_covers_every_note_but_the_pinned(cli, pad, open_workspace):
    workspace = open_workspace()
    state = workspace.states()[0]
    workspace.pin(state.agent.key, list(state.snapshot.notes.values())[:1])
    answers = map(json.loads, cli("classify", "--all", "--json").out.splitlines())
    assert [answer["note"]["line"] for answer in answers] == [4, 5, 6, 7]


def test_a_pinned_repeat_is_not_proposed(cli, pad, open_workspace):
    append(pad, "- Never prune the pear trees after March.\n")
    workspace = open_workspace()
    state = workspace.states()[0]
    assert len(cli.proposals("p6")) == 1
    workspace.pin(state.agent.key, list(state.snapshot.notes.values())[-1:])
    assert cli.proposals("p6") == []


async def test_the_audit_key_puts_older_notes_up_until_it_is_pressed_again(pad, open_workspace):
    async with using(open_workspace()) as person:
        await person.press("p", "a")
        await person.sees("1 of 5")
        await person.press("n")
        await person.sees("1 of 4")
        await person.press("a")
        await person.sees("No note is waiting")


@pytest.mark.parametrize(
    "log",
    [
        "- 1 May: {0}.\n- 3 May: mowed.\n- 2026-05-08: {0} again.\n- **May 15:** {0}.\n",
        "## 1 May\n- {0}\n## 8 May\n- {0}\n## 15 May\n- {0}\n",
    ],
)
def test_what_three_sessions_say_is_offered_once_as_a_topic(cli, project, log):
    pad = write(project / "MEMORY.md", "# T\n" + log.format(STALLS))
    (proposal,) = cli.proposals("p6")
    assert (proposal["verdict"], proposal["lossless"]) == ("topic", True)
    assert "3 sessions (1 May, 8 May, 15 May)" in proposal["reason"]
    cli.json("approve", proposal["id"])
    assert STALLS not in pad.read_text() and cli.proposals("p6") == []
    assert "Seen in 3 sessions" in (project / "memory/irrigation-pump-stalls.md").read_text()


@pytest.mark.parametrize(
    "log",
    [
        f"- 1 May: {STALLS}.\n- 8 May: {STALLS}.\n",
        "".join(f"- {day} May: picked {day * 7} crates in the low field.\n" for day in (1, 2, 3)),
    ],
)
def test_two_sessions_or_a_shared_form_make_no_pattern(cli, project, log):
    write(project / "MEMORY.md", log)
    assert cli.proposals("p6") == []


def test_a_rule_that_three_sessions_repeat_is_no_topic(cli, project):
    rule = "- Never spray the pear trees in a high wind.\n"
    write(project / "MEMORY.md", "".join(f"## Session {n}\n{rule}" for n in (1, 2, 3)))
    assert [proposal["verdict"] for proposal in cli.proposals("p6")] == ["duplicate"] * 2


def test_the_session_log_counts(cli, project):
    pad = memories.plain(project)
    write(pad.with_name("session_log.md"), f"- 1 May: {STALLS}.\n## Session 9\n- {STALLS}\n")
    answer = cli.json("classify", f"3 June: {STALLS}")
    assert (answer["verdict"], answer["sessions"]) == ("topic", ["session 9", "1 May", "3 Jun"])


def test_so_do_the_days_on_which_the_history_saw_it_come(cli, project, pad):
    for day in ("2025-05-01", "2025-05-08"):
        cli.json("log")
        append(pad, f"- {STALLS}\n")
        assert cli.proposals("p6")[0]["sessions"] == []
        with closing(sqlite3.connect(project.parent / "state/history.sqlite3")) as sql, sql:
            sql.execute("UPDATE arrival_days SET day = ? WHERE day > '2025-06'", (day,))
        write(pad, PAD)
    cli.json("log")
    append(pad, f"- {STALLS}\n")
    (proposal,) = cli.proposals("p6")
    assert proposal["verdict"] == "topic" and {"1 May", "8 May"} <= set(proposal["sessions"])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# T\n## Storage\n- The cellar is dry.", "Storage"),
        ("# T\n## Now\n- The cider press has 4 trays.", "Cider press"),
        ("- Quince needs a warmer wall.", "Quince"),
        ("- **Frost cloth:** two layers hold to minus four.", "Frost cloth"),
        ("- Il backup del database è lento.", "Backup del database"),
        ("- 灌溉水泵在低压时会停转。", "灌溉水泵"),
    ],
)
def test_a_new_topic_is_named_for_its_subject(text, name):
    assert name_for(parse(text)[-1]) == name
