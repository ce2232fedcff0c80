"""What is kept for the drafter: the destinations agreed to, and the merges that it drafted."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..model.blocks import digest
from ..model.drafting import Drafted
from ..model.errors import RefusedError
from ..model.snapshot import NewEntry
from . import system

VERSION = 1
_CONSENTS, _MERGES = "drafters.jsonl", "drafts"


def has_consent(state: Path, destination: str) -> bool:
    """Only a digest is stored, since a command line or an address can hold a key."""
    return any(line.get("to") == digest(destination) for line in _lines(state / _CONSENTS))


def give_consent(state: Path, destination: str) -> None:
    if not has_consent(state, destination):
        _write(state / _CONSENTS, [*_lines(state / _CONSENTS), {"to": digest(destination)}])


def drafted_merges(state: Path, agent: str) -> tuple[Drafted, ...]:
    found = []
    for line in _lines(_merges_of(state, agent)):
        with contextlib.suppress(TypeError, KeyError):
            by, members, remark = line["by"], tuple(line["members"]), line["remark"]
            entry = line["entry"] or {}
            if all(isinstance(text, str) for text in (by, remark, *members, *dict.values(entry))):
                found.append(Drafted(by, members, NewEntry(**entry) if entry else None, remark))
    return tuple(found)


def merges_revision(state: Path) -> object:
    """Differs once any agent's drafted merges have been written again."""
    try:
        return {(path.name, path.stat().st_mtime_ns) for path in (state / _MERGES).glob("*.jsonl")}
    except OSError:
        return None


def keep_merges(state: Path, agent: str, merges: Sequence[Drafted]) -> None:
    _write(_merges_of(state, agent), list(map(asdict, merges)))


def discard_merges(state: Path) -> None:
    """They quote memory, so none outlasts a purge."""
    for path in (state / _MERGES).glob("*"):
        system.remove(path)


def _merges_of(state: Path, agent: str) -> Path:
    return state / _MERGES / f"{digest(agent)}.jsonl"


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    """A line that can't be read, or that is of another version, is passed over."""
    with contextlib.suppress(OSError):
        for line in path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, RecursionError):
                if isinstance(found := json.loads(line), dict) and found.get("version") == VERSION:
                    yield found


def _write(path: Path, lines: Sequence[dict[str, Any]]) -> None:
    text = "".join(json.dumps({"version": VERSION, **line}) + "\n" for line in lines)
    staged = path.with_suffix(f".{os.urandom(4).hex()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        system.stage(staged, text.encode(), None, 0o600)
        os.replace(staged, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            system.remove(staged)
        raise RefusedError(f"{path} can't be written: {error.strerror}.") from error
