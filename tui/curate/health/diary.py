"""P5 and P2 in the files that are loaded whole: a diary, and sections named by a date."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...language.headings import LOG, binds
from ...language.rule_words import has_rule_words
from ...language.rules import LIKELY, rule_chance
from ...model.blocks import Block
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.snapshot import Document, Role
from ...model.text.links import is_pointer
from ...model.visible import counted
from .. import moves
from ..accounting.tracing import said_in
from ..classifying.ways import in_turn
from . import calendar_cues as calendar
from .decision_cues import decides, heads_decisions, names_alternative
from .finding import Axiom, Cure, Finding
from .regrouping import by_date, day_of, depth_of_day, has_no_rule, to_the_log
from .scene import Scene

#: Fewer dated notes are a state with its date, and fewer dated headings are no grouping.
_ENOUGH_NOTES, _ENOUGH_HEADINGS, _ENOUGH_UNDATED = 3, 2, 4
_LONGEST_TITLE = 200
_LATELY = lazy(
    r"\b(?:(?:recent|latest) (?:activity|work|updates|events)|what (?:I did|happened)"
    r"|attività recenti|ultime attività|ultimi aggiornamenti)\b"
    r"|(?:最近|近期)(?:动态|工作|活动)|流水账",
    re.IGNORECASE,
)
_WHY = lazy(r"\b(?:because|since|so that|p(?:er|oi)ché|dato che)\b|因为|由于|原因", re.I)
_CHANGE = lazy(
    r"\b(?:moved|replaced|switched|changed|raised|lowered|renamed|migrated|passat[oaie]"
    r"|sostituit[oaie]|cambiat[oaie])\b|[改换迁]",
    re.IGNORECASE,
)


def dated_sections(scene: Scene) -> Iterator[Finding]:
    dated = _under_dates(_past_notes(scene, scene.pad))
    if _is_grouped_by_date(dated):
        yield by_date(scene, dated)


def findings(scene: Scene) -> Iterator[Finding]:
    for document in (scene.pad, *scene.identity):
        notes = _past_notes(scene, document)
        dated = _under_dates(notes)
        if document is scene.pad and _is_grouped_by_date(dated):  # P2 has those.
            notes, dated = [note for note in notes if not day_of(note)], []
        diary = sorted({*dated, *_diary(notes)}, key=lambda note: note.start)
        if diary and (finding := _as_diary(scene, document, diary)):
            yield finding


def _past_notes(scene: Scene, document: Document) -> list[Block]:
    notes = (note for note in scene.notes(document) if not is_pointer(note))
    return [note for note in paced(notes) if not (scene.is_gap(note) or _is_planned(scene, note))]


def _under_dates(notes: Sequence[Block]) -> list[Block]:
    dated = [note for note in notes if day_of(note)]
    days = {note.headings[: depth_of_day(note)] for note in dated}
    return dated if len(days) >= _ENOUGH_HEADINGS else []


def _is_grouped_by_date(dated: Sequence[Block]) -> bool:
    return not all(map(_is_in_a_log, dated))


def _is_planned(scene: Scene, note: Block) -> bool:
    is_dated = calendar.opens_with_time(note.text) or calendar.closes_with_date(note.text)
    texts = (*note.headings[1:], *[note.text] * is_dated)
    return any(calendar.looks_ahead(text, scene.state.today) for text in texts)


def _is_in_a_log(note: Block) -> bool:
    titles = (title[:_LONGEST_TITLE] for title in note.headings[1:] or note.headings)
    return any(LOG.search(title) or _LATELY.search(title) for title in titles)


def _diary(notes: Sequence[Block]) -> list[Block]:
    logged = [note for note in notes if _is_in_a_log(note)]
    told = [
        n for n in logged if calendar.opens_with_time(n.text) or calendar.tells_of_a_day(n.text)
    ]
    # A section on log files is no log.
    logged = logged if len(told) >= max(2, len(logged) / 3) else []
    notes = [note for note in notes if not any(map(heads_decisions, note.headings[-1:]))]
    timed = [note for note in _timed(notes) if _is_an_event(note.text)]
    return [*logged, *timed * (len({*timed, *logged}) >= _ENOUGH_NOTES), *_undated(notes)]


def _undated(notes: Sequence[Block]) -> Iterator[Block]:
    """With no time to go by, it takes a longer run of notes that each report something done."""
    for (_, is_report), run in groupby(
        paced(notes), lambda n: (n.headings, calendar.reports(n.text))
    ):
        if is_report and len(reports := list(run)) >= _ENOUGH_UNDATED:
            events = [note for note in reports if _is_an_event(note.text)]
            told = sum(calendar.tells_of_a_day(note.text) for note in events)
            if len(events) >= _ENOUGH_UNDATED and told >= len(events) / 2:
                yield from events


def _timed(notes: Sequence[Block]) -> Iterator[Block]:
    """Those that say when. A state may end with its date too, and steps also go on with "then"."""
    last: Block | None = None
    for note in paced(notes):
        text = note.text
        is_sequel = last is not None and last.headings == note.headings and calendar.goes_on(text)
        is_timed = is_sequel or calendar.opens_with_time(text)
        if not is_timed and (calendar.closes_with_date(text) or calendar.opens_with_clock(text)):
            is_timed = calendar.is_event_without_its_time(text)
        last = note if is_timed else None
        if is_timed:
            yield note


def _is_an_event(text: str) -> bool:
    """What changed and why is what P5 asks for, and a dated rule is a rule."""
    said = said_in(text)
    is_transition = _CHANGE.search(text) and (_WHY.search(text) or names_alternative(text))
    if is_transition or any(map(decides, said)):
        return False
    is_plain_report = calendar.reports(text) and not has_rule_words(text)
    return is_plain_report or not all(rule_chance(each) >= LIKELY for each in said)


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
