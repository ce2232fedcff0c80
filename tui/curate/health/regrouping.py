"""Taking notes out from under their dates: to the invariants, to a topic, or to the log."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from ...language.rules import LIKELY, rule_chance
from ...language.similarity.subjects import Described
from ...model.blocks import Block, Kind, normalise
from ...model.progress import paced
from ...model.protocol import Part
from ...model.snapshot import Document, Entry, Role
from ...model.text.links import is_pointer
from ...model.text.splice import join_blocks
from ...model.visible import counted, excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..accounting.tracing import said_in
from ..proposal import Recipe
from ..trimming import filing
from ..trimming.outlets import Outlets
from ..trimming.stages import Stage
from . import calendar_cues as calendar
from .finding import Axiom, Cure, Finding
from .phrases import PHRASES, followed_by
from .scene import Scene, carries


def day_of(note: Block) -> str:
    """The heading above it that is a date, or opens with one."""
    return note.headings[depth - 1] if (depth := depth_of_day(note)) else ""


def stamped(scene: Scene, draft: Draft, text: str, day: str) -> str:
    """A note that leaves a dated heading takes the date along."""
    if text.rstrip("* ").endswith((":", "：")):  # What it introduces gets the date.
        return text
    new = followed_by(text, f"({day})", PHRASES[scene.outline.language])
    carries(draft, text, new)
    return new


def home_of(scene: Scene, note: Block) -> Entry | None:
    """The topic that a note is plainly about, if it stands alone and tells more than an event."""
    if note.kind is not Kind.BULLET or calendar.tells_of_a_day(note.text):
        return None
    entry = scene.outlets.on_subject(Described(normalise(note.text)), is_large=False)
    return entry if entry and not calendar.is_only_a_date(entry.path.stem) else None


def depth_of_day(note: Block) -> int:
    return _depth_of_day(note.headings)


@lru_cache(maxsize=5_000)
def _depth_of_day(headings: tuple[str, ...]) -> int:
    titles = enumerate(headings, 1)
    return next(
        (n for n, t in titles if calendar.opens_with_time(t) or calendar.is_only_a_date(t)), 0
    )


def by_date(scene: Scene, dated: Sequence[Block]) -> Finding:
    days = list(dict.fromkeys(map(day_of, dated)))
    return Finding(
        Axiom.ASSONANCE,
        "dated sections",
        f"Sections by date in {scene.pad.path.name}",
        f"{counted(len(days), 'section')} of the pad, from “{excerpt(days[0], 40)}” on, are named "
        "by a date, and nobody looks for a subject there.",
        scene.pad.path,
        max(b.line for b in scene.pad.blocks if b.depth and b.line < dated[0].line),
        dated,
        Cure(
            "Regroups them word for word, each with its date: rules under the invariants, what "
            "is on a topic's subject in that topic, and the rest in the session log.",
            _regrouping(scene, dated),
        ),
        is_noise=True,
    )


def has_no_rule(note: Block) -> bool:
    return all(rule_chance(said) < LIKELY for said in said_in(note.text))


def to_the_log(scene: Scene, document: Document, notes: Collection[Block]) -> filing.Move | None:
    """As a trim would: rules stay, with what they need to make sense, and so do links."""
    ids, parts = {note.id for note in notes}, []
    leaving: set[str] = set()
    for section in paced(scene.sections(document)):
        # A list or a fence goes with the line that introduces it.
        own = []
        for note in section.notes:
            parent = note.lines[0].parent
            if note.block.id in ids or (parent and parent.block.id in ids):
                own.append(note)
        if own:
            keys = {key for note in own for key in note.keys}
            leaving |= section.leaving(keys - section.rules - section.anchors) & keys
            parts.append(filing.Part(section, tuple(own)))
    if not leaving:
        return None
    to = Outlets(scene.state, document, scene.decisions).shelf(Role.SESSION_LOG)
    return filing.Move(tuple(parts), frozenset(leaving), Stage.LOG, to)


def _regrouping(scene: Scene, dated: Sequence[Block]) -> Recipe:
    introduced = {note.headings for note in dated if note.kind is not Kind.BULLET}
    homes: dict[Entry, list[Block]] = defaultdict(list)
    for note in paced(dated):
        is_free = note.id not in scene.pad.anchored and note.headings not in introduced
        if is_free and has_no_rule(note) and (home := home_of(scene, note)):
            homes[home].append(note)
    filed = {note for notes in homes.values() for note in notes}
    move = to_the_log(scene, scene.pad, [note for note in dated if note not in filed])

    def recipe(memory: Memory, draft: Draft) -> None:
        draft.replace(dict.fromkeys(filed, ""))
        for home, notes in homes.items():
            text = join_blocks([stamped(scene, draft, note.text, day_of(note)) for note in notes])
            if line := memory.extend_entry(draft, home, text, scene.pad.path):
                moves.add_to_index(draft, scene.pad.path, line)
        if move:
            move.recipe(memory, draft)
        _undate(scene, {note.headings for note in dated}, draft)

    return recipe


def _undate(scene: Scene, trails: set[tuple[str, ...]], draft: Draft) -> None:
    """What is left under the dates must stay loaded. The headings go."""
    path, frame = scene.pad.path, {block.id for block in scene.outline.frame}
    under = [b for b in draft.blocks(path) if b.headings in trails and b.id not in frame]
    left = [block for block in under if block.is_note and not scene.decisions.is_pinned(block)]
    draft.replace(dict.fromkeys([*left, *(b for b in under if b.kind is Kind.DIVIDER)], ""))
    ruled = {block.headings for block in left if not has_no_rule(block)}
    parts: dict[Part, list[str]] = defaultdict(list)
    for block in left:
        if is_pointer(block):
            parts[Part.INDEX].append(block.text)
        else:
            part = Part.INVARIANTS if block.headings in ruled else Part.STATE
            parts[part].append(stamped(scene, draft, block.text, day_of(block)))
    for part, texts in parts.items():
        draft.add_under(path, part, join_blocks(texts))
    blocks = draft.blocks(path)
    above = {trail[:depth] for trail in trails for depth in range(1, len(trail) + 1)}
    above -= {b.headings[:n] for b in blocks if b.is_note for n in range(len(b.headings) + 1)}
    spare = (b for b in blocks if b.depth and b.headings in above and b.id not in frame)
    draft.replace(dict.fromkeys(filter(day_of, spare), ""))
