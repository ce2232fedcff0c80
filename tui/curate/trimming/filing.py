"""One step of a trim: text that leaves a loaded file, where it goes, and what it leaves behind."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ...model.blocks import Block, Kind
from ...model.errors import RefusedError, StaleError
from ...model.layers import Level
from ...model.meters import Tokenizer
from ...model.progress import paced, pulse
from ...model.quick import dataclass
from ...model.snapshot import Document, Entry, NewEntry, Role
from ...model.text.splice import marker_of, usual_marker, with_marker
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..moves import takes_pointers
from .leavings import Leavings, emptied
from .sections import Section, subject_of
from .selection import Size
from .sentences import Line, Note
from .shelving import shelve_notes
from .stages import Stage, opens_with_date


@dataclass(frozen=True)
class Destination:
    title: str
    hook: str
    """When the agent should read it."""
    role: Role = Role.TOPIC
    key: str = ""
    """That of an entry which exists already."""
    cap: int | None = None
    """For a new entry that counts against one."""

    @property
    def is_new(self) -> bool:
        return self.role is Role.TOPIC and not self.key


@dataclass(frozen=True)
class Part:
    section: Section
    notes: tuple[Note, ...]

    @property
    def lines(self) -> list[Line]:
        return [line for note in self.notes for line in note.lines]


@dataclass(frozen=True, eq=False)
class Move:
    parts: tuple[Part, ...]
    """In the file's order."""
    leaving: frozenset[str]
    """The keys of the sentences that will no longer be loaded."""
    stage: Stage
    destination: Destination
    chosen: frozenset[str] = frozenset()
    """The sentences that the person has said must stay."""

    @property
    def document(self) -> Document:
        return self.parts[0].section.document

    @cached_property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part.lines]

    @cached_property
    def staying(self) -> frozenset[str]:
        return frozenset(key for line in self.lines for key in line.keys) - self.leaving

    @cached_property
    def carried(self) -> dict[Block, str]:
        """What the destination gets of each block: whole lines, with the rules among them.

        A line that stays only because there is room is not copied, so it can still move later.
        """
        found: dict[Block, str] = {}
        for part in (p for p in paced(self.parts) if any(map(self._loses, p.lines))):
            rules = part.section.rules - part.section.anchors
            keys: set[str] = set()
            for line in paced(reversed(part.lines)):
                if not all(
                    x.isdisjoint(line.keys) for x in (self.leaving, self.chosen, rules, keys)
                ):
                    keys.update(line.keys, line.parent.keys if line.parent else ())
            found.update((note.block, text) for note in part.notes if (text := note.only(keys)))
        return found

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(self.carried)

    @property
    def kept(self) -> list[str]:
        """What stays loaded of each line that moves."""
        return [
            line.only(self.staying).strip()
            for part in self._touched
            for line in part.lines
            if any(self._is_kept(key, part) for key in line.keys)
        ]

    @property
    def rules_kept(self) -> int:
        said = (s for part in self._touched for line in part.lines for s in line.sentences)
        return sum(s.is_rule and s.key in self.staying for s in said)

    @property
    def spared(self) -> int:
        """How many of its sections' lines stay for no other reason than that there is room."""
        return sum(
            self.leaving.isdisjoint(keys := line.keys)
            and all(
                held.isdisjoint(keys) for held in (p.section.rules, p.section.anchors, self.chosen)
            )
            for p in self._touched
            for line in p.lines
        )

    @property
    def subjects(self) -> tuple[str, ...]:
        found: list[str] = []
        for part in self._touched or self.parts:
            is_whole = len(part.notes) == len(part.section.notes)
            found += (
                [part.section.subject] if is_whole else (subject_of(n.block) for n in part.notes)
            )
        return tuple(found)

    @cached_property
    def content(self) -> str:
        return self._content_of(self.carried)

    def _content_of(self, blocks: Container[Block]) -> str:
        """The moving text under its headings, spaced as it was."""
        texts: dict[Block, str] = {}
        for part in (p for p in paced(self._touched) if any(n.block in blocks for n in p.notes)):
            texts |= {heading: heading.text for heading in part.section.above}
            dividers = set(self._dividers(part))
            for block in part.section.blocks:
                if block in blocks or block in dividers:
                    texts[block] = self.carried.get(block, block.text)
        pieces = list(texts.values())[:1]
        for before, block in pairwise(texts):
            skipped = self.document.text[before.end : block.start]
            is_list = before.kind is block.kind is Kind.BULLET and bool(skipped.strip())
            pieces += ["\n" if is_list or not skipped else "\n\n", texts[block]]
        return "".join(pieces)

    def saving(self, tokenizer: Tokenizer) -> Size:
        """An estimate, and without the pointer. A proposal's own figure is measured."""
        texts = self._old_and_new
        tokens = sum(tokenizer.count(old) - tokenizer.count(new) for old, new in paced(texts))
        return Size(tokens, sum(not new for _, new in texts))

    @cached_property
    def _old_and_new(self) -> list[tuple[str, str]]:
        return [(x.text, x.only(self.staying)) for x in paced(self.lines) if self._loses(x)]

    def recipe(self, memory: Memory, draft: Draft) -> None:
        self.file(memory, draft, leavings := Leavings())
        leavings.write(draft)

    def file(self, memory: Memory, draft: Draft, leavings: Leavings) -> None:
        """Write the text to its destination, and note what it leaves behind."""
        if not self.carried:
            return
        pulse()
        place = self._pointer_place
        if (line := self._store(memory, draft)) and takes_pointers(draft, place.path):
            leavings.index_lines.append((place.path, line))
            line = ""
        elif line:
            leavings.pointers.append((place, with_marker(line, self._marker(place))))
        leavings.left |= self._left
        # Decided on the file as it was planned, so that no other step changes this one's diff.
        own = {h.id for part in self._touched for h in part.section.above}
        holders = [place] if place.kind is Kind.HEADING else self._touched[0].section.above
        own -= {heading.id for heading in holders if line}
        gone = {block.id for block, text in self._left.items() if not text}
        leavings.headings += emptied(self.document.blocks, own, gone)

    @cached_property
    def _left(self) -> dict[Block, str]:
        left: dict[Block, str] = {}
        for part in paced(self._touched):
            notes = (note for note in part.notes if note.block in self.carried)
            left |= {note.block: note.only(self.staying) for note in notes}
            left |= dict.fromkeys(self._dividers(part), "")
        return left

    @cached_property
    def _touched(self) -> list[Part]:
        return [p for p in self.parts if any(note.block in self.carried for note in p.notes)]

    def _loses(self, line: Line) -> bool:
        return not self.leaving.isdisjoint(line.keys)

    def _is_kept(self, key: str, part: Part) -> bool:
        return key in self.staying and (key in part.section.rules or key in self.chosen)

    def _dividers(self, part: Part) -> Iterator[Block]:
        """A divider goes with the block before it. The last goes only with its heading."""
        blocks = part.section.blocks
        gone = {note.block.id for note in part.notes if self.leaving.issuperset(note.keys)}
        is_emptied = all(block.id in gone or block.kind is Kind.DIVIDER for block in blocks)
        for before, block in pairwise(blocks):
            if block.kind is not Kind.DIVIDER or before.id not in gone:
                continue
            is_spare = block is not blocks[-1] or (is_emptied and len(self._touched) > 1)
            if is_spare and before is not self._pointer_place:
                yield block

    @cached_property
    def _pointer_place(self) -> Block:
        """The heading that covers all the text, else the file's title, else its first block."""
        first = self._touched[0]
        for note in first.notes if len(self._touched) == 1 else ():
            if self._ends_an_introduction(note, first.section):
                return note.block
        headings = (heading for part in self._touched for heading in part.section.above)
        if self._pushes_text_out() and (cut := [h for h in headings if not self.document.loads(h)]):
            return cut[0]
        trails = (part.section.above for part in self._touched)
        shared: list[Block] = [
            level[0] for level in zip(*trails, strict=False) if len(set(level)) == 1
        ]
        if shared and (self.stage is not Stage.LOG or not opens_with_date(shared[-1].headings[-1])):
            return shared[-1]
        if first.section.above:
            return first.section.title or first.section.above[-1]
        notes = [note for note in first.notes if note.block in self.carried]
        free = (n for n in notes if self.leaving.issuperset(n.keys) and not n.lines[0].parent)
        return next(free, notes[-1]).block

    def _ends_an_introduction(self, note: Note, section: Section) -> bool:
        """A line that stays, ends in a colon and loses its list, introduces the pointer instead."""
        opener = note.lines[0].parent
        if not (opener and opener.introduces and opener.keys[-1] in self.staying):
            return False
        lines = section.children[opener]
        return lines[0] is note.lines[0] and all(self.leaving.issuperset(x.keys) for x in lines)

    def _marker(self, place: Block) -> str:
        """The bullet that the file uses there, but no number where numbers mark steps."""
        blocks = self.document.blocks
        near = next((m for b in blocks if b.start >= place.start and (m := marker_of(b))), "")
        marks_steps = self.parts[0].section.marks_steps
        markers = filter(None, (near, usual_marker(blocks)))
        return next((m for m in markers if not (marks_steps and m[0].isdigit())), "")

    def _pushes_text_out(self) -> bool:
        """Whether a pointer above the cut would push a line past it, as too little goes there."""
        loaded = (line for line in self.lines if self.document.loads(line.block))
        freed = sum(self.leaving.issuperset(line.keys) for line in loaded)
        return self.document.cut is not None and freed < 2

    def _store(self, memory: Memory, draft: Draft) -> str:
        """Returns the pointer to leave, or "" if the agent has one already."""
        to, source, content = self.destination, self.document.path, self.content
        if to.is_new:
            if to.cap is not None and len(draft.snapshot[Level.CODEX].topics) >= to.cap:
                raise RefusedError("The codex is at its cap. Choose another destination.")
            opening = self._touched[0].section.above[:1]
            is_one = all(part.section.above[:1] == opening for part in self._touched)
            titled = content if opening and is_one else f"# {to.title}\n\n{content}"
            return memory.add_entry(draft, NewEntry(to.title, to.hook, titled), source)
        if not self._touched[0].section.above:
            content = f"## {to.title}\n\n{content}"
        if to.key:
            entry = _entry(draft.snapshot[Level.CODEX].entries, to)
            if entry.role is Role.TOPIC:
                return memory.extend_entry(draft, replace(entry, summary=to.hook), content, source)
            draft.append(entry.path, content)
            draft.destination = entry.title
            return ""
        notes = [
            note for part in self._touched for note in part.notes if note.block in self.carried
        ]
        return shelve_notes(memory, draft, notes, to.role, (to.title, to.hook), self._content_of)


def _entry(entries: Sequence[Entry], destination: Destination) -> Entry:
    if (entry := next((e for e in entries if e.key == destination.key), None)) is None:
        raise StaleError(f"The entry “{destination.title}” is gone.")
    return entry
