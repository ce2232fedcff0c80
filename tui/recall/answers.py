"""A remembered answer: its text, all that was asked on the way to it, and a hash of the replies."""

import os
import sys
import time
from hashlib import sha256

from .. import cache
from ..model.present import QUESTIONS
from . import questions  # noqa: F401  It adds its own to QUESTIONS.

#: A question's name, then its arguments.
Asked = tuple[object, ...]


class Slot:
    """Where the answer to one command line, in one folder, is kept."""

    def __init__(self, argv: list[str]) -> None:
        self.folder = cache.folder(os.environ)
        call = argv, os.getcwd(), sys.executable, sys.stdout.isatty()
        self._path = cache.path_for(self.folder, "answers", call)
        today = time.localtime()
        self._circumstances = (
            call,
            (sys.version, sys.path[:], sys.getfilesystemencoding(), sys.stdout.encoding),
            (os.geteuid(), os.getegid(), os.getgroups()),
            (today[:3], today.tm_gmtoff, time.tzname),
        )

    def recall(self) -> str | None:
        """The text, if every question has the same reply as it had then."""
        if not (found := cache.load(self._path)):
            return None
        try:
            text, asked, digest = found
            replies = [QUESTIONS[each[0]](*each[1:]) for each in asked]
        except (KeyError, TypeError, ValueError, OSError):  # Another release asked them.
            return None
        return str(text) if self._digest(replies) == digest else None

    def keep(self, text: str, replies: dict[Asked, object]) -> None:
        cache.save(self._path, (text, list(replies), self._digest(list(replies.values()))))

    def _digest(self, replies: list[object]) -> bytes:
        return sha256(ascii((self._circumstances, replies)).encode()).digest()
