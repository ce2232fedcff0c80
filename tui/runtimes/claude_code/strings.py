"""Trimming, cutting, measuring and sorting text as the client does. It is written in JavaScript."""

import re
import unicodedata
from functools import lru_cache

from ...model.limits import utf16_length
from ...model.patterns import lazy

#: JavaScript's white space, which is not quite Python's.
SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
_PUNCTUATION_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_UNUSUAL = lazy("[^\t\n -~]")
_BLANK_LETTERS = lazy(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\uffa0\U000e0000-\U000e0fff]"
)
# Emoji and ideographs that are newer than Python's tables would pass for unassigned.
_STILL_GROWING = lazy("[\U0001f000-\U0001faff\U00020000-\U0003fffd]")
_TERMINAL_CODE = lazy("\x1b(?:\\[[^@-~]*+.?|[\\]PX^_][^\x07\x1b]*+\x07?|[ -/].?|[0-~])?")
_SHAPING = lazy("[\u200c\u200d\ufe00-\ufe0f]")
_EMOJI = "\u2190-\u2bff\U0001f000-\U0001faff"
_ADULT = "[\U0001f468\U0001f469]"
_CURSIVE = "[\u0600-\u0dff]"
#: Joiners inside an emoji (two adults alone are none) or a word, and an emoji's choice of style.
_NEEDED = lazy(
    f"(?<=[{_EMOJI}\ufe0f])(?!(?<={_ADULT})\u200d{_ADULT}(?!\u200d[{_EMOJI}]))"
    f"\u200d(?=[{_EMOJI}])"
    f"|(?<={_CURSIVE})[\u200c\u200d](?={_CURSIVE})"
    f"|(?<=[{_EMOJI}©®‼⁉™ℹ〰〽㊗㊙])[\ufe0e\ufe0f]|\ufe0f(?=\u20e3)"
)
_JOINED_EMOJI = lazy(f"(?<=[{_EMOJI}\ufe0f])(?:\u200d[{_EMOJI}]\ufe0f?|[\U0001f3fb-\U0001f3ff])")
_EMOJI_STYLE = lazy("(.)\ufe0f")


def trim(text: str) -> str:
    return text.strip(SPACE)


def head(text: str, units: int, half_a_pair: str = "ignore") -> str:
    """The first UTF-16 units. `half_a_pair` is the error handler for an emoji cut in two."""
    encoded = text[:units].encode("utf-16-le", "surrogatepass")
    return encoded[: 2 * units].decode("utf-16-le", half_a_pair)


def shorten(text: str, units: int) -> str:
    """Cut with an ellipsis, between words unless that loses over half."""
    if utf16_length(text) <= units:
        return text
    start = head(text, units - 1)
    words = start[: max(map(start.rfind, SPACE)) + 1].rstrip(SPACE)
    return (words if utf16_length(words) > units / 2 else start) + "…"


def without_invisibles(text: str) -> str:
    """What is left of a memory index: LF line ends, and nothing that can't be seen."""
    return _UNUSUAL.sub(lambda found: _shown(found[0]), text.replace("\r\n", "\n"))


def without_terminal_codes(text: str) -> str:
    """A code that ends in an emoji takes only its first half."""
    return _TERMINAL_CODE.sub(lambda code: "\udc00" if code[0][-1] > "\uffff" else "", text)


def on_one_line(text: str) -> str:
    """Terminal codes go, and each run of unseen characters becomes a space unless it is needed."""
    text = without_terminal_codes(text)
    spared = {found.start() for found in _NEEDED.finditer(text)} if not text.isascii() else ()

    def mark(found: re.Match[str]) -> str:
        character = found[0]
        is_seen = _shown(character) == character and not _SHAPING.match(character)
        return character if is_seen or found.start() in spared else "\0"

    return re.sub("[\0\t\n]+", " ", _UNUSUAL.sub(mark, text))


@lru_cache(maxsize=4096)
def columns(text: str) -> int:
    """The width on a terminal, in which the client measures its list of skills."""
    if text.isascii():
        return len(text) - text.count("\n")
    # What stands before a closing ellipsis as U+FFFD was half an emoji, which has no width.
    text = _JOINED_EMOJI.sub("", text).replace("\ufffd…", "…")
    return sum(map(_columns, text)) + sum(_columns(c) == 1 for c in _EMOJI_STYLE.findall(text))


@lru_cache(maxsize=4096)
def alphabetical(name: str) -> tuple[object, ...]:
    """A sort key close to Unicode's default order: letters, then accents, then case."""
    plain = unicodedata.normalize("NFD", name)
    letters = [c for c in plain.lower() if not unicodedata.combining(c)]
    ranks = [(c.isalnum(), _PUNCTUATION_ORDER.find(c) % 100, c) for c in letters]
    accents = [c if unicodedata.combining(c) else "" for c in plain]
    return ranks, accents, [c.isupper() for c in plain]


@lru_cache(maxsize=8192)
def _shown(character: str) -> str:
    if character in "\r\u2028\u2029":
        return "\n"
    if _SHAPING.match(character) or _STILL_GROWING.match(character):
        return character
    is_hidden = unicodedata.category(character)[0] == "C" or _BLANK_LETTERS.match(character)
    return "" if is_hidden else character


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Cc", "Cf", "Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
