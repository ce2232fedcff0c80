"""Lets the history follow a pad that has changed hands, and a file that has gained a name."""

import os
from pathlib import Path

from .curate import twins
from .curate.state import MemoryState
from .model.snapshot import Document
from .runtimes.base import Memory
from .runtimes.disk import Disk
from .runtimes.reading import Reading
from .store.blobs import content_hash
from .store.store import Store
from .survey import Survey


class Handover:
    """Apart from `is_due`, every method expects a session of the store."""

    def __init__(self, store: Store, survey: Survey) -> None:
        self._store, self._survey = store, survey
        self._settled: dict[str, Memory] = {}

    def is_due(self, agent: str) -> bool:
        """A pad can change hands only when the agents are searched for again."""
        return self._settled.get(agent) is not self._survey.states[agent].memory

    def settle(self, agent: str) -> None:
        """Before an agent is recorded, so that what it takes over is no news."""
        state = self._survey.states[agent]
        if not state.memory.is_gone:
            for former in state.memory.former:
                self._succeed(state, former)
            self._take_back(state)
        self._learn_names(state)
        self._settled[agent] = state.memory

    def _succeed(self, state: MemoryState, former: Memory) -> None:
        old, new, store = former.agent.key, state.agent.key, self._store
        if self._is_open(old):
            return
        if (heir := store.succession.heir_of(old)) != new:
            store.succession.name_heir(old, new)
        if store.sightings.first_seen(old):
            is_new = not store.sightings.first_seen(new)
            store.succession.move_all(old, new)
            self._take_up(state, set(former.read(Reading(Disk())).files) if is_new else None)
        elif heir and heir != new and self._ends_with(heir, former.pads[0]):
            store.succession.move_all(heir, new)
            self._take_up(state, set())

    def _take_back(self, state: MemoryState) -> None:
        """A pad that an agent had claimed stands by itself again."""
        own, store = state.agent.key, self._store
        if (heir := store.succession.heir_of(own)) is None:
            return
        store.succession.name_heir(own, None)
        other = self._survey.states.get(heir)
        if self._ends_with(heir, state.memory.pads[0]):
            store.succession.move_all(heir, own)
        elif not (other and self._is_open(heir) and state.memory.pads[0] in other.memory.pads):
            held = store.sightings.files_of(heir)
            store.succession.move_files(
                heir, own, {*state.snapshot.files, *filter(state.owns, held)}
            )
        self._take_up(state, set())

    def _is_open(self, agent: str) -> bool:
        state = self._survey.states.get(agent)
        return state is not None and not state.memory.is_gone

    def _ends_with(self, agent: str, pad: Path) -> bool:
        """Whether an agent that is not found was no more than its pad's folder."""
        place = Path(agent.partition(":")[2])
        return not self._is_open(agent) and place in (pad, *pad.parents[:2])

    def _take_up(self, state: MemoryState, followed: set[Path] | None) -> None:
        """Files that join or leave with the change of hands were neither created nor deleted.

        `followed` are those that the former agent would have seen come. None stands for all.
        """
        agent, snapshot, store = state.agent.key, state.snapshot, self._store
        left = store.sightings.files_of(agent).keys() - snapshot.files.keys()
        if followed is not None:
            store.sightings.leave(agent, filter(os.path.exists, left))
        for _, document in snapshot.documents():
            if document.path in snapshot.forms and store.sightings.last(document.path):
                self._inherit(agent, document, twins.as_markdown(document))
        self._learn_names(state)
        unseen = set() if followed is None else snapshot.files.keys() - followed
        joining = {path for path in unseen if not store.sightings.last(path)}
        for path in joining:
            store.sightings.add(agent, path, snapshot.files[path])
        store.ledger.add_baseline(n.id for n in snapshot.notes.values() if n.path in joining)

    def _learn_names(self, state: MemoryState) -> None:
        sightings, snapshot = self._store.sightings, state.snapshot
        documents = {document.path: document for _, document in snapshot.documents()}
        for path in snapshot.files.keys() - sightings.files_of(state.agent.key).keys():
            if sightings.last(path) or not (names := sightings.other_names(path)):
                continue
            last = sightings.last(names[0])
            is_same = last is not None and last.hash == content_hash(snapshot.files[path])
            if is_same or names[0] not in snapshot.files:
                sightings.add_name(path, names[0])
            if document := documents.get(path):
                self._inherit(state.agent.key, document, twins.renamed(document, names[0]))

    def _inherit(self, agent: str, own: Document, other: Document) -> None:
        ledger = self._store.ledger
        for note, forebears in twins.between(own, other).items():
            if (ids := [block.id for block in forebears]) and ids != [note]:
                ledger.inherit(note, ids)
        if rejected := ledger.rejected():
            for queue, subject in twins.inherited(own, other, rejected):
                ledger.reject(agent, queue, [subject])
