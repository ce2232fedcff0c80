"""Sections gathered into bundles, each of which would become one codex entry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from ..model.blocks import Block, Kind, normalise
from ..model.snapshot import Document, NewEntry
from ..model.visible import counted, excerpt
from .sections import Section

_LABEL = re.compile(r"\*\*(.{2,40}?)\*\*|([^:：.`]{2,30})[:：]")
_ASIDE = re.compile(r"(?<!\s)\s*[(（][^()（）]*[)）]\s*$|[*`]")
_SUMMARY_LENGTH = 90


@dataclass(frozen=True)
class Bundle:
    document: Document
    sections: tuple[Section, ...]

    @cached_property
    def stays(self) -> dict[Block, str]:
        return {block: left for section in self.sections for block, left in section.stays.items()}

    @property
    def notes(self) -> tuple[Block, ...]:
        return tuple(block for block in self.stays if block.is_note)

    @cached_property
    def content(self) -> str:
        """The moving blocks under their headings, spaced as they were."""
        blocks = [block for section in self.sections for block in section.moving]
        head = self.sections[0].heading
        if head and head not in blocks[:1]:
            blocks.insert(0, head)
        gaps = ("\n" if b.line == a.last_line + 1 else "\n\n" for a, b in pairwise(blocks))
        return blocks[0].text + "".join(map(str.__add__, gaps, (b.text for b in blocks[1:])))

    @property
    def pointer_at(self) -> Block:
        first = self.sections[0]
        return next(iter(first.stays), first.heading or next(iter(self.stays)))

    @cached_property
    def left_behind(self) -> dict[Block, str]:
        """What takes each block's place. A heading goes once nothing is left under it."""
        left = dict(self.stays)
        spare = {section.heading for section in self.sections[1:] if section.stays}
        # Walking backwards: the depth of the deepest kept heading ahead, or 7 for kept text.
        kept_ahead = 0
        for block in reversed(self.document.blocks) if spare else ():
            if block.kind is not Kind.HEADING:
                kept_ahead = 7 if left.get(block, True) else kept_ahead
            elif block in spare and kept_ahead <= block.depth:
                left[block] = ""
            else:
                kept_ahead = block.depth
        return left

    @cached_property
    def title(self) -> str:
        trails = [section.trail for section in self.sections if section.trail]
        first = self.sections[0].trail
        if not first:
            return f"Notes from {self.document.path.stem}"
        name = _ASIDE.sub("", first[-1]) or first[-1]
        siblings = sum(trail[: len(first)] != first for trail in trails[1:])
        return excerpt(name, 50) + (f" and {siblings} more" if siblings else "")

    def entry(self, title: str) -> NewEntry:
        return NewEntry(title, self._summary(), self.content)

    def first_blocks(self, count: int) -> "Bundle":
        section = self.sections[0]
        stays = dict(list(section.stays.items())[:count])
        return Bundle(self.document, (replace(section, stays=stays),))

    def _summary(self) -> str:
        names = [_ASIDE.sub("", s.trail[-1]) for s in self.sections[1:] if s.trail and s.stays]
        texts = [normalise(block.text) for block in self.notes if self.stays[block] != block.text]
        if not names:
            labels = (_LABEL.match(text) for text in texts)
            names = [(label[1] or label[2]).strip(" :：") for label in labels if label]
        if len(names := list(dict.fromkeys(names))) > 1:
            return excerpt(", ".join(names), _SUMMARY_LENGTH)
        opening = excerpt(texts[0].replace("*", ""), 50) if texts else self.title
        return opening if len(texts) < 2 else f"{opening} (+{counted(len(texts) - 1, 'note')})"


def bundlings(document: Document, sections: Sequence[Section], most: int) -> Iterator[list[Bundle]]:
    """Ways to bundle a file, the finest first: by section, by parent heading, then in runs."""

    def bundled(runs: Iterator[Sequence[Section]]) -> list[Bundle]:
        return [Bundle(document, tuple(run)) for run in runs if any(s.stays for s in run)]

    yield bundled([section] for section in sections)
    deepest = max(len(section.trail) for section in sections)
    # Everything under a lone title is the whole file, which is the last resort.
    shallowest = 2 if len({section.trail[:1] for section in sections if section.trail}) == 1 else 1
    for depth in range(deepest - 1, shallowest - 1, -1):
        yield bundled(_under_one_heading(sections, depth))
    movable = [section for section in sections if section.stays]
    for count in (most, most // 3, 1):
        if (size := -(-len(movable) // count)) > 1:
            yield bundled(movable[at : at + size] for at in range(0, len(movable), size))


def _under_one_heading(sections: Sequence[Section], depth: int) -> Iterator[list[Section]]:
    return (list(run) for _, run in groupby(sections, lambda section: section.trail[:depth]))
