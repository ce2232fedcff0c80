"""Layer 3: the files in `memory/`. The agent finds them by search, so none needs an index line."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ...model.blocks import Block
from ...model.snapshot import Entry, Layer, Role
from .. import pad_links
from ..assembly import Assembly
from ..files import File
from ..notes import note_entries, note_entry
from ..reading import Reading
from ..topic_folder import TopicFolder, codex_layer
from . import annotations, daily
from .skills import FILE_NAME
from .versions import EARLIER, Version

_READ_ELSEWHERE = (*Version(EARLIER).files, FILE_NAME, *daily.DIARY_NAMES)


class Notes(TopicFolder):
    """All of `memory/`, and the workspace's other files to which the pad links."""

    def mentions(self, reading: Reading) -> Mapping[Path, list[Block]]:
        pad = reading.file(self.pad)
        return pad.derive(_mentions) if pad else {}

    def _paths(self, reading: Reading) -> list[Path]:
        linked = (path for path in super()._paths(reading) if path.name not in _READ_ELSEWHERE)
        inside = reading.markdown(self.home, deep=True)
        inside.sort(key=lambda path: daily.day_named(path) or "~", reverse=True)
        return list(dict.fromkeys((*inside, *linked)))


def _mentions(pad: File) -> Mapping[Path, list[Block]]:
    """An entry that cites a daily note as its source is not the way to that note."""
    found = {
        path: [b for b in blocks if not daily.is_daily(path) or pad_links.indexed_by(b) == path]
        for path, blocks in pad.derive(pad_links.by_path).items()
    }
    return {path: blocks for path, blocks in found.items() if blocks}


def notes_layer(
    assembly: Assembly, folder: Notes, pad: Layer, beside: Iterable[Path]
) -> tuple[Layer, Layer]:
    """The pad, with the blocks that lead to these files anchored, and the codex.

    `beside` are the folders of notes that the identity's files point to.
    """
    document, found = folder.read(assembly, pad.documents[0] if pad.documents else None)
    for entry in found:
        assembly.take(entry.path, form=annotations.FORM)
    reports = folder.home / daily.REPORTS
    entries = [_as_kept(e, folder) for e in found if not e.path.is_relative_to(reports)]
    workspace, listed = folder.pad.parent, {entry.path for entry in found}
    names = (name for name in daily.DIARY_NAMES if name in assembly.reading.listing(workspace))
    diaries = filter(None, (assembly.take(workspace / n, form=annotations.FORM) for n in names))
    entries += (replace(note_entry(file, file.path.name), fixed=True) for file in diaries)
    entries += (entry for each in beside for entry in note_entries(assembly, each, listed))
    remark = "The agent searches these files. Only /new sends any: the start of two days' notes."
    return (
        replace(pad, documents=(document,) if document else ()),
        replace(codex_layer(entries), remark=remark),
    )


def _as_kept(entry: Entry, folder: Notes) -> Entry:
    if daily.is_dreamt(entry.path, folder.pad.parent):
        return replace(entry, role=Role.NOTE, fixed=True, is_unlisted=False, remark="")
    if not entry.path.is_relative_to(folder.home):
        return entry
    if daily.is_daily(entry.path):
        content = daily.without_phases(entry.content)
        return replace(entry, role=Role.SESSION_LOG, content=content, is_unlisted=False, remark="")
    return replace(entry, is_unlisted=False, remark="")
