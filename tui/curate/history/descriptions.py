"""How an operation is described in the history and the activity feed."""

from collections.abc import Sequence
from itertools import compress, count, filterfalse
from operator import is_not

from ...model.blocks import Block, normalise
from ...model.change import Change
from ...model.history.operation import Author, Description
from ...model.layers import Level
from ...model.meters import memory_tokens
from ...model.snapshot import Entry, Role
from ...model.text.diff import changed_lines
from ...model.text.encodings import is_utf8_text
from ...model.visible import counted, excerpt
from ..proposal import Idea
from ..state import MemoryState

_NAMED = 3
_MEMORY = slice(Level.PAD, Level.NETWORK + 1)


def describe(
    before: MemoryState,
    after: MemoryState,
    action: str,
    summary: str,
    author: Author = Author.SEVENFOLD,
    undoes: int | None = None,
) -> Description:
    pairs = list(zip(before.meters[_MEMORY], after.meters[_MEMORY], strict=True))
    return Description(
        after.agent.key,
        author,
        action,
        summary,
        prompt_delta=memory_tokens(after.meters) - memory_tokens(before.meters),
        stored_delta=sum(new.stored_tokens - old.stored_tokens for old, new in pairs),
        exact=after.tokenizer.exact,
        undoes=undoes,
    )


def summary_of(ideas: Sequence[Idea]) -> str:
    named = [f"{i.verdict.label}: {i.title}" if i.verdict else i.title for i in ideas[:_NAMED]]
    rest = [f"and {counted(len(ideas) - _NAMED, 'other')}"] if len(ideas) > _NAMED else []
    return "; ".join(named + rest)


def describe_outside(change: Change, before: MemoryState, after: MemoryState) -> Description:
    found = (state.snapshot.level_of(path) for path in change.paths for state in (after, before))
    levels = sorted({level for level in found if level is not None}) or [Level.PAD]
    action = levels[0].title.lower() if len(levels) == 1 else f"{len(levels)} layers"
    return describe(before, after, action, _gist(change, before, after), Author.OUTSIDE)


def _gist(change: Change, before: MemoryState, after: MemoryState) -> str:
    """The start of the new text; failing that, of the text that went."""
    if not change.edits:
        return "wrote, and took it back at once"
    if len(change.edits) == 2:
        came, went = sorted(change.edits, key=lambda edit: edit.after is None)
        if (came.before, came.after) == (went.after, went.before) and came.before is None:
            return f"renamed {went.path.name} to {came.path.name}"
    old, new = _texts(before, after, change), _texts(after, before, change)
    added, gone = _only_in(new, old), _only_in(old, new)
    if not added and not gone:
        lines = [changed_lines(edit) for edit in change.edits]
        gone = [line for removed, _ in lines for line in removed if line.strip()]
        added = [line for _, arrived in lines for line in arrived if line.strip()]
    deleted = [after.agent.label(edit.path) for edit in change.edits if edit.after is None]
    if len(deleted) > len(added):
        return excerpt(f"deleted {counted(len(deleted), 'file')}: {', '.join(deleted)}", 120)
    if added:
        lost = len(gone) - len(added)
        return excerpt(added[0], 120) + (f" ({counted(lost, 'block')} fewer)" if lost > 0 else "")
    if gone:
        return f"removed {counted(len(gone), 'block')}: {excerpt(gone[0], 100)}"
    if recoded := [
        e for e in change.edits if is_utf8_text(e.before or b"") != is_utf8_text(e.after or b"")
    ]:
        return f"changed the encoding of {recoded[0].path.name}"
    return f"changed only blank space in {change.paths[0].name}"


def _texts(state: MemoryState, other: MemoryState, change: Change) -> dict[str, Block | Entry]:
    """The entries and blocks of the changed files by id, less an opening that `other` has too."""
    paths, snapshot = set(change.paths), state.snapshot
    documents = [document for _, document in snapshot.documents() if document.path in paths]
    # A long codex is not walked for an edit to the pad.
    may_hold = paths - {document.path for document in documents if document.curated}
    texts: dict[str, Block | Entry] = {
        entry.block.id: entry
        for layer in (snapshot.layers if may_hold else ())
        for entry in layer.entries
        if entry.path in paths and entry.role in (Role.TOPIC, Role.SKILL)
    }
    theirs = {document.path: document.blocks for _, document in other.snapshot.documents()}
    for document in documents:
        own, others = document.blocks, theirs.get(document.path, ())
        shared = next(compress(count(), map(is_not, own, others)), min(len(own), len(others)))
        texts |= {block.id: block for block in own[shared:]}
    return texts


def _only_in(texts: dict[str, Block | Entry], others: dict[str, Block | Entry]) -> list[str]:
    own = (texts[key] for key in filterfalse(others.__contains__, texts))
    return [_said(text) for text in own if isinstance(text, Entry) or text.is_note]


def _said(text: Block | Entry) -> str:
    if isinstance(text, Block):
        return normalise(text.text)
    return f"{text.title}: {text.summary or text.content}"
