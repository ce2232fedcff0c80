"""The one write path: log the intent, write every file or none, then mark it done."""

import contextlib
import os
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..model.change import Change, Edit
from ..model.errors import RefusedError
from ..model.operation import Description, Operation
from ..model.three_way import Merged, merge_lines
from .database import Database
from .history import History
from .ledger import Ledger, Standings
from .slot import Slot

MergeFile = Callable[[Path, bytes, bytes, bytes], Merged]


class Writer:
    """Every method expects the database's lock to be held."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._history = History(database)
        self._ledger = Ledger(database)
        self._warnings: list[str] = []

    def apply(
        self, change: Change, description: Description, standings: Standings, merge: MergeFile
    ) -> Operation:
        # A move writes its destination before it trims its source.
        edits = [_with_mode(edit) for edit in sorted(change.edits, key=_writing_order)]
        token = secrets.token_hex(4)
        slots = self._slots(edits, token, merge)
        self._warnings = [
            f"{edit.path} has other hard links, which keep the old text."
            for edit in edits
            if edit.path.is_file() and edit.path.stat().st_nlink > 1
        ]
        folders = _missing_folders(slots)
        with self._database.sql:
            number = self._history.add(description, edits, token, folders)
        try:
            for step in (Slot.verify, Slot.stage, Slot.write):
                for slot in slots:
                    step(slot)
        except (OSError, RefusedError) as error:
            whole = self._roll_back(number, slots, folders)
            if whole and isinstance(error, RefusedError):
                raise
            cause = error.strerror if isinstance(error, OSError) else error.message
            outcome = (
                "Nothing was changed." if whole else f"Part of it stands as operation {number}."
            )
            raise RefusedError(f"Could not write {slot.edit.path}: {cause}.", outcome) from error
        with self._database.sql:
            self._history.finish(number)
            self._ledger.set_standings(number, standings)
            for edit in edits:
                self._history.see(description.agent, edit.path, edit.after)
        for slot in slots:
            slot.clear(checked=True)
        _remove_if_empty(change.vacated)
        return replace(self._history.get(number), warnings=tuple(self._warnings))

    def recover(self) -> None:
        """Roll back any change that a crash left half written."""
        for number, token in self._history.unfinished():
            change = self._history.change(number)
            slots = self._slots(change.edits, token, lambda _, *sides: merge_lines(*sides))
            self._roll_back(number, slots, change.vacated)

    def _slots(self, edits: Sequence[Edit], token: str, merge: MergeFile) -> list[Slot]:
        return [
            Slot(edit, f"{token}-{position}", partial(merge, edit.path), self._rescue)
            for position, edit in enumerate(edits)
        ]

    def _roll_back(self, number: int, slots: Sequence[Slot], folders: Iterable[Path]) -> bool:
        """Sources come back before destinations go, so a failure leaves text twice, not nowhere."""
        try:
            whole = all(slot.roll_back() for slot in reversed(slots))
            for slot in slots:
                slot.clear()
        except OSError:
            whole = False
        _remove_if_empty(folders)
        with self._database.sql:
            (self._history.discard if whole else self._history.finish)(number)
        return whole

    def _rescue(self, path: Path, data: bytes) -> None:
        folder = self._database.folder / "rescued"
        folder.mkdir(mode=0o700, exist_ok=True)
        copy = folder / f"{secrets.token_hex(4)}-{path.name[-100:]}"
        copy.write_bytes(data)
        self._warnings.append(
            f"The agent wrote {path} at the same moment. Its version is in {copy}."
        )


def _writing_order(edit: Edit) -> tuple[bool, bool, int]:
    return edit.before is not None, edit.after is None, -edit.growth


def _with_mode(edit: Edit) -> Edit:
    """A deleted file's permissions are kept, so that its undo can give them back."""
    if edit.after is None and edit.path.exists():
        return replace(edit, mode=edit.path.stat().st_mode & 0o777)
    return edit


def _missing_folders(slots: Iterable[Slot]) -> list[Path]:
    parents = (up for slot in slots if slot.edit.after is not None for up in slot.target.parents)
    return [folder for folder in dict.fromkeys(parents) if not os.path.lexists(folder)]


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(set(folders), key=lambda path: -len(path.parts)):
        with contextlib.suppress(OSError):
            folder.rmdir()
