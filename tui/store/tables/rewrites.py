"""The outside operations that wait for a review.

Each has a mark among the standings of notes. An operation that decides it removes the mark in
the same transaction as its write, and undoing that operation puts the mark back.
"""

from collections.abc import Collection

from ...model.history.rewrite import MARK_PREFIX, Rewrite, mark_of
from ..database import Database
from .alerts import Alerts
from .history import History

_WAITING = """SELECT block, standing FROM notes WHERE block GLOB ?
    AND block NOT IN (SELECT subject FROM rejections WHERE subject GLOB ?1)"""


class Rewrites:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql
        self._history, self._alerts = History(database), Alerts(database)
        self._known: dict[str, tuple[object, Rewrite]] = {}

    def add(self, operation: int, queue: str, gist: str) -> None:
        row = mark_of(operation, queue), gist
        self._sql.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", row)

    def gists(self) -> dict[int, list[str]]:
        """By operation, what it lost, in a few words for each queue, the pad's first."""
        found: dict[int, list[str]] = {}
        for number, _, gist in reversed(self._marks()):
            found.setdefault(number, []).append(gist)
        return found

    def waiting(self, agent: str, agents: Collection[str]) -> tuple[Rewrite, ...]:
        """Oldest first. One in a shared file goes to only one of the `agents` that are open."""
        history = self._history
        own = (m for m in self._marks() if history.owner(m[0], agents) == agent)
        return tuple(self._rewrite(number, queue) for number, queue, _ in own)

    def _marks(self) -> list[tuple[int, str, str]]:
        rows = self._sql.execute(_WAITING, (f"{MARK_PREFIX}*",)).fetchall()
        marks = sorted((int(mark.split(":")[1]), mark.split(":")[2], gist) for mark, gist in rows)
        return [mark for mark in marks if self._stands(mark[0])]

    def _stands(self, operation: int) -> bool:
        history = self._history
        is_gone = not history.fingerprint(operation) or history.is_undone(operation)
        return not is_gone and not self._alerts.is_dismissed(operation)

    def _rewrite(self, number: int, queue: str) -> Rewrite:
        """The same object for as long as it holds, since what is worked out from it is cached."""
        history, mark = self._history, mark_of(number, queue)
        facts = history.fingerprint(number), self._alerts.of_loss(number)
        if mark not in self._known or self._known[mark][0] != facts:
            operation = history.get(number)
            saved = -operation.description.prompt_delta
            change, action = history.change(number), operation.description.action
            rewrite = Rewrite(number, operation.time, queue, change, saved, facts[1], action)
            self._known[mark] = facts, rewrite
        return self._known[mark][1]
