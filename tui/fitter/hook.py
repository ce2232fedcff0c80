"""Installing and removing Claude Code's hook."""

import contextlib
import os
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

from ..model.errors import RefusedError
from ..places import Places
from ..runtimes.claude_code import hook_entries
from ..runtimes.disk import Disk
from ..runtimes.reading import Reading
from ..store import hollows
from ..store.writing import unrecorded
from .bystanders import Bystanders
from .step import Step, settings_step

_EMPTY_FOLDER = "folder"


def hook_step(
    places: Places, *, install: bool, user: bool = False, agent: str | None = None
) -> Step:
    """Install or remove Claude Code's hook, in the project's local settings or the user's."""
    path, state = hook_entries.settings_path(places, user=user), places.state
    unheard = Bystanders(places).hook_remarks(agent) if install and (agent or not user) else []
    noted = hollows.recall(state, path)
    if install:
        change = hook_entries.install(path, own_program())
        is_bare = os.path.isdir(path.parent) and not Reading(Disk()).listing(path.parent)
        left = {**change.hollows, **({_EMPTY_FOLDER: ""} if is_bare else {})}
        # An entry that is only brought up to date is still to be removed as it was added.
        left = noted if hook_entries.is_installed(path) else left
    else:
        change, left = hook_entries.remove(path, noted), {}

    def write() -> None:
        unrecorded.write(change.edit, vacate=_EMPTY_FOLDER not in noted)
        hollows.keep(state, path, left)

    step = settings_step("hook", change, places.start, write)
    return replace(step, remarks=(*step.remarks, *_other_hook(places, user=not user), *unheard))


def _other_hook(places: Places, *, user: bool) -> list[str]:
    path = hook_entries.settings_path(places, user=user)
    with contextlib.suppress(RefusedError):
        if hook_entries.is_installed(path):
            command = "sevenfold hook remove" + " --user" * user
            return [f"It is installed in {path}, and runs from there until `{command}`."]
    return []


def own_program() -> list[str]:
    """How to run this Sevenfold from anywhere. A link stays: it outlives an upgrade."""
    for path in (sys.argv[0], os.path.join(sysconfig.get_path("scripts"), "sevenfold")):
        if Path(path).stem == "sevenfold" and os.path.isfile(path) and os.access(path, os.X_OK):
            return [Path(os.path.abspath(path)).as_posix()]
    # Without -P, a folder of the project's with our name would be run instead.
    return [Path(sys.executable).as_posix(), "-P", "-m", "sevenfold"]
