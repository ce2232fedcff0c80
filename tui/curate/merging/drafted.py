"""The merges that the person's own model found or wrote, as proposals of the merge queue."""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial

from ...model.blocks import digest
from ...model.drafting import Drafted
from ...model.history.decisions import Decisions
from ...model.quick import dataclass
from ..proposal import Idea
from ..rewriting.submitted import BY_A_MODEL
from ..state import MemoryState
from . import merge


@dataclass(frozen=True, kw_only=True)
class DraftedMerge(merge.Merge):
    drafted: Drafted

    def details(self) -> dict[str, object]:
        return {**super().details(), "by": self.drafted.by}


def with_drafts(state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    """The merge queue. A written entry waits beside the offline draft, not in its place."""
    found = (idea_for(drafted, state, decisions) for drafted in decisions.drafts)
    own = [idea for idea in found if idea and decisions.rejected.isdisjoint(idea.subjects)]
    yield from own
    groups = [set(idea.blocks) for idea in own if idea.drafted.entry is None]
    yield from (i for i in merge.suggested(state, decisions) if set(i.blocks) not in groups)


def idea_for(drafted: Drafted, state: MemoryState, decisions: Decisions) -> DraftedMerge | None:
    """None once one of its entries has changed, gone or been pinned."""
    snapshot = state.snapshot
    blocks = filter(None, map(snapshot.notes.get, dict.fromkeys(drafted.members)))
    entries = [e for b in blocks if not decisions.is_pinned(b) and (e := snapshot.entry_of(b))]
    if len(entries) < max(len(drafted.members), 2):
        return None
    did = "wrote this merged entry" if drafted.entry else "takes these for one subject"
    reason = f"Your model ({drafted.by}) {did}. {drafted.remark}".strip()
    near = partial(merge.neighbours, state, decisions, entries)
    plain = merge.idea_for(entries, reason, drafted.entry, near)
    idea = DraftedMerge(**{f.name: getattr(plain, f.name) for f in fields(plain)}, drafted=drafted)
    if drafted.entry is None:
        caution = "A model chose this group. The text is Sevenfold's own, word for word."
        return replace(idea, cautions=(caution, *idea.cautions))
    # Rejecting the model's wording says nothing against merging the entries.
    subject = digest("draft", *drafted.members, drafted.entry)
    return replace(idea, subjects=(subject,), cautions=(BY_A_MODEL, *idea.cautions))
