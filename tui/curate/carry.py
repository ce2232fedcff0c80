"""Keeps a queue steady under the person's eyes while an agent only adds to its memory."""

from collections.abc import Collection

from ..model.change import Edit
from ..model.text.diff import changed_lines
from .curator import Curator
from .proposal import Proposal, Queue, work_out
from .trimming.tidying import BLANK_LINES, is_blank_lines


def carried_over(
    shown: Collection[Proposal], before: Curator | None, now: Curator, queue: Queue
) -> list[Proposal]:
    """The queue, with each shown proposal that is still the same in place of its rivals.

    An append can change how a trim is bundled or entries are grouped.
    """
    fresh = now.queue(queue)
    if queue is Queue.P6 or before is None or not _only_grew(before, now):
        return fresh
    ids = {proposal.id for proposal in fresh}
    again = ((old, work_out(old.idea, now.of(old).state)) for old in shown if old.id not in ids)
    kept = [new for old, new in again if new.id == old.id and new.change.edits]
    taken = {block_id for proposal in kept for block_id in _claims(proposal)}
    return [*kept, *(proposal for proposal in fresh if taken.isdisjoint(_claims(proposal)))]


def _claims(proposal: Proposal) -> list[str]:
    """Dropping blank lines touches no block, and is the rival only of itself."""
    idea = proposal.idea
    return [BLANK_LINES] if is_blank_lines(idea) else [block.id for block in idea.blocks]


def _only_grew(before: Curator, now: Curator) -> bool:
    def terms(curator: Curator) -> tuple[object, ...]:
        state, decisions = curator.state, curator.decisions
        return state.tokenizer, state.budgets, decisions.rejected, decisions.overwritten

    files = now.state.snapshot.files
    edits = (
        Edit(path, data, files.get(path)) for path, data in before.state.snapshot.files.items()
    )
    return terms(before) == terms(now) and not any(
        changed_lines(edit)[0] for edit in edits if edit.before != edit.after
    )
