"""Filing, merging and removing in a memory whose codex is topic files."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.blocks import BOM, BULLET
from ..model.links import (
    LINK,
    WIKI_LINK,
    escape_target,
    file_targets,
    pointer,
    short_pointer,
    target_of,
)
from ..model.paths import relative, resolve_link, shown, slug
from ..model.snapshot import Entry, NewEntry, Role
from ..model.splice import in_style_of
from . import front_matter
from .base import Memory, Shelf
from .draft import Draft
from .pad_links import NAME_END, alias
from .relink import follow_links
from .topic_folder import SHELVES, TopicFolder, read_card

_MIGHT_LINK = re.compile(r"\.[mM][dD]|\[\[")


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
        new = replace(new, content=new.content + _link_note(new.content, source, home))
        name = slug(new.title)
        if name in ("memory", "vault", "claude", "agents", "readme"):
            name += "-notes"
        path = draft.free_path(lambda stem: home / f"{stem}.md", name)
        if self.uses_front_matter:
            draft.write(
                path,
                front_matter.render(
                    new.content, name=path.stem, description=new.summary or new.title
                ),
            )
        else:
            draft.write(path, _titled(new))
        draft.destination = f"a new topic file, {shown(path, self.agent.home)}"
        return path

    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        folder = self.folder_of(entry.path)
        draft.append(entry.path, text)
        draft.destination = f"the topic file {shown(entry.path, self.agent.home)}"
        if folder.index_lines(draft.reading, entry.path):
            return ""
        return short_pointer(entry.title, folder.link(entry.path, source), entry.summary)

    def remove_entry(self, draft: Draft, entry: Entry) -> None:
        lines = self.folder_of(entry.path).index_lines(draft.reading, entry.path)
        draft.replace(dict.fromkeys(lines, ""))
        draft.delete(entry.path)

    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        """The first entry's file lives on, so that its name and the links to it still hold."""
        keeper, *others = entries
        folder = self.folder_of(keeper.path)
        names = {entry.path: _name_of(draft, entry) for entry in entries}
        notes = (_link_note(e.content, e.path, keeper.path.parent) for e in others)
        merged = replace(merged, content=merged.content + "".join(dict.fromkeys(notes)))
        old = draft.text(keeper.path)
        if front_matter.split(old)[0]:
            new = front_matter.rewrite(old, merged.content, description=merged.summary)
        else:
            new = BOM * old.startswith(BOM) + in_style_of(old, _titled(merged))
        draft.write(keeper.path, new)
        draft.destination = shown(keeper.path, self.agent.home)

        line = pointer(merged.title, folder.link(keeper.path, folder.pad), merged.summary)
        listed = [
            block
            for entry in entries
            for block in self.folder_of(entry.path).index_lines(draft.reading, entry.path)
        ]
        own = [block for block in listed if block.path == folder.pad]
        replacements = dict.fromkeys(listed, "")
        if own:
            first = min(own, key=lambda block: block.line)
            marker = BULLET.match(first.text)
            replacements[first] = (marker[0] if marker else "- ") + line.removeprefix("- ")
        elif not any(entry.path in folder.mentions(draft.reading) for entry in entries):
            draft.append(folder.pad, line)
        draft.replace(replacements)
        for entry in others:
            draft.delete(entry.path)
        gone = {entry.path: names[entry.path] for entry in others}
        follow_links(
            draft, _MIGHT_LINK, lambda path: _redirect(path, gone, keeper.path, names[keeper.path])
        )

    def shelf(self, role: Role, source: Path) -> Shelf:
        folder = self.folder_of(source)
        beside = folder.pad.parent / SHELVES[role]
        path = beside if os.path.isfile(beside) else folder.home / SHELVES[role]
        return Shelf(path, folder.pad, folder.link(path, folder.pad))


def _link_note(text: str, source: Path, folder: Path) -> str:
    """Text moves word for word, so its relative links are explained rather than rewritten."""
    if source.parent == folder or all(Path(target).is_absolute() for target in file_targets(text)):
        return ""
    base = relative(source.parent, folder)
    return f"\n\nLinks that came from {source.name} are relative to `{base}/`."


def _titled(new: NewEntry) -> str:
    has_heading = new.content.lstrip().startswith("#")
    return ("" if has_heading else f"# {new.title}\n\n") + new.content.rstrip() + "\n"


def _name_of(draft: Draft, entry: Entry) -> str:
    file = draft.reading.file(entry.path)
    return (file.derive(read_card).name if file else "") or entry.path.stem


def _redirect(holder: Path, gone: dict[Path, str], keeper: Path, name: str) -> Callable[[str], str]:
    """Rewrites the links in `holder` that lead to a file in `gone`, by path or by name."""
    aliases = {alias(known) for path, own in gone.items() for known in (path.stem, own)}
    target = relative(keeper, holder.parent)
    bare = "|".join(re.escape(relative(path, holder.parent)) for path in gone)

    def link(found: re.Match[str]) -> str:
        if resolve_link(holder.parent, target_of(found)) not in gone:
            return found[0]
        _, mark, fragment = (found["spaced"] or found["plain"]).partition("#")
        new = keeper.as_posix() if Path(target_of(found)).is_absolute() else target
        return f"[{found['label']}]({escape_target(new)}{mark}{fragment})"

    def wiki_link(found: re.Match[str]) -> str:
        is_gone = alias(found["name"]) in aliases
        return f"[[{name}{found['rest'] or ''}]]" if is_gone else found[0]

    def rewrite(text: str) -> str:
        text = WIKI_LINK.sub(wiki_link, LINK.sub(link, text))
        return re.sub(rf"(?<![\w./-])(?:{bare}){NAME_END}", lambda _: target, text)

    return rewrite
