"""A change that version 0.1.0 left unfinished: a bare token, and two temporary names a file."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...model.change import Edit
from . import system
from .intent import Intent
from .trail import Kind, Trail, Way


def adopt(token: str, agent: str, edits: Sequence[Edit]) -> Intent:
    """Give its files the names that say how far it got. This can be cut short and run again."""
    paths = [str(edit.path) for edit in edits]
    intent = Intent(token, agent, paths, [os.path.realpath(path) for path in paths])
    for edit, trail in zip(edits, intent.trails, strict=True):
        _rename(edit, trail)
    return intent


def _rename(edit: Edit, trail: Trail) -> None:
    new, old = (Path(f"{trail.stem}{kind}.tmp") for kind in ("new", "old"))
    if edit.before is None and not trail.files():
        is_made = system.is_same(new, trail.target) or not new.exists()
        if is_made and system.read_settled(trail.target) == edit.after:
            trail.next(Way.IN, Kind.NONE).path.touch()
    if system.is_same(old, trail.target):
        system.remove(old)
    elif old.exists():
        system.move(old, trail.next(Way.IN, Kind.OLD).path)
    if (data := system.read_settled(new)) is not None:
        if (edit.after or b"").startswith(data) and data != edit.before:
            system.remove(new)
        else:
            is_first = edit.before is not None and not trail.files()
            system.move(new, trail.next(Way.IN, Kind.OLD if is_first else Kind.SPARE).path)
