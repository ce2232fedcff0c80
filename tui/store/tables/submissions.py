"""The rewrites that were proposed to the person, and what was decided.

An operation that approves one sets its mark among the standings of notes, in the same transaction
as its write. So a kill can't leave a rewrite applied and still waiting.
"""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import replace

from ...model.history.submission import MARK_PREFIX, Outcome, Submission
from ..database import Database
from ..decided import COLUMNS, submission_from, submissions_of
from .blobs import Blobs

#: One without its texts is closed for good.
_IN_QUEUE = "(outcome IN ('waiting', 'outdated') AND new IS NOT NULL)"
_APPROVALS = """SELECT number, id, operations.time, operations.via FROM submissions
    JOIN notes ON block = ?1 || number
    JOIN operations ON instr(operations.notes, json_quote(block)) AND unfinished IS NULL
    WHERE operation IS NULL AND undoes IS NULL"""


class Submissions:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql
        self._blobs = Blobs(database)

    def add(self, new: Submission) -> Submission:
        key, path, target = os.fsencode(new.agent), bytes(new.path), bytes(new.target)
        told = " ".join(new.ids), key, new.queue, path, target, new.reason, new.by
        cursor = self._sql.execute(
            "INSERT INTO submissions (ids, agent, queue, path, target, reason, drafter, proposed,"
            " time, base, new) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*told, new.proposed, new.time, self._blobs.put(new.base), self._blobs.put(new.new)),
        )
        assert cursor.lastrowid
        return replace(new, number=cursor.lastrowid)

    def agents(self) -> set[str]:
        """Those for which anything was submitted."""
        rows = self._sql.execute("SELECT DISTINCT agent FROM submissions")
        return {os.fsdecode(agent) for (agent,) in rows}

    def of(self, agent: str) -> list[Submission]:
        return submissions_of(self._sql, agent)

    def in_queue(self, agent: str) -> list[Submission]:
        """Oldest first, with their texts."""
        self.note_approvals()
        query = f"SELECT base, new, {COLUMNS} FROM submissions WHERE agent = ? AND {_IN_QUEUE}"
        rows = self._sql.execute(f"{query} ORDER BY number", (os.fsencode(agent),)).fetchall()
        get = self._blobs.get
        return [
            replace(submission_from(row), base=get(base) or b"", new=get(new) or b"")
            for base, new, *row in rows
        ]

    def note_approvals(self) -> None:
        """The history has their texts from here on."""
        for number, operation, when, via in self._sql.execute(
            _APPROVALS, (MARK_PREFIX,)
        ).fetchall():
            self._set(number, outcome=Outcome.APPROVED, operation=operation, time=when, via=via)
            self._set(number, base=None, new=None)

    def decide(self, number: int, outcome: Outcome, remark: str = "", via: str = "") -> None:
        self._set(number, outcome=outcome, remark=remark, via=via, time=time.time())

    def close(self, number: int, remark: str) -> None:
        self.decide(number, Outcome.OUTDATED, remark)
        self._set(number, base=None, new=None)
        self._blobs.drop_unused()

    def drop_texts(self, contents: Sequence[str]) -> None:
        """For a purge. Approving one afterwards would write the purge's mark into a memory."""
        held = "(SELECT value FROM json_each(?1))"
        query = f"SELECT number, {_IN_QUEUE} FROM submissions WHERE base IN {held} OR new IN {held}"
        for number, is_in_queue in self._sql.execute(query, (json.dumps(contents),)).fetchall():
            if is_in_queue:
                self.decide(number, Outcome.OUTDATED, "some of its text was purged")
            self._set(number, base=None, new=None)

    def prune(self, oldest_kept: float, is_large: bool) -> None:
        """One that waits stays. For size the others lose their texts, and keep their outcomes."""
        over = "outcome != 'waiting'"
        query = f"DELETE FROM submissions WHERE {over} AND time < ?"
        dropped = self._sql.execute(query, (oldest_kept,)).rowcount
        if is_large:
            query = f"UPDATE submissions SET base = NULL, new = NULL WHERE {over} AND new NOTNULL"
            dropped += self._sql.execute(query).rowcount
        if dropped:
            self._blobs.drop_unused()

    def reopen(self, agent: str, queue: str, number: int | None = None) -> None:
        """Take back a rejection, or all of a queue's. One that has lost its texts is forgotten."""
        which = "agent = ? AND queue = ? AND number = ifnull(?, number) AND outcome = 'rejected'"
        row = os.fsencode(agent), queue, number
        self._sql.execute(f"DELETE FROM submissions WHERE {which} AND new IS NULL", row)
        query = f"UPDATE submissions SET outcome = 'waiting', via = '', time = ? WHERE {which}"
        self._sql.execute(query, (time.time(), *row))

    def add_id(self, number: int, shown: str) -> None:
        query = "UPDATE submissions SET ids = ids || ' ' || ?1 WHERE number = ?2"
        self._sql.execute(f"{query} AND NOT instr(ids, ?1)", (shown, number))

    def set_reason(self, number: int, reason: str) -> None:
        self._set(number, reason=reason)

    def set_remark(self, number: int, remark: str) -> None:
        self._set(number, remark=remark)

    def set_comment(self, number: int, comment: str) -> None:
        self._set(number, comment=comment)

    def _set(self, number: int, **values: object) -> None:
        columns = ", ".join(f"{name} = ?" for name in values)
        query = f"UPDATE submissions SET {columns} WHERE number = ?"
        self._sql.execute(query, (*values.values(), number))
