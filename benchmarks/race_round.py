"""One round of `race.py`: a fresh memory, an agent that writes to it, and the count afterwards."""

import contextlib
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

from sevenfold.curate.proposal import Proposal, Queue, Verdict
from sevenfold.model.errors import RefusedError
from sevenfold.model.history.operation import Author
from sevenfold.places import Places
from sevenfold.store.database import Database
from sevenfold.store.tables.history import History
from sevenfold.store.writing import system
from sevenfold.store.writing.writer import Writer
from sevenfold.workspace import Workspace

_MARK = re.compile(rb"Mark m(\d+)m")
_TOPICS = {
    "pump-limits": "The irrigation pump moves 60 litres a minute.",
    "pump-restart": "The irrigation pump restarts a minute after a stall.",
    "frost-dates": "Late frosts come until mid May.",
}
_REFUSALS_IN_A_ROW = 4
#: How often the agent is woken as a change begins, and just before a swap.
_AT_A_CHANGE, _AT_A_SWAP = 0.1, 0.25

Window = tuple[float, float]


def play(folder: Path, path: str, style: str, seed: int, wanted: int) -> Counter[str]:
    """Until `wanted` operations are applied, or the memory has nothing left that can be."""
    pad, *topics = _build(folder / "memory")
    names = ("HOME", "CLAUDE_CONFIG_DIR", "SEVENFOLD_HOME", "SEVENFOLD_CLAUDE_MANAGED_DIR")
    os.environ.update(dict.fromkeys(names, str(folder / "home")), SEVENFOLD_OFFLINE="1")
    os.environ["SEVENFOLD_PORTABLE_WRITES"] = str(int(path == "portable"))
    workspace = Workspace(Places.at(folder), tokenizer="estimate", budget=250)
    workspace.record()
    command = [sys.executable, Path(__file__).with_name("race_agent.py"), style, str(seed)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*command, pad, *topics[:2]], **pipes) as agent:
        agent.stdout.readline()
        with _provoked(agent, random.Random(seed), path == "control") as (changes, swaps):
            counts = _decide(workspace, wanted)
        told = json.loads(agent.communicate()[0])
    time.sleep(2 * system.QUIET_SECONDS)
    workspace.refresh()
    operations = workspace.log()
    workspace.close()

    live = set().union(*(_marks(file.read_bytes()) for file in pad.parent.rglob("*.md")))
    missing = {number for number, _, _ in told["writes"]} - live
    kept, erased = set(), set()
    with contextlib.closing(Database(workspace.places.state)) as database:
        for operation in operations:
            said = operation.description
            for edit in History(database).edits(operation.id):
                kept |= _marks(edit.before) | _marks(edit.after)
                # It was in the live file, and then the agent saved a text that it had read earlier.
                if said.author is Author.OUTSIDE and said.action != "rescued":
                    erased |= _marks(edit.before) - _marks(edit.after)
    counts.update(
        writes=len(told["writes"]),
        during=_landed(told["writes"], changes),
        at_swap=_landed(told["writes"], swaps),
        missing=len(missing),
        erased=len(missing & erased),
        unrecoverable=len(missing - kept),
        no_pad=told["no_pad"],
        litter=len(list(pad.parent.rglob(".sevenfold-*"))),
    )
    return counts


def _build(folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    parts = ["# Orchard\n\n## Rules\n\n- Always log the harvest in kilograms.\n"]
    for crop in ("Apples", "Pears"):
        rows = (
            f"- {crop} row {n} yielded {n * 37} kg across {n + 3} terraces.\n" for n in range(9)
        )
        parts.append(f"## {crop}\n\n{''.join(rows)}")
    parts.append("## Index\n\n" + "".join(f"- [{n}]({n}.md) — {s}\n" for n, s in _TOPICS.items()))
    files = {"MEMORY": "\n".join([*parts, "## Now\n\n- The cider press has 4 trays.\n"])}
    files |= {name: f"# {name}\n\n{summary}\n\n" for name, summary in _TOPICS.items()}
    for name, text in files.items():
        (folder / f"{name}.md").write_text(text, "utf-8")
    return [folder / f"{name}.md" for name in files]


def _decide(workspace: Workspace, wanted: int) -> Counter[str]:
    """Approve a merge, a trim and a P6 verdict in turn, and undo each."""
    counts: Counter[str] = Counter()
    queues, standing, in_a_row = itertools.cycle(Queue), None, 0
    while counts["applied"] < wanted and in_a_row < _REFUSALS_IN_A_ROW:
        try:
            if standing:
                workspace.undo(standing.id)
                standing = None
            elif proposal := _proposal(workspace, next(queues)):
                standing = workspace.approve([proposal])
            else:
                in_a_row += 1
                continue
        except RefusedError:
            counts["refused"] += 1
            in_a_row += 1
        else:
            counts["applied"] += 1
            in_a_row = 0
    return counts


def _proposal(workspace: Workspace, queue: Queue) -> Proposal | None:
    """Only moves, so that a mark which is in no live file was not removed on purpose."""
    curator = workspace.curator(workspace.states()[0].agent.key)
    if queue is Queue.P6:
        notes = [n for n in curator.state.snapshot.notes.values() if n.text.startswith("- ")]
        found = curator.ways(curator.classify(notes[-1]), Verdict.SESSION_LOG) if notes else []
    else:
        found = curator.queue(queue)
    return next((proposal for proposal in found if proposal.change.edits), None)


@contextlib.contextmanager
def _provoked(
    agent: subprocess.Popen[bytes], chance: random.Random, is_control: bool
) -> Iterator[tuple[list[Window], list[Window]]]:
    """Wake the agent at the worst moments. Yields the times of the changes, and of the swaps."""

    def timed(function: Callable[..., object], windows: list[Window], odds: float) -> object:
        def wrapper(*arguments: object) -> object:
            start = time.monotonic()
            if chance.random() < odds:
                agent.stdin.write(b".")
                time.sleep(chance.uniform(0, 0.0005))
            try:
                return function(*arguments)
            finally:
                windows.append((start, time.monotonic()))

        return wrapper

    changes, swaps = [], []
    swap_in = _replace_plainly if is_control else system.swap_in
    with (
        patch.object(Writer, "apply", timed(Writer.apply, changes, _AT_A_CHANGE)),
        patch.object(system, "swap_in", timed(swap_in, swaps, _AT_A_SWAP)),
    ):
        yield changes, swaps


def _replace_plainly(new: Path, target: Path, displaced: Path) -> None:
    """The control: the usual atomic save with a last-moment backup, which must show losses."""
    shutil.copyfile(target, displaced)
    os.replace(new, target)


def _marks(data: bytes | None) -> set[int]:
    return set(map(int, _MARK.findall(data or b"")))


def _landed(writes: list[tuple[int, float, float]], windows: list[Window]) -> int:
    return sum(any(a <= end and start <= b for a, b in windows) for _, start, end in writes)
