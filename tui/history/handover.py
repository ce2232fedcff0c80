"""Lets the history follow a pad that has changed hands, and a file that has gained a name."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..curate.sharing import twins
from ..curate.state import MemoryState
from ..model.blocks import Block
from ..model.progress import paced
from ..model.snapshot import Document, Snapshot
from ..runtimes.base import Memory
from ..runtimes.disk import Disk
from ..runtimes.reading import Reading
from ..store.store import Store
from ..store.succession import hand_over
from ..store.tables.blobs import content_hash
from ..survey import Survey


class Handover:
    """Apart from `is_due`, every method expects a session of the store."""

    def __init__(self, store: Store, survey: Survey) -> None:
        self._store, self._survey = store, survey
        self._settled: dict[str, Memory] = {}
        self._names: dict[str, list[Path]] = {}

    def is_due(self, agent: str) -> bool:
        """A pad can change hands only when the agents are searched for again."""
        return self._settled.get(agent) is not self._survey.states[agent].memory

    def forget(self, agent: str) -> None:
        """What was settled did not reach the disk."""
        self._settled.pop(agent, None)

    def settle(self, agent: str, *, is_watching: bool = False) -> None:
        """Before an agent is recorded, so that what it takes over is no news."""
        state = self._survey.states[agent]
        names = list(state.snapshot.files)
        if is_watching and not self.is_due(agent) and names == self._names[agent]:
            return
        self._names[agent] = names
        self._learn_names(state.snapshot)
        for former in () if state.memory.is_gone else state.memory.former:
            still = self._survey.states.get(key := former.agent.key)
            if self._store.sightings.first_seen(key) and (still is None or still.memory.is_gone):
                self._succeed(state, former.read(Reading(Disk())))
        self._settled[agent] = state.memory

    def _succeed(self, state: MemoryState, former: Snapshot) -> None:
        """Files that join or leave with the change of hands were neither created nor deleted."""
        agent, snapshot, sightings = state.agent.key, state.snapshot, self._store.sightings
        is_new = not sightings.first_seen(agent)
        hand_over(self._store.database, former.agent.key, agent)
        left = sightings.files_of(agent).keys() - snapshot.files.keys()
        sightings.leave(agent, filter(os.path.exists, left))
        self._inherit(agent, twins.forebears(snapshot, former), (d for _, d in former.documents()))
        unseen = snapshot.files.keys() - former.files.keys() if is_new else ()
        joining = {path for path in unseen if not sightings.last(path)}
        for path in joining:
            sightings.add(agent, path, snapshot.files[path])
        self._store.ledger.add_baseline(n.id for n in snapshot.notes.values() if n.path in joining)

    def _learn_names(self, snapshot: Snapshot) -> None:
        agent, sightings = snapshot.agent.key, self._store.sightings
        documents = {document.path: document for _, document in snapshot.documents()}
        for path in paced(snapshot.files.keys() - sightings.files_of(agent).keys()):
            if not (names := sightings.other_names(path)):
                continue
            last = sightings.last(names[0])
            is_same = last is not None and last.hash == content_hash(snapshot.files[path])
            # Else the edit is entered under the name that this agent knew, and would be twice.
            if is_same or names[0] not in snapshot.files:
                sightings.add_name(path, names[0])
            if document := documents.get(path):
                known = twins.renamed(document, names[0])
                pairs = zip(document.blocks, known.blocks, strict=True)
                self._inherit(agent, {new: [old] for new, old in pairs if new.is_note}, [known])

    def _inherit(
        self, agent: str, forebears: dict[Block, list[Block]], documents: Iterable[Document]
    ) -> None:
        """Each note stands as the blocks do that held its text, in `documents` or beside them."""
        ledger = self._store.ledger
        rejected = twins.block_by_block(ledger.rejected(), documents)
        for note, old in forebears.items():
            waiting = ledger.inherit(note.id, [block.id for block in old])
            for queue, subject in twins.inherited(note, old, waiting, rejected):
                ledger.reject(agent, queue, [subject])
