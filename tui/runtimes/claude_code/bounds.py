"""Which files are Claude Code's own memory, and which a project or an import only leads to."""

from pathlib import Path

from ...model.bounds import Bounds
from ...model.paths import is_hidden, real_path
from .home import AGENT_MEMORY, LOCAL_AGENT_MEMORY, PROJECT_FOLDER, Home
from .instructions import AGENTS_NAME, LOCAL_NAME, RULES_FOLDER, SHARED_NAME

_KINDS = ("skills", "commands", "agents", RULES_FOLDER)
_OF_OTHERS = ("projects", "plugins", AGENT_MEMORY, LOCAL_AGENT_MEMORY)


def instruction_bounds(home: Home) -> Bounds:
    """All that the client finds by name, whether or not it is there."""
    projects = [inner for folder in home.ancestry for inner in (folder, folder / PROJECT_FOLDER)]
    names = (SHARED_NAME, LOCAL_NAME, AGENTS_NAME)
    holders = (home.managed, home.config, *projects)
    bounds = Bounds(fixed=frozenset(folder / name for folder in holders for name in names))
    for scope in (home.config, *home.project_scopes):
        bounds |= Bounds.below(scope, *(scope / kind for kind in _KINDS))
    return bounds


def owner_of(home: Home, path: Path) -> Path | None:
    """The user's folder or the project, if an imported file is plainly a part of it."""
    project = home.places.project
    for base in (home.config, project / PROJECT_FOLDER, project):
        if path.is_relative_to(base):
            inner = path.relative_to(base)
            is_others = base != project and inner.as_posix().partition("/")[0] in _OF_OTHERS
            return None if is_others or is_hidden(inner) else base
    return None


def is_moved_out(home: Home) -> bool:
    """Checked-in settings come with a clone, so the person may never have chosen this folder."""
    source = home.settings.sources.get("autoMemoryDirectory")
    shared = home.places.start / PROJECT_FOLDER / "settings.json"
    if source != shared or shared.parent == home.config or home.memory.parent == home.own_folder:
        return False
    return home.places.project not in real_path(home.memory).parents
