"""Finding LingTai networks and the agents in them."""

from pathlib import Path

from ..base import Search
from .layout import NETWORK_NAME, Layout
from .memory import LingTaiMemory
from .network import is_agent, members


def find(search: Search) -> list[LingTaiMemory]:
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
    return [
        LingTaiMemory(member.home, search.places)
        for network in dict.fromkeys(networks)
        for member in members(reading, network)
    ]


def _children(folder: Path) -> list[Path]:
    """Listed past the reading, so that a whole project is not watched."""
    try:
        return [child for child in folder.iterdir() if Layout(child).manifest.is_file()]
    except OSError:
        return []
