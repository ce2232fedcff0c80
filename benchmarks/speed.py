"""Time the commands, and an agent's write to the repainted screen: `python benchmarks/speed.py`."""

import asyncio
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sevenfold.app.app import SevenfoldApp
from sevenfold.places import Places
from sevenfold.workspace import Workspace

#: Name, sections in the pad, topic files.
SIZES = (
    ("8 kB pad, 30 topics", 10, 30),
    ("700 kB pad, 30 topics", 870, 30),
    ("8 kB pad, 2,000 topics", 10, 2000),
)


def build(folder: Path, sections: int, topics: int) -> None:
    chance = random.Random(7)
    syllables = [first + second for first in "bcdfglmnprst" for second in "aeiou"]
    words = ["".join(chance.choices(syllables, k=3)) for _ in range(5000)]

    def bullets() -> str:
        return "".join(f"- {' '.join(chance.choices(words, k=11))}.\n" for _ in range(10))

    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text(
        "".join(f"## Part {n}\n{bullets()}\n" for n in range(sections))
    )
    for number in range(topics):
        (folder / f"topic-{number}.md").write_text(f"# {chance.choice(words)}\n\n{bullets()}")


def command_seconds(folder: Path, name: str) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        command = [sys.executable, "-m", "sevenfold", name, "--json", "-C", str(folder)]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _feed(app: SevenfoldApp) -> list[object]:
    """A write that joins a burst changes its operation, and adds none."""
    return [operation.description for operation in app.view.operations]


async def repaint_seconds(folder: Path) -> float:
    workspace = Workspace(Places.at(folder))
    app = SevenfoldApp(workspace, workspace.states()[0].agent.key)
    times = []
    async with app.run_test(size=(120, 40)) as pilot:
        for number in range(5):
            while not app.is_settled:
                await asyncio.sleep(0.05)
            await pilot.pause(0.5)
            start, queues, feed = time.perf_counter(), app.queues, _feed(app)
            with (folder / "MEMORY.md").open("a") as pad:
                pad.write(f"- Note {number}.\n")
            while _feed(app) == feed:
                await asyncio.sleep(0.001)
            await app.screen.wait_for_refresh()
            times.append(time.perf_counter() - start)
            while app.queues is queues:
                await asyncio.sleep(0.05)
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TIKTOKEN_CACHE_DIR"] = str(Places.at(Path()).vocabularies)
        for name in ("HOME", "CLAUDE_CONFIG_DIR", "SEVENFOLD_HOME", "SEVENFOLD_CLAUDE_MANAGED_DIR"):
            os.environ[name] = str(Path(scratch) / "home")
        os.environ["SEVENFOLD_OFFLINE"] = "1"
        print("| Memory | `status` | `review` | Write to meter and feed |\n|---|---|---|---|")
        for number, (name, sections, topics) in enumerate(SIZES):
            build(folder := Path(scratch) / str(number) / "memory", sections, topics)
            seconds = [command_seconds(folder, command) for command in ("status", "review")]
            seconds.append(asyncio.run(repaint_seconds(folder)))
            print(f"| {name} | " + " | ".join(f"{each:.2f} s" for each in seconds) + " |")


if __name__ == "__main__":
    main()
