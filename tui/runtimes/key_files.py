"""The settings files in which runtimes keep keys. None is memory, whatever points to it."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..model.masking.known import SEEN, WITHHELD
from ..model.masking.secrets import secrets_in
from ..model.masking.values import is_key, is_password, looks_random
from ..model.patterns import lazy
from ..model.quick import dataclass
from .files import File

_ANYONES = r"[^/]*\.(?:env|key)|\.env\.(?!example|sample|template)[^/]+|\.secrets/[^/]+"
_KEY_FILES: list[re.Pattern[str]] = []
_IN_HOMES: list["InHome"] = []
# These read by pattern, since a file that no parser takes still holds its keys.
_SETTING = lazy(
    r'"([\w.-]{1,80}+)"\s*+[:,]\s*+(?="((?:[^"\\\n]|\\.)++))'
    r"|(?:^[ \t#-]*+(?:export )?|[{,] ?)([\w-]{1,80}+) ?[=:] ?[\"']?([^\s\"'{]++)",
    re.MULTILINE,
)
_SECRET_NAME = lazy(r"(?:key|token|secret|pass\w{0,6}|pwd|auth\w{0,9}|credentials?|cookie)$", re.I)
_TOKEN = lazy(r"[\w~-]{12,}", re.ASCII)
_BASE_64 = lazy(r"[A-Za-z0-9+/]{16,}=*")
_LARGEST_SEARCHED = 2**18


@dataclass(frozen=True)
class InHome:
    """Key files with names that any project may use too. Only those in a runtime's home count."""

    names: str
    """A pattern for a file's name."""
    home: str
    """A pattern for the end of the home's path, from after a slash."""
    marks: tuple[str, ...]
    """Any of these beside a file tells a home of another name."""

    def has(self, path: Path) -> bool:
        return bool(re.fullmatch(self.names, path.name, re.I)) and (
            bool(re.search(f"/(?:{self.home})$", path.parent.as_posix(), re.I))
            or any(os.path.lexists(path.parent / mark) for mark in self.marks)
        )


def include(patterns: Iterable[str], in_homes: Iterable[InHome]) -> None:
    """Each runtime names its own, by the ends of their paths."""
    _IN_HOMES.extend(in_homes)
    _KEY_FILES.append(re.compile(f"/(?:{'|'.join([_ANYONES, *filter(None, patterns)])})$", re.I))


def is_key_file(file: File) -> bool:
    """By its own name, or by that of the file that it leads to."""
    if file.derive(_has_the_name):
        return True
    return (real := os.path.realpath(file.path)) != str(file.path) and _is_named(Path(real))


def note_keys(file: File) -> None:
    """So that a key is masked where an agent repeats it, with nothing to say what it is."""
    if len(file.data) < _LARGEST_SEARCHED and file.derive(_has_the_name):
        SEEN.learn(v for v in _named_values(file) if is_password(v, may_be_words=True))


def withhold_keys(file: File) -> None:
    """Its text is about to be shown as memory, so whatever could be a key is taken for one."""
    WITHHELD.learn(_named_values(file), words_too=True)
    WITHHELD.learn(secrets_in(file.text))
    WITHHELD.learn(filter(looks_random, _TOKEN.findall(file.text)))
    WITHHELD.learn(filter(is_key, _BASE_64.findall(file.text)))


def _has_the_name(file: File) -> bool:
    return _is_named(file.path)


def _is_named(path: Path) -> bool:
    is_anywhere = any(pattern.search(path.as_posix()) for pattern in _KEY_FILES)
    return is_anywhere or any(each.has(path) for each in _IN_HOMES)


def _named_values(file: File) -> Iterator[str]:
    for name, value, variable, setting in _SETTING.findall(file.text):
        if _SECRET_NAME.search(name or variable):
            yield (value or setting).removeprefix("Bearer ")
