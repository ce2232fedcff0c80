"""The form that consolidation expects of memory_summary.md: a version line, and four headings."""

import re
from collections.abc import Mapping
from pathlib import Path

from ...model.blocks import Block, Kind, identified, parse
from ...model.forms import Form
from ...model.patterns import lazy
from ...model.text.lines import BOM, usual_end

VERSION = "v1"
_VERSION_LINE = lazy(rf"{BOM}?({VERSION})(?:\r?\n|\Z)")
_SECTIONS = ("user profile", "user preferences", "general tips", "what's in memory")


def has_version(text: str) -> bool:
    return bool(_VERSION_LINE.match(text))


class SummaryForm(Form):
    rules_title = "user preferences"

    def parse(self, text: str, path: Path = Path()) -> tuple[Block, ...]:
        """The version line is structure, even where text follows right below it."""
        if (line := _VERSION_LINE.match(text)) is None:
            return parse(text, path)
        version = Block("", path, Kind.FRONT_MATTER, VERSION, line.start(1), line.end())
        return identified([version, *parse(" " * line.end(1) + text[line.end(1) :], path)])

    def replace(self, text: str, replacements: Mapping[Block, str]) -> str:
        kept = {old: new for old, new in replacements.items() if new or not _is_frame(old)}
        return super().replace(text, kept)

    def settled(self, new: str, old: str) -> str:
        if has_version(new) or (old and not has_version(old)):
            return new
        rest = re.sub(rf"(?m)^\ufeff?{VERSION}[ \t]*(?:\r?\n|\Z)", "", new, count=1)
        return VERSION + usual_end(old) * 2 + rest.lstrip("\ufeff\r\n")


def _is_frame(block: Block) -> bool:
    is_section = block.depth == 2 and block.headings[-1].lower().replace("’", "'") in _SECTIONS
    return is_section or block.kind is Kind.FRONT_MATTER


SUMMARY_FORM = SummaryForm()
