"""What a codex or a library holds."""

from enum import StrEnum
from functools import cached_property
from pathlib import Path

from .again import once
from .blocks import Block, Kind, digest, unwrapped
from .quick import dataclass


class Role(StrEnum):
    TOPIC = "topic"
    SESSION_LOG = "session log"
    VAULT = "vault"
    NOTE = "note"
    """Readable beside the codex, but neither counted against its cap nor merged."""
    SKILL = "skill"


@dataclass(frozen=True)
class Entry:
    """A codex entry or a skill: stored whole, and sent only as a line of an index."""

    key: str
    """Its id where the runtime has ids, else its file's path."""
    path: Path
    title: str
    summary: str
    content: str
    role: Role = Role.TOPIC
    index_text: str = ""
    """What stands for it in the prompt. Empty when nothing does."""
    hook: str = ""
    """The part of `index_text` that says something about it."""
    supplementary: str = ""
    labels: str = ""
    """What its front matter says besides its name and description."""
    remark: str = ""
    fixed: bool = False
    """Not ours to merge or remove: a README, a link to a file elsewhere, a journal."""
    is_unlisted: bool = False
    """A topic file to which nothing in the index leads."""
    is_cut: bool = False
    """The runtime lists only the start of its summary. `remark` says how much."""
    applies_to: str = ""
    """Where it holds, if not everywhere. Entries that differ in this are not offered as a merge."""

    @cached_property
    def block(self) -> Block:
        parts = dict.fromkeys((self.summary, self.content, self.supplementary))
        text = "\n\n".join(filter(None, parts))
        block_id = digest(self.path, self.key, unwrapped(text))
        return Block(block_id, self.path, Kind.ENTRY, text, headings=(self.title,))

    def remarking(self, remark: str) -> "Entry":
        """As `replace` would make it, but at once and with its `block` still known."""
        twin = object.__new__(Entry)
        vars(twin).update(vars(self), remark=remark)
        return twin

    @property
    def curated(self) -> bool:
        return self.role is Role.TOPIC and not self.fixed

    @property
    def is_hidden(self) -> bool:
        """Meant to be listed to the agent, and not. `remark` says why."""
        return self.role in (Role.TOPIC, Role.SKILL) and bool(self.remark) and not self.index_text


@dataclass(frozen=True, slots=True)
class NewEntry:
    title: str
    summary: str
    content: str


@once
def notes_of(entries: tuple[Entry, ...]) -> dict[str, Block]:
    return {entry.block.id: entry.block for entry in entries if entry.curated}
