"""Finds which of the open agents load the same real files."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from ...model.company import Company, Holder, SharedFile
from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Entry, Layer, Role, Snapshot
from ..state import MemoryState

#: A layer's entries, what else their holders were made of, and those by real file.
_Listed = tuple[tuple[Entry, ...], object, dict[Path, Holder]]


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
        held = _by_real_file(state, _loaded(snapshot, pads))
        for layer in (layer for layer in snapshot.layers if layer.entries):
            known_for, facts = self._listed.get((agent.key, layer.level)), (agent, bool(pads))
            # The very same entries come from files that have not been touched.
            if not (known_for and known_for[0] is layer.entries and known_for[1] == facts):
                found = _by_real_file(state, _listed(snapshot, layer, bool(pads)))
                known_for = self._listed[agent.key, layer.level] = layer.entries, facts, found
            held = held | known_for[2] | held
        return snapshot, held


def _by_real_file(state: MemoryState, holders: Iterator[Holder]) -> dict[Path, Holder]:
    held: dict[Path, Holder] = {}

    @cache
    def real(name: str) -> str:
        folder, own = os.path.split(name)
        if own in ("", os.pardir) or os.name == "nt" or os.path.islink(name):
            return str(real_path(Path(name)))
        return os.path.join(real(folder), own)

    for holder in holders:
        path, file = holder.path, state.reading.file(holder.path)
        if file is None or file.is_link:
            held.setdefault(state.target(path), holder)
        else:
            folder = real(os.path.dirname(path))
            is_plain = folder == os.path.dirname(path)
            held.setdefault(path if is_plain else Path(folder, path.name), holder)
    return held


def _loaded(snapshot: Snapshot, pads: set[Path]) -> Iterator[Holder]:
    for level, doc in snapshot.documents():
        if doc.loaded or doc.curated:
            is_native = doc.path in pads or doc.path in snapshot.forms
            yield Holder(snapshot.agent, doc.path, level, doc.curated, is_native, doc.cut)


def _listed(snapshot: Snapshot, layer: Layer, has_pad: bool) -> Iterator[Holder]:
    agent, inside = snapshot.agent, os.path.join(snapshot.agent.home, "")
    for entry in layer.entries:
        if entry.path in snapshot.files:
            is_native = has_pad and str(entry.path).startswith(inside)
            yield Holder(agent, entry.path, layer.level, entry.curated, is_native)
