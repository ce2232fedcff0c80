"""The tokenizer that the meters use, with its cache of counts."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..cache import path_for, stamp
from . import vocabulary
from .exact import Exact
from .kept import KeptCounts
from .recent import Recent

if TYPE_CHECKING:
    from subprocess import Popen

ESTIMATE = "estimate"


class Counter:
    """Safe to call from any thread."""

    def __init__(
        self,
        name: str,
        count: Callable[[str], int],
        unknown_bytes: Callable[[str], int] = len,
        is_ready: Callable[[], bool] = lambda: True,
    ) -> None:
        self.name = name
        self.exact = name != ESTIMATE
        self._count, self._unknown_bytes, self._is_ready = count, unknown_bytes, is_ready
        self._counts = Recent()

    @property
    def is_ready(self) -> bool:
        return self._is_ready()

    def count(self, text: str) -> int:
        if not text:
            return 0
        if (tokens := self._counts.get(key := hash(text) + len(text))) is None:
            self._counts.put(key, tokens := self._count(text))
        return tokens

    def unknown_bytes(self, text: str) -> int:
        """How much of it has never been counted."""
        is_known = not text or self._counts.get(hash(text) + len(text)) is not None
        return 0 if is_known else self._unknown_bytes(text)


class CounterSource:
    """Gives the estimate until the wanted vocabulary is in the cache."""

    def __init__(
        self,
        wanted: str,
        cache: Path,
        may_download: bool,
        kept: str | None = None,
        subject: str = "",
    ) -> None:
        """`cache` is tiktoken's. `kept` is ours, where each `subject` has its own counts."""
        self.wanted = wanted
        self._cache, self._kept, self._subject = cache, kept, subject
        self._is_keeping = True
        self._exact = Exact(wanted, cache, kept)
        self._counts = priced = KeptCounts(_hundredths, _estimator, self._path_for(ESTIMATE))
        self._counter = Counter(
            ESTIMATE, lambda text: round(priced.count(text) / 100), priced.unknown_bytes
        )
        self._download: Popen[bytes] | None = None
        if wanted != ESTIMATE:
            vocabulary.check_name(wanted)
            if not self._load() and may_download:
                self._download = vocabulary.start_download(wanted, cache)

    def current(self) -> Counter:
        if self._download is not None and self._download.poll() is not None:
            self._download = None
            self._load()
        return self._counter

    def method(self) -> str:
        """How far the figures can be trusted, in a sentence or two."""
        if self.current().exact:
            return (
                f"Counted with {self.wanted}. A model with another tokenizer, such as Claude, "
                "whose own is not public, counts the same text differently."
            )
        if self.wanted == ESTIMATE:
            return "Figures marked ≈ are estimates of o200k_base."
        cause = "is being downloaded" if self._download else "has not been downloaded"
        return f"Figures marked ≈ are estimates: the {self.wanted} vocabulary {cause}."

    def keep(self) -> None:
        """Save the new counts for the next run."""
        if self._is_keeping:
            self._counts.keep()

    def stop_keeping(self) -> None:
        self._is_keeping = False

    def spare_other_threads(self) -> None:
        """From now on, count much text slowly rather than stop them to load tiktoken."""
        self._exact.may_block = False

    def _load(self) -> bool:
        if self.wanted in vocabulary.INDEXED:
            if vocabulary.is_intact(self.wanted, self._cache, self._kept):
                exact, path = self._exact, self._path_for(self.wanted)
                self._counts = kept = KeptCounts(exact.count, exact.edition, path)
                self._counter = Counter(self.wanted, kept.count, kept.unknown_bytes, exact.is_ready)
        elif encoding := vocabulary.load(self.wanted, self._cache):
            from .merging import by_tiktoken

            self._counter = Counter(self.wanted, lambda text: by_tiktoken(encoding, text))
        return self._counter.exact

    def _path_for(self, name: str) -> str | None:
        return path_for(self._kept, "counts", (name, self._subject)) if self._kept else None


def _hundredths(text: str) -> int:
    from .estimate import hundredths

    return hundredths(text)


def _estimator() -> object:
    """Differs after any change to the estimate's code or weights."""
    return sorted(stamp(path.stat()) for path in Path(__file__).parent.glob("estimate*"))
