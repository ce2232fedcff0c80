"""The draft key, in the app."""

from drafters import MERGED, PAD, SHORT, Handler, configure, server

from sevenfold.curate.proposal import Queue
from sevenfold.drafter import Drafter

import memories
from driving import using

__all__ = ["server"]


async def test_off_then_asked_once_then_a_proposal(project, open_workspace, server, tmp_path):
    pad = memories.plain(project, PAD)
    before = pad.read_text()
    (tmp_path / "state/sevenfold.toml").unlink()
    async with using(open_workspace()) as person:
        await person.press("D")
        await person.until(lambda: "To turn them on" in person.notices)
        configure(url=server.url, model="tiny")
        await person.press("G", "D")
        await person.sees(server.url)
        await person.press("n")
        assert server.requests == []
        await person.press("D")
        await person.sees("cider press, which")
        await person.press("y")
        await person.sees("D shows it")
        assert pad.read_text() == before
        await person.press("D")
        await person.sees("Your model (tiny)")
        await person.press("y")
        await person.until(lambda: SHORT in pad.read_text())


async def test_waiting_cancelling_failing_and_quitting(project, open_workspace, server):
    memories.plain(project, PAD + "\n" + memories.section("Apples"))
    memories.budget(project, 200)
    server.answer = Handler.drip
    async with using(open_workspace()) as person:
        await person.press("t", "D")
        await person.sees("Send this")
        await person.press("y", "q")
        await person.sees("Waiting for tiny")
        await person.until(lambda: server.requests)
        await person.press("t", "D")
        await person.until(server.hung_up.is_set)
        assert "Waiting" not in person.screen
        offline = person.app.screen.shown.id
        server.answer = lambda handler: handler.send("", 429)
        await person.press("D")
        await person.sees("rate limit")
        assert person.app.screen.shown.id == offline
        server.answer = Handler.drip
        server.hung_up.clear()
        await person.press("D")
        await person.until(lambda: len(server.requests) == 3)
    assert server.hung_up.wait(20)


async def test_a_merge_and_an_opinion_move_nothing(project, open_workspace, server):
    pad = memories.plain(project, PAD)
    server.says(MERGED)
    async with using(open_workspace()) as person:
        await person.press("m", "D")
        await person.sees("Write this merged entry")
        await person.press("enter")
        await person.sees("Send this")
        await person.press("y")
        await person.sees("1 of 2")
        assert "Your model" not in person.screen
        await person.sees("D shows it")
        await person.press("D")
        await person.sees("Your model (tiny)")
        await person.press("e", "X", "ctrl+s")
        await person.sees("You edited")
        assert "A model wrote this" in person.screen
        await person.press("n")
        await person.sees("1 of 1")
        assert "model" not in person.screen
        memories.append(pad, "- Never lend the ladder.\n")
        await person.press("p")
        await person.sees("ladder")
        server.says("Verdict: forget\nReason: [b]Junk.")
        await person.press("D")
        await person.sees("tiny says forget (key 4). [b]Junk.")
        assert person.app.screen.shown.idea.verdict == "invariant"


def test_a_merge_drafted_elsewhere_is_news_to_an_open_app(project, open_workspace, server):
    memories.plain(project, PAD)
    workspace = open_workspace()
    drafter = Drafter(workspace, agent := workspace.keys()[0])
    job = drafter.merge(workspace.curator(agent).queue(Queue.MERGE)[0].idea.members)
    before = workspace.history_revision()
    job.finish([MERGED])
    assert workspace.history_revision() != before
