"""The three queues of one agent at one moment."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from ..model.blocks import Block
from ..model.change import Change
from ..model.decisions import Batch, Decisions
from ..model.errors import RefusedError, UsageError
from ..model.layers import Level
from ..model.snapshot import Entry, NewEntry
from . import drafted, merge, redo, rewrites, submitted, trim, verdicts
from .p6 import Classifier
from .proposal import Idea, Proposal, Queue, Verdict, work_out
from .state import MemoryState
from .suggestion import Suggestion

#: The rest of a longer queue comes up as these are decided.
LONGEST = {Queue.P6: 200, Queue.MERGE: 25, Queue.TRIM: 30}


class Curator:
    def __init__(self, state: MemoryState, decisions: Decisions) -> None:
        self.state = state
        self.decisions = decisions
        self._queues: dict[Queue, list[Proposal]] = {}

    def queue(self, queue: Queue) -> list[Proposal]:
        if queue not in self._queues:
            self._queues[queue] = [work_out(idea, self.state) for idea in self._listed(queue)]
        return self._queues[queue]

    @cached_property
    def waiting(self) -> int:
        """The length of all three queues, without working out their diffs."""
        return sum(1 for queue in Queue for _ in self._listed(queue))

    @property
    def inputs(self) -> tuple[object, ...]:
        """What the queues depend on. A status file that changes every second is not among it."""
        state, snapshot = self.state, self.state.snapshot
        limits = [meter.limits for meter in state.meters[Level.PAD :]]
        facts = state.agent, snapshot.files, snapshot.alive, limits, state.tokenizer, state.today
        return *facts, self.decisions

    @property
    def shortfall(self) -> str:
        """Why the trim queue is empty although a limit is broken, or ""."""
        return "" if next(self._ideas(Queue.TRIM), None) else trim.shortfall(self.state)

    @property
    def submitted(self) -> list[Proposal]:
        """Those of all queues that an agent or a model put there, without working out the rest."""
        found = (submitted.ideas(queue, self.state, self.decisions) for queue in Queue)
        return [work_out(idea, self.state) for ideas in found for idea in ideas]

    def batch_of(self, proposal: Proposal) -> Batch | None:
        is_note = proposal.idea.queue is Queue.P6
        return self.decisions.batches.get(proposal.idea.blocks[0].id) if is_note else None

    def earlier_trims(self) -> Iterator[Proposal]:
        """Trims that an earlier listing may have shown, and that would still do the same."""
        return (
            work_out(idea, self.state) for idea in trim.alternatives(self.state, self.decisions)
        )

    def classify(self, note: Block) -> Proposal:
        """The suggested verdict for any note, waiting or not."""
        return work_out(self._suggested(self._classifier.suggest(note)), self.state)

    def ways(self, proposal: Proposal, verdict: Verdict) -> list[Proposal]:
        """The ways to give a P6 proposal's note this verdict, the usual one first."""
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
        """The queue's lossless proposals, each worked out after the last, until none is left."""
        steps: list[Proposal] = []
        curator, taken = self, set()
        while fresh := [idea for idea in curator._ideas(queue) if idea.subjects not in taken]:
            state = curator.state
            for idea in fresh:
                step = work_out(idea, state)
                # No diff is shown in bulk, so nothing may be written outside the memory.
                if step.blocked or step.outside or idea.cautions:
                    continue
                after = state.after(step.change)
                if step.receipt_given(after).lossless:
                    taken.add(idea.subjects)
                    steps.append(step)
                    state = after
            # A merged entry or a moved note is not put up again in the same breath.
            if queue is not Queue.TRIM or state is curator.state:
                break
            curator = Curator(state, self.decisions)
        return steps

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier(self.state, self.decisions)

    @cached_property
    def _plan(self) -> list[Idea]:
        """A trim that was overwritten is decided first, since it changes what is left to do."""
        is_held = any(idea.queue is Queue.TRIM for idea in self._redone)
        return [] if is_held else trim.plan(self.state, self.decisions)

    @cached_property
    def _redone(self) -> list[Idea]:
        return [idea for queue in Queue for idea in redo.ideas(queue, self.state, self.decisions)]

    def _listed(self, queue: Queue) -> Iterator[Idea]:
        """Someone waits for the answer to a submitted one. None is ever approved in bulk."""
        yield from submitted.ideas(queue, self.state, self.decisions)
        yield from islice(self._ideas(queue), LONGEST[queue])

    def _ideas(self, queue: Queue) -> Iterator[Idea]:
        """What was approved and then overwritten comes first, and is not proposed twice."""
        yield from (idea for idea in self._redone if idea.queue is queue)
        yield from rewrites.ideas(queue, self.state, self.decisions)
        taken = {block.id for idea in self._redone for block in idea.blocks}
        yield from (i for i in self._proposed(queue) if taken.isdisjoint(b.id for b in i.blocks))

    def _proposed(self, queue: Queue) -> Iterator[Idea]:
        if queue is Queue.P6:
            return map(self._suggested, self._classifier.waiting())
        if queue is Queue.MERGE:
            return drafted.with_drafts(self.state, self.decisions)
        return iter(self._plan)

    def _suggested(self, suggestion: Suggestion) -> Idea:
        return next(verdicts.ideas_for(self._classifier, suggestion, suggestion.verdict))


def in_sequence(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Proposals that were each shown against one state, each worked out after the last."""
    steps = [proposals[0]]
    for shown in proposals[1:]:
        step = work_out(shown.idea, steps[-1].state.after(steps[-1].change))
        if not shown.blocked and (
            step.blocked or not set(step.change.paths) <= set(shown.change.paths)
        ):
            raise RefusedError(
                f"Proposal {shown.id} would do something else after the ones before it.",
                "Approve those first, then review again.",
            )
        steps.append(step)
    return steps


def combined(steps: Sequence[Proposal]) -> Change:
    change = Change()
    for step in steps:
        change = change.then(step.change)
    return change
