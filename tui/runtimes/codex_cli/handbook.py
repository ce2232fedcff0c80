"""The memories folder's MEMORY.md as entries: one for each task group, or other section."""

import re
from collections import Counter
from itertools import pairwise

from ...model.blocks import Block, Kind
from ...model.paths import slug
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Document, Entry
from ...model.text.links import split_pointer
from ...model.text.splice import join_blocks
from ..files import File
from .home import HANDBOOK_NAME

GROUP_PREFIX = "Task Group: "
ANY_FOLDER = "any"
TASK = lazy(r"Task (\d{1,6})\b")
_FIELD = lazy(r"^(scope|applies_to): *(.*)\n?", re.MULTILINE)


@dataclass(frozen=True)
class Group:
    key: str
    title: str
    blocks: tuple[Block, ...]
    """With its heading, if it has one."""
    scope: str
    applies_to: str
    tasks: str
    """The sections that say which sessions it came from."""
    content: str

    @property
    def is_task_group(self) -> bool:
        """Otherwise it is a section that a person wrote."""
        return self.blocks[0].text.startswith(f"# {GROUP_PREFIX}")

    @property
    def folder(self) -> str:
        """The one that it applies to, or "" for any."""
        found = re.match("cwd=([^;]*)", self.applies_to)
        return "" if not found or found[1] == ANY_FOLDER else found[1].strip()


def groups(file: File) -> list[Group]:
    blocks, seen, found = file.blocks, Counter[str](), []
    starts = [at for at, block in enumerate(blocks) if at == 0 or _opens_entry(block)]
    for start, stop in pairwise([*starts, len(blocks)]):
        own = blocks[start:stop]
        if any(block.is_note for block in own):
            title = own[0].headings[-1].removeprefix(GROUP_PREFIX) if own[0].depth else "Notes"
            seen[name := slug(title)] += 1
            key = f"{file.path}#{name}" + f"-{seen[name]}" * (seen[name] > 1)
            found.append(_group(key, title, own))
    return found


def entries(file: File, summary: Document | None) -> list[Entry]:
    """The agent is told to search this file, so an entry needs no line in the summary."""
    pointers = {
        found[0]: (block.text, found[2])
        for block in (summary.blocks if summary else ())
        if block.kind is Kind.BULLET and (found := split_pointer(block.text))
        if found[1] == HANDBOOK_NAME and summary and summary.loads(block)
    }
    return [
        Entry(
            group.key,
            file.path,
            group.title,
            group.scope,
            group.content,
            index_text=pointers.get(label_of(group.title), ("", ""))[0],
            supplementary=join_blocks([*filter(None, (applies_line(group), group.tasks))]),
            applies_to=group.folder,
            fixed=file.is_link or not file.is_utf8,
        )
        for group in file.derive(groups)
    ]


def label_of(title: str) -> str:
    """As a pointer spells it."""
    return " ".join(re.sub(r"[\[\]]", "", title).split())


def applies_line(group: Group) -> str:
    return f"applies_to: {group.applies_to}" if group.applies_to else ""


def _opens_entry(block: Block) -> bool:
    is_inside_group = bool(block.headings) and block.headings[0].startswith(GROUP_PREFIX)
    return block.depth == 1 or (block.depth == 2 and not is_inside_group)


def _group(key: str, title: str, blocks: tuple[Block, ...]) -> Group:
    fields: dict[str, str] = {}
    tasks: list[str] = []
    content: list[str] = []
    for block in blocks[bool(blocks[0].depth) :]:
        text = block.text
        if block.kind is Kind.PARAGRAPH and block.headings == blocks[0].headings:
            for field in _FIELD.finditer(block.text):
                if field[1] not in fields:
                    fields[field[1]], text = field[2].strip(), text.replace(field[0], "", 1)
        is_task = len(block.headings) > 1 and blocks[0].depth == 1 and TASK.match(block.headings[1])
        (tasks if is_task else content).extend(filter(None, [text.strip("\n")]))
    scope, applies_to = fields.get("scope", ""), fields.get("applies_to", "")
    return Group(key, title, blocks, scope, applies_to, join_blocks(tasks), join_blocks(content))
