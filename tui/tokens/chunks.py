"""Cutting a large text so that its count is the sum of its parts', and an edit changes one."""

import re
from itertools import pairwise
from zlib import crc32

#: In the indexed encodings a piece goes on after a line's end only with a blank or a slash.
#: In UTF-8, a blank outside ASCII starts with C2, E1, E2 or E3.
_SEAM = rb"\n(?=[^\s/\x1c-\x1f\xc2\xe1-\xe3])"
WHOLE_BYTES = 4096
#: A line's content decides whether a chunk ends with it, so an edit moves no later cut.
_LINES_IN_A_CHUNK = 16


def chunks(data: bytes) -> list[bytes]:
    """`data` is UTF-8, and so is each of its chunks."""
    if len(data) <= WHOLE_BYTES:
        return [data]
    lines = re.split(_SEAM, data)
    sums = enumerate(map(crc32, lines[:-1]), 1)
    cuts = [0, *(number for number, checksum in sums if not checksum % _LINES_IN_A_CHUNK)]
    spans = pairwise(cuts)
    return [*(b"\n".join(lines[a:b]) + b"\n" for a, b in spans), b"\n".join(lines[cuts[-1] :])]
