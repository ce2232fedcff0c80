"""What the client does to a file on its way to the model: strip, cut and quote."""

import re
from itertools import accumulate

from ...model.cut import Cut
from ...model.limits import Limit, Unit, utf16_length
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.lines import BOM, to_lf
from ...model.visible import counted
from ..files import File
from . import header
from .limits import PAD_LINES, PAD_PREVIEW_UNITS, PAD_UNITS
from .markup import Lines, without_comments
from .strings import SPACE, head, shorten, trim, without_invisibles

_REPLACEMENT = "\ufffd"
_REMINDER_TAG = lazy(r"<(?=/?system-reminder)", re.IGNORECASE)
# The client sends these words with the pad, so the meter has to count them.
_QUOTE_NOTE = 'Each line\'s leading "> " was added here: leave it out of edits to the file.\n\n'
_CUT_ADVICE = "Keep index entries to one line under ~200 chars; move detail into topic files."


@dataclass(frozen=True)
class LoadedPad:
    text: str
    sent: str
    lost: str
    cut: Cut | None
    limits: tuple[Limit, ...]


def body_lines(file: File) -> Lines:
    """What follows the front matter."""
    body = header.split(file.text)[1]
    return _numbered(body, to_lf(file.text[: len(file.text) - len(body)]).count("\n") + 1)


def misreads(file: File) -> str:
    if b"\0" in file.data:
        loss = "all but its ASCII is garbled, and its front matter and imports can be missed"
    else:
        loss = f"the model gets {counted(file.text.count(_REPLACEMENT), 'U+FFFD mark')} instead"
    return f"Claude Code reads it as UTF-8, so {loss}."


def instructions_text(file: File) -> str:
    return trim("\n".join(line for _, line in without_comments(body_lines(file))))


def auto_memory(file: File) -> LoadedPad:
    return _cut(_trimmed(without_comments(body_lines(file))), is_main=True)


def subagent_memory(file: File) -> LoadedPad:
    """Here front matter and comments stay, and count."""
    return _cut(_trimmed(_numbered(file.text.removeprefix(BOM), 1)), is_main=False)


def quoted(pad: str) -> str:
    """The main agent's pad as it travels, from its text after the cut."""
    text = trim(_defused(pad))
    lines = (line if line.startswith("> ") else f"> {line}" for line in text.split("\n"))
    return _QUOTE_NOTE + "\n".join(lines) if text else ""


def pad_limits(lines: int = 0, units: int = 0) -> tuple[Limit, ...]:
    return (
        Limit("line limit", lines, PAD_LINES, Unit.LINES),
        Limit("size limit", units, PAD_UNITS, Unit.UTF16),
    )


def _numbered(text: str, first: int) -> Lines:
    """Only LF ends one of the client's lines, but a lone CR ends one on disk."""
    lines = text.split("\n")
    if "\r" not in text:
        return list(enumerate(lines, first))
    numbers = accumulate((1 + _lone_returns(line) for line in lines), initial=first)
    return list(zip(numbers, lines, strict=False))


def _lone_returns(line: str) -> int:
    # In UTF-16, NULs come between a CR and its LF.
    return line.rstrip("\0").removesuffix("\r").count("\r")


def _trimmed(lines: Lines) -> Lines:
    places = range(len(lines))
    if (first := next((at for at in places if trim(lines[at][1])), None)) is None:
        return []
    lines = lines[first : next(at for at in reversed(places) if trim(lines[at][1])) + 1]
    number, line = lines[0]
    bare = line.lstrip(SPACE)
    lines[0] = number + line.count("\r") - bare.count("\r"), bare
    lines[-1] = lines[-1][0], lines[-1][1].rstrip(SPACE)
    return lines


def _cut(lines: Lines, is_main: bool) -> LoadedPad:
    whole = "\n".join(line for _, line in lines)
    units, kept = -1, 0
    for _, line in lines[:PAD_LINES]:
        units += utf16_length(line) + 1
        if units > PAD_UNITS:
            break
        kept += 1
    start = "\n".join(line for _, line in lines[:kept]) if kept else head(whole, PAD_UNITS)
    cut, warning = None, ""
    if start != whole:
        reason = (
            f"{PAD_LINES}-line limit" if kept == PAD_LINES else f"{PAD_UNITS:,}-unit size limit"
        )
        cut = Cut(lines[max(kept, 1) - 1][0] + _lone_returns(start.rpartition("\n")[2]), reason)
        warning = f"\n\n> WARNING: {_warning(lines, kept, utf16_length(whole))}"
    text = without_invisibles(start.removesuffix("\r"))
    sent = without_invisibles(start + warning)
    return LoadedPad(
        text.lstrip(SPACE) if cut else trim(text),
        quoted(sent) if is_main else _defused(sent),
        to_lf(whole[len(start) :]).removeprefix("\n"),
        cut,
        pad_limits(len(lines), utf16_length(whole)),
    )


def _warning(lines: Lines, kept: int, units: int) -> str:
    total = len(lines)
    if units <= PAD_UNITS:
        excess = f"{total} lines (limit: {PAD_LINES})"
    elif total <= PAD_LINES:
        excess = f"{_size(units)} (limit: {_size(PAD_UNITS)}) — index entries are too long"
    else:
        excess = f"{total} lines and {_size(units)}"
    if kept:
        loss = f"{total - kept} of {total} lines were cut off, starting at line {kept + 1}"
        if start := trim(lines[kept][1]):
            loss += f' ("{shorten(start, PAD_PREVIEW_UNITS)}")'
    else:
        loss = f"everything after the first {PAD_UNITS} characters of line 1 was cut off"
    return f"MEMORY.md is {excess}. Only part of it was loaded: {loss}. {_CUT_ADVICE}"


def _size(units: int) -> str:
    scale, unit = (2**10, "KB") if units < 2**20 else (2**20, "MB")
    tenths = (units * 10 + scale // 2) // scale
    return f"{tenths / 10:.1f}".removesuffix(".0") + unit


def _defused(text: str) -> str:
    return _REMINDER_TAG.sub(r"<\\", text)
