"""Answering one call of the hook. Most have no news, and find that out without reading memory."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..places import Places
from ..runtimes.claude_code.event import Event, parse_event
from ..store.told import Told, ToldFolder

if TYPE_CHECKING:
    from .news import Audience

_OLDEST_NEWS = 7 * 86_400
#: A file written this recently may be written again within the same tick of its clock.
_UNSETTLED_SECONDS = 2


class Late(BaseException):
    """The hook's time is up. No `except Exception` on the way may stop it."""


def answer(
    data: bytes, folder: Path | None, name: str | None = None, tokenizer: str | None = None
) -> str:
    """What to tell the agent whose runtime sent `data`. Each thing is told once; "" for nothing."""
    began = time.time()
    if (event := parse_event(data, os.environ)) is None:
        return ""
    places = Places.at(folder or event.folder or Path())
    records, session = ToldFolder(places.state), f"{event.session} {name} {places.start}"
    told = records.get(session)
    if told and told.stamps and not event.is_start and _stamps(told.stamps) == told.stamps:
        return ""

    from .news import Audience

    if not (audience := Audience(places, name, tokenizer)):
        return ""
    with records.turn(session, Late) as is_ours:
        # A second hook, started with this one, is answering or has just done so.
        if not is_ours or records.get(session) != told:
            return ""
        return _tell(audience, event, records, session, began)


def _tell(
    audience: "Audience", event: Event, records: ToldFolder, session: str, began: float
) -> str:
    from .wording import worded

    # A new session has loaded what the earlier ones were told of.
    heard = max((records.get(key) or Told()).until for key in audience.keys)
    told = records.get(session) or Told(heard)
    news = audience.news(max(told.until, began - _OLDEST_NEWS))
    stamps = _stamps(audience.sources, began - _UNSETTLED_SECONDS) if news.is_whole else {}
    try:
        records.put(session, Told(news.until, [*news.breaches], stamps, began))
        for key in audience.keys if news.until > heard else ():
            records.put(key, Told(news.until))
    except OSError:
        if not event.is_start:
            return ""  # Or it would be said again before every prompt.
    if event.is_start:
        records.prune()
    if not event.has_reloaded:
        unheard = {key: each for key, each in news.breaches.items() if key not in told.breaches}
        news = replace(news, breaches=unheard)
    return worded(news, has_reloaded=event.has_reloaded)


def _stamps(paths: Iterable[Path | str], settled: float = float("inf")) -> Mapping[str, str]:
    """Empty if any was written after `settled`."""
    stamps = {}
    for path in map(str, paths):
        try:
            found = os.stat(path)
        except OSError:
            stamps[path] = ""
            continue
        if max(found.st_mtime, found.st_ctime) > settled:
            return {}
        stamps[path] = f"{found.st_ino} {found.st_size} {found.st_ctime_ns}"
    return stamps
