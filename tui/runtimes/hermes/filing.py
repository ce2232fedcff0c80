"""What can be done to Hermes's memory: it has two capped files and skills, and nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.errors import RefusedError
from ...model.layers import Level
from ...model.snapshot import Entry, NewEntry, Role
from ..base import Memory, Shelf
from . import entries_history

if TYPE_CHECKING:
    from ...model.text.three_way import Merged
    from ..draft import Draft

_LACKS = {
    Role.TOPIC: "Hermes has no topic files.",
    Role.SESSION_LOG: "Hermes has no session log: it searches its past sessions instead.",
    Role.VAULT: "Hermes has no vault, and would never read one.",
}


class Filing(Memory):
    profile: Path
    skills: Path
    when_overfull = "Hermes still loads it all, but can add nothing to it"

    def lacks(self, role: Role) -> str:
        return _LACKS.get(role) or super().lacks(role)

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        raise RefusedError(self.lacks(Role.TOPIC))

    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        raise RefusedError(self.lacks(Role.TOPIC))

    def remove_entry(self, draft: Draft, entry: Entry, heir: Path | None = None) -> None:
        raise RefusedError(self.lacks(Role.TOPIC))

    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        raise RefusedError(self.lacks(Role.TOPIC))

    def shelf(self, role: Role, source: Path) -> Shelf:
        raise RefusedError(self.lacks(role))

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        """Hermes finds a skill by its name alone, in any category, so the name must be new."""
        if not source.is_relative_to(self.skills.parent):
            raise RefusedError(f"Others read {source.name} too, and only Hermes reads its skills.")
        listed = draft.snapshot[Level.LIBRARY].entries
        taken = {name.lower() for entry in listed for name in (entry.title, entry.path.parent.name)}
        path = draft.write_skill(self.skills, skill, taken)
        draft.destination = f"a new skill, {self.agent.label(path)}, which Hermes's index lists"
        return path

    def first_identity(self) -> Path | None:
        return self.profile

    def merge(self, path: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
        if path in (*self.pads, self.profile):
            return entries_history.merged(base, ours, theirs)
        return super().merge(path, base, ours, theirs)
