"""The demo's scratch folder, and the thread that plays its agents."""

import contextlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from ..places import Places
from ..settings import FILE_NAME
from . import plot
from .kernel import write
from .network import Network
from .script import Act, Cue, cues

_STORY_PAUSE_SECONDS, _ROUTINE_PAUSE_SECONDS = 4, 20
#: Long enough to see that an edit is not yet loaded, and to ask for the reload.
_RELOAD_SECONDS = 60
_TRANSLATOR_CAP, _TRANSLATOR_CALLS_PER_DAY = 20, 25


class Stage:
    """Once started, its agents write by their own clock, unless they are directed."""

    def __init__(self, folder: Path, vocabularies: Path) -> None:
        self._folder = folder
        self.network = Network(folder / "tides")
        self._build()
        editors = {name: os.environ[name] for name in ("VISUAL", "EDITOR") if name in os.environ}
        scratch = dict.fromkeys(
            ("HOME", "SEVENFOLD_HOME", "SEVENFOLD_CLAUDE_MANAGED_DIR"), str(folder)
        )
        offline = {"TIKTOKEN_CACHE_DIR": str(vocabularies), "SEVENFOLD_OFFLINE": "1"}
        self.places = Places.at(self.network.project, editors | scratch | offline)
        self.is_directed = False
        """While it is, the agents stay alive, and do nothing else until they are told to."""
        self.script = iter(self._write_next, None)
        """Each step makes one write, and gives the seconds until the next."""
        self.writes = 0
        self._cues = cues(self.network)
        self._cue = next(self._cues)
        self._lock = threading.RLock()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._play, daemon=True)

    @property
    def act(self) -> Act:
        """That of the next write."""
        return self._cue.act

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def clear(self) -> None:
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def perform(self, act: Act) -> tuple[Path, bytes] | None:
        """Make the next write, unless `act` is over, and have its author load it at once.

        Returns the file, and what it now holds.
        """
        with self._turn():
            if self.act <= act:
                cue = self._take_cue()
                path = cue.write().resolve()
                self.network.kernels[cue.agent].reload()
                return path, path.read_bytes()
        return None

    def listen(self) -> None:
        """Let each agent read a message from the person, or act on the one that it has read."""
        with self._turn():
            self.network.listen()

    def _build(self) -> None:
        network, name = self.network, plot.TRANSLATOR
        network.build()
        write(network.project / FILE_NAME, plot.BUDGETS)
        memory = plot.TRANSLATOR_PAD, plot.TRANSLATOR_IDENTITY, plot.TRANSLATOR_CODEX
        network.spawn(name, plot.TRANSLATOR_MISSION, *memory, _TRANSLATOR_CAP)
        network.running.append(name)
        network.kernels[name].start(_TRANSLATOR_CALLS_PER_DAY)
        network.kernels[name].say("user", plot.TRANSLATOR_MISSION)
        network.beat()

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """An agent whose files the person has removed or spoiled misses its turn."""
        with self._lock, contextlib.suppress(OSError, ValueError):
            yield

    def _take_cue(self) -> Cue:
        cue, self._cue = self._cue, next(self._cues)
        self.writes += 1
        return cue

    def _write_next(self) -> int:
        with self._turn():
            self._take_cue().write()
        return _ROUTINE_PAUSE_SECONDS if self.act is Act.ROUTINE else _STORY_PAUSE_SECONDS

    def _play(self) -> None:
        countdown, seconds = 2, 0
        while not self._stopped.wait(1):
            with self._turn():
                self.network.beat()
                if self.is_directed:
                    continue
                seconds, countdown = seconds + 1, countdown - 1
                countdown = countdown or self._write_next()
                self.network.listen()
                if not seconds % _RELOAD_SECONDS:
                    self.network.reload()


@contextlib.contextmanager
def staged(vocabularies: Path) -> Iterator[Stage]:
    """A fresh network, removed afterwards. It reads and writes nothing of the user's."""
    with tempfile.TemporaryDirectory(prefix="sevenfold-", ignore_cleanup_errors=True) as folder:
        stage = Stage(Path(folder), vocabularies)
        try:
            yield stage
        finally:
            stage.stop()
