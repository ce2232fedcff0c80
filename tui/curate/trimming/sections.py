"""A loaded file's sections: what could leave each, and what must stay for its rules to be read."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from ...language.headings import binds
from ...language.rules import POSSIBLE
from ...model.blocks import Block, Kind, digest, is_caption, normalise
from ...model.history.decisions import Decisions
from ...model.patterns import lazy
from ...model.progress import paced, reported
from ...model.protocol import Part, outline_of
from ...model.quick import dataclass
from ...model.snapshot import Document, Entry
from ...model.text.links import split_pointer
from ...model.text.splice import usual_marker
from ...model.text.statements import statements
from ..classifying.cues import tells_of_a_gap
from .sentences import Line, Note, taken_apart
from .stages import Stage, stage_of

# Beyond this many bytes, a list is not the rest of a rule, but something to look up.
_LONGEST_SEQUEL = 400
# A section with this share of what was filed from it has come back, and is no kept copy.
_ALL_BACK = 0.75
# "She" is someone named in so many sentences before, or else where the line opens.
_NAMED_WITHIN = 8
_NUMBERED = lazy(r"\s*\d+[.)]")
_LEADS_TO_A_FILE = lazy(r"\.md(?![A-Za-z0-9])|\[\[|\]\(|(?<![\w`])@\S", re.IGNORECASE)
# "Never write to it" needs the text that says what it is.
_POINTS_BACK = lazy(
    r"\b(?:it|this|these|those|they|them|there|that one|otherwise|instead|quest[oaie]|altrimenti)\b"
    r"|它|(?<!应)该|(?<!因)此|上述|否则|这",
    re.IGNORECASE,
)
_OPENS_POINTING_BACK = lazy(r"\W*(?:it|this|these|quest[oaie])\b|\W*[它该此这]", re.IGNORECASE)
_PERSON = lazy(r"\b(?:s?he|him|his|her|lui|lei)\b|她|(?<!其)他", re.IGNORECASE)
_NAME = lazy(r"[a-z.,]\s+[A-Z][a-z]")
_HEADING_LINE = lazy(r"^#{1,6}[ \t]+(.*\S)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Section:
    document: Document
    above: tuple[Block, ...]
    """Its heading and those above it, outermost first, without one that titles the file."""
    title: Block | None
    """The heading that titles the file, if it lies under one."""
    blocks: tuple[Block, ...]
    """All that lies under the heading, up to the next."""
    notes: tuple[Note, ...]
    """Those that may move."""
    subject: str
    marks_steps: bool
    filed: frozenset[str]
    """The statements that an entry already has under this heading."""

    @cached_property
    def lines(self) -> list[Line]:
        return [line for note in self.notes for line in note.lines]

    @cached_property
    def stages(self) -> dict[Note, Stage]:
        is_titled = self.title is not None
        stages: dict[Block, Stage] = {}
        for note in paced(self.notes):
            parent = note.lines[0].parent
            stages[note.block] = stages[parent.block] if parent else stage_of(note.block, is_titled)
        return {note: stages[note.block] for note in self.notes}

    @cached_property
    def rules(self) -> frozenset[str]:
        """The keys of its likely rules, and of what they need to make sense."""
        said = (sentence for line in self.lines for sentence in line.sentences)
        return self.in_context({sentence.key for sentence in said if sentence.is_rule})

    @cached_property
    def links(self) -> frozenset[str]:
        """The keys of the lines through which another file is reached."""
        return frozenset(key for note in self.notes for key in self._leading_away(note))

    @cached_property
    def anchors(self) -> frozenset[str]:
        """Those, and the keys of what an earlier trim left here."""
        keys = set(self.links)
        said = (s for block in self.blocks for s in statements(block.text)) if self.filed else ()
        if len(self.filed.intersection(said)) < _ALL_BACK * len(self.filed):
            for line in (line for line in self.lines if line not in self.children):
                if any(map(self._is_filed, (line.text, line.text.replace(line.lead, "", 1)))):
                    keys.update(line.keys)
        return self.with_parents(keys)

    @cached_property
    def children(self) -> dict[Line, list[Line]]:
        found = defaultdict(list)
        for line in self.lines:
            if line.parent:
                found[line.parent].append(line)
        return dict(found)

    def in_context(self, keys: Collection[str]) -> frozenset[str]:
        """These sentences, with what the rules among them refer to, introduce or hang from."""
        found = set(keys)
        for number, line in enumerate(paced(self.lines)):
            for place, sentence in enumerate(line.sentences):
                if sentence.key not in keys or sentence.chance < POSSIBLE:
                    continue
                if place and _POINTS_BACK.search(sentence.text):
                    found.add(line.sentences[place - 1].key)
                elif number and not place and _continues(line, self.lines[number - 1]):
                    found.add(self.lines[number - 1].sentences[-1].key)
                if place and _PERSON.search(sentence.text):
                    near = line.sentences[max(place - _NAMED_WITHIN, 0) : place]
                    naming = (s for s in reversed(near) if _NAME.search(s.text))
                    found.add(next(naming, line.sentences[0]).key)
                if sentence is line.sentences[-1] and sentence.is_rule:
                    found.update(self._sequel(line))
        for steps in self._procedures:
            rules = (s for line in steps for s in line.sentences if s.is_rule)
            if any(rule.key in keys and _POINTS_BACK.search(rule.text) for rule in rules):
                found.update(line.sentences[0].key for line in steps)
        return self.with_parents(found)

    def leaving(self, chosen: Container[str]) -> set[str]:
        """Those of these sentences that no rule needs, and the header of a table that all goes."""
        keys = {key for line in self.lines for key in line.keys}
        found = keys - self.in_context({key for key in keys if key not in chosen})
        for header, rows in self.children.items():
            is_held = header.keys[0] in self.rules or header.keys[0] in self.anchors
            is_bare = header.block.kind is Kind.TABLE and not is_held
            if is_bare and all(found.issuperset(row.keys) for row in rows):
                found.update(header.keys)
        return found

    def with_parents(self, keys: Iterable[str]) -> frozenset[str]:
        found = set(keys)
        for line in reversed(self.lines):
            if (parent := line.parent) and not found.isdisjoint(line.keys):
                found.add(parent.sentences[-1 if parent.introduces else 0].key)
        return frozenset(found)

    @cached_property
    def _procedures(self) -> list[list[Line]]:
        runs = groupby(self.lines, lambda line: bool(_NUMBERED.match(line.marker)))
        found = (list(run) for is_numbered, run in runs if is_numbered and self.marks_steps)
        return [run for run in found if _is_short(run)]

    def _sequel(self, line: Line) -> list[str]:
        """ "Always run:" is a rule only with the list or the fence that follows it."""
        lines = self.children.get(line, [])
        if lines and lines[0].block.kind is Kind.FENCE:
            return lines[0].keys
        lines = [*lines, *(below for child in lines for below in self.children.get(child, []))]
        return [key for child in lines for key in child.keys] * (
            line.introduces and _is_short(lines)
        )

    def _leading_away(self, note: Note) -> list[str]:
        if note.block.id not in self.document.anchored:
            return []
        keys = []
        for line in note.lines:
            said = [s.key for s in line.sentences if _LEADS_TO_A_FILE.search(s.text)]
            keys += line.keys if split_pointer(line.text) else said
        return keys or note.keys

    def _is_filed(self, text: str) -> bool:
        said = statements(text.strip())
        return bool(said) and all(statement in self.filed for statement in said)


class Filed:
    """What the entries hold under each heading, so that a kept copy is known as one."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._said: dict[str, frozenset[str]] = {}
        for entry in paced(entries):
            opening, *rest = _HEADING_LINE.split(entry.content)
            for title, text in zip(["", *rest[::2]], [opening, *rest[1::2]], strict=True):
                self._texts[title].append(text)
            self._texts[entry.title].append(opening)

    def under(self, titles: Iterable[str]) -> frozenset[str]:
        found = [self._under(title) for title in titles if title in self._texts]
        return found[0] if len(found) == 1 else frozenset().union(*found)

    def _under(self, title: str) -> frozenset[str]:
        if title not in self._said:
            self._said[title] = frozenset(statements("\n\n".join(self._texts[title])))
        return self._said[title]


def subject_of(block: Block) -> str:
    """What the rejection of a part of a section is remembered by."""
    return digest("trim block", block.id)


def sections_of(
    document: Document, decisions: Decisions, filed: Filed, gone: Container[str] = ()
) -> list[Section]:
    """Those that have something to move. `gone` are blocks that an earlier step removes."""
    if all(block.id in document.anchored for block in document.blocks):
        return []
    split = list(_split(document))
    # A title such as "Project rules" names the file, and does not make all of it a rule.
    tops = [above[0] for above, _ in split if len(above) == 1]
    is_titled = len(tops) == 1 and (tops[0].depth == 1 or any(len(a) > 1 for a, _ in split))
    marks_steps = numbers_mark_steps(document.blocks)
    has_subsections = any(len(above) > 1 for above, _ in split)
    sections, frame = [], _held_by_protocol(document.blocks)
    for above, blocks in reported("Looking for rules", split):
        own, heading = above[is_titled:], above[-1] if above else None
        movable = [block for block in blocks if block.is_note and block.id not in frame]
        subject = digest("trim", *(b.id for b in movable if b.id not in document.anchored))
        is_binding = heading and (own or not has_subsections) and binds(heading.headings[-1])
        if is_binding or subject in decisions.rejected:
            continue
        notes = tuple(
            taken_apart(b, document.attached.get(b.line, ""))
            for b in paced(movable)
            if b.id not in gone and _is_free(b, decisions)
        )
        _hang_from_introductions(notes, blocks)
        # Text with no heading of its own is filed under the title of its entry.
        pointers = (split_pointer(block.text) for block in blocks if not own)
        titles = [found[0] for found in pointers if found] + [h.headings[-1] for h in own[-1:]]
        known = filed.under(dict.fromkeys(titles))
        title = above[0] if above and is_titled else None
        if notes:
            sections.append(
                Section(document, own, title, tuple(blocks), notes, subject, marks_steps, known)
            )
    return sections


def numbers_mark_steps(blocks: Sequence[Block]) -> bool:
    """Where several lists are all numbered, numbers are a habit and mark no procedure."""
    lists = {block.headings for block in blocks if block.kind is Kind.BULLET}
    return len(lists) < 2 or not usual_marker(blocks)[:1].isdigit()


def _continues(line: Line, before: Line) -> bool:
    """Lines of prose with no gap between them are read as one text. Bullets mostly stand alone."""
    is_prose = line.block.kind is before.block.kind is Kind.PARAGRAPH
    is_near = is_prose and line.block.start <= before.block.end and not line.lead
    text = line.sentences[0].text
    return bool(_POINTS_BACK.search(text) if is_near else _OPENS_POINTING_BACK.match(text))


def _held_by_protocol(blocks: Sequence[Block]) -> set[str]:
    """Its frame, and the open gaps, which are of no use out of sight."""
    if (outline := outline_of(blocks)) is None:
        return set()
    gaps = (b for b in outline.contents.get(Part.GAPS, ()) if tells_of_a_gap(b.text))
    return {block.id for block in (*outline.frame, *gaps)}


def _is_short(lines: Iterable[Line]) -> bool:
    return sum(len(line.text.encode(errors="replace")) for line in lines) <= _LONGEST_SEQUEL


def _is_free(block: Block, decisions: Decisions) -> bool:
    if decisions.rejected and (
        decisions.is_pinned(block) or subject_of(block) in decisions.rejected
    ):
        return False
    return bool(normalise(block.text))


def _split(document: Document) -> Iterator[tuple[tuple[Block, ...], list[Block]]]:
    above: tuple[Block, ...] = ()
    blocks: list[Block] = []
    for block in document.blocks[is_caption(document.blocks) :]:
        if block.kind is Kind.HEADING:
            if above or blocks:
                yield above, blocks
            above, blocks = (*above[: len(block.headings) - 1], block), []
        else:
            blocks.append(block)
    yield above, blocks


def _hang_from_introductions(notes: Sequence[Note], blocks: Sequence[Block]) -> None:
    follows = {after.id: before.id for before, after in pairwise(blocks)}
    for before, note in pairwise(notes):
        last, kind, earlier = before.lines[-1], note.block.kind, before.block.kind
        if follows[note.block.id] != before.block.id or kind is Kind.PARAGRAPH:
            continue
        is_label = bool(last.lead) and last.lead.strip() == last.text.strip()
        is_opener = earlier is Kind.PARAGRAPH and (last.introduces or is_label)
        if is_opener or (kind is Kind.FENCE and earlier in (Kind.PARAGRAPH, Kind.BULLET)):
            note.lines[0].parent = last
        elif kind is earlier is Kind.BULLET:
            note.lines[0].parent = before.lines[0].parent
