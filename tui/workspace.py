"""The one door through which the app and the command line reach the core."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .model.errors import ElsewhereError, RefusedError, StaleError
from .overview import Overview

# Most workspaces are only looked at, so what a decision needs is imported when one is made.
if TYPE_CHECKING:
    from .curate.editing import Passage
    from .curate.proposal import Proposal, Queue
    from .curate.remedy import Remedy
    from .curate.rewriting.submitted import SubmittedIdea
    from .curate.sharing.twins import Twins
    from .curate.state import MemoryState
    from .history.archive import Opened
    from .model.blocks import Block
    from .model.history.operation import Operation, Via
    from .model.history.rewrite import Rewrite
    from .timeline import Happening


class Workspace(Overview):
    """An overview, and all that a person can decide."""

    def decide_via(self, via: Via) -> None:
        """Name the front end for the history. Until then, it is the command line."""
        self._archive.via = via

    def propose(
        self,
        agent: str,
        path: Path,
        new: bytes,
        reason: str,
        *,
        by: str = "",
        base: bytes | None = None,
    ) -> Proposal:
        """Queue a rewrite of one of the agent's own files. It changes no memory file.

        `by` names the model that drafted it. `base` is the file as the rewrite's author read it,
        if that was a while ago.
        """
        with self._archive.writing(agent) as (opened, state):
            return opened.inbox.take(state, path, new, reason, by, base)

    def comment(self, idea: SubmittedIdea, text: str) -> None:
        """For the agent to read, whatever is decided. An empty one removes it."""
        from .model.history.submission import checked_words

        with self._archive.writing(idea.submission.agent) as (opened, state):
            number = opened.inbox.current(idea, state).number
            opened.store.submissions.set_comment(number, checked_words(text, "comment"))

    def capture(self, agent: str, text: str) -> Block:
        """Put a passage of the conversation in the P6 queue. It changes no memory file."""
        from .curate.classifying.p6 import Classifier
        from .model.passages import passage

        with self._archive.writing(agent) as (opened, state):
            block = passage(text, state.memory.pads[0])
            opened.store.ledger.add_passage(agent, block)
            opened.store.ledger.take_back(agent, [Classifier.subject(block)])
            return block

    def withdraw(self, agent: str, captured: Block) -> None:
        with self._archive.writing(agent) as (opened, _):
            opened.store.ledger.remove_passage(agent, captured)

    def approve(self, proposals: Sequence[Proposal], comment: str | None = None) -> Operation:
        """Apply proposals as one operation, if each is still what was shown.

        They are of one agent, or of agents that share a file.
        """
        from .curate.proposal import work_out
        from .curate.sequence import in_sequence

        with ExitStack() as held:
            for agent in dict.fromkeys(proposal.state.agent.key for proposal in proposals):
                opened, _ = held.enter_context(self._archive.writing(agent))
            states = self._survey.states
            current = [work_out(each.idea, states[each.state.agent.key]) for each in proposals]
            for shown, now in zip(proposals, current, strict=True):
                placed = set(now.idea.blocks).difference(now.idea.passages)
                is_there = all(block.id in now.state.snapshot.notes for block in placed)
                if now.id != shown.id or not is_there:
                    raise StaleError(
                        "The memory has changed since this was proposed.", "Review the new diff."
                    )
            steps = in_sequence(current)
            opened.inbox.approving(current, comment)
            return opened.applier.approve(steps)

    def approve_lossless(self, agent: str, queue: Queue) -> Operation | None:
        from .curate.rewriting.submitted import SubmittedIdea

        with self._archive.writing(agent) as (opened, _):
            curator = self.curator(agent)
            if steps := curator.lossless(queue):
                return opened.applier.approve(steps)
            own = (p for p in curator.queue(queue) if not isinstance(p.idea, SubmittedIdea))
            if blocked := next((p.blocked for p in own if p.blocked), ""):
                raise RefusedError(blocked)
            return None

    def apply(self, shown: Remedy) -> Operation:
        """Apply a remedy, if it is still what was shown."""
        with self._archive.writing(shown.state.agent.key) as (opened, state):
            now = replace(shown, state=state)
            if now.id != shown.id:
                raise StaleError("The memory has changed since this was shown.", "Look again.")
            return opened.applier.remedy(now)

    def reject(self, proposal: Proposal, comment: str | None = None) -> None:
        """It changes no memory file, so an agent's rewrite stays as the agent wrote it."""
        from .curate.rewriting.submitted import SubmittedIdea
        from .curate.sharing.twins import subjects_with_twins

        agent, idea = proposal.state.agent.key, proposal.idea
        with self._archive.writing(agent) as (opened, state):
            if isinstance(idea, SubmittedIdea):
                opened.inbox.reject(proposal, state, comment, self._archive.via)
                return
            opened.store.ledger.reject(
                agent, idea.queue, subjects_with_twins(idea, _twins(opened, state))
            )
            for alert in opened.recorder.lookout.answered(agent, _rewrites_of(proposal)):
                opened.store.ledger.reject(alert.agent, idea.queue, [alert.subject])

    def take_back_rejection(self, proposal: Proposal) -> None:
        from .curate.rewriting.submitted import SubmittedIdea
        from .curate.sharing.twins import subjects_with_twins

        with self._archive.writing(proposal.state.agent.key) as (opened, state):
            if isinstance(idea := proposal.idea, SubmittedIdea):
                opened.store.submissions.reopen(state.agent.key, idea.queue, idea.submission.number)
            alerts = (subject for rewrite in _rewrites_of(proposal) for subject in rewrite.alerts)
            subjects = subjects_with_twins(idea, _twins(opened, state))
            opened.store.ledger.take_back(state.agent.key, [*subjects, *alerts])

    def pin(self, agent: str, blocks: Sequence[Block], *, pinned: bool = True) -> None:
        """A pinned block is never proposed. It changes no memory file."""
        from .model.history.decisions import PINS, pin_of

        with self._archive.writing(agent) as (opened, state):
            twins = _twins(opened, state)
            blocks = [*blocks, *(twin for block in blocks for twin in twins.get(block.id, ()))]
            if pinned:
                opened.store.ledger.reject(agent, PINS, map(pin_of, blocks))
            else:
                opened.store.ledger.take_back(agent, map(pin_of, blocks))

    def clear_rejections(self, agent: str, queue: Queue) -> None:
        from .curate.sharing.turns import as_reviewer
        from .curate.sharing.twins import all_subjects

        with self._archive.writing(agent) as (opened, state):
            ledger = opened.store.ledger
            ledger.clear_rejections(agent, queue)
            if rejected := ledger.rejected():
                subjects = all_subjects(as_reviewer(state).snapshot, queue, _twins(opened, state))
                ledger.take_back(agent, rejected.intersection(subjects))
            opened.store.submissions.reopen(agent, queue)

    def passage(self, agent: str, path: Path, block: Block | None) -> Passage:
        """Some text for the person's editor. Raises now if saving it would be refused."""
        from .curate.editing import passage_of

        self._archive.check_writable()
        return passage_of(self._survey.states[agent], path, block)

    def save_edit(self, agent: str, passage: Passage, text: bytes) -> Operation | None:
        from .curate.editing import edited

        with self._archive.writing(agent) as (opened, state):
            change = edited(state, passage, text)
            if not change.edits:
                return None
            return opened.applier.apply(state, change, "edit", passage.label)

    def undo(self, number: int | None = None, name: str | None = None) -> Operation:
        return self.apply_unseen(self.to_undo(number, name), self.timeline.undoing)

    def to_undo(self, number: int | None = None, name: str | None = None) -> Happening:
        """By default our latest operation that still stands, the main agent's first."""
        self.record()
        agents = self.keys(name)
        return self.timeline.happening([number or self.timeline.latest_decision(agents)], agents)

    def apply_unseen(
        self,
        happening: Happening,
        remedy_for: Callable[[Happening], Remedy],
        *,
        elsewhere: bool = False,
    ) -> Operation:
        """Apply a remedy whose diff was not shown. With `elsewhere`, even outside the memory."""
        with self._archive.writing(happening.state.agent.key) as (opened, state):
            remedy = remedy_for(replace(happening, state=state))
            if not elsewhere and (strays := self.timeline.elsewhere(happening, remedy)):
                raise ElsewhereError(state.target(strays[0]))
            return opened.applier.remedy(remedy)


def _twins(opened: Opened, state: MemoryState) -> Twins:
    from .curate.sharing.twins import twins_in

    return twins_in(state.snapshot, opened.store.sightings.other_names)


def _rewrites_of(proposal: Proposal) -> tuple[Rewrite, ...]:
    from .curate.rewriting.rewrites import RewriteIdea

    return proposal.idea.rewrites if isinstance(proposal.idea, RewriteIdea) else ()
