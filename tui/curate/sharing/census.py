"""Finds which of the open agents load the same real files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from ...model.company import Company, Holder, SharedFile
from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Role, Snapshot
from ..state import MemoryState


class Census:
    """It looks again only at the agents that were read again."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Snapshot, dict[Path, Holder]]] = {}
        self._files: dict[Path, SharedFile] = {}

    def companies(self, states: Mapping[str, MemoryState]) -> dict[str, Company]:
        """Of the agents that share something."""
        if len(states) < 2:
            return {}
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
        return {key: Company(key, own) for key, own in files.items()}

    def _holdings(self, state: MemoryState) -> tuple[Snapshot, dict[Path, Holder]]:
        if (known := self._held.get(state.agent.key)) and known[0] is state.snapshot:
            return known
        real_folder, held = cache(real_path), dict[Path, Holder]()
        for holder in _holders(state):
            path, file = holder.path, state.reading.file(holder.path)
            is_link = file is None or file.is_link
            real = state.target(path) if is_link else real_folder(path.parent) / path.name
            held.setdefault(real, holder)
        return state.snapshot, held


def _holders(state: MemoryState) -> Iterator[Holder]:
    snapshot, agent = state.snapshot, state.agent
    pads = {doc.path for doc in snapshot[Level.PAD].documents} - snapshot.borrowed
    for level, doc in snapshot.documents():
        if doc.loaded or doc.curated:
            is_native = doc.path in pads or doc.path in snapshot.forms
            yield Holder(agent, doc.path, level, doc.curated, is_native, doc.cut)
    for layer in snapshot.layers:
        for entry in layer.entries:
            if entry.path in snapshot.files:
                is_native = bool(pads) and entry.path.is_relative_to(agent.home)
                yield Holder(agent, entry.path, layer.level, entry.curated, is_native)
