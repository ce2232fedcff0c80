"""Which Hermes profiles a start folder leads to."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...model.paths import real_path
from ...model.patterns import lazy
from ...places import Places
from ..base import Memory, Rank, Search
from ..disk import Disk
from ..opening import start_of
from ..reading import Reading
from ..topic_folder import FOLDER_NAME
from .home import HOME_NAME, MEMORIES, STORE_NAMES, Home, lock_of, named_home, own_file, usual_home

#: In a project, it comes after the agents whose memory is the project's own.
_VISITING = Rank.INSTRUCTIONS_ONLY + 5
_DELIMITER = lazy("[\r\n]§[\r\n]".encode())
_SEARCHED_BYTES = 2**16


def find(search: Search) -> list[Memory]:
    places, reading = search.places, search.reading
    named, start = named_home(places), places.start
    machine = named or usual_home(places)
    search.looked.append(f"Hermes: {start / MEMORIES}, {start / HOME_NAME} and the folders above")
    search.looked.append(f"Hermes: a .hermes.md, or a session here in {machine.database}")
    if home := next(_own_homes(search, named), None):
        inside = start.is_relative_to(home.folder)
        # A repository below its home is a project like any other.
        is_own = not (places.git_root and _is_below(places.git_root, home))
        works_in = None if inside and is_own else start
        is_main = is_own if inside else home.folder == real_path(start / HOME_NAME)
        rank = Rank.RESIDENT if is_main else _VISITING
        return _family(search, home, works_in, rank)
    if visitors := _visitors(search, machine):
        return [_memory(each, places, start, _VISITING) for each in visitors]
    found: list[Memory] = []
    if reading.exists(Home.at(start).pad):
        found = [_memory(Home.at(start), places, None, Rank.RESIDENT)]
    elif named and _exists(search, named):
        found = _family(search, named.active(reading), start, Rank.RESIDENT)
    for memory in found:
        memory.is_last_resort = True
    return found


def known_places(places: Places, reading: Reading) -> list[Path]:
    homes = filter(None, (named_home(places), usual_home(places)))
    return [home.folder for home in homes if home.has_files(reading)]


def locks(path: Path) -> list[Path]:
    """For a file that another runtime's agent imports, or links to."""
    reading, places = Reading(Disk()), dict.fromkeys((path, real_path(path)))
    stores = (each for each in places if each.name in STORE_NAMES)
    return [lock_of(each) for each in stores if _is_marked(_holding(each.parent), reading)]


def _memory(home: Home, places: Places, works_in: Path | None, rank: int) -> Memory:
    from .memory import HermesMemory  # Most of the package, which few searches need.

    return HermesMemory(home, places, works_in, rank)


def _working_folders(home: Home, reading: Reading) -> frozenset[Path]:
    from .records import working_folders

    return working_folders(home, reading)


def _own_homes(search: Search, named: Home | None) -> Iterator[Home]:
    """The nearest first."""
    places, reading = search.places, search.reading
    near = places.upward
    for folder in (places.start, *places.start.parents):
        homes = [(Home.at(folder), Home.at(folder) == named)]
        if folder in near:
            homes.append((Home.at(real_path(folder / HOME_NAME)), True))
            homes += [(Home(folder, folder), False)] * (folder.name not in (MEMORIES, FOLDER_NAME))
        for home, is_named in homes:
            if home.key in search.deleted or _is_marked(home, reading, is_named):
                yield home


def _holding(memories: Path) -> Home:
    return Home(memories.parent if memories.name == MEMORIES else memories, memories)


def _is_below(folder: Path, home: Home) -> bool:
    """Among its files, and not among those that it loads."""
    is_loaded = any(map(folder.is_relative_to, (home.memories, home.skills)))
    return home.folder in folder.parents and not is_loaded


def _is_marked(home: Home, reading: Reading, is_named: bool = False) -> bool:
    """Other runtimes have a `memories/MEMORY.md` too, so that alone is no mark."""
    if home.memories == home.folder:
        return _has_entries(home, reading)
    if is_named or home.folder.name == HOME_NAME:
        return home.has_files(reading)
    if home.is_profile and home.has_files(reading) and _is_marked(home.root, reading):
        return True
    if not reading.exists(home.memories):
        return False
    if reading.exists(home.profile) or reading.exists(home.soul) or _has_entries(home, reading):
        return True
    return reading.exists(home.pad) and any(map(reading.exists, (home.config, home.database)))


def _has_entries(home: Home, reading: Reading) -> bool:
    """Its lock file outlasts the delimiter, which goes with the last entry but one."""
    return any(
        reading.exists(lock_of(path)) or _DELIMITER.search(start_of(path, _SEARCHED_BYTES) or b"")
        for path in (home.pad, home.profile)
        if reading.exists(path)
    )


def _exists(search: Search, home: Home) -> bool:
    return home.key in search.deleted or home.has_files(search.reading)


def _family(search: Search, main: Home, works_in: Path | None, rank: int) -> list[Memory]:
    """The other profiles follow it, as its network."""
    others = {home.key: home for home in main.family(search.reading)}
    gone = (Home.at(path.parent) for path in search.deleted_paths)
    others |= {home.key: home for home in gone if home.root == main.root}
    others.pop(main.key, None)
    kin = (home for home in others.values() if _exists(search, home))
    own = [_memory(main, search.places, works_in, rank)]
    return own + [_memory(home, search.places, None, rank + 1) for home in kin]


def _visitors(search: Search, machine: Home) -> list[Home]:
    """The profiles that have worked in this project, or else the one that would."""
    places, reading = search.places, search.reading

    def is_here(folder: Path) -> bool:
        if places.git_root is None:
            return folder == places.start
        return folder.is_relative_to(places.git_root)

    family = machine.family(reading) if reading.exists(machine.root.folder) else []
    found = [home for home in family if any(map(is_here, _working_folders(home, reading)))]
    has_plans = os.path.isdir(places.project / HOME_NAME) and _exists(search, machine)
    if not found and (own_file(places.start, reading) or has_plans):
        return [machine.active(reading)]
    return found
