"""Regenerate every picture in screenshots/, or in the folder given, from the demo."""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from film import PAINT_SECONDS, film, save_gif
from render import save_png

from sevenfold.app.app import SevenfoldApp
from sevenfold.app.keyboard.actions import ACTIONS
from sevenfold.app.look.choice import Look
from sevenfold.demo.plot import TRANSLATOR
from sevenfold.demo.script import LEAD, Act
from sevenfold.demo.stage import Stage, staged
from sevenfold.places import Places
from sevenfold.workspace import Workspace

GIF = "demo.gif"
_CLOCK_SECONDS = 14 * 3600
_KEYS = {action.name: action.keys.split(",")[0] for action in reversed(ACTIONS)}


@dataclass(frozen=True)
class Still:
    name: str
    size: tuple[int, int]
    actions: str = ""
    """The names of those whose keys are pressed first."""
    agent: str = LEAD
    theme: str = "dark"
    is_plain: bool = False
    """In ASCII, and with NO_COLOR."""


#: By the act that has just been played.
STILLS = {
    Act.NOTES: (
        Still("p6", (120, 34), "p6_queue down down down"),
        Still("chinese", (120, 34), "down", agent=TRANSLATOR),
    ),
    Act.LESSONS: (
        Still("main", (120, 40), "down down"),
        Still("main-80x24", (80, 24), "down down"),
        Still("light", (120, 34), "down down", theme="light"),
        Still("ascii", (80, 24), "down down", is_plain=True),
        Still("merge", (120, 34), "merge_queue"),
        Still("trim", (120, 34), "trim_queue"),
        Still("palette", (120, 34), "palette"),
    ),
    Act.TIDYING: (
        Still("receipt", (100, 20), "trim_queue receipt"),
        Still("agents", (120, 16), "agents"),
    ),
}
AFTER_THE_STORY = Still("history", (120, 34), "history down down down down down down")


async def take_all(folder: Path) -> None:
    svgs = {}
    with _fresh_stage() as stage:
        frames = await film(stage)
        svgs[AFTER_THE_STORY.name] = await _take(AFTER_THE_STORY, stage)
    with _fresh_stage() as stage:
        for act, stills in STILLS.items():
            _play_through(act, stage)
            for still in stills:
                svgs[still.name] = await _take(still, stage)
    for name, svg in (*svgs.items(), *((GIF, svg) for svg, _ in frames)):
        if f"{tempfile.gettempdir()}/" in svg:
            raise SystemExit(f"{name} would show a path of this machine.")
    folder.mkdir(parents=True, exist_ok=True)
    save_gif(frames, folder / GIF)
    for name, svg in svgs.items():
        save_png(svg, folder / f"{name}.png")
    if folder.samefile(Path(__file__).parent):
        for stale in (path for path in folder.glob("*.png") if path.stem not in svgs):
            stale.unlink()


@contextmanager
def _fresh_stage() -> Iterator[Stage]:
    """In a time zone where it is two in the afternoon, whenever this runs."""
    minutes, seconds = divmod(int(time.time() - _CLOCK_SECONDS) % 86_400, 60)
    os.environ["TZ"] = f"DEMO+{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    time.tzset()
    with staged(Places.at(Path()).vocabularies) as stage:
        stage.is_directed = True
        stage.start()
        yield stage


def _play_through(act: Act, stage: Stage) -> None:
    """Each write is recorded by itself, as if the agents had taken their time."""
    workspace = Workspace(stage.places)
    workspace.record()
    while stage.perform(act):
        workspace.refresh()
        workspace.record()
    workspace.close()


async def _take(still: Still, stage: Stage) -> str:
    workspace = Workspace(stage.places)
    with patch.dict(os.environ, {"NO_COLOR": "1"} if still.is_plain else {}):
        look = Look(still.theme, still.is_plain)
        app = SevenfoldApp(workspace, workspace.keys(still.agent)[0], look=look)
    async with app.run_test(size=still.size) as pilot:
        for key in (None, *map(_KEYS.get, still.actions.split())):
            if key:
                await pilot.press(key)
            while not app.is_settled:
                await pilot.pause(0.05)
            await pilot.pause(PAINT_SECONDS)
        await pilot.pause(4 * PAINT_SECONDS)  # Some screens read the history on a thread.
        return app.export_screenshot()


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    asyncio.run(take_all(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
