"""P5 and P2 in the files that are loaded whole: a diary, and sections named by a date."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from ...language.headings import LOG, binds
from ...language.rules import LIKELY, rule_chance
from ...language.subjects import Described
from ...model.blocks import Block, Kind, normalise
from ...model.links import is_pointer
from ...model.protocol import Part
from ...model.snapshot import Document, Entry, Role
from ...model.visible import counted, excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import filing, moves
from ..outlets import Outlets
from ..proposal import Recipe
from ..stages import Stage
from ..tracing import said_in
from ..ways import in_turn
from . import calendar_cues as calendar
from .decision_cues import decides, names_alternative
from .finding import Axiom, Cure, Finding
from .phrases import PHRASES, followed_by
from .scene import Scene, carries

#: Fewer dated notes are a state with its date, and fewer dated headings are no grouping.
_ENOUGH_NOTES, _ENOUGH_HEADINGS = 3, 2
_LONGEST_TITLE = 200
_WHY = re.compile(r"\b(?:because|since|so that|p(?:er|oi)ché|dato che)\b|因为|由于|原因", re.I)
_CHANGE = re.compile(
    r"\b(?:moved|replaced|switched|changed|raised|lowered|renamed|migrated|passat[oaie]"
    r"|sostituit[oaie]|cambiat[oaie])\b|[改换迁]",
    re.IGNORECASE,
)


def findings(scene: Scene) -> Iterator[Finding]:
    for document in (scene.pad, *scene.identity):
        notes = [note for note in scene.notes(document) if not is_pointer(note)]
        if document is scene.pad:
            notes = [note for note in notes if scene.outline.part_of(note) is not Part.GAPS]
        notes = [note for note in notes if not _is_planned(scene, note)]
        dated = [note for note in notes if day_of(note)]
        if len({note.headings[: _depth_of_day(note)] for note in dated}) < _ENOUGH_HEADINGS:
            dated = []
        if dated and document is scene.pad and not all(map(_is_in_a_log, dated)):
            yield _by_date(scene, dated)
            taken, dated = {note.id for note in dated}, []
            notes = [note for note in notes if note.id not in taken]
        diary = sorted({*dated, *_diary(notes)}, key=lambda note: note.start)
        if diary and (finding := _as_diary(scene, document, diary)):
            yield finding


def day_of(note: Block) -> str:
    """The heading above it that is a date, or opens with one."""
    return note.headings[depth - 1] if (depth := _depth_of_day(note)) else ""


def stamped(scene: Scene, draft: Draft, text: str, day: str) -> str:
    """A note that leaves a dated heading takes the date along."""
    text = followed_by(text, f"({day})", PHRASES[scene.outline.language])
    carries(draft, text)
    return text


def home_of(scene: Scene, note: Block) -> Entry | None:
    """The topic that a note is plainly about, if it stands alone and tells more than an event."""
    if note.kind is not Kind.BULLET or calendar.tells_of_a_day(note.text):
        return None
    entry = scene.outlets.on_subject(Described(normalise(note.text)), is_large=False)
    return entry if entry and not calendar.is_only_a_date(entry.path.stem) else None


def _depth_of_day(note: Block) -> int:
    titles = enumerate(note.headings, 1)
    return next(
        (n for n, t in titles if calendar.opens_with_time(t) or calendar.is_only_a_date(t)), 0
    )


def _is_planned(scene: Scene, note: Block) -> bool:
    texts = (*note.headings[1:], *[note.text] * calendar.opens_with_time(note.text))
    return any(calendar.looks_ahead(text, scene.state.today) for text in texts)


def _is_in_a_log(note: Block) -> bool:
    return any(LOG.search(title[:_LONGEST_TITLE]) for title in note.headings[1:] or note.headings)


def _diary(notes: Sequence[Block]) -> list[Block]:
    logged = [note for note in notes if _is_in_a_log(note)]
    told = [
        n for n in logged if calendar.opens_with_time(n.text) or calendar.tells_of_a_day(n.text)
    ]
    # A section on log files is no log.
    logged = logged if len(told) >= max(2, len(logged) / 3) else []
    dated = [n for n in notes if calendar.opens_with_time(n.text) and _is_an_event(n.text)]
    return [*logged, *dated * (len({*dated, *logged}) >= _ENOUGH_NOTES)]


def _is_an_event(text: str) -> bool:
    """What changed and why is what P5 asks for, and a dated rule is a rule."""
    said = said_in(text)
    is_transition = _CHANGE.search(text) and (_WHY.search(text) or names_alternative(text))
    if is_transition or any(map(decides, said)):
        return False
    return not all(rule_chance(each) >= LIKELY for each in said)


def _as_diary(scene: Scene, document: Document, diary: Sequence[Block]) -> Finding | None:
    move = _to_the_log(scene, document, diary)
    # A trim leaves all that is under "Invariants" alone, and so would leave these.
    strays = [n for n in diary if n.headings and binds(n.headings[-1]) and _has_no_rule(n)]
    strays = [
        n for n in strays if n.id not in document.anchored and not (move and n in move.blocks)
    ]
    if not (notes := sorted([*(move.blocks if move else ()), *strays], key=lambda n: n.start)):
        return None
    recipes = [
        *([move.recipe] if move else []),
        *(moves.shelve(n, Role.SESSION_LOG) for n in strays),
    ]
    effect = (
        f"Moves {counted(len(notes), 'note')} word for word to the session log, {{destination}}."
    )
    if rules := move.rules_kept if move else 0:
        effect += f" {counted(rules, 'rule')} in them {'stays' if rules == 1 else 'stay'} loaded."
    where = "pad" if document is scene.pad else "identity"
    return Finding(
        Axiom.TRANSITIONS,
        "diary",
        f"A diary in {document.path.name}",
        f"The {where} tells what happened from day to day, in {counted(len(notes), 'note')}, and "
        "each is paid for on every turn.",
        document.path,
        notes[0].line,
        notes,
        Cure(effect, in_turn(*recipes)),
        is_noise=True,
    )


def _has_no_rule(note: Block) -> bool:
    return all(rule_chance(said) < LIKELY for said in said_in(note.text))


def _to_the_log(scene: Scene, document: Document, notes: Collection[Block]) -> filing.Move | None:
    """As a trim would: rules stay, with what they need to make sense, and so do links."""
    ids, parts = {note.id for note in notes}, []
    leaving: set[str] = set()
    for section in scene.sections(document):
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


def _by_date(scene: Scene, dated: Sequence[Block]) -> Finding:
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


def _regrouping(scene: Scene, dated: Sequence[Block]) -> Recipe:
    free = [n for n in dated if _has_no_rule(n) and n.id not in scene.pad.anchored]
    introduced = {n.headings for n in dated if n.kind is not Kind.BULLET}
    homes = {n: home for n in free if n.headings not in introduced and (home := home_of(scene, n))}
    move = _to_the_log(scene, scene.pad, [note for note in dated if note not in homes])
    recipes: list[Recipe] = [partial(_file, scene, note, home) for note, home in homes.items()]
    recipes += [move.recipe] if move else []
    return in_turn(*recipes, partial(_undate, scene, {note.headings for note in dated}))


def _file(scene: Scene, note: Block, home: Entry, memory: Memory, draft: Draft) -> None:
    text = stamped(scene, draft, note.text, day_of(note))
    moves.leave_pointer(draft, note, memory.extend_entry(draft, home, text, note.path))


def _undate(scene: Scene, trails: set[tuple[str, ...]], memory: Memory, draft: Draft) -> None:
    """What is left under the dates must stay loaded. The headings go."""
    path = scene.pad.path
    frame = {block.id for block in scene.outline.frame}
    left = [b for b in draft.blocks(path) if b.is_note and b.headings in trails]
    left = [b for b in left if b.id not in frame and not scene.decisions.is_pinned(b)]
    dividers = [b for b in draft.blocks(path) if b.kind is Kind.DIVIDER and b.headings in trails]
    draft.replace(dict.fromkeys([*left, *dividers], ""))
    ruled = {block.headings for block in left if not _has_no_rule(block)}
    for block in left:
        introduces = block.text.rstrip("* ").endswith((":", "："))
        text = block.text if introduces else stamped(scene, draft, block.text, day_of(block))
        if block.headings in ruled:
            moves.add_rule(draft, path, text)
        else:
            draft.add_under(path, Part.STATE, text)
    blocks = draft.blocks(path)
    above = {trail[:depth] for trail in trails for depth in range(1, len(trail) + 1)}
    own = {b.id for b in blocks if b.depth and b.headings in above and day_of(b)}
    standing = {b.headings[:n] for b in blocks if b.is_note for n in range(len(b.headings) + 1)}
    draft.replace({b: "" for b in blocks if b.id in own and b.headings not in standing})
