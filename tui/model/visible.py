"""Memory text is untrusted. Everything that reaches a terminal passes through `visible`."""

import re
from collections.abc import Callable

from .masking.secrets import masked
from .patterns import lazy

#: Controls, lone surrogates, and all that Unicode lets a renderer draw as nothing: bidirectional
#: marks, zero-width characters, fillers, variation selectors and tags.
INVISIBLE = lazy(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_PICTURE = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
#: Arabic, Syriac, N'Ko, the Indic scripts, Myanmar, Khmer and Mongolian.
_JOINING = "[\u0620-\u07ff\u0840-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]"
_TAGS = {ord(letter): 0xE0000 + ord(letter) for letter in "bceglnstw"}
_FLAGS = "|".join(name.translate(_TAGS) for name in ("gbeng", "gbsct", "gbwls"))
#: Where ordinary writing needs one. A longer run could carry a hidden message.
_ORDINARY = lazy(
    f"(?<={_PICTURE})(?:\ufe0f?\u200d(?={_PICTURE})|[\ufe0e\ufe0f])"
    "|(?<=[0-9#*])\ufe0f(?=\u20e3)"
    f"|(?<=\U0001f3f4)(?:{_FLAGS})\U000e007f"
    f"|(?<={_JOINING})[\u200c\u200d]"
    "|(?<=[\u1820-\u18af])[\u180b-\u180f]"
)
# Enough beyond the end of an excerpt to see all of a secret that starts within it.
_LOOKAHEAD = 600


def visible(text: str) -> str:
    """Mask likely secrets, and spell out what a terminal would obey or hide."""
    return spelled(masked(text)).replace("\r\n", "\n")


def one_line(text: str) -> str:
    """A name or a title, which must not be able to start a line of its own."""
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")


def spelled(text: str, spell: Callable[[str], str] = lambda run: ascii(run)[1:-1]) -> str:
    """Spell out each run of invisible characters. Tabs and line ends stay."""

    def replace(found: re.Match[str]) -> str:
        line_end = "\r" * text.startswith("\r\n", found.end() - 1)
        run = found[0].removesuffix(line_end)
        ordinary = _ORDINARY.match(text, found.start())
        return (run if not run or (ordinary and ordinary[0] == run) else spell(run)) + line_end

    return INVISIBLE.sub(replace, text)


def excerpt(text: str, length: int = 80) -> str:
    """The start of a text, on one line, with its secrets left out.

    Pointers, titles and the history's summaries are made of these, so it holds no mask.
    """
    line = " ".join(masked(text[: length * 8 + _LOOKAHEAD], "…")[: length * 8].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
