"""Moments as people say them."""

from datetime import date, datetime

from .present import is_within, periods_since
from .visible import counted

DAY = 86_400
#: Name, length, and how many seconds must have passed before it is used.
_UNITS = (
    ("year", 365 * DAY, 730 * DAY),
    ("day", DAY, DAY),
    ("hour", 3600, 3600),
    ("minute", 60, 60),
)


def ago(moment: float) -> str:
    number, unit = _age(moment)
    return f"{counted(number, unit)} ago" if unit else "just now"


def short_age(moment: float) -> str:
    number, unit = _age(moment)
    return f"{number}{unit[0]}" if unit else "now"


def clock(moment: float) -> str:
    """As much of a moment as it takes to place it."""
    when = datetime.fromtimestamp(moment)
    days = (date.today() - when.date()).days
    if days < 7:
        return f"{when:%H:%M}" if days < 1 else f"{when:%a}"
    return f"{when.day} {when:%b}" if days < 300 else f"{when:%b %Y}"


def iso(moment: float | None) -> str | None:
    if moment is None:
        return None
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds")


def _age(moment: float) -> tuple[int, str]:
    for name, length, least in _UNITS:
        if not is_within(least, moment):
            return periods_since(moment, length), name
    return 0, ""
