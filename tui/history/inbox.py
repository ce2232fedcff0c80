"""Takes in the rewrites that agents propose, and keeps their outcomes true to the files."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..curate.proposal import Proposal, work_out
from ..curate.rewriting.submitted import SubmittedIdea, idea_for, obstacle
from ..curate.rewriting.targets import checked_target, own_files
from ..curate.state import MemoryState
from ..model.change import Change, Edit
from ..model.errors import RefusedError, StaleError
from ..model.history.submission import MOST_BYTES, MOST_WAITING, Outcome, Submission, checked_words
from ..model.text.conform import conformed, text_of
from ..model.visible import excerpt
from ..store.store import Store


class Inbox:
    """Every method expects a session of the store."""

    def __init__(self, store: Store) -> None:
        self._table = store.submissions

    def in_queue(self, state: MemoryState) -> tuple[Submission, ...]:
        """An outdated one waits again if its file comes back to what it fits.

        Each id that one is listed under is noted, so that it can be looked up later.
        """
        found, has_changed = self._table.in_queue(state.agent.key), False
        for each in found:
            remark = obstacle(each, state)
            outcome = Outcome.OUTDATED if remark else Outcome.WAITING
            if (outcome, remark) != (each.outcome, each.remark):
                self._table.decide(each.number, outcome, remark)
                has_changed = True
            if not remark and state.snapshot.files.get(each.path) != each.base:
                listed_as = _proposal(replace(each, outcome=outcome), state).id
                if listed_as not in each.ids:
                    self._table.add_id(each.number, listed_as)
                    has_changed = True
        return tuple(self._table.in_queue(state.agent.key) if has_changed else found)

    def take(
        self, state: MemoryState, path: Path, new: bytes, reason: str, by: str, base: bytes | None
    ) -> Proposal:
        fresh = _submission(state, checked_target(state, path), new, reason, by, base)
        listed = self.in_queue(state)
        waiting = [each for each in listed if each.outcome is Outcome.WAITING]
        change = _proposal(fresh, state).change
        for each in waiting:
            if each.path == fresh.path and _proposal(each, state).change == change:
                return self._again(each, fresh, state)
        if not by:
            self._refuse_if_rejected(fresh)
        replaced = [each for each in listed if _replaces(fresh, each)]
        if sum(each not in replaced for each in waiting) >= MOST_WAITING:
            raise RefusedError(
                f"{state.agent.name} has {MOST_WAITING} proposals waiting, which is the limit.",
                "Propose again once the person has decided some.",
            )
        for each in replaced:
            self._table.close(each.number, f"proposal {fresh.id} took its place")
        return _proposal(self._table.add(fresh), state)

    def current(self, idea: SubmittedIdea, state: MemoryState) -> Submission:
        """Another Sevenfold may have decided it since it was shown."""
        for each in self.in_queue(state):
            if each.number == idea.submission.number:
                return each
        raise StaleError(f"Proposal {idea.submission.id} is no longer waiting.")

    def approving(self, proposals: Sequence[Proposal], comment: str | None) -> None:
        """Before the write, so that what the person said is there whenever the approval is."""
        for proposal in proposals:
            if isinstance(idea := proposal.idea, SubmittedIdea):
                state, now = proposal.state, self.current(idea, proposal.state)
                if now.outcome is Outcome.OUTDATED:
                    raise StaleError(
                        f"Proposal {now.id} is outdated: {now.remark}.",
                        "Reject it, and the agent can propose afresh.",
                    )
                self._note(now, proposal, comment)
                if _proposal(now, state).id != proposal.id:
                    self._table.set_remark(now.number, "the person put some statements back")

    def reject(self, shown: Proposal, state: MemoryState, comment: str | None, via: str) -> None:
        if isinstance(shown.idea, SubmittedIdea):
            now = self.current(shown.idea, state)
            self._note(now, shown, comment)
            self._table.decide(now.number, Outcome.REJECTED, via=via)

    def _note(self, submission: Submission, shown: Proposal, comment: str | None) -> None:
        self._table.add_id(submission.number, shown.id)
        if comment is not None:
            self._table.set_comment(submission.number, checked_words(comment, "comment"))

    def _again(self, known: Submission, fresh: Submission, state: MemoryState) -> Proposal:
        self._table.add_id(known.number, fresh.id)
        # An agent can't put words in a drafter's mouth.
        if fresh.reason and fresh.by == known.by:
            self._table.set_reason(known.number, fresh.reason)
            known = replace(known, reason=fresh.reason)
        return _proposal(known, state)

    def _refuse_if_rejected(self, fresh: Submission) -> None:
        same = [each for each in self._table.of(fresh.agent) if fresh.id in each.ids]
        if same and same[-1].outcome is Outcome.REJECTED:
            comment = excerpt(same[-1].comment, 400)
            raise RefusedError(
                f"The person has rejected this very rewrite, as proposal {fresh.id}.",
                f"Their comment: {comment}"
                if comment
                else "Change it, or leave the file as it is.",
            )


def _proposal(submission: Submission, state: MemoryState) -> Proposal:
    return work_out(idea_for(submission, state), state)


def _replaces(fresh: Submission, old: Submission) -> bool:
    is_spent = old.outcome is Outcome.OUTDATED or old.new == fresh.new
    return (old.path, old.by) == (fresh.path, fresh.by) and is_spent


def _submission(
    state: MemoryState, path: Path, data: bytes, reason: str, by: str, base: bytes | None
) -> Submission:
    name, now = state.agent.label(path), time.time()
    old = state.draft().text(path).encode()
    base = old if base is None else base
    if len(data) > MOST_BYTES:
        raise RefusedError(f"The new text of {name} is over {MOST_BYTES // 2**10} KiB.")
    text = text_of(data, f"The new text of {name}")
    if not text.strip("\ufeff \t\r\n"):
        raise RefusedError(
            f"The new text of {name} is empty.", "Give the whole file as it should be."
        )
    known = text_of(base, name)
    if (
        new := state.snapshot.form_of(path).settled(conformed(text, known), known).encode()
    ) == base:
        raise RefusedError(f"The new text is the same as {name}, so there is nothing to propose.")
    if flaw := state.memory.flaw(path, new):
        raise RefusedError(f"The runtime could not load the new text of {name}: {flaw}.")
    if refusal := state.refusal(Change((Edit(path, old, new),))):
        raise RefusedError(refusal)
    where = state.agent.key, own_files(state)[path], path, state.target(path)
    words = checked_words(reason, "reason"), checked_words(by, "model's name")
    fresh = Submission(0, ("",), *where, *words, now, now, base=base, new=new)
    if why := obstacle(fresh, state):
        raise StaleError(f"The rewrite of {name} came too late: {why}.")
    return replace(fresh, ids=(_proposal(fresh, state).id,))
