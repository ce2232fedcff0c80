"""tiktoken's count from an index: split the text, then join each piece's bytes by rank."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from .index import NO_RANK, STAND_INS, Index

if TYPE_CHECKING:
    from tiktoken import Encoding

#: Once this many bytes have been merged here, loading tiktoken would have been as quick.
_WORTH_LOADING = 100_000
#: Merging takes time by the square of a piece's length.
_LONGEST_PIECE = 4096
_REMEMBERED = 2**15
# tiktoken panics on about a million blanks in a row, and `except Exception` misses a panic.
_LONGEST_RUN = 50_000
_MEMBERS = {kind: {"A": "A-Z", "a": "a-z", "0": "0-9"}.get(x, x) for kind, x in STAND_INS.items()}
_MEMBERS[r"\p{L}"] = "".join(x for kind, x in _MEMBERS.items() if kind.startswith(r"\p{L"))


class _TooSlowError(Exception):
    """The text is better left to tiktoken."""


class Merger:
    def __init__(self, index: Index, may_block: Callable[[], bool]) -> None:
        """`may_block` says whether it may stop the other threads to get through much text."""
        self._index, self._may_block = index, may_block
        self._split = re.compile(_for_stand_ins(index.pattern), re.ASCII).findall
        self._rank = lru_cache(_REMEMBERED)(index.rank)
        self._tokens_in = lru_cache(_REMEMBERED)(self._merge)
        self._merged = 0

    def count(self, text: str) -> int:
        if not self._is_worth_loading():
            try:
                return sum(map(self._tokens_in, self._pieces(text)))
            except (_TooSlowError, UnicodeEncodeError):
                if (whole := _without_surrogates(text)) != text:
                    return self.count(whole)
        return by_tiktoken(self._encoding, text)

    @cached_property
    def _encoding(self) -> "Encoding":
        return self._index.encoding()

    @cached_property
    def _stand_ins(self) -> bytes:
        return self._index.stand_ins()

    def _is_worth_loading(self) -> bool:
        return self._merged >= _WORTH_LOADING and self._may_block()

    def _pieces(self, text: str) -> Iterable[str]:
        if text.isascii():
            return self._split(text)
        ends = list(accumulate(map(len, self._split(text.translate(self._stand_ins)))))
        return map(text.__getitem__, map(slice, [0, *ends], ends))

    def _merge(self, piece: str) -> int:
        data, rank = piece.encode(), self._rank
        if self._index.rank(data) != NO_RANK:
            return 1
        if len(data) > _LONGEST_PIECE or self._is_worth_loading():
            raise _TooSlowError
        self._merged += len(data) * (1 + len(data) // 256)
        parts = [data[at : at + 1] for at in range(len(data))]
        pairs = [rank(data[at : at + 2]) for at in range(len(data) - 1)]
        while pairs and (lowest := min(pairs)) != NO_RANK:
            at = pairs.index(lowest)
            del pairs[at]
            parts[at] = joined = parts[at] + parts.pop(at + 1)
            if at:
                pairs[at - 1] = rank(parts[at - 1] + joined)
            if at < len(pairs):
                pairs[at] = rank(joined + parts[at + 1])
        return len(parts)


def by_tiktoken(encoding: "Encoding", text: str) -> int:
    cuts = [0]
    if len(text) > _LONGEST_RUN:
        for run in re.finditer(r"\s\s{100,}", text):
            cuts += range(run.start() + _LONGEST_RUN, run.end(), _LONGEST_RUN)
    spans = zip(cuts, [*cuts[1:], len(text)], strict=True)
    return sum(len(encoding.encode_ordinary(text[start:stop])) for start, stop in spans)


def _without_surrogates(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _for_stand_ins(pattern: str) -> str:
    """tiktoken's pattern for `re`, which has no Unicode categories."""

    def spelled_out(found: re.Match[str]) -> str:
        members = re.sub(r"\\p\{\w+\}", lambda kind: _MEMBERS[kind[0]], found[0])
        return members if found[0].startswith("[") else f"[{members}]"

    return re.sub(r"\[[^]]+\]|\\p\{\w+\}", spelled_out, pattern).replace("$", r"\Z")
