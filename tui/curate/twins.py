"""The same text under another id: in a file that has two names, or that was split otherwise.

A block's id is made from its file's name, so what is decided is entered under each id.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, starmap
from pathlib import Path

from ..model.blocks import Block, digest, identified, parse
from ..model.decisions import PINS, Decisions, pin_of
from ..model.layers import Level
from ..model.snapshot import Document, Snapshot
from . import merge
from .p6 import Classifier
from .proposal import Idea, Queue
from .sections import Filed, sections_of, subject_of
from .trim_step import Trim

#: By a block's id, the blocks that are its text under other ids.
Twins = Mapping[str, Sequence[Block]]

#: For each queue, what the rejection of a single block is remembered by.
_SUBJECTS: dict[str, tuple[Callable[[Block], str], ...]] = {
    PINS: (pin_of,),
    Queue.P6: (Classifier.subject,),
    Queue.TRIM: (subject_of, lambda block: digest("repeat", block.id)),
}


def renamed(document: Document, name: Path) -> Document:
    blocks = identified(replace(block, path=name) for block in document.blocks)
    pairs = zip(document.blocks, blocks, strict=True)
    anchored = frozenset(new.id for old, new in pairs if old.id in document.anchored)
    return replace(document, path=name, blocks=blocks, anchored=anchored)


def as_markdown(document: Document) -> Document:
    """As an agent that knows nothing of its form reads it."""
    return replace(document, blocks=parse(document.text, document.path))


def between(own: Document, other: Document) -> dict[str, list[Block]]:
    """For each note of `own`, those of `other` that lie on the same text."""
    notes = [block for block in other.blocks if block.is_note]
    starts, ends = [note.start for note in notes], [note.end for note in notes]
    return {
        block.id: notes[bisect_right(ends, block.start) : bisect_left(starts, block.end)]
        for block in own.blocks
        if block.is_note
    }


def twins_in(snapshot: Snapshot, other_names: Callable[[Path], Iterable[Path]]) -> Twins:
    """Both ways, since a block may come from another agent's proposal."""
    found: dict[str, list[Block]] = defaultdict(list)
    for _, document in snapshot.documents():
        for name in other_names(document.path):
            for own, twin in zip(document.blocks, renamed(document, name).blocks, strict=True):
                if own.is_note:
                    found[own.id].append(twin)
                    found[twin.id].append(own)
    return dict(found)


def subjects_with_twins(idea: Idea, twins: Twins) -> list[str]:
    """A section's subject can't be told for a twin, so its blocks are rejected one by one."""
    found = list(idea.subjects)
    for block in idea.blocks:
        for subject in _SUBJECTS.get(idea.queue, ()):
            is_moved = subject is subject_of and isinstance(idea, Trim)
            if is_moved or subject(block) in idea.subjects:
                found += map(subject, twins.get(block.id, ()))
    return found


def inherited(
    own: Document, other: Document, rejected: frozenset[str]
) -> Iterator[tuple[str, str]]:
    """The queues and subjects that reject in `own` what is rejected in `other`."""
    sections = (s for s in sections_of(other, Decisions(), Filed(())) if s.subject in rejected)
    rejected |= {subject_of(note.block) for section in sections for note in section.notes}
    twins = between(own, other)
    for block in own.blocks:
        for queue, subjects in _SUBJECTS.items():
            for subject in subjects:
                if not rejected.isdisjoint(map(subject, twins.get(block.id, ()))):
                    yield queue, subject(block)


def all_subjects(snapshot: Snapshot, queue: Queue, twins: Twins) -> Iterator[str]:
    """What another agent can have rejected in a queue, of this one's text."""
    if queue is Queue.MERGE:
        entries = [entry for entry in snapshot[Level.CODEX].entries if entry.curated]
        yield from starmap(merge.subject_of, combinations(entries[:300], 2))
    for note in snapshot.notes.values():
        for subject in _SUBJECTS.get(queue, ()):
            yield from map(subject, (note, *twins.get(note.id, ())))
    documents = (doc for _, doc in snapshot.documents() if doc.curated and queue is Queue.TRIM)
    for document in documents:
        names = {twin.path for block in document.blocks for twin in twins.get(block.id, ())}
        for each in (document, *(renamed(document, name) for name in names)):
            yield from (section.subject for section in sections_of(each, Decisions(), Filed(())))
