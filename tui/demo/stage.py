"""The demo's scratch folder, and the thread that plays its agents."""

import contextlib
import itertools
import os
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from ..places import Places
from . import story
from .network import Network

_STORY_PAUSE_SECONDS, _ROUTINE_PAUSE_SECONDS = 4, 20
#: Long enough to see that an edit is not yet loaded, and to ask for the reload.
_RELOAD_SECONDS = 60


class Stage:
    def __init__(self, folder: Path, vocabularies: Path) -> None:
        self.network = Network(folder / "tides")
        self.network.build()
        editors = {name: os.environ[name] for name in ("VISUAL", "EDITOR") if name in os.environ}
        scratch = dict.fromkeys(
            ("HOME", "SEVENFOLD_HOME", "SEVENFOLD_CLAUDE_MANAGED_DIR"), str(folder)
        )
        offline = {"TIKTOKEN_CACHE_DIR": str(vocabularies), "SEVENFOLD_OFFLINE": "1"}
        self.places = Places.at(self.network.project, editors | scratch | offline)
        self.script = self._script()
        """Each step makes one write, and gives the seconds until the next."""
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._play, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def _script(self) -> Iterator[int]:
        for agent, note in story.NOTES:
            self.network.note(agent, note)
            yield _STORY_PAUSE_SECONDS
        self.network.learn(*story.NEW_KNOWLEDGE)
        yield _ROUTINE_PAUSE_SECONDS
        for batch, station in enumerate(itertools.cycle(story.STATIONS), 1):
            self.network.note("lead", f"Imported batch {batch} from the {station} today.")
            yield _ROUTINE_PAUSE_SECONDS

    def _play(self) -> None:
        countdown, seconds = 2, itertools.count(1)
        while not self._stopped.wait(1):
            self.network.beat()
            self.network.listen()
            if not next(seconds) % _RELOAD_SECONDS:
                self.network.reload()
            countdown -= 1
            if not countdown:
                countdown = next(self.script)


@contextlib.contextmanager
def staged(vocabularies: Path) -> Iterator[Stage]:
    """A fresh network, removed afterwards. It reads and writes nothing of the user's."""
    with tempfile.TemporaryDirectory(prefix="sevenfold-", ignore_cleanup_errors=True) as folder:
        stage = Stage(Path(folder), vocabularies)
        try:
            yield stage
        finally:
            stage.stop()
