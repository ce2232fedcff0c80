import queue
import shutil

import pytest

from sevenfold.watch import watcher

import memories
from memories import append, card, write


@pytest.fixture
def follow(open_workspace):
    """Refreshes on each report of the real watcher until a condition holds."""

    def start():
        workspace, reports = open_workspace(), queue.Queue()
        workspace.watch(reports.put)

        def until(condition):
            for _ in range(50):
                workspace.refresh(suspects := reports.get(timeout=20))
                if condition(workspace):
                    return suspects
            pytest.fail("the watcher never reported it")

        until(lambda _: True)
        return until

    return start


def sends(text, layer=1):
    return lambda workspace: text in workspace.states()[0].snapshot[layer].text


def test_events_alone_report_appends_and_atomic_saves(project, follow, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 600)
    pad = memories.claude(project)
    until = follow()
    append(pad, "- one\n")
    assert pad in until(sends("- one"))
    for text in ("two", "three"):
        write(pad.with_suffix(".tmp"), text).replace(pad)
        until(sends(text))


def test_the_rescan_alone_is_enough(project, follow, monkeypatch):
    def out_of_watches(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", out_of_watches)
    pad = memories.plain(project)
    until = follow()
    append(pad, "- one\n")
    assert until(sends("- one")) is None


def test_new_folders_new_agents_and_a_recreated_root_are_noticed(project, follow):
    home = memories.lingtai_new(project).parents[1]
    until = follow()
    write(home / "knowledge/a/b/KNOWLEDGE.md", card("deep", "Found."))
    until(sends("Found.", layer=3))
    memories.lingtai_old(project, name="late")
    until(lambda workspace: len(workspace.states()) == 2)
    shutil.rmtree(project / ".lingtai")
    memories.lingtai_new(project, "reborn")
    until(lambda workspace: workspace.states("lead")[0].snapshot[1].text == "reborn")


def test_an_agent_that_starts_is_noticed(project, follow):
    pad = memories.lingtai_old(project)
    until = follow()
    memories.heartbeat(pad)
    until(lambda workspace: workspace.states()[0].snapshot.alive)
