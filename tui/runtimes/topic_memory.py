"""Filing, merging and removing in a memory whose codex is topic files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.blocks import BOM, BULLET, Kind
from ..model.paths import slug
from ..model.snapshot import Entry, NewEntry, Role
from ..model.text.links import is_pointer, pointer, short_pointer
from ..model.text.splice import in_style_of
from . import front_matter
from .base import Memory, Shelf
from .index_rows import add_row, merge_rows
from .topic_folder import SHELVES, TopicFolder, read_card

if TYPE_CHECKING:
    from .draft import Draft


class TopicMemory(Memory):
    folders: tuple[TopicFolder, ...]
    uses_front_matter = False

    def folder_of(self, path: Path) -> TopicFolder:
        holders = (folder for folder in self.folders if path.is_relative_to(folder.pad.parent))
        return next(holders, self.folders[0])

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        folder = self.folder_of(source)
        path = self.write_topic(draft, folder.home, new, source)
        return short_pointer(new.title, folder.link(path, source), new.summary)

    def write_topic(self, draft: Draft, home: Path, new: NewEntry, source: Path) -> Path:
        new = replace(new, content=new.content + draft.link_note(new.content, source, home))
        path = new_topic_path(draft, home, new.title)
        if self.uses_front_matter:
            draft.write(
                path,
                front_matter.render(
                    new.content, name=path.stem, description=new.summary or new.title
                ),
            )
        else:
            draft.write(path, titled(new))
        draft.destination = f"a new topic file, {self.agent.label(path)}"
        return path

    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        folder = self.folder_of(entry.path)
        draft.append(entry.path, text)
        draft.destination = f"the topic file {self.agent.label(entry.path)}"
        if folder.index_lines(draft.reading, entry.path) or entry.index_text:
            return ""
        return short_pointer(entry.title, folder.link(entry.path, source), entry.summary)

    def list_entry(self, draft: Draft, entry: Entry, hook: str) -> None:
        folder = self.folder_of(entry.path)
        self._list(draft, folder, entry.title, folder.link(entry.path, folder.pad), hook)
        draft.destination = self.agent.label(folder.pad)

    def remove_entry(self, draft: Draft, entry: Entry, heir: Path | None = None) -> None:
        from .relink import redirect

        lines = self.folder_of(entry.path).index_lines(draft.reading, entry.path)
        draft.replace(dict.fromkeys(lines, ""))
        draft.delete(entry.path)
        if heir:
            redirect(draft, {entry.path: [entry.path.stem]}, heir)

    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        """The first entry's file lives on, so that its name and the links to it still hold."""
        from .relink import redirect

        keeper, *others = entries
        names = {entry.path: _name_of(draft, entry) for entry in entries}
        notes = (draft.link_note(e.content, e.path, keeper.path.parent) for e in others)
        merged = replace(merged, content=merged.content + "".join(dict.fromkeys(notes)))
        old = draft.text(keeper.path)
        if front_matter.split(old)[0]:
            new = front_matter.rewrite(old, merged.content, description=merged.summary)
        elif any(entry.summary for entry in others):
            fields = {"name": names[keeper.path], "description": merged.summary}
            new = front_matter.rewrite(old, merged.content, **fields)
        else:
            title = "" if merged.content.startswith("# ") else f"# {merged.title}\n\n"
            new = BOM * old.startswith(BOM) + in_style_of(
                old, f"{title}{merged.content.rstrip()}\n"
            )
        draft.write(keeper.path, new)
        draft.destination = self.agent.label(keeper.path)
        self._merge_index(draft, entries, merged)
        for entry in others:
            draft.delete(entry.path)
        gone = {entry.path: (entry.path.stem, names[entry.path]) for entry in others}
        redirect(draft, gone, keeper.path, names[keeper.path])

    def shelf(self, role: Role, source: Path) -> Shelf:
        folder = self.folder_of(source)
        beside = folder.pad.parent / SHELVES[role]
        path = beside if os.path.isfile(beside) else folder.home / SHELVES[role]
        return Shelf(path, folder.pad, folder.link(path, folder.pad))

    def link_to(self, path: Path, source: Path) -> str:
        return self.folder_of(source).link(path, source)

    def _merge_index(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        """The topmost line or row stays, since a cut reaches it last."""
        folder, reading = self.folder_of(entries[0].path), draft.reading
        link = folder.link(entries[0].path, folder.pad)
        is_mentioned = any(folder.mentions(reading).get(entry.path) for entry in entries)
        rows = [row for e in entries for row in folder.index_rows(reading).get(e.path, [])]
        listed = [b for e in entries for b in self.folder_of(e.path).index_lines(reading, e.path)]
        replacements = dict.fromkeys(listed, "")
        if own := [block for block in listed if block.path == folder.pad]:
            first = min(own, key=lambda block: block.line)
            marker, line = BULLET.match(first.text), pointer(merged.title, link, merged.summary)
            replacements[first] = (marker[0] if marker else "- ") + line.removeprefix("- ")
        draft.replace(replacements)
        if rows:
            rows.sort(key=lambda row: row.block.line + row.line)
            merge_rows(draft, rows, merged.title, merged.summary)
        elif not is_mentioned and entries[0].is_unlisted:
            self._list(draft, folder, merged.title, link, merged.summary)

    def _list(self, draft: Draft, folder: TopicFolder, title: str, link: str, hook: str) -> None:
        """After the last line of the index, and in its shape."""
        from ..model.protocol import Part

        pad, line = folder.pad, pointer(title, link, hook)
        rows = [row for own in folder.index_rows(draft.reading).values() for row in own]
        lines = [block for block in draft.blocks(pad) if is_pointer(block)]
        last = max(rows, key=lambda row: row.block.line + row.line, default=None)
        if last and last.block.kind is Kind.TABLE and len(rows) > len(lines):
            add_row(draft, last, title, link, hook)
        elif (outline := draft.outline(pad)) and (Part.INDEX in outline.headings or not lines):
            draft.add_under(pad, Part.INDEX, line)
        elif lines := lines or [row.block for row in rows if row.block.kind is Kind.BULLET]:
            draft.insert(pad, lines[-1].end, draft.styled(pad, line, lines[-1], 1))
        else:
            draft.append(pad, line)


def new_topic_path(draft: Draft, home: Path, title: str) -> Path:
    name = slug(title)
    if name in ("memory", "vault", "claude", "agents", "readme"):
        name += "-notes"
    return draft.free_path(lambda stem: home / f"{stem}.md", name)


def titled(new: NewEntry) -> str:
    has_heading = new.content.lstrip().startswith("#")
    return ("" if has_heading else f"# {new.title}\n\n") + new.content.rstrip() + "\n"


def _name_of(draft: Draft, entry: Entry) -> str:
    file = draft.reading.file(entry.path)
    return (file.derive(read_card).name if file else "") or entry.path.stem
