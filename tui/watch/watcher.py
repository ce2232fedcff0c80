"""Threads that report paths that may have changed. An event is a hint, never a fact."""

import logging
import re
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path

from .folders import Folders

RESCAN_SECONDS = 1.0
# Each folder takes one of the user's inotify watches. The rescan covers any beyond these.
MOST_FOLDERS = 2000
# Past this, looking at everything is cheaper than looking at each.
MOST_PATHS = 500
#: How long to go without watches when they keep failing.
RETRY_SECONDS = 5.0
#: How often to check that the watches are still on the right folders.
AUDIT_SECONDS = 1.0
_PAUSE_SECONDS = 0.05
# Fewer failures in a row than this are bad luck: a folder that has just gone, an odd name,
# our own last watches still being released.
_PATIENCE = 4
_LIMIT = re.compile("limit|Too many open files")

_LOG = logging.getLogger(__name__)
# With no handler at all, Python prints a record, and that would be over the screen.
for _name in (__name__, "watchfiles"):
    logging.getLogger(_name).addHandler(logging.NullHandler())

#: Gets the paths of some events, or None when it is time to look at everything.
Listener = Callable[[set[Path] | None], None]


class Watcher:
    def __init__(self, listener: Listener) -> None:
        self.notice = ""
        """Why there are no events, in a sentence for the person. Empty while there are."""
        self._listener = listener
        self._folders: frozenset[Path] = frozenset()
        self._silent: set[Path] = set()
        self._failures = 0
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
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(timeout=2)

    def _rescan(self) -> None:
        while not self._stopped.wait(RESCAN_SECONDS):
            self._report(None)

    def _report(self, paths: set[Path] | None) -> None:
        try:
            if not self._stopped.is_set():
                self._listener(paths)
        except Exception:  # The next rescan gives it another chance.
            _LOG.exception("The listener failed.")

    def _watch(self) -> None:
        while True:
            self._restart.clear()
            if self._stopped.is_set():
                return
            try:
                self._listen(Folders(self._folders))
            except ImportError:
                self._do_without("watchfiles can't be loaded")
                return
            except Exception as error:
                self._recover(error)

    def _listen(self, folders: Folders) -> None:
        """Returns when the watches need setting again."""
        if not folders.real:
            self._restart.wait(AUDIT_SECONDS)
            return
        from watchfiles import Change, watch

        batches = watch(
            *folders.real,
            watch_filter=None,
            step=10,
            debounce=100,
            recursive=False,
            stop_event=self._restart,
            rust_timeout=50,
            yield_on_timeout=True,
            raise_interrupt=False,
            # Each of these has an environment variable, which would print, poll or hide errors.
            debug=False,
            force_polling=False,
            ignore_permission_denied=False,
        )
        audit_at = 0.0
        for batch in batches:
            paths = folders.heard(Path(path) for _, path in batch)
            gone = folders.heard(Path(path) for kind, path in batch if kind is Change.deleted)
            is_first, is_sound = not audit_at, not folders.includes(gone)
            if time.monotonic() >= audit_at or folders.includes(paths):
                is_sound &= self._audit(folders)
                audit_at = time.monotonic() + AUDIT_SECONDS
            # Anything written while the watches were being set went unseen.
            if is_first or len(paths) > MOST_PATHS:
                self._report(None)
            elif paths := {path for path in paths if path.suffix != ".tmp"}:
                self._report(paths)
            if not is_sound:
                self._stopped.wait(_PAUSE_SECONDS)  # The folder may be about to return.
                return

    def _audit(self, folders: Folders) -> bool:
        self._failures = 0
        if not folders.are_in_place():
            return False
        # A folder made again can have the old one's inode, so new watches get one try.
        is_proved = bool(folders.silent & self._silent)
        self._silent = (self._silent & self._folders) - folders.audible | folders.silent
        if is_proved:
            self._do_without("this file system sends none")
        elif not self._silent:
            self.notice = ""
        return is_proved or not folders.silent

    def _recover(self, error: Exception) -> None:
        """watchfiles gives up at a file name that is not UTF-8, and loses the batch."""
        self._failures += 1
        is_lasting = self._failures >= _PATIENCE
        is_limit = isinstance(error, OSError) and bool(_LIMIT.search(str(error)))
        if is_lasting:
            self._do_without("the limit on watches is reached" if is_limit else "they fail")
        self._report(None)
        self._stopped.wait(RETRY_SECONDS if is_lasting else _PAUSE_SECONDS)

    def _do_without(self, why: str) -> None:
        self.notice = f"No file events: {why}. Edits still show within a second."
