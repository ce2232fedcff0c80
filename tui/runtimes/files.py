"""One version of a file, and how to tell it from the next."""

import json
import os
import stat
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from ..model.blocks import Block, parse
from ..model.forms import MARKDOWN, Form
from ..model.text.encodings import Decoded, decode, is_utf8_text
from ..model.text.lines import BOM, to_lf
from . import ceilings

T = TypeVar("T")
Signature = tuple[int, ...] | None
# Within this time a second write can leave size and timestamps as they were.
_TIMESTAMP_GRAIN_NS = 2 * 10**9
_NESTS = (dict, list)


class UnreadableError(Exception):
    pass


class File:
    """One version of a file. What is worked out from it lives as long as it does."""

    def __init__(self, path: Path, data: bytes, is_link: bool = False) -> None:
        self.path = path
        self.data = data
        self.is_link = is_link
        self.signature: Signature = None
        """That of the file on disk, once no later write can have the same."""
        self.unread = 0
        """Of a log's tail, the bytes that a glance left out."""
        self._derived: dict[object, object] = {}

    @cached_property
    def text(self) -> str:
        """As a runtime that expects UTF-8 gets it."""
        return self.data.decode("utf-8", "replace")

    @cached_property
    def is_utf8(self) -> bool:
        return is_utf8_text(self.data)

    @cached_property
    def encoding(self) -> Decoded | None:
        """What it is, if it is not UTF-8."""
        return None if self.is_utf8 else decode(self.data)

    @property
    def meant(self) -> "File":
        """As its writer meant it, whatever its encoding. It is for showing, never for writing."""
        return self if self.is_utf8 else self.derive(_converted)

    @cached_property
    def lf_text(self) -> str:
        """As Python's text mode reads it."""
        return to_lf(self.text)

    @cached_property
    def stored_text(self) -> str:
        """The same in every encoding, and with any line ends."""
        return self.meant.lf_text.removeprefix(BOM)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return parse(self.text, self.path) if self.is_utf8 else self.meant.blocks

    def blocks_in(self, form: Form) -> tuple[Block, ...]:
        if form is MARKDOWN:
            return self.blocks
        if form not in self._derived:
            self._derived[form] = form.parse(self.meant.text, self.path)
        return cast(tuple[Block, ...], self._derived[form])

    @cached_property
    def json(self) -> Any:
        """None if it is not JSON."""
        return json_or_none(self.text.removeprefix(BOM))

    @property
    def json_flaw(self) -> str:
        """Why `json` is None. It never quotes the file, which may hold keys."""
        try:
            parse_json(self.text.removeprefix(BOM))
        except ValueError as error:
            return str(self.encoding or error)
        return "it holds only null"

    @property
    def json_flaw_line(self) -> int:
        try:
            parse_json(self.text.removeprefix(BOM))
        except ValueError as error:
            return (
                error.__cause__.lineno if isinstance(error.__cause__, json.JSONDecodeError) else 1
            )
        return 1

    def records(self, *containing: bytes) -> list[dict[str, Any]]:
        """The objects of a JSON Lines file. Broken and unfinished lines are passed over."""
        lines = self.data.split(b"\n")
        if containing:
            lines = [line for line in lines if any(mark in line for mark in containing)]
        values = (json_or_none(line.decode("utf-8", "replace")) for line in lines if line)
        return [value for value in values if isinstance(value, dict)]

    def derive(self, work: Callable[["File"], T]) -> T:
        if work not in self._derived:
            self._derived[work] = work(self)
        return cast(T, self._derived[work])


def parse_json(text: str) -> Any:
    """Raises ValueError, with the cause. What it returns is shallow enough to recurse through."""
    too_deep = f"it is nested over the limit of {ceilings.NESTING} levels"
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        raise ValueError(cause if text.strip() else "it is empty") from error
    except RecursionError as error:
        raise ValueError(too_deep) from error
    if text.count("[") + text.count("{") > ceilings.NESTING and _is_deep(value):
        raise ValueError(too_deep)
    return value


def json_or_none(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError:
        return None


def dig(value: object, *keys: str, expect: type[T]) -> T | None:
    """A nested value of foreign JSON, if it is there and has the expected type."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, expect) else None


def signature(path: Path) -> Signature:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_settled(found: Signature) -> bool:
    """Whether any later write is sure to change the signature."""
    return found is not None and time.time_ns() - found[4] > _TIMESTAMP_GRAIN_NS


def is_folder(found: Signature) -> bool:
    return found is not None and stat.S_ISDIR(found[0])


def _converted(file: File) -> File:
    text = file.encoding.text if file.encoding else file.text
    return File(file.path, text.replace("\0", "\\x00").encode(), file.is_link)


def _is_deep(value: object) -> bool:
    level = [value]
    for _ in range(ceilings.NESTING):
        inside = (x.values() if isinstance(x, dict) else x for x in level if isinstance(x, _NESTS))
        if not (level := [item for items in inside for item in items if isinstance(item, _NESTS)]):
            return False
    return True
