"""Writes that stay out of the history: a settings file, which may hold keys, and a first file."""

import contextlib
import os
import secrets
from pathlib import Path

from ...model.change import Edit
from ...model.errors import RefusedError, StaleError
from ...model.paths import real_path
from ...model.text.three_way import Merged
from . import system
from .attempt import remove_if_empty
from .slot import Slot
from .trail import TEMPORARY_PREFIX, Trail


def create(path: Path, data: bytes) -> bool:
    """False if anything, even a link to nothing, has that name by then."""
    staged = path.with_name(f"{TEMPORARY_PREFIX}{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            system.stage(staged, data, None, None)
            system.create(staged, path)
        except FileExistsError:
            return False
        finally:
            system.remove(staged)
        system.sync_folders([path.parent])
    except OSError as error:
        raise _refusal(path, error) from error
    return True


def write(edit: Edit, *, vacate: bool = False) -> None:
    """Refused if the file is no longer what the edit was made from. A link is written through."""
    target = real_path(edit.path)
    slot = Slot(edit, Trail(target, secrets.token_hex(8)), _never_merge)
    try:
        with system.folders_locked([target]):
            if target.exists() and not os.access(target, os.W_OK):
                raise RefusedError(f"{edit.path} is read-only.", "Nothing was written.")
            _write_or_revert(slot)
            system.sync_folders([target.parent])
    except StaleError as error:
        raise StaleError(f"{edit.path} has changed since it was read.", "Try again.") from error
    except OSError as error:
        raise _refusal(edit.path, error) from error
    if vacate and edit.after is None:
        remove_if_empty([edit.path.parent])


def _write_or_revert(slot: Slot) -> None:
    try:
        slot.stage()
        slot.write()
    except BaseException:
        # Should this fail too, what came out stays beside the file, since no history has it.
        slot.mend()
        slot.revert()
        _clear(slot.trail)
        raise
    _clear(slot.trail)


def _clear(trail: Trail) -> None:
    with contextlib.suppress(OSError):
        for file in trail.files():
            system.remove(file.path)


def _never_merge(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """A merge by line can break JSON."""
    return Merged(theirs, clean=False)


def _refusal(path: Path, error: OSError) -> RefusedError:
    return RefusedError(f"Could not write {path}: {error.strerror}.", "Nothing was written.")
