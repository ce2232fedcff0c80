"""The outside operations that wait for a review.

Each has a mark among the standings of notes. An operation that decides it removes the mark in
the same transaction as its write, and undoing that operation puts the mark back.
"""

import json
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice

from ...model.history.rewrite import MARK_PREFIX, Rewrite, mark_of
from ..database import Database
from .alerts import Alerts
from .history import History

_WAITING = """SELECT block, standing FROM notes WHERE block GLOB ?
    AND block NOT IN (SELECT subject FROM rejections WHERE subject GLOB ?1)"""
_WAITING_AMONG = """SELECT block, standing FROM json_each(?)
    CROSS JOIN notes ON block > value AND block < value || '~'
    WHERE NOT EXISTS (SELECT 1 FROM rejections WHERE subject = block)"""
#: An operation, a queue and a gist.
_Mark = tuple[int, str, str]
_Known = tuple[object, Rewrite]


class Rewrites:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql
        self._history, self._alerts = History(database), Alerts(database)
        self._known: dict[str, dict[_Mark, _Known]] = {}

    def add(self, operation: int, queue: str, gist: str) -> None:
        row = mark_of(operation, queue), gist
        self._sql.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", row)

    def gists(self, operations: Iterable[int]) -> dict[int, list[str]]:
        """For those that wait, what each lost, in a few words for each queue, the pad's first."""
        starts = json.dumps([mark_of(number, "") for number in operations])
        found: dict[int, list[str]] = {}
        for number, _, gist in reversed(_parsed(self._sql.execute(_WAITING_AMONG, (starts,)))):
            found.setdefault(number, []).append(gist)
        return {number: gists for number, gists in found.items() if self._stands(number)}

    def waiting(
        self, agent: str, agents: Collection[str], at_each_end: int | None = None
    ) -> tuple[Rewrite, ...]:
        """Oldest first. One in a shared file goes to only one of the `agents` that are open.

        With `at_each_end`, only so many of the oldest and of the newest.
        """
        is_own, marks = partial(self._is_own, agent, agents), self._marks()
        own = [*islice(filter(is_own, marks), at_each_end)]
        if len(own) == at_each_end:
            later = marks[marks.index(own[-1]) + 1 :]
            own += sorted(islice(filter(is_own, reversed(later)), at_each_end))
        known = self._known.pop(agent, {})
        self._known[agent] = {mark: self._rewrite(*mark[:2], known.get(mark)) for mark in own}
        return tuple(rewrite for _, rewrite in self._known[agent].values())

    def are_more_than(self, number: int, agent: str, agents: Collection[str]) -> bool:
        own = filter(partial(self._is_own, agent, agents), self._marks())
        return next(islice(own, number, None), None) is not None

    def _marks(self) -> list[_Mark]:
        return _parsed(self._sql.execute(_WAITING, (f"{MARK_PREFIX}*",)))

    def _is_own(self, agent: str, agents: Collection[str], mark: _Mark) -> bool:
        return self._history.owner(mark[0], agents) == agent and self._stands(mark[0])

    def _stands(self, operation: int) -> bool:
        is_gone = not self._history.has(operation) or self._history.is_undone(operation)
        return not is_gone and not self._alerts.is_dismissed(operation)

    def _rewrite(self, number: int, queue: str, known: _Known | None) -> _Known:
        """The same object for as long as it holds, since what is worked out from it is cached."""
        history = self._history
        facts = history.fingerprint(number), self._alerts.of_loss(number)
        if known and known[0] == facts:
            return known
        operation = history.get(number)
        saved = -operation.description.prompt_delta
        change, action = history.change(number), operation.description.action
        return facts, Rewrite(number, operation.time, queue, change, saved, facts[1], action)


def _parsed(rows: Iterable[tuple[str, str]]) -> list[_Mark]:
    return sorted((int(mark.split(":")[1]), mark.split(":")[2], gist) for mark, gist in rows)
