"""All the text of a memory, counted, so that two states of it are quickly compared."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import compress, count, repeat
from operator import ne
from weakref import ref

from ...model.blocks import STRUCTURE, Block
from ...model.layers import Level
from ...model.progress import paced, pulse
from ...model.receipt import Place
from ...model.snapshot import Entry, Snapshot
from ..state import MemoryState

#: A text, and whether it is loaded. Two places are equal if these are.
_Key = tuple[str, bool]


class Inventory:
    """What `places_in` gives, each once. A `Place` is made only for the few that are asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        keys: list[_Key] = []
        holders: list[Block | Entry] = []
        for _, document in snapshot.documents():
            notes = [block for block in document.blocks if block.kind not in STRUCTURE]
            is_whole = document.cut is None and not document.withheld
            loads = repeat(document.loaded) if is_whole else map(document.loads, notes)
            keys += zip([note.text for note in notes], loads, strict=False)
            holders += notes
        for level in (Level.CODEX, Level.LIBRARY):
            pulse()
            is_listed = level is Level.CODEX and bool(snapshot[level].text)
            for entry in snapshot[level].entries:
                keys.append((entry.block.text, False))
                holders.append(entry)
                if is_listed:
                    keys.append((entry.hook, True))
                    holders.append(entry)
        self._files, self._keys, self._holders = snapshot.files, keys, holders

    def __contains__(self, place: Place) -> bool:
        return (place.text, place.loaded) in self._distinct

    def __iter__(self) -> Iterator[Place]:
        return iter(self._places(self._distinct))

    def against(self, later: "Inventory") -> tuple[list[Place], list[Place]]:
        """The places that it has more often than the other, and those that it has less often."""
        head, tail = _shared_ends(self._keys, later._keys)
        old, new = (Counter(x._keys[head : len(x._keys) - tail]) for x in (self, later))
        gone = {key for key, times in old.items() - new.items() if times > new[key]}
        came = {key for key, times in new.items() - old.items() if times > old[key]}
        return self._places(gone), later._places(came)

    def loaded_texts(self) -> list[str]:
        return [text for text, loaded in self._keys if loaded]

    def listed_by(self, lines: set[str]) -> list[Place]:
        """The stored entries for which one of these lines stands in the index."""

        def is_listed(holder: Block | Entry | None) -> bool:
            return isinstance(holder, Entry) and not lines.isdisjoint(holder.index_text.split("\n"))

        pairs = zip(self._keys, self._holders, strict=True) if lines else ()
        found = self._places({key for key, holder in pairs if not key[1] and is_listed(holder)})
        return [place for place in found if is_listed(place.entry)]

    @cached_property
    def _distinct(self) -> set[_Key]:
        return set(self._keys)

    def _places(self, keys: set[_Key]) -> list[Place]:
        """Where each first stands, in that order."""
        first: dict[_Key, Place] = {}
        for at in paced(compress(count(), map(keys.__contains__, self._keys)) if keys else ()):
            if (key := self._keys[at]) not in first:
                first[key] = self._place(key, self._holders[at])
        return [*first.values()]

    def _place(self, key: _Key, holder: Block | Entry) -> Place:
        if isinstance(holder, Entry):
            return Place(*key, holder.block, self._files, holder)
        return Place(*key, holder, self._files)


def _shared_ends(old: list[_Key], new: list[_Key]) -> tuple[int, int]:
    most = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), most)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), most)
    return head, min(tail, most - head)


def inventory_of(state: MemoryState) -> Inventory:
    """A queue's receipts all start from one state, and a step's from where the last one ended."""
    return _of_recent(ref(state))


@lru_cache(maxsize=2)
def _of_recent(state: ref[MemoryState]) -> Inventory:
    held = state()
    assert held is not None
    return Inventory(held.snapshot)
