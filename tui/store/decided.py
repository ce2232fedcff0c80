"""What became of submitted proposals. It only reads, and needs neither the lock nor a `Store`."""

import os
import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..model.history.submission import Outcome, Submission

COLUMNS = (
    "number, ids, agent, queue, path, target, reason, drafter, proposed, time,"
    " outcome, remark, comment, via, operation"
)
_FIRST_FORMAT = 5


def decided_since(sql: sqlite3.Connection, agent: str, since: float) -> list[Submission]:
    """Those of an agent that got their outcome after a moment, in that order."""
    found = (s for s in submissions_of(sql, agent) if s.outcome is not Outcome.WAITING)
    return sorted((each for each in found if each.time > since), key=lambda each: each.time)


def submissions_of(sql: sqlite3.Connection, agent: str) -> list[Submission]:
    """Oldest first, without their texts. An older format has none."""
    if sql.execute("PRAGMA user_version").fetchone()[0] < _FIRST_FORMAT:
        return []
    query = f"SELECT {COLUMNS} FROM submissions WHERE agent = ? ORDER BY number"
    rows = sql.execute(query, (os.fsencode(agent),)).fetchall()
    return [_with_undos(sql, submission_from(row)) for row in rows]


def submission_from(row: Any) -> Submission:
    number, ids, agent, queue, path, target, reason, by, proposed, time, outcome, *rest = row
    path, target = (Path(os.fsdecode(name)) for name in (path, target))
    names = tuple(ids.split()), os.fsdecode(agent), queue, path, target
    return Submission(number, *names, reason, by, proposed, time, Outcome(outcome), *rest)


def undo_times(sql: sqlite3.Connection, operation: int) -> list[float]:
    """When it was undone, when that was undone, and so on."""
    query = "SELECT max(id), time FROM operations WHERE undoes = ? AND unfinished IS NULL"
    times = []
    while (undo := sql.execute(query, (operation,)).fetchone())[0] is not None:
        operation = undo[0]
        times.append(undo[1])
    return times


def _with_undos(sql: sqlite3.Connection, submission: Submission) -> Submission:
    if not submission.operation or not (times := undo_times(sql, submission.operation)):
        return submission
    outcome = Outcome.UNDONE if len(times) % 2 else Outcome.APPROVED
    return replace(submission, outcome=outcome, time=times[-1])
