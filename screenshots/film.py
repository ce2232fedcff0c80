"""The demo's story as an animated GIF: one frame for each time that it lingers."""

import asyncio
from pathlib import Path

from PIL import Image
from render import picture

from sevenfold.app.look.choice import Look
from sevenfold.app.tour.app import TourApp
from sevenfold.app.tour.transport import Transport
from sevenfold.demo.stage import Stage
from sevenfold.workspace import Workspace

SIZE = 110, 36
PAINT_SECONDS = 0.25
_LAST_NOTICE_SECONDS, _LAST_FRAME_SECONDS = 1.5, 5.5
#: One more is left for the pixels that a frame shares with the one before.
_COLOURS, _EXACT_COLOURS = 127, 32

Frame = tuple[str, float]


class Camera(Transport):
    """Takes a picture instead of waiting, so a slow machine makes the same film."""

    app: TourApp

    def __init__(self) -> None:
        super().__init__()
        self.frames: list[Frame] = []

    async def hold(self, seconds: float, *, is_stop: bool = False) -> None:
        if seconds:
            await self.app.player.count_queues()
            await asyncio.sleep(PAINT_SECONDS)
            self.frames.append((self.app.export_screenshot(), seconds))


async def film(stage: Stage) -> list[Frame]:
    workspace, camera = Workspace(stage.places), Camera()
    app = camera.app = TourApp(
        workspace, workspace.keys()[0], stage=stage, transport=camera, look=Look("dark", False)
    )
    async with app.run_test(size=SIZE, notifications=True):
        while camera.mode.has_the_keys and app.is_running:
            await asyncio.sleep(0.05)
        if not app.outcome:
            raise SystemExit(f"The story stopped at beat {app.caption.position}.")
        await camera.hold(_LAST_NOTICE_SECONDS)
        app.clear_notifications()
        await camera.hold(_LAST_FRAME_SECONDS)
    return camera.frames


def save_gif(frames: list[Frame], path: Path) -> None:
    pictures = [picture(svg) for svg, _ in frames]
    palette = _palette(pictures[::4])
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [round(seconds * 1000) for _, seconds in frames]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def _palette(pictures: list[Image.Image]) -> Image.Image:
    """One for all frames, so that nothing flickers."""
    width, height = pictures[0].size
    strip = Image.new("RGB", (width, height * len(pictures)))
    for number, each in enumerate(pictures):
        strip.paste(each, (0, number * height))
    # The commonest are the theme's own. The rest are the edges of letters, and may be near misses.
    commonest = sorted(strip.getcolors(2**24), reverse=True)[:_EXACT_COLOURS]
    palette = strip.quantize(_COLOURS - _EXACT_COLOURS, Image.Quantize.MAXCOVERAGE)
    palette.putpalette([part for _, colour in commonest for part in colour] + palette.getpalette())
    return palette
