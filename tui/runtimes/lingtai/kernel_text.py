"""The kernel's own part of a catalog: its preamble, and the skills that it ships.

Neither is on disk until an agent has loaded it. Another agent of the network that runs the same
release has the same text, so it is borrowed from there.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ..reading import Reading
from .layout import Layout
from .profile import Profile

_MOST_LENDERS = 8


class KernelText:
    def __init__(
        self,
        reading: Reading,
        layout: Layout,
        profile: Profile,
        neighbours: Sequence[Path],
        profile_of: Callable[[Reading, Layout], Profile],
    ) -> None:
        self._reading, self._layout, self._profile = reading, layout, profile
        self._neighbours, self._profile_of = neighbours, profile_of

    def preamble(self, section: str) -> str:
        language = self._profile.settings.language
        preambles = (
            profile.mirror.preamble(section)
            for _, profile in self._sources()
            if profile.settings.last_language == language
        )
        return next(filter(None, preambles), "")

    def built_in_skills(self) -> Path | None:
        folders = (layout.built_in_skills for layout, _ in self._sources())
        return next((folder for folder in folders if self._reading.folders(folder)), None)

    def _sources(self) -> Iterator[tuple[Layout, Profile]]:
        own = self._profile.kernel
        if not own.is_upgraded:
            yield self._layout, self._profile
        for home in self._neighbours[:_MOST_LENDERS]:
            if home != self._layout.home:
                read = partial(self._lender, home)
                layout, profile = self._reading.part(("lender", home), read, shared=True)
                other = profile.kernel
                is_alike = other.release is own.release and own.version in ("", other.version)
                if is_alike and not other.is_upgraded and other.notice == own.notice:
                    yield layout, profile

    def _lender(self, home: Path, reading: Reading) -> tuple[Layout, Profile]:
        layout = Layout.found_at(home)
        return layout, self._profile_of(reading, layout)
