"""Finding the agents of an installation, or a workspace that lies by itself."""

from collections.abc import Iterator
from pathlib import Path

from ...model.paths import real_path
from ...places import Places
from ..base import Memory, Rank, Search
from ..reading import Reading
from .home import RUNTIME, STATE_NAME, VARIABLES, WORKSPACE, Home, Installation, config_in
from .marks import has_files, is_workspace
from .settings import Settings, home_folder, named_by

#: In a project that is not its workspace, it follows the agents that are the project's own.
_VISITING = Rank.INSTRUCTIONS_ONLY + 2


def find(search: Search) -> list[Memory]:
    places, reading = search.places, search.reading
    users = Installation.of_user(places, reading)
    search.looked += [
        f"OpenClaw: the workspaces that {users.config} names",
        f"OpenClaw: a workspace or an openclaw.json in {places.start} and above",
    ]
    around = [places.start, *places.start.parents]
    nearby = list(_installations_near(search, around))
    above = (Installation.in_folder(f, reading) for f in around if config_in(f, reading))
    others = {other.state: other for other in (*nearby, *above) if other.state != users.state}
    homes: list[Home] = []
    for installation in (users, *others.values()):
        found = _homes(search, installation, installation is users)
        is_here = any(other.state == installation.state for other in nearby)
        if is_here or any(h.workspace in around or h.works_in in around for h in found):
            homes += found
    taken = {home.workspace for home in homes}
    for folder in around:
        if folder in taken:
            break
        if is_workspace(folder, reading) or f"{RUNTIME}:{folder}" in search.deleted:
            homes[:0] = _of_profile(search, folder) or [_stray(search, folder, users)]
            break
    if homes or not any(map(places.environ.get, VARIABLES)):
        return _memories(homes, places)
    memories = _memories(_homes(search, users, True), places)
    for memory in memories:
        memory.is_last_resort = True
    return memories


def known_places(places: Places, reading: Reading) -> list[Path]:
    """The state folder of each profile leads to all its agents."""
    users = Installation.of_user(places, reading)
    settings = Settings.read(users.config, places, reading)
    workspaces = (home.workspace for home in users.homes(settings, True))
    return [*(w for w in workspaces if has_files(w, reading)), *_profiles(places, reading)]


def _profiles(places: Places, reading: Reading) -> list[Path]:
    home = home_folder(places)
    return [home / name for name in reading.listing(home) if STATE_NAME.fullmatch(name)]


def _of_profile(search: Search, workspace: Path) -> list[Home]:
    """The agents of a profile that is not in use here, if one of them has this workspace."""
    for state in _profiles(search.places, search.reading):
        homes = _homes(search, Installation.in_folder(real_path(state), search.reading), False)
        if any(home.workspace == workspace for home in homes):
            return homes
    return []


def _installations_near(search: Search, around: list[Path]) -> Iterator[Installation]:
    places, reading = search.places, search.reading
    named, upward = named_by("OPENCLAW_STATE_DIR", places), places.upward
    states = [
        folder
        for folder in around
        if STATE_NAME.fullmatch(folder.name)
        or (named and folder == real_path(named))
        or (folder in upward and config_in(folder, reading))
    ]
    # A home folder that is kept in git does not make every folder below it OpenClaw's.
    holders = (f for f in upward if f == places.start or f != places.home)
    states += filter(
        reading.exists, (f / name for f in holders for name in (".openclaw", ".clawdbot"))
    )
    if reading.exists(inner := places.start / WORKSPACE) and is_workspace(inner, reading):
        states.append(places.start)
    for folder in around[:-1]:  # Settings that lie beside a workspace.
        if config_in(folder.parent, reading) and is_workspace(folder, reading):
            states.append(folder.parent)
    return (
        Installation.in_folder(state, reading) for state in dict.fromkeys(map(real_path, states))
    )


def _homes(search: Search, installation: Installation, is_users: bool) -> list[Home]:
    """Settings that came with a clone can't make a folder outside it a workspace."""
    reading, state = search.reading, installation.state
    settings = Settings.read(installation.config, search.places, reading)
    is_in_home = state.parent == real_path(home_folder(search.places))
    is_profile = is_in_home and STATE_NAME.fullmatch(state.name)
    root = search.places.git_root
    clone = root if root and state.is_relative_to(root) else None
    users = Installation.of_user(search.places, reading).state

    def is_within_reach(folder: Path) -> bool:
        return not folder.is_relative_to(users) and (not clone or folder.is_relative_to(clone))

    return [
        home
        for home in installation.homes(settings, is_users)
        if search.once_held(home.pad) or has_files(home.workspace, reading)
        if is_users
        or is_profile
        or home.workspace.is_relative_to(state)
        or home.workspace in search.places.upward
        or (is_within_reach(home.workspace) and is_workspace(home.workspace, reading))
    ]


def _stray(search: Search, workspace: Path, users: Installation) -> Home:
    """It gets the limits that the nearest settings give to a workspace of its name, or to any."""
    reading = search.reading
    near = (workspace, workspace / ".openclaw", workspace.parent, workspace.parent / ".openclaw")
    config = next(filter(None, (config_in(folder, reading) for folder in near)), users.config)
    settings = Settings.read(config, search.places, reading)
    homes = Installation(config.parent, config, config.parent / WORKSPACE).homes(settings, False)
    names = (home.id for home in homes if home.workspace.name == workspace.name)
    is_sole = len(homes) == 1 or config.parent == workspace
    return Home(next(names, homes[0].id if is_sole else workspace.name), workspace, config)


def _memories(homes: list[Home], places: Places) -> list[Memory]:
    """The agent whose workspace this is comes first."""
    if not homes:
        return []
    from .memory import OpenClawMemory  # Most of the package, which few searches need.

    homes = list(dict.fromkeys(homes))
    owners = {home.workspace: home for home in reversed(homes)}
    memories = [OpenClawMemory(home, places, owners[home.workspace] != home) for home in homes]
    start, root = places.start, places.git_root
    own = [m.home.workspace for m in memories if start.is_relative_to(m.home.workspace)]
    nearest = max(own, key=lambda folder: len(folder.parts), default=None)
    is_nested = bool(root and nearest and not nearest.is_relative_to(root))
    is_sent = not own and any(h.works_in and start.is_relative_to(h.works_in) for h in homes)
    for memory in memories:
        memory.rank = _VISITING if is_nested or is_sent else Rank.RESIDENT
        memory.peers = [m for m in memories if m.home.state == memory.home.state]
    memories.sort(key=lambda memory: memory.home.workspace != nearest)
    return [*memories]
