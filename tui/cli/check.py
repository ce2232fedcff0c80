"""Fail on cut text, a broken limit, an unloadable entry or a secret."""

import contextlib
import os
import subprocess
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..curate.health.failures import Failure, Fault, cuts_elsewhere, failures, without
from ..curate.state import MemoryState
from ..model.errors import NoMemoryError, UsageError
from ..model.paths import real_path, shown
from ..model.progress import reported
from ..model.visible import counted, one_line
from ..places import Places
from ..settings import FILE_NAME
from .options import add_budget, add_json, open_workspace
from .output import emit, emit_json
from .progress_line import with_progress

FOUND_SOMETHING = 1
_MOST_LINES = 12
_GIT_SECONDS = 10


@dataclass(frozen=True)
class _Found:
    failure: Failure
    agents: list[str]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        type=Path,
        help="only what these files or folders have a share in, as a commit hook wants",
    )
    parser.add_argument(
        "--repository",
        action="store_true",
        help="leave out files that are outside the repository or ignored by git, "
        "and pass if it has no memory",
    )
    add_budget(parser)
    add_json(parser)


@with_progress
def run(options: Namespace) -> int:
    places = Places.at(options.folder)
    named = [_existing(file, places) for file in options.files]
    states = _states(options, named)
    if any(path.name == FILE_NAME for path in named):  # A new budget bears on every file.
        named = []
    found = _gathered(states, named, places.project if options.repository else None)
    if options.json:
        tokenizer = states[0].tokenizer if states else None
        emit_json(
            {
                "tokenizer": tokenizer and {"name": tokenizer.name, "exact": tokenizer.exact},
                "agents": [state.agent.name for state in states],
                "problems": list(map(_json, found)),
            }
        )
    elif found:
        _print(found, places.start)
    else:
        agents = ", ".join(state.agent.name for state in states)
        emit(one_line(f"No problems. Checked: {agents}." if states else "No memory here."))
    return FOUND_SOMETHING if found else 0


def _existing(file: Path, places: Places) -> Path:
    path = next(filter(os.path.lexists, (places.start / file, file)), None)
    if path is None:
        raise UsageError(f"{file}: no such file.")
    return real_path(path.parent) / path.name if path.name not in ("", "..") else real_path(path)


def _states(options: Namespace, named: Sequence[Path]) -> list[MemoryState]:
    """Discovery looks only upward, so a memory in a subfolder is found from its own files."""
    states: dict[str, MemoryState] = {}
    nothing: list[NoMemoryError] = []

    def look(folder: Path) -> None:
        try:
            for state in open_workspace(Namespace(**vars(options) | {"folder": folder})).states():
                states.setdefault(state.agent.key, state)
        except NoMemoryError as error:
            nothing.append(error)

    look(options.folder)
    seen = {Places.at(options.folder).start}
    for path in named:
        folder = path if path.is_dir() else path.parent
        if folder in seen or not (path.is_dir() or path.suffix.lower() in (".md", ".json")):
            continue
        if not any(path in state.snapshot.files for state in states.values()):
            seen.add(folder)
            look(folder)
    if not states and not options.repository:
        raise nothing[0]
    chosen = [state for state in states.values() if options.agent in (None, state.agent.name)]
    if options.agent and not chosen:
        names = ", ".join(state.agent.name for state in states.values()) or "none"
        raise UsageError(f"No agent here is called {options.agent!r}.", f"The agents are: {names}.")
    return chosen


def _gathered(states: list[MemoryState], named: Sequence[Path], root: Path | None) -> list[_Found]:
    """A file that several agents load is reported once."""
    found: dict[object, _Found] = {}
    wanted = {*named, *map(real_path, named)}
    for state in reported("Checking agents", states):
        private: Collection[Path] = ()
        if root:
            files = state.snapshot.files
            private = _private({*files, *(each.path for each in state.snapshot.problems)}, root)
            state = without(state, [path for path in private if path in files])
        for failure in (*failures(state), *(cuts_elsewhere(state) if named else ())):
            is_private = failure.path in private or (root and not failure.path.is_relative_to(root))
            if is_private or (named and not _concerns(state, failure, wanted)):
                continue
            place = failure.level or (failure.line, failure.cause)
            key = failure.kind, state.target(failure.path), place
            agents = found.setdefault(key, _Found(failure, [])).agents
            agents += [state.agent.name] * (state.agent.name not in agents)
    return sorted(found.values(), key=lambda each: [*Fault].index(each.failure.kind))


def _private(paths: Collection[Path], root: Path) -> set[Path]:
    """Those that another clone would not have."""
    inside = [path for path in paths if path.is_relative_to(root)]
    ignored = b""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        ignored = subprocess.run(
            ["git", "check-ignore", "--stdin", "-z"],
            input=b"\0".join(map(os.fsencode, inside)),
            cwd=root,
            capture_output=True,
            timeout=_GIT_SECONDS,
            check=False,
        ).stdout
    return {*paths} - {*inside} | {Path(os.fsdecode(name)) for name in ignored.split(b"\0") if name}


def _concerns(state: MemoryState, failure: Failure, wanted: set[Path]) -> bool:
    layer = state.snapshot[failure.level].holders if failure.level else ()
    paths = {failure.path, *(holder.path for holder in layer)}
    paths.update([*map(state.target, paths)])
    # A broken entry can be a folder.
    is_below = any(failure.path in path.parents for path in wanted)
    return is_below or any(not wanted.isdisjoint((path, *path.parents)) for path in paths)


def _json(found: _Found) -> dict[str, object]:
    failure = found.failure
    return {
        "path": str(failure.path),
        "line": failure.line,
        "kind": failure.kind,
        "message": failure.cause,
        "cause": failure.cause,
        "remedy": failure.remedy,
        "agent": found.agents[0],
        "agents": found.agents,
    }


def _print(found: Sequence[_Found], start: Path) -> None:
    """Where there are many, each kind gets its turn, so that one does not hide the others."""
    counts: Counter[Fault] = Counter()
    turns = []
    for number, each in enumerate(found):
        counts[each.failure.kind] += 1
        turns.append((counts[each.failure.kind], number))
    for number in sorted(number for _, number in sorted(turns)[:_MOST_LINES]):
        failure = found[number].failure
        counts[failure.kind] -= 1
        where = f"{shown(failure.path, start)}:{failure.line}"
        emit(one_line(f"{where}: {failure.cause.rstrip('.')}. {failure.remedy}"))
    if left := counts.total():
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in counts.items() if count)
        emit(f"And {counted(left, 'more problem')} ({kinds}). --json lists them all.")
