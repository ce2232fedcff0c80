"""A change that has been logged as unfinished, from there until it is whole or absent."""

import contextlib
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.change import Edit
from ...model.errors import StaleError
from ..database import Database
from ..tables.blobs import content_hash
from ..tables.history import History
from ..tables.ledger import Ledger
from . import system
from .intent import Intent
from .rescue import Rescuer, strange_versions
from .slot import Slot


class Attempt:
    def __init__(
        self,
        database: Database,
        rescuer: Rescuer,
        number: int,
        intent: Intent,
        slots: Sequence[Slot],
        folders_made: Sequence[Path],
    ) -> None:
        self.number = number
        self.intent = intent
        self.slots = slots
        self._database = database
        self._history = History(database)
        self._rescuer = rescuer
        self._folders_made = folders_made

    def write(self, links: Sequence[str | None]) -> None:
        # Everything is staged first, so that a full or read-only disk stops us before any swap.
        for slot, link in zip(self.slots, links, strict=True):
            with _naming(slot):
                slot.stage(link)
        for slot in self.slots:
            with _naming(slot):
                slot.write()
        self._sync()
        if any(slot.may_hide_a_writer for slot in self.slots):
            time.sleep(system.QUIET_SECONDS)
        # A writer that was on its way into a file as we swapped it has arrived by now.
        for slot in self.slots:
            with _naming(slot):
                slot.catch_up()

    def unwind(self) -> int:
        """Roll back or, if the agent has built on the change, finish. Returns the edits that stand.

        Those are always the first ones, so if neither can be done, text is twice and not nowhere.
        """
        for slot in self.slots:
            slot.mend()
        standing = len(self.slots)
        while standing and _reverts(self.slots[standing - 1]):
            standing -= 1
        while 0 < standing < len(self.slots) and _goes_in(self.slots[standing]):
            standing += 1
        remove_if_empty(self._folders_made)
        self._sync()
        return standing

    def commit(self, standing: int) -> None:
        """End the operation. Only then may its temporary files go."""
        history, agent = self._history, self.intent.agent
        edits = [slot.edit for slot in self.slots]
        versions = [strange_versions(slot) for slot in self.slots]
        recorded = hashes(edits, *(version for found in versions for version in found))
        ended = replace(self.intent, recorded=recorded)
        if standing < len(edits):
            ended = replace(ended, vacated=list(map(str, self._folders_made)))
        ended.mark(self._database.folder)
        with self._database.sql:
            if standing == len(edits):
                history.finish(self.number)
                Ledger(self._database).set_standings(self.number, self.intent.standings)
            else:
                told = history.get(self.number).description
                history.discard(self.number)
                if standing:
                    told = replace(told, summary=f"in part: {told.summary}", undoes=None)
                    self.number = history.add(told, edits[:standing], None, self._folders_made)
            for edit in edits[:standing]:
                history.see(agent, edit.path, edit.after)
            for slot, found in zip(self.slots, versions, strict=True):
                self._rescuer.record(agent, slot, found)
        self.intent = ended

    def _sync(self) -> None:
        changed = [*(slot.trail.target for slot in self.slots), *self._folders_made]
        system.sync_folders(path.parent for path in changed)


def hashes(edits: Iterable[Edit], *others: bytes) -> list[str]:
    contents = [*(side for edit in edits for side in (edit.before, edit.after)), *others]
    return sorted(filter(None, set(map(content_hash, contents))))


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(set(folders), key=lambda path: -len(path.parts)):
        with contextlib.suppress(OSError):
            folder.rmdir()


def _reverts(slot: Slot) -> bool:
    try:
        return slot.revert()
    except OSError:
        slot.mend()
        return not slot.trail.in_force()


def _goes_in(slot: Slot) -> bool:
    try:
        if not slot.trail.in_force():
            slot.stage()
            slot.write()
    except StaleError:
        slot.mend()
        return not _reverts(slot)
    return True


@contextlib.contextmanager
def _naming(slot: Slot) -> Iterator[None]:
    """A person knows the memory's file, not the temporary one."""
    try:
        yield
    except OSError as error:
        error.filename = str(slot.edit.path)
        raise
