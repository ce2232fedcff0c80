"""The merge queue: entries on one subject as one entry, then those that the index lacks."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations, islice

from ...model.blocks import digest
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.limits import Pressure
from ...model.progress import paced, report
from ...model.quick import dataclass
from ...model.snapshot import Entry, NewEntry
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..proposal import Idea, Queue
from ..state import MemoryState
from . import unlisted
from .conflicts import Conflict
from .draft import Merger, merger_of
from .grouping import Grouping
from .reason import Reasons

NEIGHBOURS = 8
_LISTED_CONFLICTS = 6
Ranked = list[tuple[float, Entry]]


@dataclass(frozen=True, kw_only=True)
class Merge(Idea):
    members: tuple[Entry, ...]
    conflicts: tuple[Conflict, ...]
    neighbours: Callable[[], Ranked] = list
    """Worked out only for a proposal that somebody looks into."""

    def details(self) -> dict[str, object]:
        assert self.entry is not None
        return {
            "draft": {"title": self.entry.title, "summary": self.entry.summary},
            "neighbours": [
                {"id": entry.key, "title": entry.title, "score": round(score, 3)}
                for score, entry in self.neighbours()
            ],
            "conflicts": [
                [{"entry": side.title, "text": side.text} for side in (c.first, c.second)]
                for c in self.conflicts
            ],
        }


def suggested(state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    entries, meter = _candidates(state, decisions), state.meters[Level.CODEX]
    is_full = meter.pressure is not Pressure.OK
    urgency = f" The codex is at {meter.tightest}, so looser groups are offered." * is_full
    grouped: set[str] = set()
    report("Reading entries")
    grouping = _grouping(entries)
    for members, why in _groups(entries, meter.pressure, decisions.rejected):
        grouped.update(entry.key for entry in members)
        near = partial(grouping.neighbours, members, NEIGHBOURS)
        yield idea_for(members, why() + urgency, None, near)
    yield from islice(unlisted.ideas(state, decisions, grouped), unlisted.AT_ONCE)


def neighbours(state: MemoryState, decisions: Decisions, group: Sequence[Entry]) -> Ranked:
    """The entries that might join a group, the closest first."""
    return _grouping(_candidates(state, decisions, group)).neighbours(group, NEIGHBOURS)


def idea_for(
    entries: Sequence[Entry],
    reason: str,
    edited: NewEntry | None = None,
    near: Callable[[], Ranked] = list,
) -> Merge:
    merger = merger_of(tuple(entries))
    merger = merger.edited(edited) if edited else merger
    return Merge(
        Queue.MERGE,
        " + ".join(entry.title for entry in entries),
        reason,
        tuple(entry.block for entry in entries),
        tuple(subject_of(*pair) for pair in combinations(entries, 2)),
        partial(_merge, entries, merger),
        f"Merges {len(entries)} entries into {{destination}}. The index and links follow.",
        entry=merger.entry,
        cautions=_cautions(merger.conflicts),
        members=tuple(entries),
        conflicts=merger.conflicts,
        neighbours=near,
    )


def _merge(entries: Sequence[Entry], merger: Merger, memory: Memory, draft: Draft) -> None:
    moves.merge(entries, merger.entry)(memory, draft)
    draft.restated.update(merger.repeats)


def _cautions(conflicts: Sequence[Conflict]) -> tuple[str, ...]:
    if not conflicts:
        return ()
    more = len(conflicts) - _LISTED_CONFLICTS
    return (
        *(conflict.caution for conflict in conflicts[:_LISTED_CONFLICTS]),
        f"There is more: {counted(more, 'other conflict')}. " * (more > 0)
        + "The draft keeps both sides, marked ⚠. To settle one, delete a side or its marks.",
    )


def _candidates(
    state: MemoryState, decisions: Decisions, picked: Sequence[Entry] = ()
) -> tuple[Entry, ...]:
    return tuple(
        entry
        for entry in paced(state.snapshot[Level.CODEX].entries)
        if entry.curated and (not decisions.is_pinned(entry.block) or entry in picked)
    )


def subject_of(*pair: Entry) -> str:
    return digest("merge", *sorted(entry.block.id for entry in pair))


# A write to the pad works the queue out again, and leaves the entries as they were.
_grouping = lru_cache(maxsize=4)(Grouping)


@lru_cache(maxsize=4)
def _groups(
    entries: tuple[Entry, ...], pressure: Pressure, rejected: frozenset[str]
) -> list[tuple[tuple[Entry, ...], Callable[[], str]]]:
    """Each with its reason, which is worded only if the group comes up."""
    reasons = Reasons(entries)

    def why(members: tuple[Entry, ...]) -> str:
        return reasons.why(members, len(merger_of(members).repeats))

    def stay_apart(*pair: Entry) -> bool:
        is_rejected = bool(rejected) and subject_of(*pair) in rejected
        return is_rejected or len({entry.applies_to for entry in pair} - {""}) > 1

    groups = _grouping(entries).groups(pressure, stay_apart)
    return [(members, cache(partial(why, members))) for members in map(tuple, groups)]
