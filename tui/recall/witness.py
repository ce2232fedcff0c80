"""Noting all that a run asks of the system, by standing in for the functions that it asks with.

A `Reading` knows most of it, but not the links that were resolved, the settings, or the
environment. This sees those too, and whatever a new runtime looks at.
"""

import builtins
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import time_ns
from typing import Any, TypeVar

from .. import cache
from ..model import present
from . import questions
from .answers import Asked
from .stand_ins import Entries, Status

T = TypeVar("T")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
#: The files there change while their timestamps stand still.
_LIVE_FOLDERS = ("/proc/", "/sys/")


class Witness:
    def __init__(self, ignored: str) -> None:
        """`ignored` is the cache, which never changes an answer."""
        self.replies: dict[Asked, object] = {}
        self.is_complete = True
        """False once the run has done something that can't be asked again."""
        self._ignored = os.path.join(ignored, "")
        self._is_looking = False
        self._began = time_ns()

    @contextmanager
    def looking(self) -> Iterator[None]:
        environ = type(os.environ)
        stand_ins: list[tuple[object, str, Callable[..., Any]]] = [
            (os, "stat", self._stat),
            (os, "lstat", self._lstat),
            (os, "listdir", self._listdir),
            (os, "scandir", self._scandir),
            (os, "readlink", self._readlink),
            (os, "access", self._access),
            (os, "open", self._open_descriptor),
            (io, "open", self._open),
            (builtins, "open", self._open),
        ]
        with ExitStack() as undo:
            for owner, name, noting in stand_ins:
                undo.callback(setattr, owner, name, real := getattr(owner, name))
                setattr(owner, name, self._standing_in(real, noting))
            for name, asking in (("__getitem__", self._variable), ("__iter__", self._variables)):
                undo.callback(setattr, environ, name, real := getattr(environ, name))
                setattr(environ, name, self._preceding(real, asking))
            present.witness, self._is_looking = self, True
            try:
                yield
                self._note_the_program()
            finally:
                present.witness, self._is_looking = None, False

    def ask(self, question: Callable[..., T], *arguments: Any) -> T:
        if not self._is_looking:
            return question(*arguments)
        with self.aside():
            reply = question(*arguments)
        self._note((question.__name__, *arguments), reply)
        return reply

    def give_up(self) -> None:
        self.is_complete = False

    @contextmanager
    def aside(self) -> Iterator[None]:
        was_looking, self._is_looking = self._is_looking, False
        try:
            yield
        finally:
            self._is_looking = was_looking

    def _note(self, asked: Asked, reply: object) -> None:
        if self.replies.setdefault(asked, reply) != reply:
            self.give_up()  # It changed while we looked.

    def _note_version(self, asked: Asked, found: os.stat_result, seen: int) -> None:
        self._note(asked, cache.stamp(found))
        if not cache.is_settled(found, seen):
            self.give_up()

    def _note_the_program(self) -> None:
        """Its code, where more could be installed, and the time zone."""
        files = [
            getattr(module, "__dict__", {}).get("__file__")
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] not in sys.stdlib_module_names
        ]
        zone = os.environ.get("TZ", "").removeprefix(":") or "/etc/localtime"
        installed = [folder for folder in sys.path if folder.endswith("-packages")]
        with self.aside():
            for path in filter(None, (*files, *installed, zone)):
                try:
                    self._note_version(("version", path, True), os.stat(path), self._began)
                except OSError as error:
                    self._note(("version", path, True), questions.failure(error))

    def _standing_in(self, real: Callable[..., T], noting: Callable[..., T]) -> Callable[..., T]:
        def stand_in(path: Any = ".", *more: Any, **options: Any) -> T:
            if not self._is_looking or isinstance(path, int):  # A descriptor was noted when opened.
                return real(path, *more, **options)
            name = os.fspath(path)
            if isinstance(name, bytes) or options.get("dir_fd") is not None:
                self.give_up()
            elif not (name + "/").startswith(self._ignored):
                return noting(real, name, *more, **options)
            return real(path, *more, **options)

        return stand_in

    def _preceding(self, real: Callable[..., T], asking: Callable[..., None]) -> Callable[..., T]:
        def stand_in(environ: object, *key: Any) -> T:
            if self._is_looking:
                asking(*key)
            return real(environ, *key)

        return stand_in

    def _tried(self, asked: Asked, real: Callable[..., T], *arguments: Any, **options: Any) -> T:
        try:
            return real(*arguments, **options)
        except OSError as error:
            self._note(asked, questions.failure(error))
            raise

    def _stat(self, real: Any, path: str, **options: Any) -> Status:
        return self._status(real, path, options.get("follow_symlinks", True), options)

    def _lstat(self, real: Any, path: str, **options: Any) -> Status:
        return self._status(real, path, False, options)

    def _status(self, real: Any, path: str, follow: bool, options: dict[str, Any]) -> Status:
        seen = time_ns()
        found = self._tried(("kind", path, follow), real, path, **options)
        self._note(("kind", path, follow), found.st_mode)
        return Status(found, lambda: self._note_version(("version", path, follow), found, seen))

    def _listdir(self, real: Any, path: str) -> list[str]:
        found: list[str] = self._tried(("names", path), real, path)
        self._note(("names", path), found[:])
        return found

    def _scandir(self, real: Any, path: str) -> Entries:
        def listed() -> list[os.DirEntry[str]]:
            with real(path) as entries:
                return list(entries)

        found = self._tried(("children", path), listed)
        self._note(("children", path), list(map(questions.described, found)))
        return Entries(found)

    def _readlink(self, real: Any, path: str, **options: Any) -> str:
        found: str = self._tried(("target", path), real, path, **options)
        self._note(("target", path), found)
        return found

    def _access(self, real: Any, path: str, mode: int, **options: Any) -> bool:
        if options:
            self.give_up()
        allowed: bool = real(path, mode, **options)
        self._note(("allows", path, int(mode)), allowed)
        return allowed

    def _open_descriptor(self, real: Any, path: str, flags: int, *more: Any, **options: Any) -> int:
        descriptor: int = self._tried(("opened", path), real, path, flags, *more, **options)
        self._note_opened(path, descriptor, is_writing=bool(flags & _WRITING))
        return descriptor

    def _open(self, real: Any, path: str, mode: str = "r", *more: Any, **options: Any) -> Any:
        stream = self._tried(("opened", path), real, path, mode, *more, **options)
        self._note_opened(path, stream.fileno(), is_writing=bool(mode.strip("rbt")))
        return stream

    def _note_opened(self, path: str, descriptor: int, *, is_writing: bool) -> None:
        seen, found = time_ns(), os.fstat(descriptor)
        self._note_version(("opened", path), found, seen)
        is_live = not found.st_blocks and os.path.realpath(path).startswith(_LIVE_FOLDERS)
        if is_writing or is_live or not stat.S_ISREG(found.st_mode):
            self.give_up()

    def _variable(self, name: str | bytes) -> None:
        questions.variable(os.fsdecode(name))

    def _variables(self) -> None:
        questions.variables()
