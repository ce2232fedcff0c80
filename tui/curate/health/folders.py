"""A flat memory has no subfolders."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from ...model.errors import RefusedError
from ...model.paths import relative, resolve_link
from ...model.progress import paced
from ...model.snapshot import Entry, NewEntry, Role
from ...model.text.links import LINK, WIKI_LINK, escape_target, file_targets, target_of
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .finding import Axiom, Cure, Finding
from .scene import Scene


def findings(scene: Scene) -> Iterator[Finding]:
    if (home := _home(scene)) is None:
        return
    folders: dict[str, list[Entry]] = defaultdict(list)
    for entry in paced(scene.topics):
        if home in entry.path.parent.parents:
            folders[entry.path.relative_to(home).parts[0]].append(entry)
    for name, entries in folders.items():
        files = counted(len(entries), "topic file")
        yield Finding(
            Axiom.FLAT,
            "subfolder",
            f"The subfolder {name}/",
            f"The subfolder {name}/ holds {files}. Under the protocol a memory is one flat folder.",
            entries[0].path,
            1,
            [entry.block for entry in entries],
            Cure(
                f"Moves {files} up into {home.name}/. The index and links follow.",
                partial(_flatten, scene, home, entries),
            ),
            about=name,
        )


def _home(scene: Scene) -> Path | None:
    """Where the runtime puts a new entry. Where each has a folder of its own, none is below it."""
    draft = scene.state.draft()
    before = set(draft.reading.written)
    try:
        scene.state.memory.add_entry(draft, NewEntry("Trial", "Trial", "Trial"), scene.pad.path)
    except RefusedError:
        return None
    new = (path for path in draft.reading.written if path not in before and path.suffix == ".md")
    return next((path.parent for path in new), None)


def _flatten(
    scene: Scene, home: Path, entries: Sequence[Entry], memory: Memory, draft: Draft
) -> None:
    moved: dict[Path, Path] = {}
    for old in (entry.path for entry in entries):
        new = draft.free_path(lambda stem: home / f"{stem}.md", old.stem)
        if new.stem != old.stem or _is_reserved(scene, new):
            name = "-".join(old.relative_to(home).with_suffix("").parts)
            new = draft.free_path(lambda stem: home / f"{stem}.md", name)
        draft.write(new, draft.text(old))
        moved[old], draft.moved[new] = new, old
        draft.vacated += (up for up in old.parents if home in up.parents)
    documents = (doc.path for _, doc in draft.snapshot.documents() if doc.curated)
    entries_now = (e.path for layer in draft.snapshot.layers for e in layer.entries if not e.fixed)
    for path in dict.fromkeys([*documents, *entries_now]):
        if path.suffix.lower() == ".md" and (path in moved or scene.state.owns(path)):
            rewrite, place = partial(_relinked, path, moved), moved.get(path, path)
            if (text := rewrite(draft.text(place))) != draft.text(place):
                draft.write(place, text)
                draft.relinks.append(rewrite)
    for entry in entries:
        memory.remove_entry(draft, entry, moved[entry.path])


def _is_reserved(scene: Scene, path: Path) -> bool:
    """A topic must not become the session log or the vault by its name."""
    roles = (Role.SESSION_LOG, Role.VAULT)
    return any(path == scene.state.memory.shelf(role, scene.pad.path).path for role in roles)


def _relinked(holder: Path, moved: Mapping[Path, Path], text: str) -> str:
    """The links of a file, for when it or what they lead to has moved."""
    folder = moved.get(holder, holder).parent

    def link(found: re.Match[str]) -> str:
        if not file_targets(found[0]) or re.match(r"[/~]|\w+:", old := target_of(found)):
            return found[0]
        if (path := resolve_link(holder.parent, old)) not in moved and holder not in moved:
            return found[0]
        new = relative(moved.get(path, path), folder)
        _, mark, fragment = (found["spaced"] or found["plain"]).partition("#")
        label = found["label"].replace(old, new)
        return f"[{label}]({escape_target(new)}{mark}{fragment})"

    def wiki_link(found: re.Match[str]) -> str:
        new = moved.get(resolve_link(holder.parent, found["name"].removesuffix(".md") + ".md"))
        return f"[[{new.stem}{found['rest'] or ''}]]" if new else found[0]

    return WIKI_LINK.sub(wiki_link, LINK.sub(link, text))
