"""The three queues of one agent at one moment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from ..model.blocks import Block
from ..model.change import Change
from ..model.errors import UsageError
from ..model.history.decisions import Batch, Decisions
from ..model.layers import Level
from ..model.progress import as_one_step, report, reported
from ..model.snapshot import Entry, NewEntry
from .classifying import verdicts
from .classifying.p6 import Classifier
from .classifying.suggestion import Suggestion
from .history import redo
from .merging import drafted, merge
from .proposal import Idea, Proposal, Queue, Verdict, work_out
from .rewriting import rewrites, submitted
from .sequence import Progress
from .sequence import in_sequence as in_sequence  # Released under this module's name.
from .sharing import turns
from .sharing.panel import Panel, is_over
from .state import MemoryState
from .trimming import trim

#: The rest of a longer queue comes up as these are decided.
LONGEST = {Queue.P6: 200, Queue.MERGE: 25, Queue.TRIM: 30}


class Curator:
    def __init__(
        self, state: MemoryState, decisions: Decisions, panel: Panel | None = None
    ) -> None:
        """The `panel` has the agents that it shares files with."""
        self.state = state
        self.decisions = decisions
        self._key, self._panel = state.agent.key, panel or Panel({})
        self._listings: dict[Queue, list[Idea]] = {}
        self._own: dict[Queue, list[Proposal]] = {}
        self._queues: dict[Queue, list[Proposal]] = {}

    def queue(self, queue: Queue) -> list[Proposal]:
        """What other agents propose for the files that it shares, and then its `own`."""
        if queue not in self._queues:
            theirs = (p for peer in self._lenders(queue) for p in peer.own(queue))
            self._queues[queue] = [*(p for p in theirs if self._bears(p.idea)), *self.own(queue)]
        return self._queues[queue]

    def own(self, queue: Queue) -> list[Proposal]:
        """Over all agents, these are each proposal once."""
        if queue not in self._own:
            ideas = reported("Working out proposals", self._listed(queue))
            self._own[queue] = [work_out(idea, self.state) for idea in ideas]
        return self._own[queue]

    def unshared_with(self, other: "Curator", queue: Queue) -> int:
        """How many of its own are not in the other's queue, without working out their diffs."""
        is_lender = self in other._lenders(queue)
        return sum(not (is_lender and other._bears(idea)) for idea in self._listed(queue))

    def of(self, proposal: Proposal) -> "Curator":
        """The curator whose own a proposal of this one's queue is."""
        return self._peer(proposal.state.agent.key)

    def planner_of(self, path: Path) -> "Curator":
        """The curator whose plan has the trims of a file."""
        file = self.state.company.file(path)
        return (self._panel.planner(file) if file else None) or self

    def after(self, change: Change) -> "Curator":
        return Curator(self.state.after(change), self.decisions, self._panel.after(change))

    def auditing(self) -> "Curator":
        return Curator(self.state, replace(self.decisions, audits=True), self._panel.auditing())

    @cached_property
    def waiting(self) -> int:
        """The length of all three queues, without working out their diffs."""
        theirs = (
            i for queue in Queue for peer in self._lenders(queue) for i in peer._listed(queue)
        )
        return sum(map(self._bears, theirs)) + sum(len(self._listed(queue)) for queue in Queue)

    @property
    def inputs(self) -> tuple[object, ...]:
        """What the queues depend on. A status file that changes every second is not among it."""
        company = self.state.company
        return self.own_inputs, company, [*map(self._panel.inputs, company.reviewed)]

    @cached_property
    def own_inputs(self) -> tuple[object, ...]:
        state, snapshot = self.state, self.state.snapshot
        limits = [meter.limits for meter in state.meters[Level.PAD :]]
        facts = state.agent, snapshot.files, snapshot.alive, limits, state.tokenizer, state.today
        return *facts, self.decisions

    @property
    def shortfall(self) -> str:
        """Why the trim queue is empty although a limit is broken, or ""."""
        return "" if next(self._in_bulk(Queue.TRIM), None) else trim.shortfall(self.state)

    @property
    def submitted(self) -> list[Proposal]:
        """Those of all queues that an agent or a model put there, without working out the rest."""
        return [
            work_out(idea, each.state)
            for queue in Queue
            for each in (*self._with_cases, self)
            for idea in submitted.ideas(queue, each.state, each.decisions)
            if each is self or self._bears(idea)
        ]

    def batch_of(self, proposal: Proposal) -> Batch | None:
        is_note = proposal.idea.queue is Queue.P6
        batches = self.of(proposal).decisions.batches
        return batches.get(proposal.idea.blocks[0].id) if is_note else None

    def earlier_trims(self) -> Iterator[Proposal]:
        """Trims that an earlier listing may have shown, and that would still do the same."""
        for each in (self, *self._lenders(Queue.TRIM)):
            ideas = trim.alternatives(each._left_to_plan, each.decisions)
            yield from (work_out(i, each.state) for i in ideas if each is self or self._bears(i))

    def classify(self, note: Block) -> Proposal:
        """The suggested verdict for any note, waiting or not."""
        return work_out(self._suggested(self._classifier.suggest(note)), self.state)

    def ways(self, proposal: Proposal, verdict: Verdict) -> list[Proposal]:
        """The ways to give a P6 proposal's note this verdict, the usual one first."""
        if (owner := self.of(proposal)) is not self:
            return owner.ways(proposal, verdict)
        idea = proposal.idea
        if redo.is_redo(idea):
            return [proposal] if verdict is idea.verdict else []
        suggestion = self._classifier.suggest(idea.blocks[0])
        ideas = verdicts.ideas_for(self._classifier, suggestion, verdict)
        return [work_out(found, self.state) for found in ideas]

    def merge(self, entries: Sequence[Entry], merged: NewEntry | None = None) -> Proposal:
        """A group that the person picked, or a draft that they edited."""
        if len(entries) < 2:
            raise UsageError("A merge needs at least two entries.")
        if fixed := next((entry for entry in entries if not entry.curated), None):
            raise UsageError(f"“{fixed.title}” is not an entry that can be merged.")
        reason = "You edited this draft." if merged else "You picked these entries."
        near = partial(merge.neighbours, self.state, self.decisions, entries)
        return work_out(merge.idea_for(entries, reason, merged, near), self.state)

    def entry_named(self, name: str) -> Entry:
        entries = self.state.snapshot[Level.CODEX].entries
        ending = "/" + name.strip("/")
        found = [
            entry
            for entry in entries
            if name in (entry.key, entry.title) or entry.key.replace("\\", "/").endswith(ending)
        ]
        if len(found) != 1:
            problem = "More than one codex entry" if found else "No codex entry"
            raise UsageError(f"{problem} is called {name!r}.", "Give its id, title or file name.")
        return found[0]

    def lossless(self, queue: Queue) -> list[Proposal]:
        """The queue's lossless proposals, each worked out after the last, until none is left.

        They are for applying together: each has the state from before them all.
        """
        progress, curator, taken = Progress(), self, set()
        while True:
            ideas = (pair for pair in curator._in_bulk(queue) if pair[1].subjects not in taken)
            done = len(progress.steps)
            while True:
                report(f"Trying proposals: {len(progress.steps):,} taken")
                with as_one_step():
                    if (pair := next(ideas, None)) is None:
                        break
                    if progress.take_if_lossless(pair[1], self._peer(pair[0]).state):
                        taken.add(pair[1].subjects)
            # A merged entry or a moved note is not put up again in the same breath.
            if queue is not Queue.TRIM or len(progress.steps) == done:
                return progress.steps
            panel = self._panel.after(progress.change)
            if self._key in panel:
                curator = panel[self._key]
            else:
                curator = Curator(progress.state_of(self.state), self.decisions)

    @cached_property
    def planned_files(self) -> set[Path]:
        """Those that its trims take from, which no later agent's may."""
        redone = (idea for idea in self._redone if idea.queue is Queue.TRIM)
        return {path for idea in (*redone, *self._plan) for path in idea.paths}

    @cached_property
    def outcome(self) -> Change:
        return turns.outcome(self.state, self._plan)

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier(self.state, turns.without_others_notes(self.state, self.decisions))

    @cached_property
    def _plan(self) -> list[Idea]:
        """A trim that was overwritten is decided first, since it changes what is left to do."""
        is_held = any(idea.queue is Queue.TRIM for idea in self._redone)
        return [] if is_held else trim.plan(self._left_to_plan, self.decisions)

    @cached_property
    def _left_to_plan(self) -> MemoryState:
        """The memory after the plans of the agents before it, less the files that those take."""
        if self._key not in self._panel or not is_over(self.state):
            return self.state
        spared, earlier = set(), {}
        for file in self.state.company.reviewed:
            if planner := self._panel.planner(file, before=self._key):
                earlier[planner] = planner.outcome
            if planner or self._key not in self._panel.candidates(file):
                spared.add(file.holders[self._key].path)
        edits = tuple(edit for change in earlier.values() for edit in change.edits)
        return turns.sparing(self.state.after(Change(edits)), spared)

    @cached_property
    def _with_cases(self) -> list["Curator"]:
        """The others that have a rewrite, a submission or an overwritten change waiting."""
        files = self.state.company.reviewed
        return self._peers(key for file in files for key in self._panel.having_cases(file))

    def _peer(self, key: str) -> "Curator":
        return self._panel[key] if key != self._key and key in self._panel else self

    def _peers(self, keys: Iterable[str]) -> list["Curator"]:
        return [peer for peer in map(self._peer, dict.fromkeys(keys)) if peer is not self]

    def _lenders(self, queue: Queue) -> list["Curator"]:
        """The others that may propose something for its files."""
        files = self.state.company.reviewed
        if queue is Queue.TRIM:
            keys = [planner._key for planner in map(self._panel.planner, files) if planner]
        else:
            keys = [file.steward for file in files]
        return self._peers([*(peer._key for peer in self._with_cases), *keys])

    def _bears(self, idea: Idea) -> bool:
        """Whether another agent's idea is about this one's files alone."""
        return bool(idea.paths) and all(map(self.state.company.file, idea.paths))

    def _in_bulk(self, queue: Queue) -> Iterator[tuple[str, Idea]]:
        for peer in self._lenders(queue):
            yield from ((peer._key, idea) for idea in filter(self._bears, peer._ideas(queue)))
        yield from ((self._key, idea) for idea in self._ideas(queue))

    @cached_property
    def _redone(self) -> list[Idea]:
        return [idea for queue in Queue for idea in redo.ideas(queue, self.state, self.decisions)]

    def _listed(self, queue: Queue) -> list[Idea]:
        """Someone waits for the answer to a submitted one. None is ever approved in bulk."""
        if queue not in self._listings:
            first = submitted.ideas(queue, self.state, self.decisions)
            self._listings[queue] = [*first, *islice(self._ideas(queue), LONGEST[queue])]
        return self._listings[queue]

    def _ideas(self, queue: Queue) -> Iterator[Idea]:
        """What was approved and then overwritten comes first, and is not proposed twice."""
        yield from (idea for idea in self._redone if idea.queue is queue)
        yield from rewrites.ideas(queue, self.state, self.decisions)
        taken = {block.id for idea in self._redone for block in idea.blocks}
        yield from (i for i in self._proposed(queue) if taken.isdisjoint(b.id for b in i.blocks))

    def _proposed(self, queue: Queue) -> Iterator[Idea]:
        if queue is Queue.P6:
            own = filter(partial(turns.is_own_note, self.state), self._classifier.waiting())
            return map(self._suggested, own)
        if queue is Queue.MERGE:
            ideas = drafted.with_drafts(self.state, self.decisions)
            return filter(partial(turns.is_own_merge, self.state), ideas)
        return iter(self._plan)

    def _suggested(self, suggestion: Suggestion) -> Idea:
        return next(verdicts.ideas_for(self._classifier, suggestion, suggestion.verdict))
