"""Threads that report paths that may have changed. An event is a hint, never a fact."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from .folders import Folders
from .source import Source

RESCAN_SECONDS = 1.0
#: How many paths a second the rescan looks at: where events are sure to come, and where they
#: only seem to. A larger memory is rescanned less often, but at least once in the last figure.
_SURE_PACE, _HOPEFUL_PACE, _MOST_RESCAN_TURNS = 75, 2500, 60
# Past this, looking at everything is cheaper than looking at each.
MOST_PATHS = 1000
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
#: Each second in between it gets no paths, so that it can look at the clock.
Listener = Callable[[set[Path] | None], None]


class Watcher:
    def __init__(self, listener: Listener, source: Source | None = None) -> None:
        self.notice = ""
        """Why there are no events, in a sentence for the person. Empty while there are."""
        self._listener = listener
        self._source = source or Source()
        self._wanted: tuple[frozenset[str], frozenset[str]] = frozenset(), frozenset()
        """The folders, and those of them whose events can wait."""
        self._paths = 0
        self._is_sure = False
        self._silent: set[str] = set()
        self._failures = 0
        self._stopped = threading.Event()
        self._threads = [
            threading.Thread(target=work, name=f"sevenfold{work.__name__}", daemon=True)
            for work in (self._watch, self._rescan)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def follow(
        self,
        folders: Collection[Path | str],
        busy: Collection[str] = (),
        expecting: Collection[str] = (),
        paths: int = 0,
    ) -> None:
        """Watch these folders, each without its subfolders, and no others.

        The `busy` ones among them change all the time. Those `expecting` a name hold nothing yet.
        A rescan looks at so many `paths`.
        """
        names = frozenset(map(str, folders))
        further = frozenset(expecting if self._source.watches_for_missing else ()) - names
        self._paths = paths
        if (wanted := (names | further, further.union(busy))) != self._wanted:
            self._wanted = wanted
            self._source.interrupt()

    def stop(self) -> None:
        self._stopped.set()
        self._source.interrupt()
        for thread in self._threads:
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(timeout=2)

    @property
    def _turns(self) -> int:
        """Seconds from one rescan to the next."""
        pace = _SURE_PACE if self._is_sure else _HOPEFUL_PACE
        return 1 if self.notice else min(self._paths // pace, _MOST_RESCAN_TURNS) or 1

    def _rescan(self) -> None:
        turn = 0
        while not self._stopped.wait(RESCAN_SECONDS):
            turn = 0 if turn + 1 >= self._turns else turn + 1
            self._report(set() if turn else None)

    def _report(self, paths: set[Path] | None) -> None:
        try:
            if not self._stopped.is_set():
                self._listener(paths)
        except Exception:  # The next rescan gives it another chance.
            _LOG.exception("The listener failed.")

    def _watch(self) -> None:
        while True:
            self._source.interrupted.clear()
            if self._stopped.is_set():
                return
            try:
                self._listen(*self._wanted)
            except ImportError:
                self._do_without("watchfiles can't be loaded")
                return
            except Exception as error:
                self._recover(error)

    def _listen(self, wanted: frozenset[str], busy: frozenset[str]) -> None:
        """Returns when the watches need setting again."""
        source = self._source
        nearest = sorted(wanted, key=lambda name: (name.count(os.sep), name))[: source.most_folders]
        folders = Folders(nearest)
        is_whole = folders.are_all_watched and len(nearest) == len(wanted)
        self._is_sure = is_whole and source.hears_all(folders.one_on_each_device())
        if not any(real := folders.real(busy)):
            source.interrupted.wait(AUDIT_SECONDS)
            return
        audit_at = 0.0
        with closing(source.batches(*real, AUDIT_SECONDS)) as batches:
            for batch in batches:
                paths = folders.heard(batch.paths)
                is_sound = not (batch.gone and folders.includes(folders.heard(batch.gone)))
                is_first = not audit_at
                if time.monotonic() >= audit_at or folders.includes(paths):
                    is_sound &= self._audit(folders, busy)
                    audit_at = time.monotonic() + AUDIT_SECONDS * self._turns
                # Anything written while the watches were being set went unseen.
                if is_first or not batch.is_whole or len(paths) > MOST_PATHS:
                    self._report(None)
                elif named := {Path(path) for path in paths if not path.endswith(".tmp")}:
                    self._report(named)
                if not is_sound:
                    break
            else:
                return
        self._stopped.wait(_PAUSE_SECONDS)  # The folder may be about to return.

    def _audit(self, folders: Folders, busy: frozenset[str]) -> bool:
        self._failures = 0
        if not folders.are_in_place(busy):
            return False
        # A folder made again can have the old one's inode, so new watches get one try.
        is_proved = bool(folders.silent & self._silent)
        self._silent = (self._silent & self._wanted[0]) - folders.audible | folders.silent
        if is_proved:
            self._do_without("this file system sends none")
        elif not self._silent:
            self.notice = ""
        return is_proved or not folders.silent

    def _recover(self, error: Exception) -> None:
        """watchfiles gives up at a file name that is not UTF-8, and loses the batch."""
        self._failures += 1
        self._is_sure = False
        is_lasting = self._failures >= _PATIENCE
        is_limit = isinstance(error, OSError) and bool(_LIMIT.search(str(error)))
        if is_lasting:
            self._do_without("the limit on watches is reached" if is_limit else "they fail")
        self._report(None)
        self._stopped.wait(RETRY_SECONDS if is_lasting else _PAUSE_SECONDS)

    def _do_without(self, why: str) -> None:
        self.notice = f"No file events: {why}. Edits still show within a second."
