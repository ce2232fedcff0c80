"""An approved change that the agent overwrote, offered again in its queue."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.blocks import Block, Kind, normalise
from ...model.errors import RefusedError
from ...model.history.alert import SUBJECT_PREFIX
from ...model.history.decisions import Decisions, Overwritten
from ...model.layers import Level
from ...model.receipt import Fate
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..health.finding import HEALTH
from ..proposal import Idea, Queue, Verdict
from ..rewriting.submitted import DRAFT, PROPOSAL
from ..rewriting.targets import own_files
from ..state import MemoryState
from ..storing.upward import STORE
from .reversals import redoing


def is_redo(idea: Idea) -> bool:
    return idea.subjects[0].startswith(SUBJECT_PREFIX)


def ideas(queue: Queue, state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    for case in decisions.overwritten:
        action = case.operation.description.action.partition("+")[0]
        if action in (PROPOSAL, DRAFT) and case.change.edits:
            action = own_files(state).get(case.change.paths[0], "")
        is_own = (Queue.TRIM if action in (STORE, HEALTH) else action) == queue
        if is_own and (idea := _idea(queue, case, state, decisions)):
            yield idea


def _idea(queue: Queue, case: Overwritten, state: MemoryState, decisions: Decisions) -> Idea | None:
    again = redoing(state, case.operation, case.change)
    try:
        change = again.change
    except RefusedError:
        return None  # The proposers will find what is left to do.
    if not change.edits:
        return None
    later = state.after(change).snapshot
    notes = state.snapshot.notes
    blocks = [note for key, note in notes.items() if key not in later.notes]
    verdict = None
    if queue is Queue.P6:
        # A forgotten note that is back waits by itself, and is known as rejected before.
        rulings = [(note, decisions.ruling_on(note)) for note in blocks or notes.values()]
        if not blocks:  # The note only moves within its file.
            rulings = [(n, r) for n, r in rulings if r and r.operation == case.operation.id]
        ruled = [(n, r.verdict) for n, r in rulings if r and r.verdict != Verdict.FORGET]
        if not ruled:
            return None
        blocks, verdict = list(dict.fromkeys([ruled[0][0], *blocks])), Verdict(ruled[0][1])
    paths = set(case.change.paths)
    filed = "\n".join(
        normalise(e.block.text) for e in later[Level.CODEX].entries if e.path in paths
    )

    def recipe(memory: Memory, draft: Draft) -> None:
        now = replace(state, memory=memory, reading=draft.reading, snapshot=draft.snapshot)
        for edit in again.make(now).edits:
            draft.reading.write(edit.path, edit.after)

    number = case.operation.id
    return Idea(
        queue,
        again.summary,
        f"You approved this as operation {number}. The agent then overwrote it with its older "
        f"text, in operation {case.alert.operations[0]}.",
        tuple(blocks),
        (case.alert.subject,),
        recipe,
        f"Applies operation {number} again, and keeps the agent's other edits.",
        verdict,
        fates={block.id: Fate.MOVED for block in blocks if _is_filed(block, filed)},
    )


def _is_filed(block: Block, filed: str) -> bool:
    """The entry that it went to is usually still there, so the change does not write it again."""
    parts = block.text.split("\n\n") if block.kind is Kind.ENTRY else [block.text]
    return all(normalise(part) in filed for part in parts)
