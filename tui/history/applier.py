"""Makes the changes that a person has approved, and notes what they decide."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from ..curate.history.departures import Present
from ..curate.history.descriptions import describe, summary_of
from ..curate.proposal import Proposal, Queue, Verdict
from ..curate.remedy import Remedy
from ..curate.rewriting.rewrites import RewriteIdea, unmended
from ..curate.rewriting.submitted import SubmittedIdea
from ..curate.sequence import combined
from ..curate.sharing.twins import twins_in
from ..curate.state import MemoryState
from ..model.blocks import Block
from ..model.change import Change
from ..model.errors import RefusedError
from ..model.history.operation import Author, Operation, Via
from ..model.progress import listening
from ..model.text.three_way import Merged
from ..store.store import Store
from ..store.tables.ledger import SETTLED, Standings
from ..survey import Survey
from .recorder import Recorder


class Applier:
    """Every method expects a session of the store, and a state that has just been recorded."""

    def __init__(
        self, store: Store, recorder: Recorder, survey: Survey, via: Callable[[], Via]
    ) -> None:
        self._via = via
        self._store, self._recorder, self._survey = store, recorder, survey

    def approve(self, steps: Sequence[Proposal]) -> Operation:
        """Apply proposals, each worked out after the last, as one operation."""
        if blocked := next((step.blocked for step in steps if step.blocked), ""):
            raise RefusedError(blocked)
        ideas, state = [step.idea for step in steps], steps[0].state
        action = "+".join(dict.fromkeys(idea.action or idea.queue.value for idea in ideas))
        reviewed = [idea for idea in ideas if isinstance(idea, RewriteIdea)]
        rewrites = [rewrite for idea in reviewed for rewrite in idea.rewrites]
        # An old note in new words needs no verdict once its rewrite has been reviewed.
        reworded = {text for idea in reviewed for text in idea.new_notes}
        agents = list(dict.fromkeys(step.state.agent.key for step in steps))
        held = (self._survey.states[agent].snapshot.notes.values() for agent in agents)
        notes = [note for own in held for note in own if note.text in reworded]
        notes += (block for idea in ideas if idea.queue is Queue.P6 for block in idea.blocks)
        marks = [idea.submission.mark for idea in ideas if isinstance(idea, SubmittedIdea)]
        settled = [*marks, *(note.id for note in notes)]
        decided: Standings = dict.fromkeys(settled, SETTLED) | {r.mark: None for r in rewrites}
        told = [i.as_decided if isinstance(i, RewriteIdea | SubmittedIdea) else i for i in ideas]
        operation = self.apply(
            state, combined(steps), action, summary_of(told), decided, agents=agents
        )
        self._store.submissions.note_approvals()
        for alert in {a for key in agents for a in self._recorder.lookout.answered(key, rewrites)}:
            self._store.alerts.close(alert, operation.id)
        self._rule(operation, {idea.blocks[0]: idea.verdict for idea in ideas if idea.verdict})
        return operation

    def remedy(self, remedy: Remedy) -> Operation:
        state, change, history = remedy.state, remedy.change, self._store.history
        if remedy.undoes is None:
            return self.apply(state, change, remedy.action, remedy.summary)
        if (target := history.get(remedy.undoes)).undone:
            raise RefusedError(f"Operation {target.id} has already been undone.")
        made = [edit.path for edit in history.change(target.id).edits if edit.before is None]
        standings = self._store.ledger.standings_before(target.id)
        operation = self.apply(state, change, remedy.action, remedy.summary, standings, target.id)
        self._store.ledger.drop_rulings(target.id)
        if target.description.author is Author.OUTSIDE:
            # Undoing what an agent added is rejecting it.
            left = self._survey.states[state.agent.key].snapshot.notes
            gone = (note for key, note in state.snapshot.notes.items() if key not in left)
            self._rule(operation, dict.fromkeys(gone, Verdict.FORGET))
        staying = [
            f"{path} stays, with what was added to it later. Nothing may point to it now."
            for path in made
            if path.exists()
        ]
        return replace(operation, warnings=(*operation.warnings, *staying))

    def apply(
        self,
        state: MemoryState,
        change: Change,
        action: str,
        summary: str,
        standings: Standings | None = None,
        undoes: int | None = None,
        *,
        agents: Sequence[str] = (),
    ) -> Operation:
        """`agents` are those that proposed it, if not only the agent of `state`."""
        agent, states = state.agent.key, self._survey.states
        loading = [*dict.fromkeys([*self._survey.loading(agent, change.paths), *agents])]
        if refusal := state.refusal(change) or self._others_refusal(loading[1:], change):
            raise RefusedError(refusal)
        unsettled = (self._recorder.unsettled.get(key, ()) for key in loading)
        if busy := set(change.paths).intersection(chain.from_iterable(unsettled)):
            raise RefusedError(f"{min(busy)} is being written just now.", "Try again.")
        after = state.after(change)
        # Agents of one runtime make the same notes of a file.
        unlike = {states[key].agent.runtime: key for key in reversed(loading)}.values()
        others = (states[key] for key in dict.fromkeys([*unlike, *agents]) if key != agent)
        pairs = [(state, after), *((other, other.after(change)) for other in others)]
        standings = self._standings(pairs, change, standings or {})
        description = replace(
            describe(state, after, action, summary, undoes=undoes), via=self._via()
        )
        merge, locks = partial(self._merge, loading), self._survey.locks_for(change.paths)
        try:
            operation = self._store.writer.apply(change, description, standings, merge, locks)
        finally:
            with listening(None):  # What has been written is past cancelling.
                for key in loading:
                    self._survey.reread(key, self._survey.states[key].reading.next(None))
                    self._recorder.forget(key)
        state = self._survey.states[agent]
        theirs = {path for _, other in pairs[1:] for path in other.snapshot.files}
        own = pairs[0][0].snapshot.files.keys() | state.snapshot.files.keys()
        self._store.sightings.leave(agent, theirs.intersection(change.paths) - own)
        with listening(None):
            for key in dict.fromkeys([agent, *agents, *state.company.stewards()]):
                self._recorder.lookout.review(self._survey.states[key], operation)
        self._store.prune()
        return operation

    def _standings(
        self, pairs: Sequence[tuple[MemoryState, MemoryState]], change: Change, decided: Standings
    ) -> Standings:
        """For each agent before and after, under every id that a note has."""
        written: dict[str, str | None] = {}
        removed: dict[str, str | None] = {}
        for before, after in pairs:
            edited = {*change.paths, *map(before.company.own_name, change.paths)}
            # A file that only joins or leaves the memory, as by an import, keeps its standings.
            passing = (before.snapshot.files.keys() ^ after.snapshot.files.keys()) - edited
            old, new = (
                {key for key, note in each.snapshot.notes.items() if note.path not in passing}
                for each in (before, after)
            )
            # What we write needs no verdict. What we remove needs one again if it comes back.
            written |= dict.fromkeys(new - old, SETTLED) | dict(self._mended(before, after))
            removed |= dict.fromkeys(old - new)
        found = {**written, **decided, **removed}
        for state in chain.from_iterable(pairs):
            for key, twins in twins_in(state.snapshot, self._store.sightings.other_names).items():
                for twin in twins if key in found else ():
                    found.setdefault(twin.id, found[key])
        return found

    def _others_refusal(self, agents: Sequence[str], change: Change) -> str:
        """A write is as futile through one agent as through the runtime whose file it is."""
        states = map(self._survey.states.__getitem__, agents)
        for state in {(each.agent.runtime, each.agent.home): each for each in states}.values():
            for path in map(state.company.own_name, change.paths):
                if path in state.snapshot.files and (refusal := state.memory.refusal(path)):
                    return refusal
        return self._survey.refusal_for(change.paths)

    def _merge(self, agents: Sequence[str], path: Path, *versions: bytes) -> Merged:
        """As the agent would that knows the file's form."""
        states = [self._survey.states[key] for key in agents]
        knowing = (s for s in states if s.company.own_name(path) in s.snapshot.forms)
        state = next(knowing, states[0])
        return state.memory.merge(state.company.own_name(path), *versions)

    def _mended(self, *states: MemoryState) -> Standings:
        """A rewrite whose losses are back is over, and must not return when we remove them."""
        waiting = self._recorder.lookout.rewrites.waiting(states[0].agent.key, self._survey.states)
        left = [set(unmended(waiting, state, Present(state))) for state in states]
        return {each.mark: None for each in waiting if not all(each in own for own in left)}

    def _rule(self, operation: Operation, verdicts: Mapping[Block, str]) -> None:
        self._store.ledger.add_rulings(operation.description.agent, operation.id, verdicts)
