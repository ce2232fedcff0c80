"""Loose Markdown files beside a codex: stored, reached by a pointer, and in no index."""

from collections.abc import Container
from pathlib import Path

from ..model.snapshot import Entry, Role
from .assembly import Assembly
from .topic_folder import read_card, shelf_role


def note_entries(assembly: Assembly, folder: Path, shown_elsewhere: Container[Path]) -> list[Entry]:
    entries = []
    for path in assembly.reading.markdown(folder):
        if path not in shown_elsewhere and (file := assembly.take(path)):
            card = file.derive(read_card)
            title, role = f"{folder.name}/{path.name}", shelf_role(path, Role.NOTE)
            entries.append(Entry(str(path), path, title, card.description, card.body, role))
    return entries
