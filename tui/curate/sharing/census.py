"""Finds which of the open agents load the same real files."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from ...model.company import Company, Holder, SharedFile
from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Entry, Layer, Role, Snapshot
from ..state import MemoryState


class Census:
    """It looks again only at the agents that were read again."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Snapshot, dict[Path, Holder]]] = {}
        self._files: dict[Path, SharedFile] = {}
        self._companies: dict[str, Company] = {}
        self._order: list[str] = []
        self._listed: dict[tuple[str, Level], _Listed] = {}

    def companies(self, states: Mapping[str, MemoryState]) -> dict[str, Company]:
        """Of the agents that share something."""
        if len(states) < 2:
            return {}
        if self._is_as_it_was(states):
            return self._companies
        # One that has no topic files could only drop what the others can move, so it comes last.
        in_turn = sorted(states.values(), key=lambda state: bool(state.memory.lacks(Role.TOPIC)))
        self._held = {state.agent.key: self._holdings(state) for state in in_turn}
        self._listed = {key: each for key, each in self._listed.items() if key[0] in states}
        by_file: dict[Path, dict[str, Holder]] = defaultdict(dict)
        for key, (_, held) in self._held.items():
            for real, holder in held.items():
                by_file[real][key] = holder
        found = (SharedFile(real, own) for real, own in by_file.items() if len(own) > 1)
        # One that is as it was stays the same object, so that 200 agents compare it at no cost.
        self._files = {f.real: old if (old := self._files.get(f.real)) == f else f for f in found}
        files: dict[str, dict[Path, SharedFile]] = defaultdict(dict)
        for file in self._files.values():
            for key, holder in file.holders.items():
                files[key][holder.path] = file
        self._companies = {key: Company(key, own) for key, own in files.items()}
        self._order = list(states)
        return self._companies

    def _is_as_it_was(self, states: Mapping[str, MemoryState]) -> bool:
        if list(states) != self._order:
            return False
        for key, state in states.items():
            snapshot, held = self._held[key]
            if snapshot is not state.snapshot:
                self._held[key] = self._holdings(state)
                if self._held[key][1] != held:
                    return False
        return True

    def _holdings(self, state: MemoryState) -> tuple[Snapshot, dict[Path, Holder]]:
        if (known := self._held.get(state.agent.key)) and known[0] is state.snapshot:
            return known
        snapshot, agent = state.snapshot, state.agent
        pads = {doc.path for doc in snapshot[Level.PAD].documents} - snapshot.borrowed
        real = _resolver(state)
        held = _firsts([(real(holder.path), holder) for holder in _loaded(snapshot, pads)])
        for layer in (layer for layer in snapshot.layers if layer.entries):
            listed = self._listed.setdefault((agent.key, layer.level), _Listed())
            held = held | listed.holders(state, layer, bool(pads)) | held
        return snapshot, held


class _Listed:
    """The holders of one layer's entries. The very same entry comes from an untouched file."""

    def __init__(self) -> None:
        self._facts: object = None
        self._entries: tuple[Entry, ...] = ()
        self._known: dict[int, tuple[Path, Holder]] = {}
        self._held: dict[Path, Holder] = {}

    def holders(self, state: MemoryState, layer: Layer, has_pad: bool) -> dict[Path, Holder]:
        agent, files = state.agent, state.snapshot.files
        old = self._known if self._facts == (agent, has_pad) else {}
        if old and layer.entries is self._entries:
            return self._held
        inside, real, known = os.path.join(agent.home, ""), _resolver(state), {}
        for entry in layer.entries:
            if found := old.get(id(entry)):
                known[id(entry)] = found
            elif (path := entry.path) in files:
                is_native = has_pad and str(path).startswith(inside)
                holder = Holder(agent, path, layer.level, entry.curated, is_native)
                known[id(entry)] = real(path), holder
        self._facts, self._entries, self._known = (agent, has_pad), layer.entries, known
        self._held = _firsts(list(known.values()))
        return self._held


def _firsts(pairs: list[tuple[Path, Holder]]) -> dict[Path, Holder]:
    held = dict(pairs)
    return held if len(held) == len(pairs) else held | dict(reversed(pairs))


def _resolver(state: MemoryState) -> Callable[[Path], Path]:
    """Thousands of files have few folders between them, so each is resolved once."""

    @cache
    def real_folder(name: str) -> str:
        parent, own = os.path.split(name)
        if own in ("", os.pardir) or os.name == "nt" or os.path.islink(name):
            return str(real_path(Path(name)))
        return os.path.join(real_folder(parent), own)

    def real(path: Path) -> Path:
        if (file := state.reading.file(path)) is None or file.is_link:
            return state.target(path)
        folder = real_folder(named := os.path.dirname(path))
        return path if folder == named else Path(folder, path.name)

    return real


def _loaded(snapshot: Snapshot, pads: set[Path]) -> Iterator[Holder]:
    for level, doc in snapshot.documents():
        if doc.loaded or doc.curated:
            is_native = doc.path in pads or doc.path in snapshot.forms
            yield Holder(snapshot.agent, doc.path, level, doc.curated, is_native, doc.cut)
