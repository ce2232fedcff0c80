"""Gets what an agent wrote during a change into the history, before any file of it is removed."""

import contextlib
from pathlib import Path

from ...model.change import Edit
from ...model.history.alert import AlertKind
from ...model.history.operation import RESCUED, Author, Description
from ...model.text.alignment import bare_lines
from ...model.text.diff import split_lines
from ...model.text.encodings import is_utf8_text
from ..database import Database
from ..tables.alerts import Alerts
from ..tables.blobs import Blobs, content_hash
from ..tables.history import History
from ..tables.sightings import Sightings
from . import system
from .displaced import KEPT_FILES, Displaced
from .intent import Intent
from .slot import Slot
from .trail import Kind

_OURS_REMEMBERED = 5


class Rescuer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._history = History(database)
        self._displaced = Displaced(database.folder)
        self.warnings: list[str] = []

    def see(self, agent: str, path: Path, data: bytes | None) -> None:
        """Enter a version as an outside edit, if it is not the last one seen."""
        last = Sightings(self._database).last(path)
        if last and last.hash != content_hash(data):
            told = Description(
                agent, Author.OUTSIDE, "merged", f"{path.name}, written during a change"
            )
            self._history.add(told, [Edit(path, Blobs(self._database).get(last.hash), data)])
            self._history.see(agent, path, data)

    def record(self, agent: str, slot: Slot, versions: list[bytes]) -> None:
        """Enter what we merged, which a stale save can erase, and each version that we didn't."""
        path, live = slot.edit.path, slot.placed
        if live is None and versions:
            live = _current(path)
        if live is not None:
            self.see(agent, path, live)
        kept = [live or b""]
        for version in versions:
            if slot.lacks(b"\n".join(kept), version):
                self._rescue(agent, path, version, live)
                kept.append(version)

    def clear(self, intent: Intent, wait: float | None = None) -> bool:
        """Remove the temporary files of a change that has ended. False if one has to stay."""
        is_clear = True
        for path, trail in zip(map(Path, intent.paths), intent.trails, strict=True):
            # If the history was started anew after a crash, the target may still be set aside.
            trail.mend(lambda _: False)
            for file in trail.files():
                try:
                    if file.kind not in (Kind.PART, Kind.NONE) and not file.path.is_symlink():
                        self._look_again(intent, path, file.path, wait)
                    system.remove(file.path)
                except OSError:
                    is_clear = False
        return is_clear

    def sweep(self, most: int = KEPT_FILES) -> None:
        self._displaced.sweep(self._rescue_late, most)

    def _look_again(self, intent: Intent, path: Path, file: Path, wait: float | None) -> None:
        status, data = file.stat(), system.read_settled(file, wait)
        if data and content_hash(data) not in intent.recorded:
            self._rescue_late(intent.agent, path, data)
        if status.st_nlink <= 1 and not system.sees_writers(file):
            self._displaced.keep(file, status, intent.agent, path)

    def _rescue_late(self, agent: str, path: Path, version: bytes) -> None:
        with self._database.sql:
            self._rescue(agent, path, version, _current(path))

    def _rescue(self, agent: str, path: Path, version: bytes, live: bytes | None) -> None:
        if version != live:
            summary = f"a version of {path.name} that could not be merged"
            told = Description(agent, Author.OUTSIDE, RESCUED, summary)
            number = self._history.add(told, [self._as_removal(path, version, live)])
            # A late rescue has nobody at hand to warn.
            message = f"A write to {path.name} crossed your change, and is only in the history"
            Alerts(self._database).add(agent, AlertKind.UNMERGED, message, [number])
            self.warnings.append(
                f"The agent wrote {path} at the same moment. Its version is in operation {number}: "
                f"`sevenfold restore {number}` brings it back."
            )

    def _as_removal(self, path: Path, version: bytes, live: bytes | None) -> Edit:
        """The loss of the agent's own lines, so that restoring them leaves our change in force."""
        ours = self._history.touching(path, Author.SEVENFOLD, most=_OURS_REMEMBERED)
        olds = (edit.before for n in ours for edit in self._history.change(n, path).edits)
        known = {line for data in (live, *olds) for line in bare_lines(data)} | {b""}
        rest = b"".join(line for line in split_lines(version) if set(bare_lines(line)) <= known)
        is_lines = live is not None and path.suffix != ".json" and is_utf8_text(version)
        return Edit(path, version, rest if is_lines and rest != version else live)


def strange_versions(slot: Slot) -> list[bytes]:
    """What the slot's temporary files hold besides its two sides. One in use is left for later."""
    versions = []
    for file in slot.trail.files(Kind.OLD, Kind.GAP, Kind.SPARE):
        with contextlib.suppress(OSError):
            versions.append(system.read_settled(file.path, wait=0))
    ours = slot.edit.before, slot.edit.after
    return [version for version in dict.fromkeys(versions) if version and version not in ours]


def _current(path: Path) -> bytes | None:
    try:
        return system.read_settled(path)
    except OSError:
        return None
