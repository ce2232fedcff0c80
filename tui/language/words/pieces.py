"""Cuts a text into the words that have vectors, in languages with and without spaces."""

import re
import unicodedata
from collections.abc import Container, Iterator

from ...model.patterns import lazy

HAN = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = lazy(rf"[^\W\d_{HAN}]+(?:'t\b)?|[{HAN}]+|\d+(?:[.,:]\d+)*")
_HUMP = lazy(r"[A-Z](?<=[a-z]{2}.)(?=[a-z])")
_FROM_HAN_UP = lazy(r"[^\x00-\u303f]")
_LONGEST_HAN_WORD = 4


def is_han(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


def has_han(text: str) -> bool:
    """A quick look. It may say so of a text that only has an emoji, say."""
    return not text.isascii() and bool(_FROM_HAN_UP.search(text))


def pieces(text: str, known: Container[str]) -> Iterator[str]:
    """In lower case. An identifier falls into its words, and Chinese into the longest known."""
    plain = _HUMP.sub(_set_apart, unicodedata.normalize("NFKC", text)).replace("’", "'").lower()
    found = _PIECE.findall(plain)
    return _with_han_words(found, known) if has_han(plain) else iter(found)


def _set_apart(capital: re.Match[str]) -> str:
    return " " + capital[0]


def _with_han_words(found: list[str], known: Container[str]) -> Iterator[str]:
    for piece in found:
        if is_han(piece):
            yield from reversed(list(_han_words(piece, known)))
        else:
            yield piece


def _han_words(run: str, known: Container[str]) -> Iterator[str]:
    """From the end backwards, which cuts Chinese wrongly less often."""
    end = len(run)
    while end:
        starts = range(max(end - _LONGEST_HAN_WORD, 0), end - 1)
        start = next((at for at in starts if run[at:end] in known), end - 1)
        yield run[start:end]
        end = start
