"""What is kept for the drafter: the destinations agreed to, and the merges that it drafted."""

import contextlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ...model.blocks import digest
from ...model.drafting import Drafted
from ...model.snapshot import NewEntry
from ..side_files import read_lines, write_lines
from ..writing import system

_CONSENTS, _MERGES = "drafters.jsonl", "drafts"


def has_consent(state: Path, destination: str) -> bool:
    """Only a digest is stored, since a command line or an address can hold a key."""
    return any(line.get("to") == digest(destination) for line in read_lines(state / _CONSENTS))


def give_consent(state: Path, destination: str) -> None:
    if not has_consent(state, destination):
        write_lines(
            state / _CONSENTS, [*read_lines(state / _CONSENTS), {"to": digest(destination)}]
        )


def drafted_merges(state: Path, agent: str) -> tuple[Drafted, ...]:
    found = []
    for line in read_lines(_merges_of(state, agent)):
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
    write_lines(_merges_of(state, agent), list(map(asdict, merges)))


def discard_merges(state: Path) -> None:
    """They quote memory, so none outlasts a purge."""
    for path in (state / _MERGES).glob("*"):
        system.remove(path)


def _merges_of(state: Path, agent: str) -> Path:
    return state / _MERGES / f"{digest(agent)}.jsonl"
