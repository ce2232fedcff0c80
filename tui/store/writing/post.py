"""Leaving a message where an agent's runtime looks for one."""

import contextlib
import os
import secrets
import time
from itertools import takewhile
from pathlib import Path

from ...model.errors import RefusedError
from ...model.paths import real_path
from ...model.telling import Letter
from . import system
from .trail import TEMPORARY_PREFIX

#: How long a running agent gets to take the message that is in the way.
PATIENCE_SECONDS = 2.5
_PAUSE_SECONDS = 0.1


def post(letter: Letter) -> bool:
    """It appears whole or not at all, and replaces nothing. False if it is waiting already."""
    path, name = letter.path, letter.to.name
    if not (folder := real_path(path.parent)).is_relative_to(real_path(letter.to.home)):
        raise RefusedError(f"{name}'s inbox is a link that leads out of its folder, to {folder}.")
    if _holds(path, letter.data):
        return False
    missing = list(takewhile(lambda parent: not os.path.lexists(parent), path.parents))
    if letter.to.home in missing:
        raise RefusedError(f"{name}'s folder is gone.")
    staged = path.with_name(f"{TEMPORARY_PREFIX}{secrets.token_hex(6)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        system.stage(staged, letter.data, None, None)
        _move_in(staged, letter)
    except OSError as error:
        raise RefusedError(f"Can't write {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            system.remove(staged)
            for made in missing:
                made.rmdir()  # Fails, as it should, once it holds the message.
    return True


def _move_in(staged: Path, letter: Letter) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return system.create(staged, letter.path)
        except FileExistsError:
            if time.monotonic() >= deadline:
                raise RefusedError(
                    f"{letter.to.name} has not yet read another message, in {letter.path}.",
                    "That one is left as it is. Try again once it has been taken.",
                ) from None
        time.sleep(_PAUSE_SECONDS)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.lstat().st_size == len(data) and system.read_settled(path) == data
    except OSError:
        return False
