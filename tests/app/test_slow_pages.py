"""In a large memory a proposal's page comes later than its row, and no key may outrun it."""

import threading

import pytest

from sevenfold.app.screens.overlays.waiting import WaitingSheet, patiently
from sevenfold.model.progress import Cancelled, report

import memories
from driving import using
from memories import RULE, section


@pytest.fixture
def pad(project, monkeypatch):
    monkeypatch.setattr("sevenfold.app.background.awaited._MOST_BYTES", 0)
    memories.budget(project, 30)
    return memories.plain(project, f"{section('Pears')}\n{section('Plums')}\n## Rules\n\n{RULE}\n")


async def test_a_proposal_is_not_approved_before_its_page_is_drawn(
    pad, open_workspace, monkeypatch
):
    from sevenfold.app.screens.queues import queue_view

    may_finish, page_of = threading.Event(), queue_view.page_of
    monkeypatch.setattr(queue_view, "page_of", lambda p: may_finish.wait(20) and page_of(p))
    before = pad.read_text()
    async with using(open_workspace()) as person:
        await person.pilot.press("t")
        await person.sees("Working out its receipt")
        await person.pilot.press("j", "y")
        await person.sees("2 of ")
        assert "still being worked out" in person.notices
        assert pad.read_text() == before
        assert person.app.are_queues_current and not person.app.is_settled

        may_finish.set()
        await person.sees("lossless")
        (second,) = person.app.screen.shown.change.edits[:1]
        await person.press("y")
        assert second.path.read_bytes() == second.after


async def test_a_long_wait_shows_its_progress_and_escape_stops_its_thread(pad, open_workspace):
    stopped, results = threading.Event(), []

    def work():
        try:
            while not stopped.wait(0.01):
                report("Counting pears", 3, 12)
        except Cancelled:
            stopped.set()
            raise

    async with using(open_workspace()) as person:
        await patiently(person.app, "Starting", work, results.append)
        await person.sees("3 of 12")
        await person.press("escape")
        await person.until(stopped.is_set)
        await patiently(
            person.app, "Starting", lambda: not threading.Event().wait(0.2), results.append
        )
        await person.until(lambda: results)
        assert results == [True]
        assert not isinstance(person.app.screen, WaitingSheet)


async def test_a_page_that_changed_under_a_sheet_is_decided_once_that_closes(pad, open_workspace):
    async with using(open_workspace()) as person:
        await person.press("t")
        queue, first = person.app.screen, person.app.screen.shown.id
        await person.press("enter", "space")
        await person.until(lambda: queue.shown.id != first)
        assert queue.ready_at is None
        await person.press("escape")
        assert queue.ready_at is not None
