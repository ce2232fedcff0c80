"""The notes that another can repeat or contradict, in every layer, and the nearest of them.

A *part* is a statement of a long block or of a codex entry. It is a copy of its holder's block,
with the same id and less text.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from ...language.similarity.subjects import Described, Subjects
from ...language.verdicts.belonging import CANDIDATES
from ...model.blocks import BULLET, Block, Kind, normalise, parse
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.progress import paced
from ...model.protocol import Part, outline_of
from ...model.snapshot import Entry, Snapshot
from ...model.text.links import is_pointer
from ...model.text.statements import sentences
from . import cues

#: A longer block says several things, and is compared a statement at a time.
LONGEST_NOTE = 300
_MOST_PARTS = 400
_MOST_ALIKE = 4


class OlderNotes:
    """In order of age: the codex, the pad, the identity; and then whatever is new, likewise."""

    def __init__(self, snapshot: Snapshot, decisions: Decisions) -> None:
        self.entries = {e.block.id: e for e in paced(snapshot[Level.CODEX].entries) if e.curated}
        outlines = {doc.path: outline_of(doc.blocks) for _, doc in snapshot.documents()}
        self._outlines = {path: outline for path, outline in outlines.items() if outline}
        self.frame = {block.id for outline in self._outlines.values() for block in outline.frame}
        """The protocol's own blocks, which take no verdict."""
        notes = (note for note in paced(snapshot.notes.values()) if note.id not in self.frame)
        self.written = [n for n in notes if n.kind is not Kind.ENTRY and not is_pointer(n)]
        """The notes of the pad and the identity, loaded or not."""
        self._anchored = frozenset().union(*(doc.anchored for _, doc in snapshot.documents()))
        self._decisions = decisions
        blocks = [*(entry.block for entry in self.entries.values()), *self.written]
        self._blocks = sorted(blocks, key=lambda block: decisions.is_new(block.id))
        self._ages = {block.id: age for age, block in enumerate(paced(self._blocks))}

    def age(self, note: Block) -> int:
        """A note that is in no file is the youngest."""
        return self._ages.get(note.id, len(self._ages))

    def is_anchored(self, note: Block) -> bool:
        return note.id in self._anchored or note.id in self.frame

    def part_of(self, note: Block) -> Part | None:
        """Of the protocol, for a note that is written in a file that keeps it."""
        outline = self._outlines.get(note.path) if note.end else None
        return outline.part_of(note) if outline else None

    def is_gap(self, note: Block) -> bool:
        """Its place is not enough: the gaps come last, so all that is appended lands there."""
        return self.part_of(note) is Part.GAPS and cues.tells_of_a_gap(note.text)

    def may_change(self, note: Block) -> bool:
        return not (self.is_anchored(note) or self._decisions.is_pinned(note))

    def said(self, note: Block) -> str:
        """Its plain text. For an entry, the gist."""
        if (entry := self.entries.get(note.id)) is None:
            return normalise(note.text)
        return normalise(entry.summary or next(iter(_parts(entry.content)), (0, entry.title))[1])

    def count_before(self, note: Block) -> int:
        return bisect_left(self._pool, self.age(note), key=self.age)

    def nearest(self, note: Block) -> list[Block]:
        """Of any age, the nearest first. With few older ones, all of those are among them."""
        asked, scored, start = Described(self.said(note)), [], 0
        for size, subjects in self._indexes:
            found = subjects.nearest(asked, 3 * CANDIDATES)
            scored += [(-score, start + number) for score, number in found]
            start += size
        numbers = [number for _, number in sorted(scored)]
        if (older := self.count_before(note)) <= CANDIDATES:
            numbers += range(older)
        return [self._pool[n] for n in dict.fromkeys(numbers) if self._pool[n].id != note.id]

    def echoed_by(self, note: Block) -> Iterator[Block]:
        """Older notes of the pad and the identity in its very words, or their negation."""
        *starts, whole = cues.openings(note.text)
        said, is_denied = cues.claim(note.text)
        keys = [*(("whole", words) for words in (whole, *starts)), ("start", whole)]
        for key in (*keys, (not is_denied, said)):
            alike = self._by_wording.get(key, ())
            yield from (other for other in alike if self.age(other) < self.age(note))

    def entries_on(self, note: Block, most: int) -> list[Entry]:
        """The entries on its subject, the nearest first."""
        if not (entries := self._entry_list):
            return []
        asked = Described(normalise(note.text), summary=" ".join(note.headings[1:][-1:]))
        found = self._entry_subjects.nearest(asked, most)
        return [entries[number] for score, number in found if score >= Subjects.SAME]

    @cached_property
    def _entry_list(self) -> list[Entry]:
        return list(self.entries.values())

    @cached_property
    def _entry_subjects(self) -> Subjects:
        entries = self.entries.values()
        return _subjects(tuple(Described(e.content, e.title, e.summary or e.hook) for e in entries))

    @cached_property
    def _by_wording(self) -> dict[object, list[Block]]:
        found: dict[object, list[Block]] = defaultdict(list)
        for note in paced(self._blocks):
            if note.kind is Kind.ENTRY:
                continue
            *starts, whole = cues.openings(note.text)
            keys = ("whole", whole), *(("start", s) for s in starts), cues.claim(note.text)[::-1]
            for key in keys:
                if len(found[key]) < _MOST_ALIKE:
                    found[key].append(note)
        return found

    @cached_property
    def _pool(self) -> list[Block]:
        return [
            part for b in paced(self._blocks) if self.may_change(b) for part in self._parts_of(b)
        ]

    @cached_property
    def _indexes(self) -> list[tuple[int, Subjects]]:
        """The old notes apart from the new, so that an append leaves the large index as it is."""
        old = bisect_left(self._pool, True, key=lambda part: self._decisions.is_new(part.id))
        halves = filter(None, (self._pool[:old], self._pool[old:]))
        return [
            (len(half), _subjects(tuple(Described(_plain(part.text)) for part in paced(half))))
            for half in halves
        ]

    def _parts_of(self, block: Block) -> Sequence[Block]:
        if entry := self.entries.get(block.id):
            texts = (entry.summary, *(text for _, text in _parts(entry.content)))
            return [replace(block, text=text) for text in dict.fromkeys(texts) if text]
        if _is_one_note(block):
            return [block]
        return [replace(block, text=text, line=block.line + n) for n, text in _parts(block.text)]


def _is_one_note(block: Block) -> bool:
    if block.kind in (Kind.TABLE, Kind.FENCE):
        return block.kind is Kind.FENCE
    has_children = any(map(BULLET.match, block.text.split("\n")[1:]))
    return len(_plain(block.text)) <= LONGEST_NOTE and not has_children


@lru_cache(maxsize=20_000)
def _parts(text: str) -> tuple[tuple[int, str], ...]:
    """Each with the number of lines above it."""
    found: list[tuple[int, str]] = []
    for block in parse(text):
        if not block.is_note or block.kind is Kind.FENCE or is_pointer(block):
            continue
        if _is_one_note(block):
            found.append((block.line - 1, normalise(block.text)))
        else:
            said = (each for each in sentences(block.text) if not each.is_header)
            found += ((block.line + each.line - 2, each.text) for each in said)
    return tuple(found[:_MOST_PARTS])


_plain: Callable[[str], str] = lru_cache(maxsize=50_000)(normalise)
_subjects: Callable[[tuple[Described, ...]], Subjects] = lru_cache(maxsize=6)(Subjects)
