"""A vocabulary as a table that is ready as soon as it is read.

tiktoken takes a second and 100 MB to load one, and stops every other thread for part of that.
"""

import zlib
from array import array
from binascii import a2b_base64
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiktoken import Encoding

#: The rank of bytes that are no token. It is above every real one.
NO_RANK = 2**30
#: The split patterns tell these kinds of character apart. Each has one that stands for it.
STAND_INS = {
    r"\p{Lu}": "A",
    r"\p{Ll}": "a",
    r"\p{Lt}": "\x80",
    r"\p{Lm}": "\x81",
    r"\p{Lo}": "\x82",
    r"\p{M}": "\x83",
    r"\p{N}": "0",
    r"\s": "\t",
}
_OTHER, _LONG_S = b"!", 0x17F
#: Unicode's planes 0 to 3 and 14 hold every letter, mark, number and blank.
_CHARACTERS = range(0x80, 0xD800), range(0xE000, 0x40000), range(0xE0000, 0xE1000)
_SLOTS = 2**19

Parts = tuple[str, bytes, bytes, bytes, bytes]


class Index:
    def __init__(self, parts: Parts) -> None:
        self.pattern, self._tokens, ends, slots, self._stand_ins = parts
        self._ends, self._slots = memoryview(ends).cast("I"), memoryview(slots).cast("I")

    def rank(self, token: bytes) -> int:
        slot, ends = zlib.crc32(token) % _SLOTS, self._ends
        while number := self._slots[slot]:
            if self._tokens[ends[number - 1] : ends[number]] == token:
                return number - 1
            slot = (slot + 1) % _SLOTS
        return NO_RANK

    def stand_ins(self) -> bytes:
        """A table for `str.translate`. ASCII stands for itself."""
        return zlib.decompress(self._stand_ins)

    def encoding(self) -> "Encoding":
        spans = enumerate(pairwise(self._ends))
        return _encoding(self.pattern, {self._tokens[a:b]: rank for rank, (a, b) in spans})


def build(vocabulary: bytes, pattern: str) -> Parts:
    """`vocabulary` is tiktoken's file, which lists the tokens by rank."""
    tokens, ends, slots = bytearray(), array("I", [0]), array("I", bytes(4 * _SLOTS))
    start = 0
    # A part at a time, which keeps the memory small and lets other threads run.
    while start < len(vocabulary):
        stop = vocabulary.find(b"\n", start + 2**16) + 1 or len(vocabulary)
        found = list(map(a2b_base64, vocabulary[start:stop].split()[::2]))
        for number, slot in enumerate(map(zlib.crc32, found), len(ends)):
            while slots[slot := slot % _SLOTS]:
                slot += 1
            slots[slot] = number
        ends.extend(accumulate(map(len, found), initial=ends.pop()))
        tokens += b"".join(found)
        start = stop
    return pattern, bytes(tokens), ends.tobytes(), slots.tobytes(), zlib.compress(_stand_ins(), 1)


def _stand_ins() -> bytes:
    """tiktoken is asked for each character's kind, since Python knows another Unicode."""
    table = bytearray(range(0x80)).ljust(_CHARACTERS[-1].stop, _OTHER)
    everything = "".join(
        "".join(map(chr, part[at : at + 2**14]))
        for part in _CHARACTERS
        for at in range(0, len(part), 2**14)
    )
    single_bytes = {bytes([byte]): byte for byte in range(256)}
    for kind, stand_in in STAND_INS.items():
        # What a pattern does not match is left out of the tokens.
        found = _encoding(kind, single_bytes).encode_ordinary(everything)
        code = ord(stand_in)
        for character in map(ord, bytes(found).decode()):
            table[character] = code
    table[_LONG_S] = ord("s")  # It matches an s where case is ignored.
    return bytes(table)


def _encoding(pattern: str, ranks: dict[bytes, int]) -> "Encoding":
    from tiktoken import Encoding

    return Encoding("indexed", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
