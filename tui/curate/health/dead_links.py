"""P3: an index that points nowhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

from ...model.blocks import BULLET, Block, Kind, without_marker
from ...model.layers import Level
from ...model.paths import relative, resolve_link, slug
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.protocol import Part
from ...model.quick import dataclass
from ...model.snapshot import Entry, ItemKind
from ...model.text.links import LINK, WIKI_LINK, escape_target, file_targets, target_of
from ...model.visible import excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..accounting.tracing import said_in
from .finding import Axiom, Cure, Finding
from .phrases import PHRASES
from .placeholders import open_gap
from .scene import Scene, carries

#: An index line may open with a file's name, and have no link.
BARE_NAME = lazy(r"[\s|*_`]*(?P<name>[\w-][\w.-]*\.md)(?![A-Za-z0-9])`?")
_NAME_FIELD = lazy(r"^name:(.*)", re.MULTILINE)
_SEPARATORS = "*_` \t—–-:：→"
#: How alike, in percent, the name of an unlisted file must be to be taken for a renaming.
_RENAMED = 80


@dataclass(frozen=True)
class _Link:
    block: Block
    line: int
    """Within its block, from 0."""
    text: str
    label: str
    path: Path


def findings(scene: Scene) -> Iterator[Finding]:
    names = _Names(scene)
    for link in paced(_dead(scene, names)):
        if heir := names.heir(link):
            name = scene.state.agent.label(heir.path)
            cure = Cure(f"Points it to {name} instead.", partial(_repoint, link, heir))
        elif _is_index_line(link):
            effect = "Takes the line out of the index, and keeps what it said as a gap."
            cure = Cure(effect, partial(_to_gaps, scene, link))
        else:
            cure = Cure(
                "Takes the link out, and keeps its words.", partial(_swap, link, link.label)
            )
        yield Finding(
            Axiom.INDEX,
            "dead link",
            f"{excerpt(link.path.name)} is missing",
            f"The pad points to {scene.state.agent.label(link.path)}, which does not exist."
            + " If the agent deleted it, the history can restore it." * (heir is None),
            link.block.path,
            link.block.line + link.line,
            [link.block],
            cure,
            about=link.text,
        )


def heirs(scene: Scene) -> set[str]:
    """The entries that mending a link would list."""
    names = _Names(scene)
    return {heir.key for link in _dead(scene, names) if (heir := names.heir(link))}


def _dead(scene: Scene, names: "_Names") -> Iterator[_Link]:
    """The runtime says which links it can't follow. Only in the index is a mere name one too."""
    items = scene.state.snapshot[Level.CODEX].items
    missing = {Path(item.key) for item in items if item.kind is ItemKind.BROKEN}
    folder, exists = scene.pad.path.parent, scene.files.reading.exists
    beside = folder, ".md"
    for block in scene.notes(scene.pad):
        if block.kind is Kind.FENCE or not (".md" in block.text or "[[" in block.text):
            continue
        is_index = scene.outline.part_of(block) is Part.INDEX and block.kind is not Kind.PARAGRAPH
        for number, line in enumerate(block.text.split("\n")):
            for found in LINK.finditer(line):
                path = resolve_link(folder, target_of(found))
                is_quoted = line.count("`", 0, found.start()) % 2
                is_own = path in missing or (is_index and (path.parent, path.suffix) == beside)
                if is_own and file_targets(found[0]) and not exists(path) and not is_quoted:
                    yield _Link(block, number, found[0], found["label"].strip("`"), path)
            body = without_marker(line).rpartition("→")[2]
            if is_index and (
                named := BARE_NAME.match(body) or WIKI_LINK.match(body.lstrip("| *_"))
            ):
                name = named["name"].strip().removesuffix(".md")
                places = (place / f"{name}.md" for place in (folder, scene.state.agent.project))
                if not any(map(exists, places)) and not names.has(name):
                    text = named[0].lstrip("| \t*_")
                    yield _Link(block, number, text, name, folder / f"{name}.md")


class _Names:
    """What the entries are called, gathered once for all the links that are looked up."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def has(self, name: str) -> bool:
        """Agents write `a_b`, `a-b` and `A B` for one entry, or the name in its front matter."""
        return slug(Path(name).name) in self._known

    def heir(self, link: _Link) -> Entry | None:
        """The one unlisted file that has nearly its name, or has its title."""
        from rapidfuzz import fuzz, process

        entries, stems, titles = self._unlisted
        stem = slug(link.path.stem)
        near = process.extract(stem, stems, scorer=fuzz.ratio, limit=2, score_cutoff=_RENAMED)
        found = {*(number for _, _, number in near), *titles.get(slug(link.label), ())[:2]}
        return entries[found.pop()] if len(found) == 1 else None

    @cached_property
    def _known(self) -> set[str]:
        found: set[str] = set()
        for entry in paced(self._scene.state.snapshot[Level.CODEX].entries):
            opening = self._scene.files.blocks(entry.path)[:1]
            header = "".join(block.text for block in opening if not block.is_note)
            found.update(map(slug, (entry.path.stem, entry.title, *_NAME_FIELD.findall(header))))
        return found

    @cached_property
    def _unlisted(self) -> tuple[list[Entry], list[str], dict[str, list[int]]]:
        entries = [entry for entry in self._scene.topics if entry.is_unlisted]
        titles = defaultdict(list)
        for number, entry in enumerate(paced(entries)):
            titles[slug(entry.title)].append(number)
        return entries, [slug(entry.path.stem) for entry in paced(entries)], titles


def _is_index_line(link: _Link) -> bool:
    """A row, or a bullet without children, that leads to nothing else."""
    lines = link.block.text.split("\n")
    if link.block.kind is Kind.TABLE:
        return len(LINK.findall(lines[link.line])) <= 1
    is_alone = len(LINK.findall(link.block.text)) <= 1 and not any(map(BULLET.match, lines[1:]))
    opens = without_marker(link.block.text).lstrip("*_").startswith(link.text)
    return link.block.kind is Kind.BULLET and is_alone and opens


def _repoint(link: _Link, heir: Entry, memory: Memory, draft: Draft) -> None:
    target = escape_target(relative(heir.path, link.block.path.parent))
    label = heir.path.name if link.label == link.path.name else link.label
    _swap(link, f"[{label}]({target})", memory, draft)


def _swap(link: _Link, new: str, memory: Memory, draft: Draft) -> None:
    text = link.block.text.replace(link.text, new)
    draft.replace({link.block: text})
    draft.relinks.append(lambda said: said.replace(link.text, new))
    carries(draft, link.block.text, text)


def _to_gaps(scene: Scene, link: _Link, memory: Memory, draft: Draft) -> None:
    lines = link.block.text.split("\n")
    if link.block.kind is Kind.TABLE:
        old = lines.pop(link.line)
        cells = (cell.strip(_SEPARATORS) for cell in old.replace(link.text, "").split("|"))
        hook, left = "; ".join(filter(None, cells)), "\n".join(lines)
    else:
        old, left = link.block.text, ""
        hook = " ".join(old.partition(link.text)[2].lstrip(_SEPARATORS).split())
    say = PHRASES[scene.outline.language]
    gap = "- " + say.missing.format(link.label.removesuffix(".md"))
    gap += f" — {hook}" if hook else say.stop
    draft.replace({link.block: left})
    open_gap(scene, draft, gap)
    carries(draft, old, gap)
    for said in said_in(old)[:1] if link.text in "".join(said_in(old)[:1]) else ():
        draft.restated[said] = said_in(gap)[0]
