"""A topic file as a codex entry: what it says of itself, and what the pad says of it."""

import re
from pathlib import Path

from ..model.blocks import Block, Kind, is_caption
from ..model.patterns import lazy
from ..model.quick import dataclass
from ..model.snapshot import Document, Entry, Role
from ..model.text.links import split_pointer
from . import front_matter, pad_links
from .files import File
from .index_rows import IndexRow

SHELVES = {Role.SESSION_LOG: "session_log.md", Role.VAULT: "vault.md"}
_ROLES = {name: role for role, name in SHELVES.items()}
_PROJECTS_OWN = lazy(
    r"(?:readme|changelog|contributing|licen[cs]e|claude|agents|code_of_conduct)(?:\.[\w-]+)*\.md",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Card:
    name: str
    description: str
    heading: str
    body: str
    labels: str
    excess: str


def read_card(file: File) -> Card:
    header, body = front_matter.split(file.meant.lf_text)
    fields, labels = front_matter.fields_of(header), front_matter.labels(header)
    heading = _title([block for block in file.blocks[:3] if block.kind is not Kind.FRONT_MATTER])
    return Card(fields.name, fields.description, heading, body.strip("\n"), labels, fields.excess)


def _title(blocks: list[Block]) -> str:
    """The heading that opens a file, or that follows a line set above it."""
    opening = blocks[1:] if is_caption(blocks) and blocks[1].depth == 1 else blocks
    return opening[0].headings[-1] if opening and opening[0].kind is Kind.HEADING else ""


def shelf_role(path: Path, otherwise: Role) -> Role:
    return _ROLES.get(path.name, otherwise)


def belongs_to_project(path: Path) -> bool:
    return bool(_PROJECTS_OWN.fullmatch(path.name))


def entry_of(
    file: File, mentions: list[Block], rows: list[IndexRow], pad: Document | None, pad_name: str
) -> Entry:
    """The same object as last time, while the pad says the same of it: each proposal asks again."""
    lines = [block for block in mentions if pad_links.is_index_line(block, file.path)]
    loaded = [block.text for block in lines if pad and pad.loads(block)]
    if not mentions:
        remark = f"not listed in {pad_name}"
    elif pad and not loaded and not any(map(pad.loads, lines or mentions)):
        why = f"past the {pad.cut.reason}" if pad.cut else "not loaded"
        remark = f"its index line, {pad_name}:{mentions[0].line}, is {why}"
    else:
        remark = ""
    if rows:
        loaded += (row.text for row in rows if pad and row.is_loaded_by(pad))
    hooks = [row.hook for row in rows] if rows else []
    listing = lines[0].text if lines else "", loaded, hooks, not mentions
    latest = file.derive(_Latest)
    if (known := latest.known) is None or known[0] != listing:
        known = listing, _entry(file, *listing)
    if known[1].remark != remark:
        known = listing, known[1].remarking(remark)
    latest.known = known
    return known[1]


class _Latest:
    def __init__(self, _: File) -> None:
        self.known: tuple[object, Entry] | None = None


def _entry(file: File, line: str, loaded: list[str], hooks: list[str], is_unlisted: bool) -> Entry:
    card = file.derive(read_card)
    label, _, hook = split_pointer(line) or ("", "", "")
    return Entry(
        key=str(file.path),
        path=file.path,
        title=label.removesuffix(".md") or card.heading or card.name or file.path.stem,
        summary=card.description,
        content=card.body,
        role=shelf_role(file.path, Role.TOPIC),
        index_text="\n".join(loaded),
        hook=" ".join(dict.fromkeys(filter(None, (hook, *hooks)))),
        labels=card.labels,
        fixed=file.is_link or not file.is_utf8 or belongs_to_project(file.path),
        is_unlisted=is_unlisted,
    )
