"""The one write path: log the intent, write every file or none, mark it done, then clear up."""

import contextlib
import os
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...model.change import Change, Edit
from ...model.errors import RefusedError
from ...model.history.operation import Description, Operation
from ...model.paths import real_path
from ...model.progress import listening
from ...model.text.three_way import Merged, merge_lines
from ..database import Database
from ..tables.history import History
from ..tables.ledger import Standings
from ..tables.removed_links import RemovedLinks
from . import system
from .attempt import Attempt, hashes, remove_if_empty
from .first_format import adopt
from .intent import Intent
from .locks import holding
from .rescue import Rescuer
from .slot import Slot, rebased

MergeFile = Callable[[Path, bytes, bytes, bytes], Merged]

_FAILURES = (OSError, sqlite3.Error, RefusedError)
_UNCHANGED = "Nothing was changed."
# Every session tries to recover, so a lock that stays held must not slow each one for long.
_RECOVERY_WAIT = 0.5


class Writer:
    """Every method expects the database's lock to be held."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._state = database.folder
        self._history = History(database)
        self._rescuer = Rescuer(database)
        self._links = RemovedLinks(database.folder)

    def apply(
        self,
        change: Change,
        description: Description,
        standings: Standings,
        merge: MergeFile,
        locks: Sequence[Path] = (),
    ) -> Operation:
        """`locks` are held from before the files are read again until the change has ended."""
        self._rescuer.warnings.clear()
        with contextlib.ExitStack() as held:
            try:
                edits = _by_target(change.edits)
                self._refuse_if_unfinished(edits)
                held.enter_context(system.folders_locked(edits))
                held.enter_context(holding(locks))
                held.enter_context(listening(None))  # From here on there is no stopping.
                edits = {target: _checked(edit, target, merge) for target, edit in edits.items()}
                warnings = [warning for item in edits.items() if (warning := _link_warning(*item))]
                intent = _intent_of(edits, change.vacated, description, standings, locks)
                attempt = self._begin(edits, intent, description, merge)
            except (OSError, sqlite3.Error) as error:
                raise RefusedError(self._explained(error), _UNCHANGED) from error
            try:
                attempt.write([self._links.link_for(edit) for edit in edits.values()])
                attempt.commit(len(edits))
            except _FAILURES as error:
                self._after_failure(attempt, error)
            except KeyboardInterrupt:
                with contextlib.suppress(*_FAILURES):
                    self._end(attempt)
                raise
            else:
                self._clear(attempt.intent)
        warnings += self._rescuer.warnings
        return replace(self._history.get(attempt.number), warnings=tuple(warnings))

    def recover(self) -> None:
        """End any change that a crash left half written. What can't be ended yet stays marked."""
        for number, text in self._history.unfinished():
            # One state folder serves every memory, so one that is out of reach stops no other.
            with contextlib.suppress(*_FAILURES):
                intent, made = self._intent(number, text), self._history.change(number).vacated
                change = Change(tuple(self._history.edits(number)), made)
                # A runtime that locks its files has its own idea of their form, as with JSON.
                merge = _merge_whole if intent.locks else _merge_unless_json
                with (
                    system.folders_locked(map(Path, intent.targets)),
                    holding(intent.locks_in_reach, _RECOVERY_WAIT),
                ):
                    self._end(self._attempt(number, intent, change, merge))
        with contextlib.suppress(*_FAILURES):
            unfinished = " ".join(text for _, text in self._history.unfinished())
            for intent in Intent.marked(self._state):
                if intent.token not in unfinished:
                    with contextlib.suppress(RefusedError), holding(intent.locks_in_reach, 0):
                        self._clear(intent, wait=0)
            self._rescuer.sweep()

    def drop_displaced(self) -> None:
        """Let go of the replaced files that are kept outside the history, as a purge must."""
        self._rescuer.sweep(most=0)

    def _begin(
        self, edits: dict[Path, Edit], intent: Intent, description: Description, merge: MergeFile
    ) -> Attempt:
        change = Change(tuple(edits.values()), _missing_folders(edits))
        intent.mark(self._state)
        try:
            with self._database.sql:
                for edit in change.edits:
                    self._rescuer.see(description.agent, edit.path, edit.before)
                    if edit.after is None:
                        self._links.remember(edit)
                number = self._history.add(description, change.edits, intent.text, change.vacated)
        except _FAILURES:
            intent.unmark(self._state)
            raise
        return self._attempt(number, intent, change, merge)

    def _attempt(self, number: int, intent: Intent, change: Change, merge: MergeFile) -> Attempt:
        slots = [
            Slot(edit, trail, partial(merge, edit.path))
            for edit, trail in zip(change.edits, intent.trails, strict=True)
        ]
        return Attempt(self._database, self._rescuer, number, intent, slots, change.vacated)

    def _intent(self, number: int, text: str) -> Intent:
        if text.startswith("{"):
            return Intent.parse(text)
        agent = self._history.get(number).description.agent
        return adopt(text, agent, self._history.edits(number))

    def _end(self, attempt: Attempt) -> None:
        attempt.commit(attempt.unwind())
        self._clear(attempt.intent)

    def _after_failure(self, attempt: Attempt, error: Exception) -> None:
        """Raises, unless the change could only be finished."""
        standing, outcome = None, "The next start will finish the change or roll it back."
        with contextlib.suppress(*_FAILURES):
            if (standing := attempt.unwind()) == 0:
                outcome = _UNCHANGED
            attempt.commit(standing)
            self._clear(attempt.intent)
            if standing == len(attempt.slots):
                return
            if standing:
                outcome = f"Part of it stands, as operation {attempt.number}."
        if standing == 0 and isinstance(error, RefusedError):
            error.hint = " ".join([error.hint, *self._rescuer.warnings])
            raise error
        hint = " ".join([outcome, *self._rescuer.warnings])
        raise RefusedError(self._explained(error), hint) from error

    def _clear(self, intent: Intent, wait: float | None = None) -> None:
        """The change has ended, so a failure here only leaves work for the next start."""
        with contextlib.suppress(*_FAILURES):
            if self._rescuer.clear(intent, wait):
                remove_if_empty(map(Path, intent.vacated))
                intent.unmark(self._state)

    def _refuse_if_unfinished(self, targets: Iterable[Path]) -> None:
        for number, text in self._history.unfinished():
            if shared := set(self._intent(number, text).targets) & set(map(str, targets)):
                raise RefusedError(
                    f"An earlier change to {min(shared)} was cut short, and can't be ended yet.",
                    "Its files must be writable and closed, and the disk must have room.",
                )

    def _explained(self, error: Exception) -> str:
        if isinstance(error, RefusedError):
            return error.message
        if isinstance(error, OSError):
            return f"Could not write {error.filename or 'the change'}: {error.strerror}."
        return f"Could not write {self._database.path}: {error}."


def _intent_of(
    edits: dict[Path, Edit],
    vacated: Iterable[Path],
    description: Description,
    standings: Standings,
    locks: Iterable[Path],
) -> Intent:
    return Intent(
        secrets.token_hex(8),
        description.agent,
        paths=[str(edit.path) for edit in edits.values()],
        targets=list(map(str, edits)),
        vacated=list(map(str, vacated)),
        standings=dict(standings),
        recorded=hashes(edits.values()),
        locks=list(map(str, locks)),
    )


def _by_target(edits: Sequence[Edit]) -> dict[Path, Edit]:
    """In the order of writing: a move writes its destination before it trims its source."""
    found: dict[Path, Edit] = {}
    for edit in sorted(edits, key=lambda e: (e.before is not None, e.after is None, -e.growth)):
        # A link is written through, but deleted itself: its file may have other readers.
        if edit.after is None:
            target = real_path(edit.path.parent) / edit.path.name
        else:
            target = real_path(edit.path)
        if (other := found.setdefault(target, edit)).after != edit.after:
            raise RefusedError(f"{other.path} and {edit.path} are one file.", "Edit it by hand.")
    return found


def _checked(edit: Edit, target: Path, merge: MergeFile) -> Edit:
    edit = rebased(edit, system.read_settled(target), partial(merge, edit.path))
    # A rename would get past the file's own permissions.
    is_guarded = edit.before is not None and not target.is_symlink()
    if is_guarded and not os.access(target, os.W_OK) and target.exists():
        raise RefusedError(f"{edit.path} is read-only.", _UNCHANGED)
    # A deleted file's permissions are kept, so that its undo can give them back.
    return replace(edit, mode=target.stat().st_mode & 0o777) if edit.after is None else edit


def _link_warning(target: Path, edit: Edit) -> str:
    with contextlib.suppress(FileNotFoundError):
        if target.is_symlink():
            return f"{edit.path} was a link. {real_path(target)}, which it led to, stays."
        if target.stat().st_nlink > 1:
            return f"{edit.path} has other hard links, which keep the old text."
    return ""


def _missing_folders(edits: dict[Path, Edit]) -> tuple[Path, ...]:
    parents = (up for path, edit in edits.items() if edit.after is not None for up in path.parents)
    return tuple(folder for folder in dict.fromkeys(parents) if not os.path.lexists(folder))


def _merge_unless_json(path: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """Recovery has no runtime to ask, and a merge by line can break JSON."""
    if path.suffix == ".json":
        return _merge_whole(path, base, ours, theirs)
    return merge_lines(base, ours, theirs)


def _merge_whole(_: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
    if len({base, ours, theirs}) == 3:
        return Merged(theirs, clean=False)
    return merge_lines(base, ours, theirs)
