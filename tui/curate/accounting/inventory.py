"""All the text of a memory, counted, so that two states of it are quickly compared."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from weakref import ref

from ...model.blocks import Block
from ...model.layers import Level
from ...model.progress import pulse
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
            notes = [block for block in document.blocks if block.is_note]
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
        self._files = snapshot.files
        self._counts = Counter(keys)
        self._first = dict(zip(reversed(keys), reversed(holders), strict=True))

    def __contains__(self, place: Place) -> bool:
        return (place.text, place.loaded) in self._counts

    def __iter__(self) -> Iterator[Place]:
        return map(self._place, self._counts)

    def beyond(self, other: "Inventory") -> list[Place]:
        """Those that it has more often than the other."""
        times = other._counts.get
        return [self._place(key) for key, own in self._counts.items() if own > times(key, 0)]

    def loaded_texts(self) -> list[str]:
        return [text for text, loaded in self._counts if loaded]

    def listed_by(self, lines: set[str]) -> Iterator[Place]:
        """The stored entries for which one of these lines stands in the index."""
        for key in self._counts if lines else ():
            holder = None if key[1] else self._first[key]
            if isinstance(holder, Entry) and not lines.isdisjoint(holder.index_text.split("\n")):
                yield self._place(key)

    def _place(self, key: _Key) -> Place:
        if isinstance(holder := self._first[key], Entry):
            return Place(*key, holder.block, self._files, holder)
        return Place(*key, holder, self._files)


def inventory_of(state: MemoryState) -> Inventory:
    """A queue's receipts all start from one state, and a step's from where the last one ended."""
    return _of_recent(ref(state))


@lru_cache(maxsize=2)
def _of_recent(state: ref[MemoryState]) -> Inventory:
    held = state()
    assert held is not None
    return Inventory(held.snapshot)
