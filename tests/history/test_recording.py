"""Bursts, half-written files, and `sevenfold watch`."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from sevenfold.model.history import bursts

import memories
from memories import append, card, write


@pytest.fixture
def watching(project, open_workspace):
    """A watching workspace that has recorded each write before the next is made."""
    pad, workspace = memories.plain(project), open_workspace()
    workspace.watch(lambda _: None)

    def log():
        workspace.refresh()
        return workspace.log()

    log()
    return pad, log


def test_a_burst_is_one_operation_until_someone_else_reads_it(cli, watching, monkeypatch):
    monkeypatch.setattr("sevenfold.history.recorder.GAP_SECONDS", 60)
    pad, log = watching
    before = memories.tree(pad.parent)
    for number in range(5):
        append(pad, f"- Note {number}.\n")
        write(pad.with_name(f"n{number}.md"), card("n", "d"))
        assert len(log()) == 1
    (operation,) = cli.json("log")["operations"]
    assert len(operation["paths"]) == 6
    assert operation["prompt_tokens_change"] > 15
    sizes = [sample["prompt_tokens"][1] for sample in cli.json("growth")["agents"][0]["samples"]]
    assert sizes[-2] == sizes[-1] == cli.layer(1)["prompt_tokens"]
    append(pad, "- Later.\n")
    assert len(log()) == 2
    cli.json("undo", operation["id"])
    assert memories.tree(pad.parent) == before | {pad: (before[pad][0] + b"- Later.\n", False)}


@pytest.mark.parametrize(
    "limit", ["sevenfold.history.recorder.GAP_SECONDS", f"{bursts.__name__}.LONGEST_SECONDS"]
)
def test_a_pause_or_its_length_ends_a_burst(watching, monkeypatch, limit):
    monkeypatch.setattr(limit, 0)
    pad, log = watching
    for number in range(3):
        append(pad, f"- Note {number}.\n")
        assert len(log()) == number + 1


def test_what_a_burst_takes_back_is_not_hidden(cli, watching, monkeypatch):
    monkeypatch.setattr("sevenfold.history.recorder.GAP_SECONDS", 60)
    pad, log = watching
    text = pad.read_text()
    for version in ("- A second thought.\n", "", memories.section("Figs"), ""):
        write(pad, text + version)
        operations = log()
    assert len(operations) == 2
    cli.json("restore", operations[1].id, "--block", "second thought")
    cli.json("restore", operations[0].id)
    assert "- A second thought.\n" in pad.read_text()
    assert "Figs row 13" in pad.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="needs leases")
def test_a_file_held_open_half_written_is_no_deletion(cli, project):
    pad = memories.plain(project)
    text = pad.read_text()
    cli.json("log")
    with pad.open("w") as stream:
        stream.write(text[: text.index("## Apples")])
        stream.flush()
        assert cli.json("log") == {"operations": []}
        stream.write(text[text.index("## Apples") :] + "- New.\n")
    log = cli.json("log")
    assert ([each["summary"] for each in log["operations"]], "alerts" in log) == (["New."], False)


@pytest.mark.parametrize("how", ["emptied", "cut in a line", "deleted"])
def test_a_save_in_two_steps_is_no_deletion(cli, project, monkeypatch, how):
    for name in (
        "store.outside.RETURN_SECONDS",
        "store.outside.RESUME_SECONDS",
        "recorder.RESUME_SECONDS",
    ):
        monkeypatch.setattr(f"sevenfold.{name}", 30)
    pad = memories.plain(project)
    text = pad.read_text()
    cli.json("log")
    write(pad, text[: 100 * (how == "cut in a line")])
    if how == "deleted":
        pad.unlink()
    second_step = threading.Timer(0.4, write, (pad, text + "- New.\n"))
    second_step.start()
    summaries = [operation["summary"] for operation in cli.json("log")["operations"]]
    second_step.join()
    assert summaries == ["New."]


def test_a_file_that_stays_empty_is_believed(cli, project):
    pad = memories.plain(project)
    cli.json("log")
    write(pad, "")
    assert cli.json("log")["alerts"][0]["message"] == "MEMORY.md was emptied"


def test_watch_records_and_alerts_with_no_screen(cli, project):
    pad = memories.plain(project)
    command = [sys.executable, "-m", "sevenfold", "watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        giving_up = threading.Timer(60, process.kill)
        giving_up.start()
        assert "Watching 1 agent" in process.stderr.readline()
        write(pad, "# Orchard\n")
        operation, alert = (json.loads(process.stdout.readline()) for _ in range(2))
        append(pad, "- Just before the stop.\n")
        process.send_signal(signal.SIGTERM)
        last = json.loads(process.stdout.read())
        giving_up.cancel()
    assert process.returncode == 0
    assert alert["alert"]["operations"] == [operation["operation"]["id"]]
    assert cli.json("log")["operations"] == [last["operation"], operation["operation"]]
