"""Profiles are chosen on the command line, so the meters can only say what one would change."""

from collections.abc import Iterator

from ...model.visible import excerpt
from ..reading import Reading
from .home import Home
from .settings import CONFIG_NAME, Settings

_ENDING = f".{CONFIG_NAME}"


def profiles(reading: Reading, home: Home) -> Iterator[tuple[str, Settings]]:
    if home.folder is None:
        return
    for name in reading.listing(home.folder):
        if name.endswith(_ENDING):
            settings = home.settings.with_file(reading, home.folder / name)
            yield excerpt(name.removesuffix(_ENDING), 40), settings
