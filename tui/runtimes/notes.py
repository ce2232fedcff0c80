"""Loose Markdown files beside a codex: stored, reached by a pointer, and in no index."""

from __future__ import annotations

import os
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.paths import real_path, relative, shown
from ..model.quick import dataclass
from ..model.snapshot import Entry, NewEntry, Role
from ..model.text.links import short_pointer
from .assembly import Assembly
from .base import Shelf
from .files import File
from .topic_folder import SHELVES, read_card, shelf_role
from .topic_memory import new_topic_path, titled

if TYPE_CHECKING:
    from .draft import Draft

FOLDER_NAME = "agent-notes"
#: The notes of a CLAUDE.md. Where this folder is already there, its neighbours use it too.
OLDER_FOLDER_NAME = "claude-notes"


@dataclass(frozen=True)
class Notes:
    """Where text goes from a file of instructions, whichever of its readers proposes the move."""

    source: Path
    """The real file, where a link to it stays in the project."""
    loaded_as: Path
    project: Path | None
    """None for a file that is read from every project, and so links in full."""
    is_placed: bool = False
    """Every reader is told which folder it is in."""

    @classmethod
    def beside(cls, path: Path, project: Path | None) -> Notes:
        if project is None or not path.is_relative_to(project):
            return cls(path, path, None)
        real = real_path(path)
        return cls(real if real.is_relative_to(project) else path, path, project)

    @property
    def folders(self) -> tuple[Path, Path]:
        """Each reader of the file may have left notes, so both are listed."""
        return self.source.with_name(FOLDER_NAME), self.source.with_name(OLDER_FOLDER_NAME)

    @property
    def folder(self) -> Path:
        return self._folder(None)

    def link(self, path: Path) -> str:
        return relative(path, self.source.parent) if self.project else path.as_posix()

    def add(self, draft: Draft, new: NewEntry) -> str:
        """Returns the pointer to leave."""
        folder = self._folder(draft)
        content = new.content + draft.link_note(new.content, self.source, folder)
        path = new_topic_path(draft, folder, new.title)
        draft.write(path, titled(replace(new, content=content)))
        where = shown(path, *filter(None, [self.project]))
        draft.destination = f"{where}, which has the same readers as {self.loaded_as.name}"
        return short_pointer(new.title, self.link(path), new.summary) + self.aside

    def shelf(self, role: Role, draft: Draft | None = None) -> Shelf:
        path = self._folder(draft) / SHELVES[role]
        return Shelf(path, self.loaded_as, self.link(path), aside=self.aside)

    @property
    def aside(self) -> str:
        """Some readers are sent the text without its file's path, and may work in any folder."""
        if self.project is None or self.is_placed or self._is_claudes:
            return ""
        folder = relative(self.source.parent, self.project)
        return " (from the repo root)" if folder == "." else f" (from the repo's `{folder}/`)"

    def _folder(self, draft: Draft | None) -> Path:
        """A draft also knows of a folder that an earlier step of its operation makes."""
        (usual, older), exists = self.folders, draft.reading.exists if draft else os.path.lexists
        return older if self._is_claudes or (exists(older) and not exists(usual)) else usual

    @property
    def _is_claudes(self) -> bool:
        return self.source.name.startswith("CLAUDE.")


def note_entries(
    assembly: Assembly, folder: Path, shown_elsewhere: Container[Path], *, borrowed: bool = False
) -> list[Entry]:
    paths = (path for path in assembly.reading.markdown(folder) if path not in shown_elsewhere)
    files = (assembly.take(path, borrowed=borrowed) for path in paths)
    return [note_entry(file, f"{folder.name}/{file.path.name}") for file in files if file]


def note_entry(file: File, title: str) -> Entry:
    card, role = file.derive(read_card), shelf_role(file.path, Role.NOTE)
    return Entry(str(file.path), file.path, title, card.description, card.body, role)
