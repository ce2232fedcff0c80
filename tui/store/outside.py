"""What changed on disk since the last record."""

import os
from pathlib import Path

from ..model.change import Change, Edit
from ..model.snapshot import Snapshot
from .history import History, content_hash
from .ledger import Ledger

# File times are coarser than the clock.
_CLOCK_SLACK_SECONDS = 2


def catch_up(history: History, ledger: Ledger, snapshot: Snapshot) -> Change:
    """Bring the record up to a snapshot, and return the difference. First sight makes none."""
    agent = snapshot.agent.key
    first_seen = history.first_seen(agent)
    known = history.files_of(agent)
    edits, newly_seen = [], set()
    for path, data in snapshot.files.items():
        if known.get(path) == content_hash(data):
            continue
        if last := history.last_seen(path):
            if last[0] != content_hash(data):
                edits.append(Edit(path, history.content(last[0]), data))
        elif first_seen and path not in snapshot.borrowed and _changed_since(path, first_seen):
            edits.append(Edit(path, None, data))
        else:
            newly_seen.add(path)
        if first_seen is None:
            newly_seen.add(path)
        history.see(agent, path, data)
    for path, key in known.items():
        # A file that is merely unpinned or unreadable has not been deleted.
        if key and path not in snapshot.files and not os.path.lexists(path):
            edits.append(Edit(path, history.content(key), None))
            history.see(agent, path, None)
    ledger.add_baseline(note.id for note in snapshot.notes.values() if note.path in newly_seen)
    return Change(tuple(edits))


def _changed_since(path: Path, moment: float) -> bool:
    try:
        return path.stat().st_ctime > moment - _CLOCK_SLACK_SECONDS
    except OSError:
        return True
