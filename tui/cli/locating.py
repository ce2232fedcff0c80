"""Which block or entry a PLACE on the command line means."""

from collections.abc import Sequence
from pathlib import Path

from ..curate.curator import Curator
from ..curate.state import MemoryState
from ..model.blocks import Block, Kind, normalise
from ..model.errors import UsageError
from ..model.layers import Level
from ..model.paths import real_path
from ..model.snapshot import Entry

Found = tuple[MemoryState, Block | Entry]


def locate(curators: Sequence[Curator], place: str, folder: Path, *, phrases: bool) -> Found:
    """FILE:LINE, an entry's id, title or file, or with `phrases` some words of one block.

    A file's own path can lead to any of the agents. All else means the first.
    """
    main, states = curators[0], [curator.state for curator in curators]
    name, _, line = place.rpartition(":")
    is_line = bool(name) and line.isdecimal()
    if is_line and (paths := _files_meant(states, Path(name), folder)):
        return _at(states, _only(paths, Path(name)), line)
    try:
        return main.state, main.entry_named(place)
    except UsageError as error:
        if phrases:
            return main.state, _with_phrase(main.state, place)
        if is_line:
            raise _unclear([], Path(name)) from error
        hint = "Give FILE:LINE for a block, or an entry's id, title or file name."
        raise UsageError(error.message, hint) from error


def check_unambiguous(curators: Sequence[Curator], place: str, folder: Path) -> None:
    """For a command that edits the line: one read in another agent's file is another block."""
    name, _, line = place.rpartition(":")
    if not (name and line.isdecimal()):
        return
    owners = {path: c.state.agent for c in reversed(curators) for path in c.state.snapshot.files}
    paths = _at_path(Path(name), [*owners], folder) or _ending_in(Path(name), [*owners])
    if len(names := sorted({owners[path].name for path in paths})) > 1:
        raise UsageError(
            f"More than one agent has a file called {name!r}: {', '.join(names)}.",
            "Name one with --agent, or give the file's whole path.",
        )


def file_called(name: Path, paths: Sequence[Path], folder: Path) -> Path:
    """By its path, or else by the end of it."""
    return _only(_at_path(name, paths, folder) or _ending_in(name, paths), name)


def _files_meant(states: Sequence[MemoryState], name: Path, folder: Path) -> list[Path]:
    main = states[0]
    loaded = [document.path for _, document in main.snapshot.documents()]
    own = list(dict.fromkeys([*loaded, *main.snapshot.files]))
    every = list(dict.fromkeys([*own, *(path for s in states for path in s.snapshot.files)]))
    return (
        _at_path(name, every, folder)
        or [path for path in own if main.agent.label(path) == name.as_posix()]
        or _ending_in(name, loaded)
        or _ending_in(name, every)
    )


def _at_path(name: Path, paths: Sequence[Path], folder: Path) -> list[Path]:
    meant = {real_path(name), real_path(folder / name)}
    return [path for path in paths if real_path(path) in meant][:1]


def _ending_in(name: Path, paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path.parts[-len(name.parts) :] == name.parts]


def _only(paths: Sequence[Path], name: Path) -> Path:
    if len(paths) != 1:
        raise _unclear(paths, name)
    return paths[0]


def _unclear(paths: Sequence[Path], name: Path) -> UsageError:
    problem = "More than one file" if paths else "No file"
    return UsageError(f"{problem} that fits is called {str(name)!r}.", "Give its whole path.")


def _at(states: Sequence[MemoryState], path: Path, line: str) -> Found:
    holders = [s for s in states if s.snapshot.level_of(path)]
    state = (holders or [s for s in states if path in s.snapshot.files])[0]
    if any(e.path == path and e.key != str(path) for e in state.snapshot[Level.CODEX].entries):
        raise UsageError(f"{path} holds several entries.", "Give one's id or title instead.")
    document = next((d for _, d in state.snapshot.documents() if d.path == path), None)
    number = int(line[:12])
    for block in document.blocks if document else state.draft().blocks(path):
        if block.line <= number <= block.last_line:
            return state, block
    label = state.agent.label(path)
    raise UsageError(f"{label} has no text at line {line}: it is blank, or past its end.")


def _with_phrase(state: MemoryState, place: str) -> Block:
    phrase, notes = normalise(place).casefold(), state.snapshot.notes.values()
    found = [note for note in notes if phrase and phrase in normalise(note.text).casefold()]
    # A rule that a trim kept is in an entry too, and it is the loaded copy that is meant.
    found = [note for note in found if note.kind is not Kind.ENTRY] or found
    if len(found) != 1:
        problem = f"{len(found):,} blocks match" if found else "No file, entry or block matches"
        raise UsageError(f"{problem} {place!r}.", "Give FILE:LINE, or an entry's title.")
    return found[0]
