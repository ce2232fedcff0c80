"""Regenerate the screenshots from the demo: `make screenshots`."""

import asyncio
import json
import sys
from pathlib import Path

from render import save_png

from sevenfold.app.app import SevenfoldApp
from sevenfold.demo.stage import staged
from sevenfold.demo.story import NOTES
from sevenfold.places import Places
from sevenfold.workspace import Workspace

#: Name, terminal size, and the keys pressed first.
SCENES = (
    ("main", (120, 32), ["down", "down"]),
    ("main-80x24", (80, 24), []),
    ("codex-160x48", (160, 48), ["[", "3", "space", "down", "space"]),
    ("p6-80x24", (80, 24), ["p"]),
    ("merge", (120, 34), ["m"]),
    ("trim", (120, 34), ["t"]),
    ("sentences-80x24", (80, 24), ["t", "enter"]),
    ("receipt", (120, 24), ["t", "r"]),
    ("proposal", (120, 34), ["t"]),
    ("health", (120, 34), ["C"]),
    ("tell-80x24", (80, 24), ["T"]),
    ("network-80x24", (80, 24), ["5", "down", "down", "down"]),
    ("context", (120, 34), ["i"]),
    ("growth", (120, 34), ["o"]),
    ("agents", (120, 16), ["a"]),
    ("history", (120, 34), ["H", "enter", "down"]),
    ("search-80x24", (80, 24), ["slash", *"pier"]),
    ("openclaw", (120, 36), ["down"] * 5),
)


def collapsed(pad: str) -> str:
    return "".join(pad.splitlines(True)[:8]) + "… rest unchanged …\n"


def condensed(pad: str) -> str:
    start, stop = pad.index("## Gauge API"), pad.index("## Stations")
    short = (
        "## Gauge API\n"
        "- `/v2/stations/{id}/readings`, paged by `cursor`, 50 readings a page.\n"
        "- Bearer token, 1 h, renewed by `survey/auth.py`. Missing = `null`, flooded = `-9999`.\n"
        "- Try not to request more than seven days at once.\n\n"
    )
    return pad[:start] + short + pad[stop:]


def in_openclaw(pad: str, places: Places) -> Places:
    """A workspace whose MEMORY.md is this pad, under a limit that drops its middle."""
    folder = places.home / ".openclaw" / "workspace"
    folder.mkdir(parents=True)
    files = {
        "MEMORY.md": pad,
        "AGENTS.md": "Keep the harbour's tide tables. Ask before you publish one.\n",
        "SOUL.md": "Be brief, and give each height with its datum.\n",
        "IDENTITY.md": "- Name: Marram\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    settings = {"agents": {"defaults": {"bootstrapMaxChars": 2300}}}
    folder.with_name("openclaw.json").write_text(json.dumps(settings))
    return Places.at(folder, places.environ)


#: What the agent does to its pad before a scene.
REWRITES = {"history": collapsed, "receipt": condensed}


async def take(name: str, size: tuple[int, int], keys: list[str], folder: Path) -> None:
    with staged(Places.at(Path()).vocabularies) as stage:
        workspace = Workspace(stage.places)
        workspace.record()
        for _ in NOTES:
            next(stage.script)
            workspace.refresh()
            workspace.record()
        if name in REWRITES:
            pad = workspace.states()[0].memory.pads[0]
            pad.write_text(REWRITES[name](pad.read_text()))
            workspace.refresh()
            workspace.record()
        if name == "proposal":
            lead = workspace.states()[0]
            pad = lead.memory.pads[0]
            shorter = condensed(pad.read_text()).encode()
            workspace.propose(lead.agent.key, pad, shorter, "The API notes are too wordy.")
        if name == "openclaw":
            pad = workspace.states()[0].memory.pads[0]
            workspace = Workspace(in_openclaw(pad.read_text(), stage.places))
        app = SevenfoldApp(workspace, workspace.states()[0].agent.key)
        async with app.run_test(size=size, notifications=True) as pilot:
            for key in [None, *keys]:
                if key:
                    await pilot.press(key)
                while not app.is_settled:
                    await pilot.pause(0.05)
                await pilot.pause(0.2)
            save_png(app.export_screenshot(), folder / f"{name}.png")


if __name__ == "__main__":
    for scene in SCENES:
        asyncio.run(take(*scene, Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
