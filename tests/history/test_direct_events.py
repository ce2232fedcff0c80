"""Events straight from Linux, which the app and `watch` use where they can."""

import json
import os
import queue
import shutil
import sys
import time

import pytest

from sevenfold.watch import watcher
from sevenfold.watch.inotify import best_source

import memories
from memories import append, card, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


@pytest.fixture
def until(open_workspace, monkeypatch):
    """Refreshes with what events say, and nothing else, until a condition holds of the agents."""
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 600)
    monkeypatch.setattr(watcher, "AUDIT_SECONDS", 0.05)
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    reports, opened = queue.Queue(), []

    def wait(condition=lambda _: True):
        if not opened:
            opened.append(open_workspace())
            opened[0].watch(reports.put, directly=True)
            opened[0].refresh(reports.get(timeout=20))
        while not condition(opened[0].states()):
            opened[0].refresh(reports.get(timeout=20))
        assert opened[0].watch_notice == ""
        return opened[0].states()

    return wait


def sends(text, layer=1):
    return lambda states: text in states[0].snapshot[layer].text


def test_every_way_of_saving_is_heard(project, until):
    pad = memories.plain(project)
    until()
    append(pad, "- appended\n")
    until(sends("appended"))
    write(pad.with_suffix(".tmp"), "- renamed\n").replace(pad)
    until(sends("renamed"))
    with pad.open("a") as held:
        print("- held open", file=held, flush=True)
        until(sends("held open"))
    write(project / os.fsdecode(b"memory/\xff.md"), "An odd name.")
    until(lambda states: any("odd name" in e.content for e in states[0].snapshot[3].entries))


def test_a_folder_that_is_made_again_is_heard_again(project, until):
    pad = memories.plain(project)
    until()
    shutil.rmtree(pad.parent)
    write(pad, "- anew\n")
    until(sends("anew"))
    append(pad, "- and on\n")
    until(sends("and on"))


def test_a_file_is_heard_of_in_a_folder_that_held_nothing(project, until):
    memories.claude(project)
    until()
    write(memories.config() / "rules/deep/style.md", "- Use tabs.\n")
    until(sends("Use tabs.", layer=2))


def test_heartbeats_and_uptimes_have_no_agent_read_again(project, until):
    def status(uptime, tokens):
        figures = {"uptime": uptime, "tokens": {"context": {"total_tokens": tokens}}}
        write(home / "status.tmp", json.dumps(figures)).replace(home / ".status.json")

    pad, other = (memories.lingtai_new(project, name=name) for name in ("lead", "scout"))
    home = pad.parents[1]
    status(1, 500)
    memories.heartbeat(pad)
    before = until()[0]
    status(2, 500)
    memories.heartbeat(pad)
    write(other.parents[1] / "knowledge/new/KNOWLEDGE.md", card("new", "Just learnt."))
    assert until(lambda states: "Just learnt." in states[1].snapshot[3].text)[0] is before
    status(3, 900)
    until(lambda states: states[0].meters[0].prompt_tokens == 900)
    (home / ".agent.heartbeat").unlink()
    until(lambda states: not states[0].snapshot.alive)


def test_a_large_memory_has_ticks_between_its_rescans(project, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 0.002)
    reports = queue.Queue()
    each = watcher.Watcher(reports.put, best_source())
    each.follow([project], paths=10_000)
    each.start()
    heard = [reports.get(timeout=20) for _ in range(130)]
    each.stop()
    assert 2 <= heard.count(None) < heard.count(set())


def test_stopping_leaves_no_descriptor_open(project):
    before, reports = os.listdir("/proc/self/fd"), queue.Queue()
    each = watcher.Watcher(reports.put, best_source())
    each.follow([project])
    each.start()
    reports.get(timeout=20)
    each.stop()
    assert os.listdir("/proc/self/fd") == before


def test_an_agent_that_falls_silent_is_noticed_between_rescans(project, open_workspace):
    pad = memories.lingtai_new(project)
    memories.heartbeat(pad)
    workspace, deadline = open_workspace(), time.monotonic() + 20
    memories.heartbeat(pad, age=60)
    while workspace.states()[0].snapshot.alive:
        assert time.monotonic() < deadline
        workspace.refresh(set())
        time.sleep(0.05)
