"""P5 and P2 in the files that are loaded whole: a diary, and sections named by a date."""

import re
from collections.abc import Iterator, Sequence

from ...language.headings import LOG, binds
from ...language.rules import LIKELY, rule_chance
from ...model.blocks import Block
from ...model.links import is_pointer
from ...model.snapshot import Document, Role
from ...model.visible import counted
from .. import moves
from ..tracing import said_in
from ..ways import in_turn
from . import calendar_cues as calendar
from .decision_cues import decides, names_alternative
from .finding import Axiom, Cure, Finding
from .regrouping import by_date, day_of, depth_of_day, has_no_rule, to_the_log
from .scene import Scene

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
        notes = [note for note in notes if not (scene.is_gap(note) or _is_planned(scene, note))]
        dated = [note for note in notes if day_of(note)]
        if len({note.headings[: depth_of_day(note)] for note in dated}) < _ENOUGH_HEADINGS:
            dated = []
        if dated and document is scene.pad and not all(map(_is_in_a_log, dated)):
            yield by_date(scene, dated)
            taken, dated = {note.id for note in dated}, []
            notes = [note for note in notes if note.id not in taken]
        diary = sorted({*dated, *_diary(notes)}, key=lambda note: note.start)
        if diary and (finding := _as_diary(scene, document, diary)):
            yield finding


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
    move = to_the_log(scene, document, diary)
    # A trim leaves all that is under "Invariants" alone, and so would leave these.
    strays = [n for n in diary if n.headings and binds(n.headings[-1]) and has_no_rule(n)]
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
