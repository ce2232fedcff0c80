"""Long work says how far it is, can be stopped anywhere, and finishes in bulk."""

import os
import pty
import signal
import subprocess
import sys
import threading

import pytest

from sevenfold.curate import curator as curating
from sevenfold.curate.proposal import Queue
from sevenfold.model.progress import Cancelled, as_one_step, listening, pulse, report, reported

import memories

NOTES = "".join(f"- Never water terrace {name} at noon.\n" for name in "ABCDEF")
#: The command, with a line that appears at once. It waits for Ctrl-C where $STOP_AT is reported.
IMPATIENT = """
import os, signal, sys
from sevenfold.cli import main, progress_line as line
line.PATIENCE = line._BETWEEN_REDRAWS = 0
hear = line._Line.hear
def waiting(self, what, *figures):
    hear(self, what, *figures)
    while what == os.environ["STOP_AT"]:
        signal.pause()
line._Line.hear = waiting
sys.exit(main.main())
"""


@pytest.fixture
def busy(project):
    memories.budget(project, 200)
    return memories.plain(project)


def shown(curator):
    return [(p.id, p.diff, p.receipt) for queue in Queue for p in curator.queue(queue)]


def stopping_at(number):
    calls = iter(range(number))

    def listener(*_):
        if next(calls, None) is None:
            raise Cancelled

    return listener


def test_a_listener_hears_its_own_thread_and_only_the_larger_work():
    heard = []
    with listening(lambda *said: heard.append(said)):
        for _ in reported("Agents", "ab"):
            with as_one_step():
                report("Notes", 5, 9)
        with listening(None):
            pulse()
        other = threading.Thread(target=report, args=["Elsewhere"])
        other.start()
        other.join()
    assert heard == [("Agents", 0, 2)] * 2 + [("Agents", 1, 2)] * 2


def test_queues_that_were_stopped_anywhere_come_out_the_same(busy, open_workspace):
    workspace = open_workspace()
    (agent,) = workspace.keys()
    workspace.record()
    memories.append(busy, NOTES)
    workspace.refresh()
    curator, stops = workspace.curator(agent), 0
    while True:
        try:
            with listening(stopping_at(int(1.5**stops))):
                found = shown(curator)
            break
        except Cancelled:
            stops += 1
    assert stops > 5
    assert found == shown(open_workspace().curator(agent)) != []


def on_a_terminal(*words, stop_at=""):
    """The exit status, stdout, and what the terminal got as stderr."""
    ours, theirs = pty.openpty()
    command, got = [sys.executable, "-c", IMPATIENT, *words], b""
    environment = os.environ | {"STOP_AT": stop_at}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as run:
        os.close(theirs)
        try:
            while chunk := os.read(ours, 65536):
                got += chunk
                if stop_at and stop_at.encode() in got:
                    run.send_signal(signal.SIGINT)
                    stop_at = ""
        except OSError:  # The command has closed its end.
            pass
        os.close(ours)
        return run.wait(), run.stdout.read().decode(), got.decode()


def left_on_screen(got):
    line = ""
    for piece in got.split("\r"):
        line = piece + line[len(piece) :]
    return line.strip()


def test_the_line_is_on_the_terminal_alone_and_leaves_no_trace(busy, cli):
    status, out, got = on_a_terminal("review", "--short")
    assert "Working out receipts [---" in got
    assert (status, out, left_on_screen(got)) == (0, cli("review", "--short").out, "")
    assert cli("review", "--short").err == ""


def test_ctrl_c_ends_a_bulk_approval_with_nothing_written(busy, project, cli):
    before = memories.tree(project)
    words = "approve", "--all", "--queue", "trim"
    status, out, got = on_a_terminal(*words, stop_at="Trying proposals: 1 taken")
    assert (status, out, left_on_screen(got)) == (130, "", "")
    assert memories.tree(project) == before
    assert cli.json("log")["operations"] == []


def test_approving_all_goes_past_the_end_of_the_listing(project, cli, monkeypatch):
    pad = memories.plain(project)
    cli("log")
    memories.append(pad, "".join(f"- Never ship crate {n} wet.\n" for n in range(100, 106)))
    monkeypatch.setitem(curating.LONGEST, Queue.P6, 2)
    assert len(cli.proposals("p6")) == 2
    assert cli("approve", "--all", "--queue", "p6").err == ""
    assert cli.proposals("p6") == []


def test_many_steps_in_bulk_each_start_from_the_last(project, cli):
    pad = memories.plain(project)
    cli("log")
    rules = [f"- Never ship crate {number} wet.\n" for number in range(100, 120)]
    memories.append(pad, "".join(rules))
    cli.json("approve", "--all", "--queue", "p6")
    head = pad.read_text().partition("## Apples")[0]
    assert [rule for rule in rules if rule not in head] == []
