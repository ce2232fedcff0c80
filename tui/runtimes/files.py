"""One version of a file, and how to tell it from the next."""

import json
import os
import stat
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from ..model.blocks import BOM, Block, parse

T = TypeVar("T")
Signature = tuple[int, ...] | None


class UnreadableError(Exception):
    pass


class File:
    """One version of a file. What is worked out from it lives as long as it does."""

    def __init__(self, path: Path, data: bytes, is_link: bool = False) -> None:
        self.path = path
        self.data = data
        self.is_link = is_link
        self._derived: dict[object, object] = {}

    @cached_property
    def text(self) -> str:
        return self.data.decode("utf-8", "replace")

    @cached_property
    def is_utf8(self) -> bool:
        return b"\0" not in self.data and self.text.encode() == self.data

    @cached_property
    def lf_text(self) -> str:
        """As Python's text mode reads it."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return parse(self.text, self.path)

    @cached_property
    def json(self) -> Any:
        """None if it is not JSON."""
        return json_or_none(self.text.removeprefix(BOM))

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


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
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


def is_folder(found: Signature) -> bool:
    return found is not None and stat.S_ISDIR(found[0])
