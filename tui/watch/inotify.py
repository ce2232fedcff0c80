"""Events straight from Linux, so that a write is heard at once and a quiet second costs nothing."""

import ctypes
import errno
import os
import select
import struct
import sys
import threading
import time
from collections.abc import Collection, Generator, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from .source import Batch, Source

_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED_FROM, _MOVED_TO = 0x2, 0x4, 0x8, 0x40, 0x80
_CREATE, _DELETE, _DELETE_SELF, _MOVE_SELF, _UNMOUNT = 0x100, 0x200, 0x400, 0x800, 0x2000
_OVERFLOW, _ONLY_FOLDER = 0x4000, 0x1000000
_GONE = _MOVED_FROM | _DELETE | _DELETE_SELF | _MOVE_SELF | _UNMOUNT
_FINISHED = _CLOSE_WRITE | _MOVED_TO
_WANTED = _MODIFY | _ATTRIB | _CREATE | _FINISHED | _GONE | _ONLY_FOLDER
_HEADER = struct.Struct("iIII")
#: ext, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. No other machine writes to these.
_LOCAL = {0xEF53, 0x58465342, 0x9123683E, 0x1021994, 0x794C7630, 0x2FC12FC1, 0xF2F52010, 0xCA451A4E}
#: A batch ends after this long with no event, or at once if each of its files has been closed.
_QUIET_SECONDS, _LONGEST_SECONDS = 0.01, 0.1
#: Busy folders are heard from less often, the more of their files change.
_BUSY_PATHS_A_TURN, _MOST_TURNS = 25, 5
_MOST_FOLDERS = 20_000


def best_source() -> Source:
    with suppress(OSError, AttributeError):
        if sys.platform == "linux":
            return Inotify()
    return Source()


class Inotify(Source):
    watches_for_missing = True

    def __init__(self) -> None:
        super().__init__()
        self._system = ctypes.CDLL(None, use_errno=True)
        self._lock = threading.Lock()
        self._bell: int | None = None
        with suppress(OSError, ValueError):
            allowed = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text("ascii"))
            self.most_folders = min(max(allowed // 4, Source.most_folders), _MOST_FOLDERS)

    def interrupt(self) -> None:
        with self._lock:
            super().interrupt()
            if self._bell is not None:
                os.write(self._bell, b"!")

    def hears_all(self, folders: Collection[str]) -> bool:
        facts = (ctypes.c_ulong * 32)()  # The first field of a `statfs` is the kind.
        return all(
            self._system.statfs(os.fsencode(folder), facts) == 0 and facts[0] % 2**32 in _LOCAL
            for folder in folders
        )

    def batches(
        self, folders: Collection[str], busy: Collection[str], seconds: float
    ) -> Generator[Batch, None, None]:
        with ExitStack() as stack:
            prompt, patient = (_Watches(self._system, each, stack) for each in (folders, busy))
            waiting = select.poll()
            waiting.register(prompt.descriptor, select.POLLIN)
            waiting.register(self._hang_bell(stack), select.POLLIN)
            turn_at = 0.0
            while not self.interrupted.is_set():
                batch = _Gathering()
                if waiting.poll(max(turn_at - time.monotonic(), 0) * 1000):
                    deadline = time.monotonic() + _LONGEST_SECONDS
                    while batch.take(prompt.read()) and time.monotonic() < deadline:
                        waiting.poll(_QUIET_SECONDS * 1000 if batch.unfinished else 0)
                if time.monotonic() >= turn_at:
                    before = len(batch.paths)
                    while batch.take(patient.read()):
                        pass
                    turns = min((len(batch.paths) - before) // _BUSY_PATHS_A_TURN + 1, _MOST_TURNS)
                    turn_at = time.monotonic() + seconds * turns
                yield Batch(batch.paths, batch.gone, batch.is_whole)

    def _hang_bell(self, stack: ExitStack) -> int:
        def take_down() -> None:
            with self._lock:
                self._bell = None
                os.close(heard)
                os.close(rung)

        heard, rung = os.pipe()
        stack.callback(take_down)
        with self._lock:
            self._bell = rung
        return heard


class _Watches:
    def __init__(self, system: ctypes.CDLL, folders: Iterable[str], stack: ExitStack) -> None:
        self.descriptor: int = system.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self.descriptor < 0:
            raise OSError(code := ctypes.get_errno(), os.strerror(code))
        stack.callback(os.close, self.descriptor)
        self._folders: dict[int, list[str]] = {}
        for folder in folders:
            number = system.inotify_add_watch(self.descriptor, os.fsencode(folder), _WANTED)
            if number < 0:
                code = ctypes.get_errno()
                raise OSError(code, "limit reached" if code == errno.ENOSPC else os.strerror(code))
            self._folders.setdefault(number, []).append(folder)

    def read(self) -> list[tuple[str, int]]:
        """The path and the kind of each event that waits."""
        try:
            data = os.read(self.descriptor, 2**16)
        except BlockingIOError:
            return []
        events, at = [], 0
        while at < len(data):
            number, kind, _, length = _HEADER.unpack_from(data, at)
            at += _HEADER.size + length
            name = os.fsdecode(data[at - length : at].rstrip(b"\0"))
            for folder in self._folders.get(number, [""]):
                events.append((f"{folder.rstrip('/')}/{name}" if name else folder, kind))
        return events


class _Gathering:
    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.gone: set[str] = set()
        self.unfinished: set[str] = set()
        """Those that a writer may not have done with."""
        self.is_whole = True

    def take(self, events: list[tuple[str, int]]) -> bool:
        for path, kind in events:
            self.paths.add(path)
            if kind & _GONE:
                self.gone.add(path)
            if kind & _FINISHED or (kind & _MOVED_FROM and path.endswith(".tmp")):
                self.unfinished.discard(path)
            else:
                self.unfinished.add(path)
            self.is_whole &= not kind & _OVERFLOW
        return bool(events)
