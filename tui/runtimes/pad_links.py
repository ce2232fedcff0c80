"""Which files a pad names: by a link, by `[[name]]`, or by a bare file name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ..model.again import once
from ..model.blocks import BULLET, Block, Kind
from ..model.paths import resolve_link
from ..model.patterns import lazy
from ..model.progress import paced
from ..model.text.links import WIKI_LINK, file_targets, is_pointer, split_pointer
from ..model.text.pieces import by_line
from .files import File

# Chinese and Japanese go straight on after a file's name.
NAME_END = r"(?![A-Za-z0-9_])"
_FILE_NAME = lazy(rf"(?<![\w./-])[\w./-]{{1,200}}\.md{NAME_END}")
_PLACEHOLDER = lazy(r"YYYY(?:-?MM)?(?:-?DD)?|<\w{1,20}>|\{\w{1,20}\}")
_MANY_FILES = lazy(
    rf"(?<![\w./*-])(?:[\w./-]{{1,100}}/(?![\w.*<{{/-])"
    rf"|[\w./-]{{0,100}}(?:(?<=[\w/-])\*|{_PLACEHOLDER.pattern})[\w*-]{{0,40}}\.md)"
)
_REMEMBERED_LINES = 30_000
_CODE_SPAN = lazy(r"`[^`\n]*`")


def alias(name: str) -> str:
    """What `[[name]]` is matched by: agents write `a_b`, `a-b` and `A B` for one entry."""
    return re.sub(r"[\W_]+", "-", name.strip().casefold().removesuffix(".md")).strip("-")


def indexed_by(block: Block) -> Path | None:
    """The file for which a block is an index line."""
    if block.kind is not Kind.BULLET or "](" not in block.text:
        return None
    return _pointed_to(block.path, block.text)


def is_index_line(block: Block, path: Path) -> bool:
    return (found := indexed_by(block)) is not None and str(found) == str(path)


# Each proposal has a pad of its own read, whose lines are nearly all the same.
@lru_cache(maxsize=_REMEMBERED_LINES)
def _pointed_to(holder: Path, text: str) -> Path | None:
    has_children = any(map(BULLET.match, text.split("\n")[1:]))
    if split_pointer(text) and not has_children and len(targets := file_targets(text)) == 1:
        return resolve_link(holder.parent, targets[0])
    return None


def linked(pad: File) -> list[Path]:
    targets = (t for t in _link_targets(pad.meant.text) if t.lower().endswith(".md"))
    return list(dict.fromkeys(resolve_link(pad.path.parent, target) for target in targets))


@lru_cache(maxsize=_REMEMBERED_LINES)
def named(holder: Path, text: str) -> tuple[Path, ...]:
    names = {*_link_targets(text), *_FILE_NAME.findall(text)}
    return tuple(sorted({resolve_link(holder.parent, name) for name in names}, key=str))


def wholesale(pad: File) -> list[str]:
    """Patterns for the files that a pad names by their folder, or as in `notes_*.md`."""
    found = dict.fromkeys(name for name, _ in by_line(pad.path, pad.stored_text, _many_files))
    patterns = (_PLACEHOLDER.sub("*", name.removeprefix("./")) for name in islice(found, 200))
    return [f"{name}*" if name.endswith("/") else name for name in patterns]


def _many_files(line: str) -> list[str]:
    return [name for name in _MANY_FILES.findall(line) if name.strip("./")]


def by_path(pad: File) -> Mapping[Path, list[Block]]:
    """The blocks that name each file, its index lines first."""
    return _by_path(pad.derive(naming_blocks))


def naming_blocks(pad: File) -> list[Block]:
    return [block for block in pad.blocks if ".md" in block.text or "[[" in block.text]


@once
def _by_path(naming: list[Block]) -> Mapping[Path, list[Block]]:
    found: dict[Path, list[Block]] = defaultdict(list)
    for block in paced(sorted(naming, key=lambda block: not is_pointer(block))):
        for path in named(block.path, block.text):
            found[path].append(block)
    return dict(found)


def by_alias(pad: File) -> Mapping[str, list[Block]]:
    """The blocks that hold each `[[name]]`. In code, such brackets are no link."""
    found: dict[str, list[Block]] = defaultdict(list)
    for block in pad.derive(naming_blocks):
        if "[[" in block.text and block.is_note and block.kind is not Kind.FENCE:
            for name in _aliases_in(block.text):
                found[name].append(block)
    return dict(found)


@lru_cache(maxsize=_REMEMBERED_LINES)
def _aliases_in(text: str) -> tuple[str, ...]:
    links = WIKI_LINK.finditer(_CODE_SPAN.sub("", text))
    return tuple(dict.fromkeys(alias(link["name"]) for link in links))


def _link_targets(text: str) -> Iterator[str]:
    yield from file_targets(text)
    yield from (
        link["name"].strip().removesuffix(".md") + ".md" for link in WIKI_LINK.finditer(text)
    )
