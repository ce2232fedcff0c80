"""Finding LingTai networks and the agents in them."""

from pathlib import Path

from ...model.paths import is_path
from ...places import Places
from ..base import Memory, Search
from ..files import dig
from ..reading import Reading
from .layout import NETWORK_NAME, Layout
from .roster import agent_key, is_agent, members

#: Where LingTai's own terminal app lists the projects that it has opened.
_REGISTRY = ".lingtai-tui/registry.jsonl"


def find(search: Search) -> list[Memory]:
    reading, start = search.reading, search.places.start
    networks: list[Path] = []
    for folder in search.places.upward:
        search.looked.append(f"LingTai: {folder / NETWORK_NAME}")
        networks.append(folder / NETWORK_NAME)
    networks += (folder for folder in (start, *start.parents) if folder.name == NETWORK_NAME)
    # The kernel does not care what a network's folder is called.
    if is_agent(reading, start, started=True):
        networks.append(start.parent)
    elif any(is_agent(reading, child, started=True) for child in _children(start)):
        networks.append(start)
    rosters = list(filter(None, (members(reading, folder) for folder in dict.fromkeys(networks))))
    if not (rosters or search.deleted):
        return []
    from .memory import LingTaiMemory  # Most of the package, which few searches need.
    from .network import Network

    found = map(Network, rosters)
    memories: list[Memory] = [
        LingTaiMemory(home, search.places, network) for network in found for home in network.homes
    ]
    present = {memory.agent.home for memory in memories}
    for home in search.deleted_paths:
        if home.parent in networks and home not in present and agent_key(home) in search.deleted:
            memories.append(LingTaiMemory(home, search.places, Network([])))
            memories[-1].is_gone = True
    return memories


def known_places(places: Places, reading: Reading) -> list[Path]:
    """The projects that LingTai has on record, and the home folder, if they hold a network."""
    registry = reading.file(places.home / _REGISTRY)
    listed = (dig(line, "path", expect=str) for line in (registry.records() if registry else ()))
    projects = [*(Path(path) for path in listed if path and is_path(path)), places.home]
    return [
        project
        for project in dict.fromkeys(projects)
        if project.is_absolute() and reading.folders(project / NETWORK_NAME)
    ]


def _children(folder: Path) -> list[Path]:
    """Listed past the reading, so that a whole project is not watched."""
    try:
        return [child for child in folder.iterdir() if Layout(child).manifest.is_file()]
    except OSError:
        return []
