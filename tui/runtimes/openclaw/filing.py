"""Where text goes in an OpenClaw workspace, and what may be written there."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.change import Change
from ...model.paths import real_path, relative, slug
from ...model.snapshot import Entry, NewEntry, Role
from ...model.text.links import pointer, short_pointer
from ..base import Shelf
from ..notes import Notes
from ..topic_folder import SHELVES
from ..topic_memory import TopicMemory
from . import daily, dreaming
from .home import Home

if TYPE_CHECKING:
    from ...model.history.episodes import Episode, Sight
    from ...model.text.three_way import Merged
    from ..draft import Draft

#: Whatever holds this tells the agent where its daily notes are.
_DAILY_PATTERN = f"{daily.FOLDER}/YYYY-MM-DD"
_DAILY_POINTER = pointer(
    "Daily notes", f"{daily.FOLDER}/", f"past sessions, in {_DAILY_PATTERN}.md"
)
_RECENT = "whose start even a group chat gets after /new"
#: OpenClaw holds its lock for a moment. One as old as this was left by a crash.
_LOCK_SECONDS = 120


class Filing(TopicMemory):
    """The writing half of an OpenClaw agent."""

    home: Home
    routine = "dreaming"

    def shares_readers_with_codex(self, source: Path) -> bool:
        """`memory/` has what left MEMORY.md, to which no file that more sessions get may lead."""
        return source == self.home.pad or source.is_relative_to(self._folder)

    def notes_of(self, source: Path) -> Path:
        """Where text goes that leaves a file of the identity. Only that file points there."""
        if common := self._common_notes(source):
            return common.folder
        return source.with_name(f"{source.stem.lower()}-notes")

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        if common := self._common_notes(source):
            return common.add(draft, new)
        is_own = self.shares_readers_with_codex(source)
        named = new
        if daily.day_named(Path(f"{slug(new.title)}.md")):  # It would pass for a daily note.
            named = replace(new, title=f"Notes {new.title}")
        folder = self._folder if is_own else self.notes_of(source)
        path = self.write_topic(draft, folder, named, source)
        if not is_own:
            draft.destination = f"{self.agent.label(path)}, to which only {source.name} points"
        return short_pointer(new.title, self.link_to(path, source), new.summary)

    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        line = super().extend_entry(draft, entry, text, source)
        return "" if f"]({self.link_to(entry.path, source)})" in draft.text(source) else line

    def shelf(self, role: Role, source: Path) -> Shelf:
        return self._shelf(role, source, date.today())

    def shelf_for(self, draft: Draft, role: Role, source: Path, day: date | None) -> Shelf:
        """Text is only ever appended to a daily note, since dreaming cites its lines by number."""
        shelf = self._shelf(role, source, day := day or draft.today)
        if not daily.is_daily(shelf.path):
            return shelf
        documents = (
            doc.path for _, doc in draft.snapshot.documents() if doc.loaded and doc.curated
        )
        is_known = any(_DAILY_PATTERN in draft.text(path) for path in (shelf.index, *documents))
        is_widened = day >= draft.today - timedelta(1) and shelf.index == self.home.pad
        return replace(
            shelf, pointer="" if is_known else _DAILY_POINTER, remark=_RECENT * is_widened
        )

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        path = draft.write_skill(self.home.workspace / "skills", skill)
        draft.destination = f"a new skill, {self.agent.label(path)}, which every session lists"
        return path

    def link_to(self, path: Path, source: Path) -> str:
        return relative(path, source.parent)

    def episodes(self, change: Change, sight: Sight) -> Sequence[Episode]:
        return dreaming.episodes(change, self.home.workspace, self.home.pad, sight)

    def refusal(self, path: Path) -> str:
        """We only look at its lock: one that a crash of ours left would stop all dreaming."""
        if path != self.home.pad or self.home.state is None:
            return ""
        name = hashlib.sha256(bytes(real_path(self.home.workspace))).hexdigest()
        try:
            taken = (self.home.state / "locks" / f"memory-promotion-{name}.lock").stat().st_mtime
        except OSError:
            return ""
        is_held = abs(time.time() - taken) < _LOCK_SECONDS
        return f"Dreaming is writing {path.name} just now. Try again in a moment." * is_held

    def flaw(self, path: Path, data: bytes) -> str:
        is_dreamt = daily.is_dreamt(path, self.home.workspace)
        return "it is dreaming's own file, which OpenClaw writes anew" * is_dreamt

    def merge(self, path: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
        """A diary that has gone on since stays as it is, and does not stand in an undo's way."""
        from ...model.text.three_way import Merged

        if theirs != base and daily.is_dreamt(path, self.home.workspace):
            return Merged(theirs, clean=True)
        return super().merge(path, base, ours, theirs)

    @property
    def _folder(self) -> Path:
        return self.home.workspace / daily.FOLDER

    def _common_notes(self, source: Path) -> Notes | None:
        """A file that other runtimes load is trimmed as they would trim it."""
        is_common = source.name == daily.COMMON_NAME or source in self.shared
        if not is_common or self.shares_readers_with_codex(source):
            return None
        return Notes.beside(source, self.home.workspace)

    def _shelf(self, role: Role, source: Path, day: date) -> Shelf:
        if common := self._common_notes(source):
            return common.shelf(role)
        is_own = self.shares_readers_with_codex(source)
        index = self.home.pad if is_own else source
        if role is Role.SESSION_LOG:
            path = self._folder / f"{day}.md"
            return Shelf(path, index, self.link_to(path, index), title=str(day))
        path = (self._folder if is_own else self.notes_of(source)) / SHELVES[role]
        return Shelf(path, index, self.link_to(path, index))
