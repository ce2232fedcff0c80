"""Keeping the history within its age and its size."""

import time

from ..model.limits import Retention
from ..model.times import DAY
from .database import Database
from .tables.alerts import IS_OPEN
from .tables.blobs import Blobs
from .tables.history import History
from .tables.submissions import Submissions

#: Each agent keeps this many of its latest operations, whatever their age and size.
SPARED = 20
# Pruning goes a little further than it must, so that it is seldom needed.
_HEADROOM = 0.9
_PRUNABLE = f"""
SELECT id, time, id IN (
    SELECT operation FROM alert_operations JOIN alerts ON alerts.id = alert WHERE {IS_OPEN}
    UNION SELECT overwritten FROM alerts WHERE overwritten IS NOT NULL AND {IS_OPEN}
) AS is_alerted
FROM (
    SELECT id, time, unfinished, row_number() OVER (PARTITION BY agent ORDER BY id DESC) AS place
    FROM operations
)
WHERE place > ? AND unfinished IS NULL ORDER BY is_alerted, id
"""


def prune(database: Database, policy: Retention) -> None:
    """The oldest operations go first, and those under an open alert last and only for size."""
    oldest_kept, limit = time.time() - policy.days * DAY, policy.megabytes * 10**6
    Submissions(database).prune(oldest_kept, is_large=database.used_bytes() > limit)
    first = database.sql.execute("SELECT time FROM operations ORDER BY id LIMIT 1").fetchone()
    is_large = database.used_bytes() > limit
    if not first or not (is_large or first[0] < oldest_kept):
        return
    rows = database.sql.execute(_PRUNABLE, (SPARED,)).fetchall()
    expired = {number for number, when, alerted in rows if when < oldest_kept and not alerted}
    rest = [number for number, _, _ in rows if number not in expired] if is_large else []
    _drop(database, sorted(expired))
    step = len(rest) // 20 + 1
    while rest and database.used_bytes() > limit * _HEADROOM:
        _drop(database, rest[:step])
        del rest[:step]
    if database.path.stat().st_size > max(limit, database.used_bytes()) / _HEADROOM:
        database.compact()


def _drop(database: Database, operations: list[int]) -> None:
    if operations:
        history = History(database)
        for number in operations:
            history.discard(number)
        database.sql.execute(
            "DELETE FROM alerts WHERE id NOT IN (SELECT alert FROM alert_operations)"
        )
        Blobs(database).drop_unused()
