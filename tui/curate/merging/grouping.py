"""Which codex entries are on one subject."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import fmean

from ...language.similarity.subjects import Described, Subjects
from ...model.limits import Pressure
from ...model.progress import paced, reported
from ...model.snapshot import Entry

#: The chance of one subject that makes a group, for fragments and for essays. The fuller the codex,
#: the lower the bar. It is higher for essays, since whoever needs one must then read both.
_BARS = {Pressure.OK: (0.2, 0.95), Pressure.NEAR: (0.15, 0.6), Pressure.OVER: (0.1, 0.25)}
_FRAGMENT_LENGTH, _ESSAY_LENGTH = 200, 2000
_LARGEST_GROUP = 5


def described(entry: Entry) -> Described:
    return Described(entry.content, entry.title, entry.summary or entry.hook)


class Grouping:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._subjects = Subjects(list(map(described, paced(entries))))
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(entries):
            self._numbers[entry.key].append(number)

    def groups(
        self, pressure: Pressure, stay_apart: Callable[[Entry, Entry], bool]
    ) -> Iterator[list[Entry]]:
        """By average linkage among near neighbours, the closest first."""
        entries, subjects = self._entries, self._subjects
        pairs = {
            (score, min(number, other), max(number, other))
            for number in reported("Comparing entries", range(len(entries)))
            for score, other in subjects.neighbours(number, _LARGEST_GROUP)
            if score >= _BARS[pressure][0]
            and score >= _bar(pressure, entries[number], entries[other])
        }
        group_of: dict[int, tuple[int, ...]] = {}
        for _, first, second in reported("Grouping entries", sorted(pairs, reverse=True)):
            left, right = group_of.get(first, (first,)), group_of.get(second, (second,))
            if left == right or len(left + right) > _LARGEST_GROUP:
                continue
            across = list(product(left, right))
            if any(stay_apart(entries[a], entries[b]) for a, b in across):
                continue
            bar = fmean(_bar(pressure, entries[a], entries[b]) for a, b in across)
            if fmean(subjects.similarity(a, b) for a, b in across) >= bar:
                group_of.update(dict.fromkeys(left + right, tuple(sorted(left + right))))
        for group in dict.fromkeys(group_of.values()):
            yield [entries[number] for number in group]

    def neighbours(self, group: Sequence[Entry], most: int) -> list[tuple[float, Entry]]:
        """The entries outside a group, by their mean similarity to it."""
        keys, subjects = {entry.key for entry in group}, self._subjects
        members = sorted(number for key in keys for number in self._numbers.get(key, ()))
        near = {n for member in members for _, n in subjects.neighbours(member, most + len(keys))}
        scores = {
            other: fmean(subjects.similarity(member, other) for member in members)
            for other in sorted(near.difference(members))
        }
        best = sorted(scores, key=lambda other: -scores[other])[:most]
        return [(scores[other], self._entries[other]) for other in best]


def _bar(pressure: Pressure, *pair: Entry) -> float:
    (low, high), shorter = _BARS[pressure], min(len(entry.content) for entry in pair)
    grown = math.log(max(shorter / _FRAGMENT_LENGTH, 1), _ESSAY_LENGTH / _FRAGMENT_LENGTH)
    return low + (high - low) * min(grown, 1)
