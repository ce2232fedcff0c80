"""Walking folders as the client does: hidden names too, in the file system's own order."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..reading import Reading


def markdown_as_found(reading: Reading, folder: Path) -> list[Path]:
    """Every `.md` file below a folder, depth first. The suffix must be in lower case."""
    return list(_walk(reading, folder, set(), 0)) if reading.listing(folder) else []


def markdown_at(reading: Reading, place: Path) -> tuple[Path, list[Path]]:
    """The same for a place that may be a single file, with the folder that names start from."""
    if place.suffix == ".md" and not reading.listing(place):
        return place.parent, [place]
    return place, markdown_as_found(reading, place)


def _walk(reading: Reading, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
    if not reading.may_enter(folder, entered, depth):
        return
    listing = reading.listing(folder)
    try:
        places = {name: place for place, name in enumerate(os.listdir(folder))}
    except OSError:
        places = {}
    for name in sorted(listing, key=lambda name: places.get(name, len(places))):
        if listing[name] and name != ".git":
            yield from _walk(reading, folder / name, entered, depth + 1)
        elif name.endswith(".md"):
            yield folder / name
