"""A new text for a file, saved the way that the file is."""

from ..errors import RefusedError
from .diff import hunks
from .encodings import decode, is_utf8_text
from .lines import BOM, to_lf, usual_end, with_ends


def text_of(data: bytes, name: str) -> str:
    """UTF-8, or an encoding that names itself. A guess must not end up in a memory."""
    if is_utf8_text(data):
        return data.decode()
    found = decode(data)
    if found.is_guess or found.loss or not found.can_convert:
        raise RefusedError(f"{name} can't be used: {found}.", "Save it as UTF-8 text.")
    return found.text


def conformed(new: str, old: str) -> str:
    """With the byte-order mark and line ends of `old`. A line that stays keeps its bytes."""
    own, end = with_ends(old.removeprefix(BOM)), usual_end(old)
    before = [line.rstrip("\r\n") for line in own]
    after = [line.rstrip("\n") for line in with_ends(to_lf(new.removeprefix(BOM)))]
    if before == after:
        return old
    is_open = bool(own) and own[-1] == before[-1]
    if is_open:
        own[-1] += end
    lines, position = [], 0
    for hunk in hunks(before, after):
        lines += own[position : hunk.start]
        lines += (line + end for line in after[hunk.new_start : hunk.new_stop])
        position = hunk.stop
    text = BOM * old.startswith(BOM) + "".join([*lines, *own[position:]])
    return text.rstrip("\r\n") if is_open and not new.endswith(("\r", "\n")) else text
