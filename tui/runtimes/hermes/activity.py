"""What the agent's tool calls show: its pace, the skills that it read, and where it looked."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from ...model.quick import dataclass
from ...model.telemetry import Visit
from ..files import dig, json_or_none
from ..logs import moment

#: A row of the database. It is foreign: any column may be missing, or of any type.
Row = dict[str, Any]


@dataclass(frozen=True)
class Activity:
    calls: Mapping[date, int]
    skills_read: Mapping[str, float]
    """When each was last read, by its name."""
    visits: tuple[Visit, ...]
    is_partial: bool


def activity_of(replies: Sequence[Row], own: Collection[object], *, is_partial: bool) -> Activity:
    """`replies` come oldest first. Only those of the `own` sessions were sent the memory."""
    calls: Counter[date] = Counter()
    read: dict[str, float] = {}
    visits: list[Visit] = []
    for reply in replies:
        if (time := moment(reply["timestamp"])) is None:
            continue
        calls.update([date.fromtimestamp(time)] * (reply["session_id"] in own))
        for name, arguments in tool_calls(reply):
            if name == "skill_view" and (skill := dig(arguments, "name", expect=str)):
                read[skill.rpartition("/")[2]] = time
            elif name == "web_search" and (query := dig(arguments, "query", expect=str)):
                visits.append(Visit(time, query=query))
            elif name in ("web_extract", "browser_navigate"):
                urls = dig(arguments, "urls", expect=list) or [dig(arguments, "url", expect=str)]
                visits += (Visit(time, url=url) for url in urls if url and isinstance(url, str))
    return Activity(calls, read, tuple(visits), is_partial)


def tool_calls(message: Row) -> Iterator[tuple[str, object]]:
    listed = json_or_none(text) if (text := dig(message, "tool_calls", expect=str)) else None
    for call in listed if isinstance(listed, list) else ():
        function = dig(call, "function", expect=dict) or dig(call, expect=dict) or {}
        given = function.get("arguments")
        yield str(function.get("name")), json_or_none(given) if isinstance(given, str) else given
