"""What a source of file events provides, and the one that works on every system."""

import threading
from collections.abc import Collection, Generator
from typing import NamedTuple


class Batch(NamedTuple):
    """Some events, by their real paths. One with none says that time has passed."""

    paths: set[str]
    gone: set[str]
    is_whole: bool = True
    """False if some were lost."""


class Source:
    """Events from watchfiles, which looks for them every 10 ms."""

    # Each folder takes one of the user's watches. The rescan covers any beyond these.
    most_folders = 2000
    watches_for_missing = False
    """Whether it can afford to watch a folder, such as the home, for a name that may appear."""

    def __init__(self) -> None:
        self.interrupted = threading.Event()

    def interrupt(self) -> None:
        """End the batches, from any thread."""
        self.interrupted.set()

    def hears_all(self, folders: Collection[str]) -> bool:
        """Whether every change in these is sure to send an event."""
        return False

    def batches(
        self, folders: Collection[str], busy: Collection[str], seconds: float
    ) -> Generator[Batch, None, None]:
        """Events in the `busy` ones may wait for some `seconds`. The first batch comes at once."""
        from watchfiles import Change, watch

        for changes in watch(
            *folders,
            *busy,
            watch_filter=None,
            step=10,
            debounce=100,
            recursive=False,
            stop_event=self.interrupted,
            rust_timeout=50,
            yield_on_timeout=True,
            raise_interrupt=False,
            # Each of these has an environment variable, which would print, poll or hide errors.
            debug=False,
            force_polling=False,
            ignore_permission_denied=False,
        ):
            gone = {path for kind, path in changes if kind is Change.deleted}
            yield Batch({path for _, path in changes}, gone)
