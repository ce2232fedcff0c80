"""What a witness hands out in place of the system's own results, to see how they are used."""

import os
import stat
from collections.abc import Callable
from typing import Any


class Status:
    """An `os.stat_result`. Most callers ask only what kind of thing is there.

    They don't depend on its times, which in a folder above the project may change all day.
    """

    def __init__(self, found: os.stat_result, on_use: Callable[[], None]) -> None:
        self.st_mode = found.st_mode
        self._found = found
        self._on_use: Callable[[], None] | None = on_use

    def __getattr__(self, name: str) -> Any:
        if self._on_use:
            self._on_use()
            self._on_use = None
        return getattr(self._found, name)

    def __getitem__(self, index: int) -> Any:
        return self.__getattr__("__getitem__")(index)


class Entry:
    """An `os.DirEntry`, which would follow a link unseen."""

    def __init__(self, found: "os.DirEntry[str]") -> None:
        self.name, self.path, self.is_symlink = found.name, found.path, found.is_symlink
        self._found = found

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        if follow_symlinks and self.is_symlink():
            return stat.S_ISDIR(self._mode_of_target())
        return self._found.is_dir(follow_symlinks=False)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        if follow_symlinks and self.is_symlink():
            return stat.S_ISREG(self._mode_of_target())
        return self._found.is_file(follow_symlinks=False)

    def is_junction(self) -> bool:
        return False

    def inode(self) -> int:
        return os.lstat(self.path).st_ino

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def _mode_of_target(self) -> int:
        try:
            return self.stat().st_mode
        except FileNotFoundError:
            return 0


class Entries:
    """What `os.scandir` returns."""

    def __init__(self, found: "list[os.DirEntry[str]]") -> None:
        self._entries = map(Entry, found)

    def __iter__(self) -> "Entries":
        return self

    def __next__(self) -> Entry:
        return next(self._entries)

    def __enter__(self) -> "Entries":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass
