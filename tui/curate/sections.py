"""A loaded file's sections: which could move to the codex, and what each must leave behind."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby

from ..model.blocks import Block, Kind, digest, is_caption, normalise
from ..model.snapshot import Document
from ..model.splice import join_blocks, usual_marker
from ..model.statements import binds, looks_like_rule, statements

# A short block stays whole, since the rest of it is the rule's context.
_SHORT_BLOCK = 200
_INTRODUCES = (":", "：")
_NUMBERED = re.compile(r"\s*\d+[.)]")
# "Never write to it" needs the text that says what it is.
_POINTS_BACK = re.compile(
    r"\b(?:it|this|these|them|there|quest[oaie])\b|它|该|此|上述", re.IGNORECASE
)


@dataclass(frozen=True)
class Section:
    heading: Block | None
    stays: dict[Block, str]
    """Each block that moves, and the rules that it leaves behind. Empty if none moves."""
    subject: str

    @property
    def trail(self) -> tuple[str, ...]:
        return self.heading.headings if self.heading else ()

    @property
    def moving(self) -> list[Block]:
        return [self.heading, *self.stays] if self.heading and self.stays else list(self.stays)


def sections_of(document: Document, rejected: Container[str]) -> list[Section]:
    split = list(_split(document))
    # A title such as "Project rules" names the file, and does not make all of it a rule.
    titles = len({heading.headings[0] for heading, _ in split if heading}) == 1
    # Where several lists are all numbered, numbers are a habit and mark no procedure.
    lists = sum(any(block.kind is Kind.BULLET for block in blocks) for _, blocks in split)
    marks_steps = lists < 2 or not usual_marker(document.blocks)[:1].isdigit()
    sections = []
    for heading, blocks in split:
        movable = [block for block in blocks if block.is_note and block.id not in document.anchored]
        subject = digest("trim", *(block.id for block in movable))
        trail = heading.headings if heading else ()
        is_kept = subject in rejected or any(map(binds, trail[titles:] or trail))
        stays = {} if is_kept else _stays(movable, marks_steps)
        if all(left == block.text for block, left in stays.items()):
            stays = {}
        sections.append(Section(heading, _with_dividers(stays, blocks), subject))
    return sections


def _with_dividers(stays: dict[Block, str], blocks: list[Block]) -> dict[Block, str]:
    """A divider between two blocks that both leave goes with them."""
    between = {
        block: ""
        for before, block, after in zip(blocks, blocks[1:], blocks[2:], strict=False)
        if block.kind is Kind.DIVIDER and stays.get(before) == stays.get(after) == ""
    }
    return dict(sorted((stays | between).items(), key=lambda item: item[0].start))


def _split(document: Document) -> Iterator[tuple[Block | None, list[Block]]]:
    heading = None
    blocks: list[Block] = []
    for block in document.blocks[is_caption(document.blocks) :]:
        if block.kind is Kind.HEADING:
            if heading or blocks:
                yield heading, blocks
            heading, blocks = block, []
        else:
            blocks.append(block)
    yield heading, blocks


def _stays(blocks: list[Block], marks_steps: bool) -> dict[Block, str]:
    stays = {}
    introduced = False
    for block in blocks:
        stays[block] = block.text if introduced else _rules_in(block)
        # "Always run:" is a rule only with the list or the fence that follows it.
        opens = block.kind is Kind.PARAGRAPH and stays[block].rstrip("* ").endswith(_INTRODUCES)
        introduced = opens or (introduced and block.kind is Kind.BULLET)
    for is_procedure, run in groupby(blocks, lambda block: bool(_NUMBERED.match(block.text))):
        steps = list(run)
        if marks_steps and is_procedure and any(_POINTS_BACK.search(stays[step]) for step in steps):
            stays.update((step, step.text) for step in steps)
    return stays


def _rules_in(block: Block) -> str:
    said = statements(block.text)
    rules = [statement for statement in said if looks_like_rule(statement)]
    if not rules:
        return ""
    if block.kind is Kind.TABLE:
        rows = block.text.split("\n")
        return "\n".join(rows[:2] + [row for row in rows[2:] if looks_like_rule(row)])
    leads_on = any(rule.rstrip("* ").endswith(_INTRODUCES) for rule in rules)
    if (
        rules == said
        or leads_on
        or any(map(_POINTS_BACK.search, rules))
        or len(normalise(block.text)) <= _SHORT_BLOCK
    ):
        return block.text
    return join_blocks([f"- {rule}" for rule in rules])
