"""What an outside operation took out of the memory, and whether that calls for a review."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...language.fates.compare import compare
from ...language.verdicts.belonging import weigh
from ...language.words.terms import terms
from ...model.change import Change, Edit
from ...model.paths import resolve_link
from ...model.receipt import Fate, Place, Statement
from ...model.snapshot import Role
from ...model.text.alignment import blocks_of
from ...model.text.encodings import is_utf8_text, readable
from ...model.text.links import split_pointer
from ...model.text.removals import records_of
from ...model.visible import counted
from ..accounting.displaced import Headings, displaced
from ..accounting.tracing import (
    binds,
    by_meaning,
    homes_in,
    places_in,
    said_in,
    with_rules,
    word_for_word,
)
from ..proposal import Queue, Verdict
from ..state import MemoryState

#: Up to so many statements can be brought up to date without that being a rewrite.
_FEW = 2
#: An update leaves at least this much of a statement's length.
_AS_LONG = 0.75
#: More statements than this are no status line, whatever they say.
_MOST_PASSING = 12
#: The rules among more lost statements than this are not counted, so recording stays quick.
_MOST_JUDGED = 100
_BOX = re.compile(r"\A\[[ xX~/-]\] |[✅☑✔✓☐⬜]\ufe0f? ?|~~")
_LABEL = re.compile(r"([^:：]{2,30})[:：]")


@dataclass(frozen=True)
class Departure:
    """The text that left a change's files, and the text that came."""

    leavers: Sequence[Place]
    arrivals: Sequence[Place]
    deleted: frozenset[str]
    """The keys of the entries that went."""
    entry_files: frozenset[Path]
    displaced: Sequence[Statement]

    @classmethod
    def of_each(cls, changes: Sequence[Change], state: MemoryState) -> list["Departure"]:
        """`state` may be any later one."""
        changes = [Change(tuple(filter(_is_readable, change.edits))) for change in changes]
        olds = _places_of_each([change.reversed() for change in changes], state)
        sides = zip(olds, _places_of_each(changes, state), strict=True)
        return [cls._between(old, new, state) for old, new in sides]

    @classmethod
    def _between(cls, old: list[Place], new: list[Place], state: MemoryState) -> "Departure":
        were, are = ({place.holder for place in side if place.entry} for side in (old, new))
        files = frozenset(place.block.path for place in (*old, *new) if place.entry)
        before, after = Counter(old), Counter(new)
        leavers = [place for place in before - after if _is_curated(place, state)]
        moved = [s for s in displaced(old, new) if s.origin and _is_curated(s.origin, state)]
        arrivals = [place for place in after - before if _is_a_home(place, state)]
        return cls(leavers, arrivals, frozenset(were - are), files, moved)

    @cached_property
    def exact(self) -> list[Statement]:
        """Word for word, with no model asked. Ticking a task off leaves it as it was."""
        homes = homes_in(self.arrivals)
        ticked = {_BOX.sub("", said).strip(): said for said in homes}

        def unless_ticked(statement: Statement) -> Statement:
            form = ticked.get(_BOX.sub("", statement.text).strip())
            if statement.is_intact or form is None:
                return statement
            if "~~" in form and "~~" not in statement.text and binds(statement):
                return statement  # A rule that is struck out is withdrawn.
            return replace(statement, fate=Fate.KEPT, becomes=form, successor=homes[form])

        found = map(unless_ticked, word_for_word(self.leavers, self.arrivals))
        return list({each.text: each for each in (*found, *self.displaced)}.values())

    @cached_property
    def traced(self) -> list[Statement]:
        return by_meaning(with_rules(self.exact), self.leavers, self.arrivals)

    def queue_of(self, statement: Statement) -> Queue:
        """An index line goes with its entry."""
        origin = statement.origin
        is_codex = origin and (origin.entry or indexed_by(origin) in self.entry_files)
        return Queue.MERGE if is_codex else Queue.TRIM

    def gist(
        self, queue: Queue, present: "Present", ours: Collection[str] = (), action: str = ""
    ) -> str:
        """What it lost, in a few words. "" for the everyday upkeep of a memory.

        `action` is its operation's. Nobody asked for a runtime's routine, so all its losses count.
        """
        gone = [s for s in self.exact if not s.is_intact and self.queue_of(s) is queue]
        if not (gone := [s for s in gone if s.text not in ours and not present.has(s)]):
            return ""
        if entries := {s.origin.holder for s in gone if s.origin} & self.deleted:
            return f"removed {counted(len(entries), 'entry', 'entries')}"
        if len(gone) <= _MOST_JUDGED and (rules := sum(map(binds, gone))):
            what = counted(rules, "rule") + f" +{len(gone) - rules:,}" * (len(gone) > rules)
        elif present.is_routine(action) or not self._is_upkeep(gone):
            what = counted(len(gone), "statement")
        else:
            return ""
        return f"{'rewrote' if self._news or self.displaced else 'dropped'} {what}"

    @cached_property
    def _news(self) -> list[str]:
        kept = {statement.becomes for statement in self.exact}
        return [said for said in homes_in(self.arrivals) if said not in kept]

    def _is_upkeep(self, gone: Sequence[Statement]) -> bool:
        """Passing notes come and go, and a fact or two are brought up to date where they stand."""
        if len(gone) > _MOST_PASSING or self.displaced:
            return False
        labelled = {label: said for said in self._news if (label := _label(said))}
        facts = [
            each.text
            for each in gone
            if not _is_new_value(each.text, labelled.get(_label(each.text), ""))
            and not _is_passing(each)
        ]
        if not facts or len(facts) > _FEW or not self._news:
            return not facts
        # Only what differs is compared, however long the entry that it stands in.
        traced = compare("\n\n".join(facts), "\n\n".join(self._news))
        return all(len(each.becomes) >= _AS_LONG * len(each.text) for each in traced)


class Present:
    """What a memory says just now."""

    def __init__(self, state: MemoryState) -> None:
        self._state = state

    @cached_property
    def homes(self) -> Mapping[str, Place]:
        places = places_in(self._state.snapshot)
        return homes_in(place for place in places if _is_a_home(place, self._state))

    @cached_property
    def _headings(self) -> Headings:
        return Headings(places_in(self._state.snapshot))

    def is_routine(self, action: str) -> bool:
        return bool(action) and action == self._state.memory.routine

    def has(self, statement: Statement) -> bool:
        """For a rule that was loaded, a copy that is only stored will not do."""
        if statement.is_displaced:
            return self._headings.has_back(statement)
        if (home := self.homes.get(statement.text)) is None:
            return False
        was_loaded = bool(statement.origin and statement.origin.loaded)
        return home.loaded or not (was_loaded and binds(statement))


def indexed_by(place: Place) -> Path | None:
    """The file that a pointer leads to."""
    found = None if place.entry else split_pointer(place.text)
    return resolve_link(place.block.path.parent, found[1]) if found else None


def written_by(change: Change) -> Iterator[str]:
    """The statements that a change of ours added to Markdown files."""
    for edit in change.edits:
        old = {block.text for block in blocks_of(edit.before)}
        for block in blocks_of(edit.after):
            yield from () if block.text in old else said_in(block.text)


def _places_of_each(changes: Sequence[Change], state: MemoryState) -> list[list[Place]]:
    """The text of each change's files, as it leaves them. The runtime's cut plays no part."""
    loads = {document.path: document.loaded for _, document in state.snapshot.documents()}
    found: list[list[Place]] = [[] for _ in changes]
    # Only the runtime can read an entry, and it reads the whole memory. So changes of
    # different entries are tried out together.
    batches: list[tuple[set[Path], dict[int, Change]]] = []
    alone: list[dict[int, Change]] = []
    for number, change in enumerate(changes):
        if loads.keys() >= set(change.paths):
            found[number] = _places_in_documents(change, loads, state)
        elif not loads.keys().isdisjoint(change.paths):
            alone.append({number: change})
        else:
            if not (batch := next((b for b in batches if b[0].isdisjoint(change.paths)), None)):
                batches.append(batch := (set(), {}))
            batch[0].update(change.paths)
            batch[1][number] = change
    now = state.snapshot.files
    for together in (*alone, *(members for _, members in batches)):
        edits = (edit for change in together.values() for edit in change.edits)
        then = state.after(Change(tuple(e for e in edits if now.get(e.path) != e.after))).snapshot
        loaded = {document.path for _, document in then.documents() if document.loaded}
        for number, change in together.items():
            found[number] = [
                place if place.entry else replace(place, loaded=place.block.path in loaded)
                for place in places_in(then, set(change.paths))
            ]
    return found


def _places_in_documents(
    change: Change, loads: Mapping[Path, bool], state: MemoryState
) -> list[Place]:
    files = {edit.path: edit.after or b"" for edit in change.edits}
    return [
        Place(block.text, loads[path], block, files)
        for path, data in files.items()
        for block in state.snapshot.form_of(path).parse(readable(data), path)
        if block.is_note
    ]


def _is_readable(edit: Edit) -> bool:
    """Damage has an alert of its own, and no receipt can be made of it."""
    had_records = records_of(edit.path, edit.before) is not None
    if had_records and edit.after is not None and records_of(edit.path, edit.after) is None:
        return False
    return is_utf8_text(edit.before or b"") and is_utf8_text(edit.after or b"")


def _is_curated(place: Place, state: MemoryState) -> bool:
    if place.entry:
        return not place.entry.fixed and place.entry.role is not Role.SKILL
    document = state.snapshot.document_of(place.block)
    return document is None or document.curated


def _is_a_home(place: Place, state: MemoryState) -> bool:
    """A routine's own files, such as its diary, may quote what it dropped. That keeps nothing."""
    return not (state.memory.routine and place.entry and place.entry.fixed)


def _is_passing(statement: Statement) -> bool:
    if _BOX.match(statement.text):
        return True
    headings = statement.origin.block.headings if statement.origin else ()
    return weigh(statement.text, headings=headings).ranked[0] == Verdict.FORGET


def _is_new_value(old: str, new: str) -> bool:
    """Of two statements with one label. The old value cut short is not a new one."""
    if not new or len(new) >= _AS_LONG * len(old):
        return bool(new)
    was, now = (set(terms(_LABEL.sub("", said, count=1))) for said in (old, new))
    return was.isdisjoint(now)


def _label(said: str) -> str:
    found = _LABEL.match(said)
    return found[1].casefold() if found else ""
