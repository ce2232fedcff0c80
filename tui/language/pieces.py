"""Cuts a text into the words that have vectors, in languages with and without spaces."""

import re
import unicodedata
from collections.abc import Container, Iterator

HAN = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{HAN}]+|\d+(?:[.,:]\d+)*|[^\W\d_{HAN}]+(?:'t\b)?")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_LONGEST_HAN_WORD = 4


def is_han(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


def pieces(text: str, known: Container[str]) -> Iterator[str]:
    """In lower case. An identifier falls into its words, and Chinese into the longest known."""
    plain = _HUMP.sub(" ", unicodedata.normalize("NFKC", text)).replace("’", "'").lower()
    for piece in _PIECE.findall(plain):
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
