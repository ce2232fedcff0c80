"""What is an agent's own memory, as opposed to what its text or its links merely lead to."""

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path

from .paths import real_path
from .quick import dataclass


@dataclass(frozen=True, slots=True)
class Bounds:
    places: Mapping[Path, Path] = field(default_factory=dict)
    """Folders and files, with where each should really be. A link may not lead out of one."""
    fixed: frozenset[Path] = frozenset()
    """Files that the runtime loads by name. People keep them in dotfiles, so each may be a link."""

    @classmethod
    def below(cls, base: Path, *paths: Path) -> "Bounds":
        """Links on the way to `base` are the person's own. Those below it are not trusted."""
        real = real_path(base)
        return cls({path: real / path.relative_to(base) for path in paths})

    def holds(self, path: Path, real: Path) -> bool:
        """A link to another kind of file, or to a README, never leads to memory."""
        if real.name != path.name and (
            real.suffix.lower() != path.suffix.lower() or real.stem.lower() == "readme"
        ):
            return False
        places = filter(None, map(self.places.get, (path, *path.parents)))
        return path in self.fixed or any(map(real.is_relative_to, places))

    def __or__(self, other: "Bounds") -> "Bounds":
        return Bounds({**self.places, **other.places}, self.fixed | other.fixed)
