"""What an outside operation took out of the memory, and whether that calls for a review."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..language.belonging import weigh
from ..model.alignment import blocks_of
from ..model.change import Change, Edit
from ..model.encodings import is_utf8_text
from ..model.links import split_pointer
from ..model.paths import resolve_link
from ..model.receipt import Fate, Place, Statement
from ..model.removals import records_of
from ..model.snapshot import Role
from ..model.visible import counted
from .proposal import Queue, Verdict
from .state import MemoryState
from .tracing import by_meaning, homes_in, places_in, said_in, word_for_word

#: Up to so many statements can be brought up to date without that being a rewrite.
_FEW = 2
#: An update leaves at least this much of a statement's length.
_AS_LONG = 0.75
#: More statements than this are no status line, whatever they say.
_MOST_PASSING = 12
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

    @classmethod
    def of(cls, change: Change, state: MemoryState) -> "Departure":
        """`state` may be any later one."""
        edits = [edit for edit in change.edits if _is_readable(edit)]
        old = _places(state, Change(tuple(edits)).reversed())
        new = _places(state, Change(tuple(edits)))
        were, are = ({place.holder for place in side if place.entry} for side in (old, new))
        files = frozenset(place.block.path for place in (*old, *new) if place.entry)
        before, after = Counter(old), Counter(new)
        leavers = [place for place in before - after if _is_curated(place, state)]
        return cls(leavers, list(after - before), frozenset(were - are), files)

    @cached_property
    def exact(self) -> list[Statement]:
        """Ticking a task off leaves it as it was."""
        homes = homes_in(self.arrivals)
        ticked = {_BOX.sub("", said).strip(): said for said in homes}

        def unless_ticked(statement: Statement) -> Statement:
            form = ticked.get(_BOX.sub("", statement.text).strip())
            if statement.is_intact or form is None:
                return statement
            if statement.is_rule and "~~" in form and "~~" not in statement.text:
                return statement  # A rule that is struck out is withdrawn.
            return replace(statement, fate=Fate.KEPT, becomes=form, successor=homes[form])

        return list(map(unless_ticked, word_for_word(self.leavers, self.arrivals)))

    @cached_property
    def traced(self) -> list[Statement]:
        return by_meaning(self.exact, self.leavers, self.arrivals)

    def queue_of(self, statement: Statement) -> Queue:
        """An index line goes with its entry."""
        origin = statement.origin
        is_codex = origin and (origin.entry or indexed_by(origin) in self.entry_files)
        return Queue.MERGE if is_codex else Queue.TRIM

    def gist(self, queue: Queue, present: "Present", ours: Collection[str] = ()) -> str:
        """What it lost, in a few words. "" for the routine upkeep of a memory."""
        gone = [s for s in self.exact if not s.is_intact and self.queue_of(s) is queue]
        if not (gone := [s for s in gone if s.text not in ours and not present.has(s)]):
            return ""
        if entries := {s.origin.holder for s in gone if s.origin} & self.deleted:
            return f"removed {counted(len(entries), 'entry', 'entries')}"
        if rules := sum(statement.is_rule for statement in gone):
            what = counted(rules, "rule") + f" +{len(gone) - rules:,}" * (len(gone) > rules)
        elif len(gone) > _MOST_PASSING or not self._is_upkeep(gone):
            what = counted(len(gone), "statement")
        else:
            return ""
        kept = {statement.becomes for statement in self.exact}
        has_new_text = not kept.issuperset(homes_in(self.arrivals))
        return f"{'rewrote' if has_new_text else 'dropped'} {what}"

    def _is_upkeep(self, gone: Sequence[Statement]) -> bool:
        """Passing notes come and go, and a fact or two are brought up to date where they stand."""
        labels = {_label(said) for said in homes_in(self.arrivals)} - {""}
        lasting = [statement for statement in gone if not _is_passing(statement)]
        if len(lasting) > _FEW + sum(_label(each.text) in labels for each in lasting):
            return False
        unlabelled = {each.text for each in lasting if _label(each.text) not in labels}
        return not unlabelled or all(
            len(each.becomes) >= _AS_LONG * len(each.text)
            for each in self.traced
            if each.text in unlabelled
        )


class Present:
    """What a memory says just now."""

    def __init__(self, state: MemoryState) -> None:
        self._state = state

    @cached_property
    def homes(self) -> Mapping[str, Place]:
        return homes_in(places_in(self._state.snapshot))

    def has(self, statement: Statement) -> bool:
        """For a rule that was loaded, a copy that is only stored will not do."""
        home = self.homes.get(statement.text)
        was_binding = statement.is_rule and statement.origin and statement.origin.loaded
        return home is not None and (home.loaded or not was_binding)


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


def _places(state: MemoryState, change: Change) -> list[Place]:
    """The text of a change's files, as it leaves them. The runtime's cut plays no part."""
    documents = {document.path: document for _, document in state.snapshot.documents()}
    if all(path in documents for path in change.paths):
        files = {edit.path: edit.after or b"" for edit in change.edits}
        return [
            Place(block.text, documents[path].loaded, replace(block, path=path), files)
            for path, data in files.items()
            for block in blocks_of(data)
            if block.is_note
        ]
    now = state.snapshot.files
    then = state.after(Change(tuple(e for e in change.edits if now.get(e.path) != e.after)))
    loaded = {document.path for _, document in then.snapshot.documents() if document.loaded}
    places = places_in(then.snapshot, set(change.paths))
    return [p if p.entry else replace(p, loaded=p.block.path in loaded) for p in places]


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


def _is_passing(statement: Statement) -> bool:
    if _BOX.match(statement.text):
        return True
    headings = statement.origin.block.headings if statement.origin else ()
    return weigh(statement.text, headings=headings).ranked[0] == Verdict.FORGET


def _label(said: str) -> str:
    found = _LABEL.match(said)
    return found[1].casefold() if found else ""
