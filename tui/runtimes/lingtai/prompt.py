"""A system prompt as the kernel assembled it.

Memory has headings of its own, so a prompt can't be split on them. It is read outward from the
kernel's `identity` section: the catalogs lie just before it, and the pad after it.
"""

import re
from collections.abc import Mapping

from ...model.patterns import lazy
from ...model.quick import dataclass
from ..files import File
from .limits import CODEX_OPENING, EXPORT_FOOTER, SUPPLEMENT_FOOTER, Style

TOOLS_OPENING = "\n\n## tools\n### "
_ANY_HEADING = "\n\n## "
_IDENTITY = lazy(r'\n\n## identity\n(?:\{\n  "agent_id"|You are \*\*)')
_ANY_IDENTITY = lazy(r"\n\n## identity\n")
_AFTER_IDENTITY = lazy(r"\n\n## (?:character|pad|memory|comment|meta_guidance)\n")
_MEMORY = lazy(r"\n\n## (?:character|pad|memory)\n")
_CATALOG = lazy(r"(skills|library|knowledge)\n((?:[^\n]+\n\n(?:- name: |<\w+>\n).*)?)", re.S)


def heading(section: str) -> str:
    return f"{_ANY_HEADING}{section}\n"


@dataclass(frozen=True)
class Prompt:
    text: str
    head: str
    """All that comes before the catalogs."""
    catalogs: Mapping[str, str]
    """The content of each, the codex index included, by the name of its section."""
    tail: str
    """From the first heading after the kernel's `identity` section."""
    identity_is_prose: bool
    """Earlier kernels write their `identity` section as JSON."""
    is_whole: bool
    """False for one that stops short of that section, such as a half-written mirror."""

    def preamble(self, section: str) -> str:
        content = self.catalogs.get(section)
        return content.partition("\n\n")[0] + "\n\n" if content else ""

    @property
    def style(self) -> Style | None:
        lists = (text.partition("\n\n")[2] for n, text in self.catalogs.items() if n != "codex")
        if not (entries := next(filter(None, lists), "")):
            return None
        if entries.startswith("-"):
            return Style.YAML
        return Style.TAGGED if entries.partition("\n")[2].startswith("\n") else Style.XML


def parse(text: str) -> Prompt:
    padded = "\n\n" + text
    tools = padded.find(TOOLS_OPENING)
    known = _IDENTITY.search(padded, max(tools, 0))
    # Another release may word that section differently.
    identity = known or _ANY_IDENTITY.search(padded, max(tools, 0))
    opening = _AFTER_IDENTITY if identity else _MEMORY
    after = opening.search(padded, identity.end() if identity else max(tools, 0))
    if after is None and known is None and identity and tools < 0:
        identity, after = None, _MEMORY.search(padded)  # The heading was the pad's own.
    tail_start = after.start() if after else len(padded)
    head, catalogs = padded[: identity.start() if identity else tail_start], {}
    while (last := _last_catalog(head)) and last[0] not in catalogs:
        name, content = last
        catalogs[name] = content
        head = head.removesuffix(heading(name) + content)
    is_prose = identity is not None and identity[0].endswith("**")
    return Prompt(text, head, catalogs, padded[tail_start:], is_prose, bool(known or after))


def read_mirror(file: File) -> Prompt:
    # A carriage return can be part of the prompt, unless the file was written on Windows.
    is_crlf = file.text.count("\n") == file.text.count("\r\n")
    return parse(file.text.replace("\r\n", "\n") if is_crlf else file.text)


def _last_catalog(head: str) -> tuple[str, str] | None:
    if head.endswith(heading("codex")):
        return "codex", ""
    if head.endswith((EXPORT_FOOTER, SUPPLEMENT_FOOTER)):
        # Titles and summaries can run over several lines, and hold headings.
        _, found, index = head.rpartition(heading("codex") + CODEX_OPENING)
        if found:
            return "codex", CODEX_OPENING + index
    listed = _CATALOG.fullmatch(head.rpartition(_ANY_HEADING)[2])
    return (listed[1], listed[2]) if listed else None
