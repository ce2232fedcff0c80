"""How far along some text is: finished, logged, kept for reference, or still being worked on."""

import re
from enum import StrEnum
from functools import lru_cache

from ...language import headings
from ...model.blocks import Block, without_marker
from ...model.patterns import lazy
from ...model.protocol import Part, part_titled
from ..classifying.cues import DATE

_OPENING = 80
_DONE = lazy(
    r"[\s*|]*(?:\[[xX]\]|[✅✔✓☑]|~~|(?:DONE|FIXED|RESOLVED|FATTO)\b|(?:Done|Fixed|Fatto)\**:|已完成)"
)
_OPEN = lazy(r"[\s*]*(?:\[ \]|[⏳🚧☐]|(?:TODO|WIP|NEXT)\b|待办)")
_DAY = lazy(
    r"(?:0\d|1[0-2])-[0-3]\d\b(?![-.]\d)|[0-3]?\d/[0-3]?\d(?:/\d{2,4})?\s*(?:$|[:：—–(（])"
    r"|\d{4} ?年|sessione? #?\d",
    re.IGNORECASE,
)


class Stage(StrEnum):
    """In the order in which text leaves the prompt."""

    FINISHED = "finished"
    LOG = "log"
    REFERENCE = "reference"
    CURRENT = "current"


def stage_of(block: Block, is_titled: bool) -> Stage:
    """`is_titled` says that the outermost heading names the file, and so says nothing of this."""
    opening = without_marker(block.text)[:_OPENING]
    if _OPEN.match(opening):
        return Stage.CURRENT
    headed = next(filter(None, map(_of_heading, reversed(block.headings[is_titled:]))), None)
    if headed is Stage.LOG or (headed is not Stage.CURRENT and opens_with_date(opening)):
        return Stage.LOG
    return Stage.FINISHED if _DONE.match(opening) else headed or Stage.REFERENCE


def opens_with_date(text: str) -> bool:
    bare = text.lstrip("*_[(（【 ")
    return bool(DATE.match(bare) or _DAY.match(bare))


@lru_cache(maxsize=4096)
def _of_heading(title: str) -> Stage | None:
    title = title[:_OPENING]
    if opens_with_date(title) or headings.LOG.search(title):
        return Stage.LOG
    if headings.CURRENT.search(title) or part_titled(title) is Part.GAPS:
        return Stage.CURRENT
    # "Panel architecture (phase 2 complete)" is still about the architecture.
    return Stage.FINISHED if headings.FINISHED.search(re.split("[(（]", title)[0]) else None
