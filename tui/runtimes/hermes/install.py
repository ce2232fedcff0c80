"""The Hermes that is installed here, if it can be found. Its source is read, and never run."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...model.paths import real_path
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.telemetry import version_notice
from ...model.visible import excerpt
from ...places import Places
from ..files import dig
from ..reading import Reading
from .home import Home, named_home, usual_home

CHECKED_VERSION = "0.19.0"
_SCANNER = Path("tools", "threat_patterns.py")
_VERSION = lazy(r"^__version__ = \"([^\"]+)\"", re.MULTILINE)


@dataclass(frozen=True)
class Install:
    version: str = ""
    scanner: Path | None = None
    """The module that has the patterns of its threat scan."""

    @property
    def is_later(self) -> bool:
        """Then it is taken to skip a byte-order mark, and to forgive blanks around a `§`."""
        return _numbers(self.version) > _numbers(CHECKED_VERSION)

    @property
    def notice(self) -> str:
        return version_notice("Hermes", self.version, CHECKED_VERSION)


def find_install(home: Home, places: Places, reading: Reading) -> Install:
    source = next((each for each in _sources(places) if os.path.isfile(each / _SCANNER)), None)
    module = reading.file(source / "hermes_cli" / "__init__.py") if source else None
    installed = _VERSION.search(module.text) if module else None
    note = reading.file(home.folder / ".update_check")
    noted = dig(note.json, "ver", expect=str) if note else None
    version = installed[1] if installed else noted or ""
    return Install(excerpt(version, 40), source / _SCANNER if source else None)


def _sources(places: Places) -> Iterator[Path]:
    """Never inside a home that was merely found: a stranger's patterns could run for ever."""
    if chosen := places.variable("SEVENFOLD_HERMES_SOURCE"):
        yield chosen
        return
    yield (named_home(places) or usual_home(places)).root.folder / "hermes-agent"
    for folder in places.environ.get("PATH", "").split(os.pathsep):
        if os.path.isabs(folder) and os.path.isfile(program := Path(folder, "hermes")):
            environment = real_path(program).parent.parent
            with suppress(OSError):
                pythons = (n for n in os.listdir(environment / "lib") if n.startswith("python"))
                yield from (environment / "lib" / name / "site-packages" for name in pythons)
            yield environment.parent


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]+", version)[:3]]
