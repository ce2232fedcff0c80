"""What changed on disk since the last record."""

import os
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..model.change import Edit
from ..model.progress import paced
from ..model.snapshot import Snapshot
from .database import Database
from .tables.blobs import Blobs, content_hash
from .tables.ledger import Ledger
from .tables.sightings import Sightings
from .writing import system

# File times are coarser than the clock.
_CLOCK_SLACK_SECONDS = 2
#: How long a missing file may be about to return: some programs delete one in order to save it.
RETURN_SECONDS = 0.2
#: How long a file that stops in the middle of one of its old lines may be about to go on.
RESUME_SECONDS = 1.0
#: A shorter file that stays open for writing is believed once it has been still for this long.
HELD_SECONDS = 300


@dataclass
class Difference:
    edits: list[Edit] = field(default_factory=list)
    unsettled: set[Path] = field(default_factory=set)
    """Files that may be half written. They are left for a later look."""
    settles_at: float = 0
    """When it is worth looking again."""
    joined: set[Path] = field(default_factory=set)
    """Files that are new to the agent's record without having changed."""
    baseline: set[Path] = field(default_factory=set)
    left: set[Path] = field(default_factory=set)
    """Files of the record that the snapshot lacks, though they have not been deleted."""


class Outside:
    def __init__(self, database: Database) -> None:
        self._blobs, self._ledger = Blobs(database), Ledger(database)
        self._sightings = Sightings(database)
        self._missed: dict[Path, float] = {}
        """When each missing file was first missed."""

    def compare(self, snapshot: Snapshot, among: Collection[Path] | None = None) -> Difference:
        """First sight makes no edits. `among` are the only files that can have changed."""
        agent, found = snapshot.agent.key, Difference()
        known = self._sightings.files_of(agent, among)
        files = snapshot.files
        files = files if among is None else _in_order(files, among)
        first_seen = self._sightings.first_seen(agent)
        # A file that is merely unpinned or unreadable has not been deleted.
        gone = [p for p, key in known.items() if key and p not in snapshot.files]
        deleted = dict.fromkeys(filter(_is_missing, gone))
        found.left = set(gone) - deleted.keys()
        for path in [p for p in self._missed if p in known and p not in deleted]:
            del self._missed[path]
        for path, data in paced((*files.items(), *deleted.items())):
            if known.get(path) == (key := content_hash(data)):
                continue
            last = self._sightings.last(path)
            is_new = first_seen and path not in snapshot.borrowed and _is_newer(path, first_seen)
            if not (last.hash != key if last else is_new):
                found.joined.add(path)
            else:
                before = self._blobs.get(last.hash) if last else None
                edit = Edit(path, before, data, last.mode if last and data is None else None)
                if (moment := self._settles_at(edit)) is not None:
                    found.unsettled.add(path)
                    found.settles_at = max(found.settles_at, moment)
                    continue
                found.edits.append(edit)
            if not first_seen or path in found.joined:
                found.baseline.add(path)
        return found

    def accept(self, snapshot: Snapshot, found: Difference) -> None:
        """Bring the record up to the snapshot."""
        agent = snapshot.agent.key
        self._sightings.add_agent(agent)
        for path in paced((*found.joined, *(edit.path for edit in found.edits))):
            self._sightings.add(agent, path, snapshot.files.get(path))
            self._missed.pop(path, None)
        notes = snapshot.notes.values() if found.baseline else ()
        self._ledger.add_baseline(note.id for note in paced(notes) if note.path in found.baseline)

    def _settles_at(self, edit: Edit) -> float | None:
        """None unless the edit may be a write in progress, and so only looks like a deletion."""
        now = time.time()
        if edit.after is not None:
            return (
                _finished_at(edit.path, edit.before or b"", edit.after) if edit.growth < 0 else None
            )
        folder = next(up for up in edit.path.parents if os.path.lexists(up))
        went = min(_written(folder), self._missed.setdefault(edit.path, now))
        return _unless_past(went + RETURN_SECONDS, now, RETURN_SECONDS)


def _in_order(files: Mapping[Path, bytes], among: Collection[Path]) -> Mapping[Path, bytes]:
    paths = among if len(among) < 2 else filter(among.__contains__, files)
    return {path: files[path] for path in paths if path in files}


def _finished_at(path: Path, before: bytes, after: bytes) -> float | None:
    now = time.time()
    written = _written(path)
    try:
        if system.read_settled(path, wait=0) != after:
            return now
    except system.BusyError:
        return now + RETURN_SECONDS / 2 if abs(now - written) < HELD_SECONDS else None
    except OSError:
        return None
    rest = before.removeprefix(after)
    is_between_lines = after.endswith(b"\n") or (after and rest[:1] in b"\r\n")
    if before.startswith(after) and not is_between_lines:
        return _unless_past(written + RESUME_SECONDS, now, RESUME_SECONDS)
    return None


def _unless_past(moment: float, now: float, longest: float) -> float | None:
    """A time far in the future comes from another clock."""
    return moment if now < moment < now + longest + _CLOCK_SLACK_SECONDS else None


def _is_missing(path: Path) -> bool:
    """So is a link whose file has gone."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _is_newer(path: Path, moment: float) -> bool:
    try:
        return path.stat().st_ctime > moment - _CLOCK_SLACK_SECONDS
    except OSError:
        return True
