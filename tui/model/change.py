"""Edits to files, each against the content it was computed from. All apply or none."""

from dataclasses import replace
from pathlib import Path

from .quick import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path
    before: bytes | None
    after: bytes | None
    """None stands for no file."""
    mode: int | None = None
    """Permissions, should the edit create the file. None takes the usual ones."""

    @property
    def growth(self) -> int:
        return len(self.after or b"") - len(self.before or b"")

    def reversed(self) -> "Edit":
        return replace(self, before=self.after, after=self.before)


@dataclass(frozen=True, slots=True)
class Change:
    edits: tuple[Edit, ...] = ()
    vacated: tuple[Path, ...] = ()
    """Folders to remove if the edits leave them empty."""

    @property
    def paths(self) -> list[Path]:
        return [edit.path for edit in self.edits]

    def reversed(self) -> "Change":
        return Change(tuple(edit.reversed() for edit in self.edits))

    def then(self, later: "Change") -> "Change":
        """This change and one computed from its result, as one."""
        edits = {edit.path: edit for edit in self.edits}
        for edit in later.edits:
            edits[edit.path] = replace(edits.get(edit.path, edit), after=edit.after)
        net = tuple(edit for edit in edits.values() if edit.before != edit.after)
        return Change(net, self.vacated + later.vacated)
