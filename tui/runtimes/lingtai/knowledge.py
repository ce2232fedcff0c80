"""Layer 3 of the newer generation: a folder for each entry under `knowledge/`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.errors import RefusedError
from ...model.paths import relative, slug
from ...model.snapshot import Entry, Layer, NewEntry
from ...model.text.links import pointer
from .. import front_matter
from ..assembly import Assembly
from ..ceilings import FOLDER_DEPTH
from . import migration
from .catalog import KNOWLEDGE, Catalog
from .codex_json import with_strings
from .kernel_text import KernelText
from .layout import KNOWLEDGE_MARKER, Layout
from .limits import RESTART
from .loaded import pins_flaw
from .profile import Profile
from .text import NOT_UTF8, is_decodable

if TYPE_CHECKING:
    from ..draft import Draft

# The kernel needs a journal entry there before it lets the agent molt.
_JOURNAL = "session-journal"


class Knowledge:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.path = layout.knowledge

    def read(self, assembly: Assembly, profile: Profile, kernel: KernelText) -> Layer:
        key = KNOWLEDGE.key(self.layout, profile)
        catalog, migrates = assembly.part(key, lambda own: self._collect(own, profile))
        preamble = kernel.preamble(catalog.section) if catalog.entries and catalog.is_sent else ""
        reloads = RESTART if migrates else profile.release.codex_reloads
        return catalog.layer(preamble, reloads, profile.settings.language)

    def _collect(self, assembly: Assembly, profile: Profile) -> tuple[Catalog, bool]:
        """The catalog, and whether some of it is yet to be migrated."""
        catalog = Catalog(KNOWLEDGE, assembly, self.layout, profile)
        catalog.add_folder(self.path)
        journal = f"{self.path / _JOURNAL}{os.sep}"
        catalog.entries = [
            replace(entry, fixed=True) if entry.key.startswith(journal) else entry
            for entry in catalog.entries
        ]
        is_on = profile.has(catalog.section)
        if not is_on and catalog.entries:
            assembly.reading.report(self.path, "hidden from the agent: knowledge is switched off")
        migrates = is_on and self._add_migrated(assembly, catalog)
        return catalog.close(), migrates

    def _add_migrated(self, assembly: Assembly, catalog: Catalog) -> bool:
        """Lists them where the next start will. True if there are any."""
        reading, listed = assembly.reading, len(catalog.entries)
        stores = [file for path in migration.stores(self.layout) if (file := assembly.take(path))]
        for store in stores:
            if not is_decodable(store):
                catalog.give_up(store.path, NOT_UTF8)
                return False
            if flaw := migration.flaw(store):
                message = f"damaged ({flaw}), so it will not become knowledge"
                reading.unloadable(store.path, message, line=store.json_flaw_line)
        for file, store in migration.migrated(reading, self.layout, stores):
            reading.report(store.path, "becomes knowledge at the agent's next start")
            remark = f"in {store.path.name} until the agent's next start"
            catalog.add(file, self.layout.as_sent(file.path), fixed=True, remark=remark)
            catalog.entries[-1] = replace(catalog.entries[-1], path=store.path)
        if len(catalog.entries) == listed:
            return False
        catalog.entries.sort(key=lambda entry: Path(entry.key).parent.parts)
        return True

    def add(self, draft: Draft, new: NewEntry) -> str:
        name = slug(new.title)
        folder = draft.free_path(self.path.joinpath, f"{name}-notes" if name == _JOURNAL else name)
        path = folder / KNOWLEDGE_MARKER
        description = new.summary or new.title
        draft.write(
            path, front_matter.render(new.content, name=folder.name, description=description)
        )
        draft.destination = f"a new knowledge entry, {folder.name}"
        return pointer(new.title, self._link(path))

    def extend(self, draft: Draft, entry: Entry, text: str) -> None:
        draft.append(entry.path, text)
        draft.destination = f"the knowledge entry “{entry.title}”"

    def remove(self, draft: Draft, entry: Entry) -> None:
        if len(self._files(draft, entry.path.parent)) > 1:
            raise RefusedError(f"“{entry.title}” has supporting files, which would be stranded.")
        draft.delete(entry.path)
        draft.vacated.append(entry.path.parent)

    def merge(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        """The first entry's folder lives on, and takes in the others' supporting files."""
        from ..relink import follow_links, redirect

        keeper, *others = entries
        moves, content = {}, merged.content.rstrip()
        for entry in others:
            folder = entry.path.parent
            annex = draft.free_path(keeper.path.parent.joinpath, folder.name)
            files = self._files(draft, folder)
            for path in files:
                if path != entry.path:
                    moves[self._link(path)] = self._link(new := annex / path.relative_to(folder))
                    _move(draft, path, new)
                draft.vacated += (up for up in path.parents if up.is_relative_to(folder))
            if len(files) > 1:
                content += f"\n\nThe supporting files of “{entry.title}” are in `{annex.name}/`."
            moves[self._link(entry.path)] = self._link(keeper.path)
            moves[self._link(folder)] = self._link(keeper.path.parent)
            draft.delete(entry.path)
        fields = {"name": merged.title, "description": merged.summary or merged.title}
        draft.write(keeper.path, front_matter.rewrite(draft.text(keeper.path), content, **fields))
        draft.destination = self._link(keeper.path)
        longest_first = "|".join(map(re.escape, sorted(moves, key=len, reverse=True)))
        paths = re.compile(rf"(?<![A-Za-z0-9-])(?:{longest_first})(?![\w-])")

        def repath(text: str) -> str:
            return paths.sub(lambda old: moves[old[0]], text)

        follow_links(draft, lambda file: paths.search(file.text), lambda _: repath)
        # The first entry keeps its folder and changes its name.
        names = {entry.path: (entry.title, entry.path.parent.name) for entry in entries}
        redirect(draft, names, keeper.path, merged.title)
        if (pins := draft.reading.file(self.layout.pins)) and pins.is_utf8 and not pins_flaw(pins):
            draft.write(pins.path, with_strings(pins.text, repath))

    def _link(self, path: Path) -> str:
        return relative(path, self.layout.home)

    def _files(self, draft: Draft, folder: Path, depth: int = 0) -> list[Path]:
        if os.path.islink(folder) or depth > FOLDER_DEPTH:
            raise RefusedError(f"{folder} is a link or lies too deep, so it is left alone.")
        return [
            path
            for name, is_dir in draft.reading.listing(folder).items()
            for path in (
                self._files(draft, folder / name, depth + 1) if is_dir else [folder / name]
            )
        ]


def _move(draft: Draft, old: Path, new: Path) -> None:
    file = draft.reading.file(old)
    if file is None or file.is_link:
        raise RefusedError(f"{old} is a link or can't be read, so it is left alone.")
    draft.reading.write(new, file.data)
    draft.delete(old)
    draft.moved[new] = old
