"""What the client does to a file on its way to the model: strip, cut and quote."""

import re
from dataclasses import dataclass

from ...model.blocks import BOM, Kind
from ...model.limits import Limit, Unit, utf16_length
from ...model.snapshot import Cut
from .. import front_matter
from ..files import File
from .limits import PAD_LINES, PAD_UNITS

#: Each line that is left, with its number on disk.
Lines = list[tuple[int, str]]

_UNSENT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
# The client sends these words with the pad, so the meter has to count them.
_QUOTE_NOTE = 'Each line\'s leading "> " was added here: leave it out of edits to the file.\n\n'
_CUT_ADVICE = "Keep index entries to one line under ~200 chars; move detail into topic files."
_PREVIEW = 80


@dataclass(frozen=True)
class LoadedPad:
    text: str
    sent: str
    lost: str
    cut: Cut | None
    limits: tuple[Limit, ...]


def instructions_text(file: File) -> str:
    return _lf("\n".join(line for _, line in _stripped(file)))


def auto_memory(file: File) -> LoadedPad:
    return _cut(_stripped(file), quoted=True)


def subagent_memory(file: File) -> LoadedPad:
    """Here front matter and comments stay, and count."""
    lines = list(enumerate(file.text.removeprefix(BOM).split("\n"), 1))
    return _cut(_trimmed(lines), quoted=False)


def pad_limits(lines: int = 0, units: int = 0) -> tuple[Limit, ...]:
    return (
        Limit("line limit", lines, PAD_LINES, Unit.LINES),
        Limit("size limit", units, PAD_UNITS, Unit.UTF16),
    )


def _stripped(file: File) -> Lines:
    body = front_matter.split(file.text)[1]
    first = file.text.count("\n", 0, len(file.text) - len(body)) + 1
    comments = [b for b in file.blocks if b.kind is Kind.COMMENT and b.line >= first]
    hidden = {number for block in comments for number in range(block.line, block.last_line + 1)}
    lines = []
    for number, line in enumerate(body.split("\n"), first):
        if number - 1 in hidden and not line.strip():
            hidden.add(number)
        if number not in hidden:
            lines.append((number, line.removesuffix("\r") if comments else line))
    return _trimmed(lines)


def _trimmed(lines: Lines) -> Lines:
    filled = [index for index, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        return []
    lines = lines[filled[0] : filled[-1] + 1]
    lines[0] = lines[0][0], lines[0][1].lstrip()
    lines[-1] = lines[-1][0], lines[-1][1].rstrip()
    return lines


def _cut(lines: Lines, quoted: bool) -> LoadedPad:
    whole = "\n".join(line for _, line in lines)
    units, kept = -1, 0
    for _, line in lines[:PAD_LINES]:
        units += utf16_length(line) + 1
        if units > PAD_UNITS:
            break
        kept += 1
    if kept or not lines:
        head = "\n".join(line for _, line in lines[:kept])
    else:
        head = whole.encode("utf-16-le")[: 2 * PAD_UNITS].decode("utf-16-le", "ignore")
    text = sent = _UNSENT.sub("", _lf(head))
    cut = None
    if head != whole:
        reason = (
            f"{PAD_LINES}-line limit" if kept == PAD_LINES else f"{PAD_UNITS:,}-unit size limit"
        )
        cut = Cut(lines[max(kept, 1) - 1][0], reason)
        sent += f"\n\n> WARNING: {_warning(lines, kept, utf16_length(whole), quoted)}"
    if quoted and sent:
        sent = _QUOTE_NOTE + re.sub(r"(?m)^(?!> )", "> ", sent)
    lost = _lf(whole[len(head) :]).removeprefix("\n")
    return LoadedPad(text, sent, lost, cut, pad_limits(len(lines), utf16_length(whole)))


def _warning(lines: Lines, kept: int, units: int, with_preview: bool) -> str:
    total, size = len(lines), f"{units / 1024:.1f}".removesuffix(".0") + "KB"
    if units <= PAD_UNITS:
        excess = f"{total} lines (limit: {PAD_LINES})"
    elif total <= PAD_LINES:
        excess = f"{size} (limit: {PAD_UNITS / 1024:.1f}KB) — index entries are too long"
    else:
        excess = f"{total} lines and {size}"
    if kept:
        loss = f"{total - kept} of {total} lines were cut off, starting at line {kept + 1}"
        if with_preview and (start := lines[kept][1].strip()):
            loss += f' ("{_preview(start)}")'
    else:
        loss = f"everything after the first {PAD_UNITS} characters of line 1 was cut off"
    return f"MEMORY.md is {excess}. Only part of it was loaded: {loss}. {_CUT_ADVICE}"


def _preview(line: str) -> str:
    if len(line) <= _PREVIEW:
        return line
    head = line[: _PREVIEW - 1]
    words = head.rpartition(" ")[0]
    return (words if len(words) > _PREVIEW // 2 else head) + "…"


def _lf(text: str) -> str:
    return text.replace("\r\n", "\n").removesuffix("\r")
