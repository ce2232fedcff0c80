"""The background threads: long transcripts, the queues beside a busy agent, and cancelling."""

import fcntl
import gc
import queue
import threading
import time

import pytest

from sevenfold.app.app import Delivered
from sevenfold.app.background.live import Live, Queues, View
from sevenfold.curate.proposal import Queue
from sevenfold.model.errors import RefusedError
from sevenfold.store.writing import locks

import memories
from driving import using
from memories import append, log


@pytest.fixture
def start():
    """Runs the threads with no screen. Gives them, and a way to wait for what they deliver."""
    started = []

    def run(workspace):
        news = queue.Queue()
        started.append(live := Live(workspace, workspace.keys()[0], news.put))
        live.start()

        def until(kind, condition=lambda _: True):
            while not (isinstance(each := news.get(timeout=20), kind) and condition(each)):
                pass
            return each

        return live, until

    yield run
    for live in started:
        live.stop()


def main(view):
    return next(iter(view.states.values()))


def transcript(pad, turns):
    def record(number):
        usage = {"usage": {"input_tokens": 1000 + number}}
        message = {"id": f"m{number}", "content": f"Turn {number}. " + "word " * 100} | usage
        return {"type": "assistant", "timestamp": time.time(), "message": message}

    return log(pad.parents[1] / "session.jsonl", *map(record, range(turns)))


def test_a_long_transcript_is_glanced_at_and_then_read(project, open_workspace, start):
    transcript(memories.claude(project), 400)
    whole, workspace = open_workspace().states()[0], open_workspace(longest_log=2**16)
    first = workspace.states()[0]
    assert first.snapshot[0].is_partial and first.snapshot.telemetry.misses_calls
    assert first.meters[0].prompt_tokens == 1399
    assert first.meters[0].stored_tokens < whole.meters[0].stored_tokens
    assert first.meters[1:6] == whole.meters[1:6]
    later = main(start(workspace)[1](View, lambda view: not main(view).snapshot[0].is_partial))
    assert (later.snapshot, later.meters) == (whole.snapshot, whole.meters)


def test_turns_too_far_back_to_be_read_leave_the_stored_figure_an_estimate(
    project, open_workspace, monkeypatch
):
    monkeypatch.setattr("sevenfold.runtimes.logs.RECENT_BYTES", 20_000)
    monkeypatch.setattr("sevenfold.runtimes.logs._CHUNK_BYTES", 2000)
    path = transcript(memories.claude(project), 100)
    assert open_workspace().states()[0].snapshot[0].is_partial
    log(path, {"type": "system", "subtype": "compact_boundary"})
    assert not open_workspace().states()[0].snapshot[0].is_partial


def test_a_glance_reaches_back_to_the_providers_count(project, open_workspace):
    path = transcript(memories.claude(project), 600)
    log(path, {"type": "user", "message": {"content": "pasted " * 12_000}})
    assert open_workspace(longest_log=2**16).states()[0].meters[0].prompt_tokens == 1599


def test_status_never_goes_by_a_glance(project, cli, open_workspace):
    transcript(memories.claude(project), 400)
    glanced, whole = (open_workspace(longest_log=n).states()[0].meters[0] for n in (2**16, None))
    assert cli.layer(0)["stored_tokens"] == whole.stored_tokens > glanced.stored_tokens


def test_the_other_agents_and_a_long_chat_follow_the_first_look(project, open_workspace, start):
    pad = memories.lingtai_new(project)
    memories.lingtai_new(project, name="scout")
    said = ({"id": n, "role": "user", "content": "word " * 100} for n in range(300))
    log(pad.parents[1] / "history/chat_history.jsonl", *said)
    workspace = open_workspace(longest_log=2**16)
    assert (len(workspace.states()), workspace.unread_agents) == (1, 1)
    view = start(workspace)[1](View, lambda view: len(main(view).snapshot[0].items) == 300)
    assert len(view.states) == 2


def test_a_write_comes_with_its_row_in_the_feed(project, open_workspace, start, monkeypatch):
    monkeypatch.setattr("sevenfold.app.background.live._PATIENCE_SECONDS", 600)
    pad = memories.plain(project)
    _, until = start(open_workspace())
    until(Queues)
    append(pad, "- Tides turn at noon.\n")
    view = until(View, lambda view: "noon" in main(view).snapshot[1].text)
    assert view.operations[0].description.summary == "Tides turn at noon."


def test_an_agent_that_never_stops_writing_does_not_starve_the_queues(
    project, open_workspace, start
):
    def keep_writing():
        while not done.wait(0.1):
            append(pad, f"- Gauge {time.monotonic_ns()} was read.\n")

    pad, done = memories.plain(project), threading.Event()
    _, until = start(open_workspace())
    until(Queues)
    (writer := threading.Thread(target=keep_writing)).start()
    try:
        waiting = until(Queues)[Queue.P6]
    finally:
        done.set()
        writer.join()
    assert any("Gauge" in proposal.idea.title for proposal in waiting)


def test_a_wait_for_a_lock_is_reported_and_can_be_cancelled(project, open_workspace):
    def cancel_once_told():
        while live.progress is None:
            time.sleep(0.005)
        told.append(live.progress[0])
        live.cancel()

    def write():
        with locks.holding([lock], wait=20):
            pytest.fail("it took a lock that was held")

    memories.plain(project)
    workspace, told, lock = open_workspace(), [], project / "memory.lock"
    live = Live(workspace, workspace.keys()[0], print)
    threading.Thread(target=cancel_once_told, daemon=True).start()
    with lock.open("w") as held, pytest.raises(RefusedError, match="Cancelled"):
        fcntl.flock(held, fcntl.LOCK_EX)
        live.attend(write)
    assert told == [locks.WAITING]
    assert live.progress is None and not live.cancel()


@pytest.fixture
def no_events(monkeypatch):
    monkeypatch.setattr("sevenfold.watch.watcher.Watcher.start", lambda _: None)


def test_a_write_just_before_quitting_is_recorded(
    project, open_workspace, start, no_events, monkeypatch
):
    monkeypatch.setattr("sevenfold.app.background.live._LAST_LOOK_SECONDS", 600)
    pad, workspace = memories.plain(project), open_workspace()
    live, until = start(workspace)
    until(View)
    append(pad, "- Tides turn at noon.\n")
    live.stop()
    live._reader.join()
    (operation,) = workspace.timeline.operations(workspace.keys(), None)
    assert operation.description.summary == "Tides turn at noon."


def test_a_read_that_fails_loses_no_write_and_its_trouble_passes(
    project, open_workspace, start, no_events, monkeypatch
):
    pad, workspace = memories.plain(project), open_workspace()
    live, until = start(workspace)
    until(View)
    with monkeypatch.context() as broken:
        broken.setattr(workspace, "refresh", lambda _: 1 / 0)
        append(pad.with_name("gauges.md"), "Gauges are read at dawn.\n")
        live._suspect({pad.with_name("gauges.md")})
        until(View, lambda view: view.trouble)
    live._suspect(set())
    assert until(View, lambda view: not view.trouble).operations


def test_the_agent_in_view_is_checked_for_what_sends_no_event(project, open_workspace, monkeypatch):
    monkeypatch.setattr("sevenfold.survey._ASKED_AT_ONCE", 1)
    monkeypatch.setattr("sevenfold.survey._ASKING_SECONDS", 0)
    pads = [memories.lingtai_new(project, name=name) for name in ("a", "b", "c")]
    (beat := pads[2].parents[1] / ".agent.heartbeat").write_text(str(time.time() + 1))
    workspace = open_workspace()
    workspace.keep_in_view(workspace.keys("c")[0])
    assert workspace.states("c")[0].snapshot.alive
    beat.write_text("1")
    workspace.refresh(())
    assert not workspace.states("c")[0].snapshot.alive
    append(pads[2], "- Tides turn at noon.\n")
    workspace.refresh(())
    assert "noon" in workspace.states("c")[0].snapshot[1].text


def test_a_look_at_another_agent_and_back_works_nothing_out_again(project, open_workspace, start):
    for name in ("lead", "scout"):
        memories.lingtai_old(project, name=name)
    live, until = start(workspace := open_workspace())
    first, other = workspace.keys()

    def queues_of(agent):
        ticket = live.request(agent)
        return until(Queues, lambda queues: queues.ticket >= ticket).curator

    before = queues_of(first)
    assert queues_of(other).state.agent.key == other
    assert queues_of(first) is before


async def test_closed_screens_are_let_go_of(project, open_workspace):
    def drawn():
        gc.collect()
        return sum(type(each).__name__ == "StylesCache" for each in gc.get_objects())

    memories.plain(project)
    async with using(open_workspace()) as person:
        await person.press("H", "q")
        before = drawn()
        await person.press("H", "q", "H", "q", "H", "q")
        assert drawn() <= before + 4


async def test_a_write_or_news_that_ends_after_the_screens_is_no_crash(project, open_workspace):
    memories.plain(project)
    memories.budget(project, 300)
    async with using(workspace := open_workspace()) as person:
        app = person.app
        operation = workspace.approve_lossless(app.state.agent.key, Queue.TRIM)
    app.on_delivered(Delivered(app.view))
    assert await app.attempt(lambda: operation) is operation is not None
