"""A file's own form: how it splits into blocks, and how they are added, replaced and removed."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from .blocks import Block, parse
from .change import Change, Edit
from .text import splice

if TYPE_CHECKING:
    from .text.removals import Part, Removal


@dataclass
class Lineage:
    """What a recipe knows of where its text comes from, and a comparison would not show."""

    successors: dict[str, str] = field(default_factory=dict)
    """For a block that goes as a repeat in other words, the text that stays."""
    earlier: list[bytes] = field(default_factory=list)
    """Versions from the history, of which text is brought back."""
    is_exact: bool = False
    """A person or the history has settled the wording, to which nothing may be added."""


class Form:
    """Markdown. A runtime whose files have another form overrides what differs.

    It names the form when it takes the file, with `Assembly.take`. Blocks are cached by form, so
    one instance serves every file.
    """

    takes_markup = True
    """Whether we may give a bullet or a heading to what we add, and a place among the sections."""
    rules_title = ""
    """The heading under which rules go, in lower case, if the form has one of its own."""

    def parse(self, text: str, path: Path = Path()) -> tuple[Block, ...]:
        """Blocks in order, that do not overlap. `identified` gives ids to regrouped ones."""
        return parse(text, path)

    def replace(self, text: str, replacements: Mapping[Block, str]) -> str:
        """Put new text in the place of blocks of `text`. An empty one removes the block."""
        return splice.replace_blocks(text, replacements)

    def append(self, text: str, addition: str) -> str:
        return splice.append(text, addition)

    def insert(self, text: str, offset: int, lines: str) -> str:
        """`offset` is the start or the end of a block."""
        return splice.insert_lines(text, offset, lines)

    def join(self, texts: Sequence[str]) -> str:
        """Several notes as one text, which can take a block's place."""
        return splice.join_blocks(texts)

    def settled(self, new: str, old: str) -> str:
        """`new`, made fit to replace `old`. Every text that we write passes through here.

        That includes what a person, a model or a restore made with no regard for the form. It
        must leave a fit text as it is.
        """
        return new

    def attached(self, text: str) -> Mapping[int, str]:
        """By a block's line, the lines above it that `carried` takes wherever it goes."""
        return {}

    def carried(self, change: Change, lineage: Lineage) -> Change:
        """A finished change, in which what belongs to a block has followed it from file to file."""
        return change

    def removals(self, edit: Edit) -> list[Removal]:
        """What an edit removed, in the pieces that can be brought back one by one."""
        from .text.removals import removals

        return removals(edit)

    def restored(
        self, edit: Edit, current: bytes | None, parts: Collection[Part], *, is_whole: bool
    ) -> bytes | None:
        """`current` with those lines of the edit's old content that it lacks."""
        from .text.restore import restored

        return restored(edit, current, parts, is_whole=is_whole)


MARKDOWN = Form()
