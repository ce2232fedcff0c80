"""Which codex entries are on one subject."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import fmean

from ..language.subjects import Described, Subjects
from ..model.limits import Pressure
from ..model.snapshot import Entry

#: The chance of one subject that makes a group. The fuller the codex, the lower the bar.
_THRESHOLDS = {Pressure.OK: 0.2, Pressure.NEAR: 0.15, Pressure.OVER: 0.1}
_LARGEST_GROUP = 5


def described(entry: Entry) -> Described:
    return Described(entry.content, entry.title, entry.summary or entry.hook)


class Grouping:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._subjects = Subjects(list(map(described, entries)))

    def groups(
        self, pressure: Pressure, stay_apart: Callable[[Entry, Entry], bool]
    ) -> Iterator[list[Entry]]:
        """By average linkage among near neighbours, the closest first."""
        entries, subjects, threshold = self._entries, self._subjects, _THRESHOLDS[pressure]
        pairs = {
            (score, min(number, other), max(number, other))
            for number in range(len(entries))
            for score, other in subjects.neighbours(number, _LARGEST_GROUP)
            if score >= threshold
        }
        group_of: dict[int, tuple[int, ...]] = {}
        for _, first, second in sorted(pairs, reverse=True):
            left, right = group_of.get(first, (first,)), group_of.get(second, (second,))
            if left == right or len(left + right) > _LARGEST_GROUP:
                continue
            across = list(product(left, right))
            if any(stay_apart(entries[a], entries[b]) for a, b in across):
                continue
            if fmean(subjects.similarity(a, b) for a, b in across) >= threshold:
                group_of.update(dict.fromkeys(left + right, tuple(sorted(left + right))))
        for group in dict.fromkeys(group_of.values()):
            yield [entries[number] for number in group]

    def neighbours(self, group: Sequence[Entry], most: int) -> list[tuple[float, Entry]]:
        """The entries outside a group, by their mean similarity to it."""
        keys, subjects = {entry.key for entry in group}, self._subjects
        members = [number for number, entry in enumerate(self._entries) if entry.key in keys]
        near = {n for member in members for _, n in subjects.neighbours(member, most + len(keys))}
        scores = {
            other: fmean(subjects.similarity(member, other) for member in members)
            for other in sorted(near.difference(members))
        }
        best = sorted(scores, key=lambda other: -scores[other])[:most]
        return [(scores[other], self._entries[other]) for other in best]
