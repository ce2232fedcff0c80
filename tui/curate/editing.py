"""A person's own edit of a block or a file, made on a copy while the agent kept writing."""

from pathlib import Path

from ..model.blocks import Block
from ..model.change import Change, Edit
from ..model.errors import RefusedError, StaleError
from ..model.quick import dataclass
from ..model.text.encodings import is_utf8_text
from ..model.text.lines import to_lf
from .state import MemoryState


@dataclass(frozen=True)
class Passage:
    path: Path
    original: bytes
    """What the editor is given."""
    block: Block | None = None
    """None for the whole file."""
    target: Path | None = None
    """The real file, when the editor opened."""

    @property
    def label(self) -> str:
        return f"{self.path.name}:{self.block.line}" if self.block else self.path.name


def passage_of(state: MemoryState, path: Path, block: Block | None = None) -> Passage:
    if refusal := state.memory.refusal(path):
        raise RefusedError(refusal)
    if path not in state.snapshot.files and path not in state.memory.pads:
        raise RefusedError(f"{path} belongs to the runtime, which would overwrite an edit.")
    text = state.draft().text(path)
    return Passage(path, (f"{block.text}\n" if block else text).encode(), block, state.target(path))


def edited(state: MemoryState, passage: Passage, text: bytes) -> Change:
    if text == passage.original:
        return Change()
    if passage.target not in (None, target := state.target(passage.path)):
        raise StaleError(f"{passage.path.name} has come to lead to {target} meanwhile.")
    draft = state.draft()
    draft.text(passage.path)  # Refuses a file that has since become unreadable, or not UTF-8.
    if not is_utf8_text(text):
        raise RefusedError("The editor did not save UTF-8.")
    if passage.block is not None:
        draft.lineage.is_exact = True
        draft.replace({passage.block: to_lf(text.decode("utf-8-sig")).rstrip().lstrip("\n")})
        return draft.change()
    current = state.snapshot.files.get(passage.path)
    text = draft.form(passage.path).settled(text.decode(), passage.original.decode()).encode()
    merged = state.memory.merge(passage.path, passage.original, text, current or b"")
    if not merged.clean:
        raise StaleError(f"The agent changed the same part of {passage.path.name} meanwhile.")
    if flaw := state.memory.flaw(passage.path, merged.data):
        raise RefusedError(f"{passage.path.name} was not saved: {flaw}.")
    return Change((Edit(passage.path, current, merged.data),) if merged.data != current else ())
