"""A thread that reports paths that may have changed. An event is a hint, never a fact."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path

RESCAN_SECONDS = 1.0
# Each folder takes one of the user's inotify watches. The rescan covers any beyond these.
MOST_FOLDERS = 2000
_RETRY_SECONDS = 5.0

#: Gets the paths of some events, or None when it is time to look at everything.
Listener = Callable[[set[Path] | None], None]


class Watcher:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._folders: frozenset[Path] = frozenset()
        self._restart = threading.Event()
        self._stopped = threading.Event()
        self._threads = [
            threading.Thread(target=work, name=f"sevenfold{work.__name__}", daemon=True)
            for work in (self._watch, self._rescan)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def follow(self, folders: Collection[Path]) -> None:
        """Watch these folders, each without its subfolders, and no others."""
        nearest = frozenset(sorted(folders, key=lambda f: (len(f.parts), f))[:MOST_FOLDERS])
        if nearest != self._folders:
            self._folders = nearest
            self._restart.set()

    def stop(self) -> None:
        self._stopped.set()
        self._restart.set()
        for thread in self._threads:
            if thread.is_alive():
                thread.join(timeout=2)

    def _rescan(self) -> None:
        while not self._stopped.wait(RESCAN_SECONDS):
            self._listener(None)

    def _watch(self) -> None:
        logging.getLogger("watchfiles").setLevel(logging.ERROR)
        while not self._stopped.is_set():
            self._restart.clear()
            folders = {folder for folder in self._folders if folder.is_dir()}
            if self._stopped.is_set() or not folders:
                self._restart.wait(RESCAN_SECONDS)
                continue
            try:
                self._listen(folders)
            except (OSError, RuntimeError, UnicodeError):
                # Out of watches, or a name that is not UTF-8. The rescan carries on meanwhile.
                self._restart.wait(_RETRY_SECONDS)

    def _listen(self, folders: set[Path]) -> None:
        from watchfiles import Change, watch

        batches = watch(
            *folders,
            watch_filter=lambda _, path: not path.endswith(".tmp"),
            step=10,
            debounce=100,
            recursive=False,
            stop_event=self._restart,
            rust_timeout=50,
            yield_on_timeout=True,
            force_polling=False,
            raise_interrupt=False,
        )
        for number, batch in enumerate(batches):
            if number == 0:  # Anything written while the watches were being set went unseen.
                self._listener(None)
            elif batch:
                self._listener({Path(path) for _, path in batch})
            if any(kind is Change.deleted and Path(path) in folders for kind, path in batch):
                time.sleep(0.1)  # A watch dies with its folder, which may be about to return.
                return
