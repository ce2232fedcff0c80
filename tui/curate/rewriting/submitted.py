"""A submitted rewrite as a proposal, merged with whatever has been written since."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...model.blocks import digest
from ...model.change import Change, Edit
from ...model.errors import RefusedError, StaleError
from ...model.history.decisions import Decisions
from ...model.history.submission import Outcome, Submission
from ...model.layers import Level
from ...model.quick import dataclass
from ...model.text.diff import filled_lines, hunks, unified
from ...model.times import iso
from ...model.visible import excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..proposal import Idea, Queue
from ..state import MemoryState
from .targets import own_files

#: What the history calls the approval of an agent's proposal, and of a model's draft.
PROPOSAL, DRAFT = "proposal", "draft"
ALREADY_THERE = "the file already has this change"
_MERGED = "The file has changed since this was proposed. Those changes are merged in, and stay."
BY_A_MODEL = "A model wrote this. The receipt shows what it lost; read the diff for what it added."
_READERS = {
    "project": "Whoever else works in this project loads this file too.",
    "user": "Your other projects load this file too.",
}


@dataclass(frozen=True, kw_only=True)
class SubmittedIdea(Idea):
    submission: Submission
    proposer: str
    """The agent's name, or the model's."""
    name: str
    """Its file, as it is shown."""

    @property
    def author(self) -> str:
        return f"{'Your model' if self.submission.by else 'The agent'} ({self.proposer})"

    @property
    def said(self) -> str:
        """An agent's reason is quoted on one line, so that it can't pass for our own words."""
        is_quote = self.submission.reason and not self.submission.by
        return f"“{' '.join(self.reason.split())}”" if is_quote else self.reason

    @property
    def paths(self) -> list[Path]:
        return [self.submission.path]

    @property
    def is_outdated(self) -> bool:
        return self.submission.outcome is Outcome.OUTDATED

    @property
    def as_proposed(self) -> Edit:
        return Edit(self.submission.path, self.submission.base, self.submission.new)

    @property
    def diff(self) -> str:
        return unified(self.as_proposed, self.name)

    @property
    def as_decided(self) -> Idea:
        """In the history, its action already says that it was proposed or drafted."""
        model = f", as {self.proposer} drafted it" * bool(self.submission.by)
        return replace(self, title=f"Rewrote {self.name}{model}")

    def own_id(self, change: Change, state: MemoryState) -> str:
        """A line added elsewhere leaves it as it is.

        One that has gone since does not: the receipt may have counted on it as a copy.
        """
        if not change.edits:
            return self.submission.id
        now = state.snapshot.files.get(self.submission.path)
        gone = sorted((filled_lines(self.submission.base) - filled_lines(now)).items())
        edits = [(state.target(edit.path), *_placed_hunks(edit)) for edit in change.edits]
        # One that was made before its pad changed hands keeps the id that its author was given.
        keys = (state.agent.key, *(former.agent.key for former in state.memory.former))
        ids = [digest(key, gone, *edits)[:10] for key in keys]
        return next((each for each in ids if each in self.submission.ids), ids[0])

    def details(self) -> dict[str, object]:
        submission = self.submission
        told = {
            "id": submission.id,
            "by": submission.by or None,
            "time": iso(submission.proposed),
            "status": submission.outcome,
            "comment": submission.comment or None,
        }
        return {"sources": [str(submission.path)], "submitted": told}


def ideas(queue: Queue, state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    """One that the agent has carried out itself leaves nothing to decide."""
    own = (s for s in decisions.submissions if s.queue == queue and s.remark != ALREADY_THERE)
    by_urgency = sorted(own, key=lambda each: each.outcome is Outcome.OUTDATED)
    return (idea_for(submission, state) for submission in by_urgency)


def idea_for(submission: Submission, state: MemoryState) -> SubmittedIdea:
    path, name = submission.path, state.agent.label(submission.path)
    is_outdated = submission.outcome is Outcome.OUTDATED

    def recipe(memory: Memory, draft: Draft) -> None:
        try:
            if is_outdated:
                raise StaleError(submission.remark)
            draft.reading.write(path, _merged(submission, memory, draft))
        except StaleError as error:
            raise StaleError(f"It is outdated: {error.message}.") from error

    cautions = [_MERGED] * (not is_outdated and state.snapshot.files.get(path) != submission.base)
    cautions += [BY_A_MODEL] * bool(submission.by)
    cautions += _other_readers(path, state)
    return SubmittedIdea(
        Queue(submission.queue),
        title_of(submission, state),
        submission.reason or "No reason was given.",
        (),
        (submission.mark,),
        recipe,
        f"Rewrites {name}.",
        cautions=tuple(cautions),
        action=DRAFT if submission.by else PROPOSAL,
        submission=submission,
        proposer=excerpt(submission.by, 40) or state.agent.name,
        name=name,
    )


def title_of(submission: Submission, state: MemoryState) -> str:
    """It opens with our own word, so that no agent's name can make it look like a draft."""
    name, model = state.agent.label(submission.path), excerpt(submission.by, 40)
    return f"Draft of {name} by {model}" if model else f"Agent's proposal for {name}"


def obstacle(submission: Submission, state: MemoryState) -> str:
    """Why it is outdated, or "" if it is not."""
    path = submission.path
    if path not in own_files(state):
        return "its file is gone, or is no longer this agent's own"
    if state.target(path) != submission.target:
        return "its file has come to lead somewhere else"
    try:
        _merged(submission, state.memory, state.draft())
    except StaleError as error:
        return error.message
    except RefusedError:
        return "its file can no longer be read as UTF-8 text"
    return ""


def _other_readers(path: Path, state: MemoryState) -> list[str]:
    """It goes without saying that a pad in the project is the project's."""
    readers = {r for _, doc in state.snapshot.documents() if doc.path == path for r in doc.readers}
    if state.snapshot.level_of(path) is Level.PAD:
        readers.discard("project")
    return [_READERS.get(each, "Others load this file too.") for each in sorted(readers)]


def _placed_hunks(edit: Edit) -> Iterator[object]:
    """Each with the text on either side of it, since a rewrite may only reorder lines."""
    old, new = ((side or b"").splitlines() for side in (edit.before, edit.after))
    filled = [at for at, line in enumerate(old) if line.strip()]
    seen: Counter[bytes] = Counter()
    copies = []
    for at in filled:
        seen[old[at]] += 1
        copies.append((old[at], seen[old[at]]))
    for hunk in hunks(old, new):
        above, below = bisect_left(filled, hunk.start), bisect_left(filled, hunk.stop)
        around = copies[max(above - 1, 0) : above], copies[below : below + 1]
        yield around, old[hunk.start : hunk.stop], new[hunk.new_start : hunk.new_stop]


def _merged(submission: Submission, memory: Memory, draft: Draft) -> bytes:
    path = submission.path
    draft.text(path)  # Refuses a file that can't be read, or is not UTF-8.
    if (file := draft.reading.file(path)) is None:
        raise StaleError("its file is gone")
    if file.data == submission.base:
        return submission.new
    merged = memory.merge(path, submission.base, submission.new, file.data)
    if not merged.clean or memory.flaw(path, merged.data):
        raise StaleError("the same part of its file has changed since")
    if merged.data == file.data:
        raise StaleError(ALREADY_THERE)
    return merged.data
