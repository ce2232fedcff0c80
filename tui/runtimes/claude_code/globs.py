"""The patterns of `claudeMdExcludes`, which are matched against whole paths."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...model.paths import LONGEST_PATH

_MOST_ALTERNATIVES = 256


def matches_any(path: Path, patterns: Iterable[str]) -> bool:
    names = path.as_posix().split("/")
    return any(_matches(names, parts) for pattern in patterns for parts in _alternatives(pattern))


@lru_cache(maxsize=256)
def _alternatives(pattern: str) -> list[list[str]]:
    if len(pattern) > LONGEST_PATH:
        return []
    spelled = islice(_without_braces(pattern.replace("[^", "[!")), _MOST_ALTERNATIVES)
    return [alternative.split("/") for alternative in spelled]


def _without_braces(pattern: str) -> Iterator[str]:
    waiting = [pattern]
    while waiting:
        before, closing, after = waiting.pop().partition("}")
        start, opening, choices = before.rpartition("{")
        if opening and closing:
            waiting += (
                start + choice + after for choice in choices.split(",")[:_MOST_ALTERNATIVES]
            )
        else:
            yield before + closing + after


def _matches(names: list[str], parts: list[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}
        if not reached:
            return False
    return len(names) in reached
