"""The system prompt that a session froze at its start, taken apart again."""

import re
from functools import cached_property

from ...model.patterns import lazy
from ...model.quick import dataclass

RULE = "═" * 46
PAD_TITLE, PROFILE_TITLE = "MEMORY (your personal notes)", "USER PROFILE (who the user is)"
_AFTER_SOUL = "\n\nYou run on Hermes Agent"
_CONTEXT = lazy(r"\n\n# Project Context\n\n[^\n]+\n\n(?=## )")
_AFTER_MEMORY = "\n\nConversation started: "
_INDEX = lazy(r"\n<available_skills>\n(.*?)\n</available_skills>\n", re.DOTALL)
_MARKED = lazy(r"\[BLOCKED: \S+ entry contained threat pattern\(s\): ([^.\n]+)\.")
_INVISIBLES = lazy(r"invisible_unicode_U\+\w+(?:, invisible_unicode_U\+\w+)+")


@dataclass(frozen=True)
class Frozen:
    text: str = ""
    time: float = 0
    """A file that is older than this was the same then."""

    @property
    def is_known(self) -> bool:
        return _AFTER_SOUL in self.text and _AFTER_MEMORY in self.text

    @cached_property
    def soul(self) -> str:
        return self.text.partition(_AFTER_SOUL)[0] if self.is_known else ""

    @cached_property
    def index(self) -> str:
        return found[1] if (found := _INDEX.search(self.text, len(self.soul))) else ""

    @cached_property
    def context(self) -> str:
        if not (found := _CONTEXT.search(self.text, len(self.soul))):
            return ""
        blocks = filter(None, map(self.block, (PAD_TITLE, PROFILE_TITLE)))
        ends = (self.text.rfind(mark) for mark in (_AFTER_MEMORY, *blocks))
        return self.text[found.end() : min(ends)].strip()

    def block(self, title: str) -> str:
        """Its header gives its length, so no text inside it can pass for its end."""
        header = rf"{RULE}\n{re.escape(title)} \[\d+% — ([\d,]{{1,12}})/\S+ chars\]\n{RULE}\n"
        if not (found := re.compile(header).search(self.text, len(self.soul))):
            return ""
        return self.text[found.start() : found.end() + int("0" + found[1].replace(",", ""))]

    def blocked_file(self, label: str) -> tuple[str, ...]:
        marker = rf"\[BLOCKED: {re.escape(label)} contained potential prompt injection \((.+?)\)"
        found = re.search(marker, f"{self.soul}\n{self.context}")
        return tuple(found[1].split(", ")) if found else ()

    def rest(self) -> str:
        """All that is not memory."""
        text = self.text
        for part in (*map(self.block, (PAD_TITLE, PROFILE_TITLE)), self.context, self.index):
            text = text.replace(part, "", 1)
        return text.removeprefix(self.soul)


def findings_in(marker: str) -> tuple[str, ...]:
    """What a blocked entry's marker names. A stray `§` may stand before it."""
    return tuple(found[1].split(", ")) if (found := _MARKED.search(marker)) else ()


def in_order(prompt: str) -> str:
    """A marker lists invisible characters in an order that differs from run to run."""
    return _INVISIBLES.sub(lambda names: ", ".join(sorted(names[0].split(", "))), prompt)
