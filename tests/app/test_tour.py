"""The demo's story, played headless on its real files, and the viewer's hold on it."""

import asyncio
import contextlib
import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from rich.cells import cell_len

from sevenfold.app.tour.app import TourApp
from sevenfold.app.tour.beats import BEATS
from sevenfold.app.tour.transport import Mode, Transport
from sevenfold.cli.main import main
from sevenfold.demo.plot import DIARY, DROPPED_RULE, TIDYINGS
from sevenfold.demo.script import Act
from sevenfold.demo.stage import staged
from sevenfold.places import Places
from sevenfold.workspace import Workspace

from driving import Person, Terminal

FAST = 1000


class Viewer(Person):
    async def until(self, condition):
        """The pilot's own pause works the app hard, and these waits are long."""
        await self.app.player.hands.until(condition)


class Watched(Transport):
    """Notes what is on the screen, on disk and in the history at each stop of the story."""

    def __init__(self):
        super().__init__(FAST)
        self.person, self.stops = None, {}

    async def hold(self, seconds, *, is_stop=False):
        if is_stop:
            app = self.person.app
            await self.person.until(lambda: app.caption.line in self.person.screen)
            self.stops[BEATS[app.beat].title] = moment(app)
        await super().hold(seconds, is_stop=is_stop)


def pad_of(app):
    return app.player.stage.network.layout("lead").pad


def approvals(app):
    told = (operation.description for operation in reversed(app.workspace.log()))
    return [each.action for each in told if each.author == "sevenfold"]


def moment(app):
    facts, layout = app.player.facts, app.player.stage.network.layout("lead")
    return {
        "pad": layout.pad.read_text("utf-8"),
        "entries": len(list(layout.knowledge.iterdir())),
        "sent": facts.tokens,
        "fill": facts.pad.fill,
        "approved": approvals(app),
    }


@contextlib.asynccontextmanager
async def watching(transport, *, after_the_rewrite=False, keys=None):
    with staged(Places.at(Path()).vocabularies) as stage:
        while after_the_rewrite and stage.act < Act.TIDYING:
            next(stage.script)
        workspace = Workspace(stage.places)
        workspace.settings = replace(workspace.settings, keys=keys or {})
        if after_the_rewrite:
            workspace.record()
            stage.perform(Act.TIDYING)
            workspace.refresh()
            workspace.record()
        app = TourApp(workspace, workspace.keys()[0], stage=stage, transport=transport)
        stage.start()
        person = transport.person = Viewer(app, None)
        async with app.run_test(size=(80, 24)) as person.pilot:
            yield person


async def ending(person):
    app = person.app
    while app.transport.mode.has_the_keys and app.is_running:
        await asyncio.sleep(0.05)
    assert app.transport.mode is Mode.ENDED, person.screen


async def test_the_story_plays_to_its_end_on_real_files(vocabularies):
    transport = Watched()
    async with watching(transport) as person:
        await ending(person)
        app, stops = person.app, transport.stops
        end = moment(app)
        log = next(pad_of(app).parents[1].rglob("session_log.md")).read_text("utf-8")
        await person.sees(app.outcome)
        assert "run `sevenfold`" in person.screen
        assert not app.state.is_pending
    assert list(stops) == [beat.title for beat in BEATS]
    start, swollen, full, tidied, caught, restoring, merging, trimming, telling = stops.values()
    assert start["fill"] < 1 < 2 < swollen["fill"]
    assert (swollen["entries"], full["entries"]) == (5, 10)
    assert start["sent"] * 2 < swollen["sent"] < full["sent"]
    assert DROPPED_RULE in full["pad"]
    for before_approval in (tidied, caught, restoring):
        assert DROPPED_RULE not in before_approval["pad"]
        assert before_approval["approved"] == []
    assert DROPPED_RULE in merging["pad"]
    assert TIDYINGS[0][1] in merging["pad"]
    assert trimming["entries"] == 6
    assert telling["fill"] <= 1
    assert telling["sent"] == tidied["sent"], "no saving is claimed before the agent reloads"
    assert end["sent"] < full["sent"] / 2
    assert (end["approved"].count("merge"), len(end["approved"])) == (3, 6)
    assert DROPPED_RULE in end["pad"]
    assert "Never backfill without a backup." in end["pad"]
    assert all(line.strip() in log + end["pad"] for line in DIARY[1].splitlines()[1:])
    assert app.outcome.startswith(f"{full['sent']:,} → {end['sent']:,} tokens a turn")
    assert app.outcome.endswith("10 → 6 entries · 1 rule restored")
    assert cell_len(app.outcome) < 78
    assert not pad_of(app).exists()


async def test_a_pause_holds_the_agents_too_and_a_step_goes_to_the_next_stop():
    async with watching(Transport(FAST, Mode.PAUSED)) as person:
        app, stage = person.app, person.app.player.stage
        await person.sees("seven layers. It costs")
        assert "space resume" in person.screen
        await person.pilot.press("full_stop")
        await person.until(lambda: app.transport.mode is Mode.PAUSED and stage.writes)
        await person.sees("retried the import")
        heartbeat = stage.network.layout("lead").heartbeat
        beats = set()
        # Left to themselves, the agents would write at the second beat of their hearts.
        await person.until(lambda: beats.add(heartbeat.read_text()) or len(beats - {""}) > 3)
        assert stage.writes == 1
        await person.pilot.press("space")
        await person.until(lambda: stage.writes > 1)


async def test_a_viewer_who_takes_over_gets_no_key_pressed_for_them():
    class Interrupted(Transport):
        async def hold(self, seconds, *, is_stop=False):
            app = self.person.app
            if app.player.hands.doing == "restores the rule" and not self.has_interrupted:
                self.has_interrupted = True
                app.simulate_key("x")  # It reaches the app just before the story's own key.
                return
            await super().hold(seconds, is_stop=is_stop)

    transport = Interrupted(FAST)
    transport.has_interrupted = False
    async with watching(transport, after_the_rewrite=True) as person:
        app, stage = person.app, person.app.player.stage
        await person.sees("Your turn")
        await person.until(lambda: "Imported batch 1" in pad_of(app).read_text("utf-8"))
        assert app.last_key.key == "x"
        assert approvals(app) == []
        assert DROPPED_RULE not in pad_of(app).read_text("utf-8")
        assert "ctrl+r" in person.screen
        assert not stage.is_directed


async def test_it_resumes_from_whatever_the_viewer_did_and_with_their_keys():
    keys = {"approve": ("f2",), "trim_queue": ("z",), "tell": (), "demo_resume": ("f5",)}
    async with watching(
        Transport(FAST, Mode.TAKEN_OVER), after_the_rewrite=True, keys=keys
    ) as person:
        app = person.app
        await person.sees("Try z to see what a rewrite has dropped")
        # They let the rewrite stand, make one merge, mark an entry, and wander off.
        await person.press("z", "f2", "m", "f2", "q", "3", "space", "]", "slash", "a")
        await person.pilot.press("f5")
        await ending(person)
        end = moment(app)
        assert DROPPED_RULE not in end["pad"]
        assert (end["entries"], end["approved"].count("merge")) == (6, 3)
        assert end["fill"] <= 1
        assert not app.state.is_pending
        assert app.outcome.endswith("1 rule left out")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_that_is_closed_leaves_no_scratch_folder(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with Terminal(sys.executable, "-m", "sevenfold", "demo", "--paused", "--ascii") as terminal:
        terminal.wait_for("Paused")
        assert list(scratch.iterdir())
        closed, terminal.master = terminal.master, os.open(os.devnull, os.O_RDWR)
        os.close(closed)
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.finish() is not None
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("speed", ["0", "-1", "nan", "fast"])
def test_a_speed_that_makes_no_sense_is_refused(speed, capsys):
    with pytest.raises(SystemExit):
        main(["demo", "--speed", speed])
    assert "is not a number from 0.1 to 1000" in capsys.readouterr().err
