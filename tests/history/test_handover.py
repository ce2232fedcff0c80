"""What was stored for a plain folder opens whole under the runtime that is now known to keep it."""

import codex_cli_memories
import hermes_memories
import openclaw_memories
import pytest
from shared_projects import SHARED, linked
from states import database, release_of_format_5

import memories
from memories import PAD, append, write

PINNED = "It primes itself."
REJECTED, FORGOTTEN, WAITING = (
    "Always oil the saw before winter.",
    "Today I retried the import twice.",
    "The shed key hangs by the door.",
)


def openclaw(project):
    write(project / "memory/2026-03-02.md", "- The pump stalled.\n")
    return openclaw_memories.build(project, f"{PAD}- {PINNED}\n"), "\n- {}\n", "openclaw"


def hermes(project):
    entries = [f"The pump:\n- stalls below two bars.\n- {PINNED}", *hermes_memories.ENTRIES]
    return (
        hermes_memories.home(hermes_memories.usual_home(), entries, ["Tea."]),
        "\n§\n{}",
        "hermes",
    )


def codex_cli(project):
    handbook = codex_cli_memories.build(project).with_name("MEMORY.md")
    return handbook, "\n# Task Group: Errand\n\n- {}\n", "codex-cli"


def id_of(cli, text, *words):
    (found,) = (each for each in cli.proposals("p6", *words) if text in each["title"])
    return found["id"]


def story(log):
    return [(op["id"], op["time"], op["summary"], op["paths"]) for op in log["operations"]]


@pytest.mark.parametrize("build", [openclaw, hermes, codex_cli])
def test_decisions_and_history_come_along(cli, project, monkeypatch, build):
    pad, form, heir = build(project)
    monkeypatch.chdir(pad.parent)
    name, forget = pad.parent.name, ("--verdict", "forget")
    with release_of_format_5(cli) as old:
        old.json("log")
        append(pad, "".join(map(form.format, (REJECTED, WAITING, FORGOTTEN))))
        old.json("reject", id_of(old, REJECTED))
        old.json("approve", id_of(old, FORGOTTEN, *forget), *forget)
        old.json("pin", PINNED)
        new = write(project.parent / "new.md", pad.read_text().replace("door", "gate"))
        submitted = old.json("propose", pad, new)["id"]
        before = old.json("log")
        assert {op["agent"] for op in before["operations"]} == {name}

    after = cli.json("log", "--agent", name)
    assert story(after) == story(before)
    assert {op["agent"] for op in after["operations"]} == {heir}
    assert [WAITING in p["diff"] for p in cli.proposals("p6", *forget, "--agent", heir)] == [True]
    assert [PINNED in pin["text"] for pin in cli.json("pin")["pins"]] == [True]
    (row,) = cli.json("status", "--all", "--agent", name)["agents"]
    assert row["growth_tokens"] < 40
    cli.json("approve", submitted)
    assert cli.json("decision", submitted)["decisions"][0]["status"] == "approved"
    cli.json("undo", before["operations"][0]["id"])
    assert FORGOTTEN in pad.read_text() and "gate" in pad.read_text()
    with database() as sql:
        assert sql.execute("PRAGMA user_version").fetchone() == (6,)


def test_an_alert_stays_open_and_an_edit_made_meanwhile_is_news(cli, project):
    pad = openclaw_memories.build(project)
    with release_of_format_5(cli) as old:
        old.json("log")
        write(pad, "# Orchard\n")
        (alert,) = old.json("log")["alerts"]
    append(pad, f"- {WAITING}\n")
    log = cli.json("log")
    assert [op["paths"] for op in log["operations"]] == [[str(pad)]] * 2
    assert [(each["id"], each["agent"]) for each in log["alerts"]] == [(alert["id"], "openclaw")]
    cli.json("restore", "--alert", alert["id"])
    assert memories.RULE in pad.read_text()
    assert [each["title"] for each in cli.proposals("p6")] == [WAITING]


def test_a_file_that_gains_a_reader_under_another_name_brings_no_news(cli, project):
    linked(project)
    with release_of_format_5(cli) as old:
        old.json("log")
        append(project / SHARED, f"- {REJECTED}\n")
        old.json("reject", id_of(old, REJECTED))
        old.json("pin", "Apples row 3 ")
    append(project / SHARED, f"- {WAITING}\n")
    assert len(cli.json("log", "--agent", "codex-cli")["operations"]) == 2
    assert len(cli.json("pin", "--agent", "codex-cli")["pins"]) == 1
    (project / "CLAUDE.md").unlink()
    write(project / "CLAUDE.md", "Be brief.\n")
    assert [each["title"] for each in cli.proposals("p6", "--agent", "codex-cli")] == [WAITING]


def test_a_pad_that_claude_code_only_imports_keeps_its_own_history(cli, project):
    pad = memories.plain(project)
    cli.json("log")
    append(pad, f"- {WAITING}\n")
    cli.json("init", "--load", "--yes")
    cli.json("undo")
    assert [op["agent"] for op in cli.json("log", "--agent", "memory")["operations"]] == ["memory"]
