"""A topic file that no index line leads to. It is offered a line, and never its deletion."""

from collections.abc import Container, Iterator
from functools import partial

from ...model.blocks import digest
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.snapshot import Entry
from ...model.text.statements import statements
from ...model.visible import excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..proposal import Idea, Queue
from ..state import MemoryState

#: The rest come up as these are decided.
AT_ONCE = 5
_HOOK_LENGTH = 120
_PAST_THE_CUT = "The pad is cut off, so this line would not load, or would push out another."


class Listing(Idea):
    """An index line, and no merge."""


def ideas(state: MemoryState, decisions: Decisions, grouped: Container[str]) -> Iterator[Idea]:
    """A merge gives its own line to the entries that are `grouped`."""
    is_cut = any(document.cut for document in state.snapshot[Level.PAD].documents)
    for entry in state.snapshot[Level.CODEX].entries:
        if not entry.is_unlisted or not entry.curated or entry.key in grouped:
            continue
        subject = digest("list", entry.key)
        if subject not in decisions.rejected and not decisions.is_pinned(entry.block):
            yield Listing(
                Queue.MERGE,
                f"List {entry.title}",
                f"No index line leads to {state.agent.label(entry.path)}, "
                "so the agent has no reason to open it.",
                (entry.block,),
                (subject,),
                partial(_list, entry),
                "Adds a line for it to {destination}. The file stays as it is.",
                cautions=(_PAST_THE_CUT,) * is_cut,
            )


def _list(entry: Entry, memory: Memory, draft: Draft) -> None:
    gist = entry.summary or next(iter(statements(entry.content[:2000])), "")
    memory.list_entry(draft, entry, excerpt(gist, _HOOK_LENGTH))
