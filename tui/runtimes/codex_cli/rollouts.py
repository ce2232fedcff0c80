"""Which sessions belong to a project. Only the newest are looked at, and only their first bytes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...model.paths import is_path
from ...model.patterns import lazy
from ..files import json_or_none
from ..opening import start_of
from ..reading import Reading
from .home import Home

#: How far back a project's sessions are sought, and how far for `--all`.
RECENT_DAYS, RECENT_SESSIONS = 60, 500
_ALL_DAYS, _ALL_SESSIONS = 730, 5_000
_HEAD_BYTES = 8192
_START_FOLDER = lazy(rb'"cwd": ?("(?:[^"\\]|\\.)*+")')
_VERSION = lazy(rb'"cli_version": ?"([\w.+-]{1,40})"')
_SPAWNED = lazy(rb'"source": ?\{\s*"(?:subagent|internal)"')


class _UnwrittenError(Exception):
    """Raised so that the answer is not cached."""


def of_project(reading: Reading, home: Home) -> list[Path]:
    """The person's own sessions, the last begun first."""
    if home.folder is None or home.root is None:
        return []
    root, below = str(home.root), f"{home.root}/"
    started = _started(reading, home.folder, RECENT_DAYS, RECENT_SESSIONS)
    return [p for p, at in started if at == root or (home.is_rooted and at.startswith(below))]


def last_version(reading: Reading, home: Home) -> str:
    """That of the newest session in any project, which is the one that is installed."""
    newest = next(_started(reading, home.folder, RECENT_DAYS, 20), None) if home.folder else None
    found = _VERSION.search(start_of(newest[0], _HEAD_BYTES) or b"") if newest else None
    return found[1].decode() if found else ""


def start_folders(reading: Reading, folder: Path) -> list[Path]:
    started = _started(reading, folder, _ALL_DAYS, _ALL_SESSIONS)
    return [Path(start) for start in dict.fromkeys(start for _, start in started)]


def _started(reading: Reading, folder: Path, days: int, most: int) -> Iterator[tuple[Path, str]]:
    def newest(parent: Path) -> list[Path]:
        return reading.folders(parent)[::-1]

    dated = (d for year in newest(folder / "sessions") for m in newest(year) for d in newest(m))
    paths = (
        day / name
        for day in islice(dated, days)
        for name in reversed([*reading.listing(day)])
        if name.startswith("rollout-") and name.endswith(".jsonl")
    )
    for path in islice(paths, most):
        try:
            if start := _start_folder(path):
                yield path, start
        except _UnwrittenError:
            reading.size(path)  # So that the reading goes stale once it is written.


@lru_cache(maxsize=2 * _ALL_SESSIONS)
def _start_folder(path: Path) -> str:
    """It is "" for a subagent. The first record goes on to hold the whole system prompt."""
    head = (start_of(path, _HEAD_BYTES) or b"").partition(b"\n")[0]
    if (found := _START_FOLDER.search(head)) is None:
        raise _UnwrittenError
    start = json_or_none(found[1].decode("utf-8", "replace")) or ""
    is_usable = is_path(start) and Path(start).is_absolute() and not _SPAWNED.search(head)
    return start if is_usable else ""
