"""The same text under another id: in a file that has two names, or that was split otherwise.

A block's id is made from its file's name, so what is decided is entered under each id.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, starmap
from pathlib import Path

from ...model.blocks import Block, identified
from ...model.history.decisions import PINS, Decisions, pin_of
from ...model.layers import Level
from ...model.snapshot import Document, Snapshot
from ..classifying.p6 import Classifier
from ..merging import merge
from ..proposal import Idea, Queue
from ..trimming.sections import Filed, sections_of, subject_of
from ..trimming.step import Trim
from ..trimming.tidying import subject_of_repeat

#: By a block's id, the blocks that are its text under other ids.
Twins = Mapping[str, Sequence[Block]]

#: For each queue, what the rejection of a single block is remembered by.
_SUBJECTS: dict[str, tuple[Callable[[Block], str], ...]] = {
    PINS: (pin_of,),
    Queue.P6: (Classifier.subject,),
    Queue.TRIM: (subject_of, subject_of_repeat),
}


def renamed(document: Document, name: Path) -> Document:
    blocks = identified(replace(block, path=name) for block in document.blocks)
    pairs = zip(document.blocks, blocks, strict=True)
    anchored = frozenset(new.id for old, new in pairs if old.id in document.anchored)
    return replace(document, path=name, blocks=blocks, anchored=anchored)


def forebears(snapshot: Snapshot, former: Snapshot) -> dict[Block, list[Block]]:
    """For each note in a file that `former` reads too, those of its notes with the same lines."""
    holding: dict[tuple[Path, str], list[Block]] = defaultdict(list)
    for note in former.notes.values():
        for line in _lines(note):
            holding[line].append(note)

    def of(note: Block) -> list[Block]:
        if note.id in former.notes:
            return [note]
        found = [holding[line] for line in _lines(note) if line in holding]
        # A line that many blocks have does not tell which of them this one was.
        sure = [blocks for blocks in found if len(blocks) == 1]
        return list(dict.fromkeys(chain.from_iterable(sure or found)))

    return {note: of(note) for note in snapshot.notes.values() if note.path in former.files}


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


def block_by_block(rejected: frozenset[str], documents: Iterable[Document]) -> frozenset[str]:
    """The rejections, with one more for each block of a section that was rejected whole."""
    every = (s for doc in documents if rejected for s in sections_of(doc, Decisions(), Filed(())))
    notes = (note for section in every if section.subject in rejected for note in section.notes)
    return rejected.union(subject_of(note.block) for note in notes)


def inherited(
    note: Block, old: Sequence[Block], waiting: Collection[str], rejected: frozenset[str]
) -> Iterator[tuple[str, str]]:
    """The queues and subjects that reject in a note what was rejected in its forebears.

    It stays in the P6 queue if one of those is `waiting` there, and was not rejected.
    """
    is_asked = any(b.id in waiting and Classifier.subject(b) not in rejected for b in old)
    for queue, subjects in _SUBJECTS.items():
        for subject in () if is_asked and queue is Queue.P6 else subjects:
            if not rejected.isdisjoint(map(subject, old)):
                yield queue, subject(note)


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


def _lines(note: Block) -> set[tuple[Path, str]]:
    return {(note.path, line.strip()) for line in note.text.splitlines() if line.strip()}
