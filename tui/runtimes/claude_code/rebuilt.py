"""The index that the client writes at its start when there are topic files and no `MEMORY.md`."""

from pathlib import Path

from ...model.limits import utf16_length
from ...model.patterns import lazy
from ..files import File
from ..reading import Reading
from ..topic_folder import PAD_NAME
from .folders import markdown_as_found
from .header import read_header
from .limits import (
    REBUILT_HEADER_LINES,
    REBUILT_LINE_UNITS,
    REBUILT_LINES,
    REBUILT_SKIPS,
    REBUILT_UNITS,
)
from .strings import shorten, without_invisibles

_BREAKS_A_LINK = lazy(r"[()\[\]\x00-\x1f]")


def rebuilt_index(reading: Reading, folder: Path) -> dict[Path, str]:
    """The line for each file that would be listed, newest first."""
    lines: dict[Path, str] = {}
    room = REBUILT_UNITS
    for path in sorted(markdown_as_found(reading, folder), key=reading.modified, reverse=True):
        link = path.relative_to(folder)
        if _is_skipped(link) or (file := reading.file(path)) is None or file.is_link:
            continue
        line = f"- [{path.stem}]({link.as_posix()})"
        left = REBUILT_LINE_UNITS - utf16_length(f"{line} — ")
        if (description := file.derive(_description)) and left > 1:
            line += f" — {shorten(description, left)}"
        room -= utf16_length(line) + 1
        if room < 0 or len(lines) == REBUILT_LINES:
            break
        lines[path] = line
    return lines


def _is_skipped(link: Path) -> bool:
    return (
        link.name == PAD_NAME
        or any(part.startswith(".") or part.lower() in REBUILT_SKIPS for part in link.parts)
        or bool(_BREAKS_A_LINK.search(str(link)))
    )


def _description(file: File) -> str:
    start = b"\n".join(file.data.split(b"\n", REBUILT_HEADER_LINES)[:REBUILT_HEADER_LINES])
    description = read_header(File(file.path, start.replace(b"\r\n", b"\n"))).string("description")
    return " ".join(without_invisibles(description).split())
