"""Memory text is untrusted. Everything that reaches a terminal passes through `visible`."""

import re

#: Controls, bidirectional marks, zero-width and tag characters, and lone surrogates.
#: A joiner is spared after a pictograph, where it builds an emoji.
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200c\u200e\u200f\u2028-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
    "|(?<![\u2600-\u27bf\ufe0f\U0001f300-\U0001faff])\u200d"
)


def visible(text: str) -> str:
    """Spell out each character that a terminal would obey or hide. Tabs and newlines stay."""
    return INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text)


def excerpt(text: str, length: int = 80) -> str:
    """The start of a text, on one line."""
    line = " ".join(text[: length * 8].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
