"""What the hook has told whom. Small files apart from the history, so that it waits for no lock."""

import contextlib
import json
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

VERSION = 1
_KEPT_SECONDS = 30 * 86_400
#: Longer than the client lets a hook live.
_TURN_SECONDS = 10
_REST_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Told:
    until: float = 0
    """The time of the latest operation or decision that was looked at."""
    breaches: list[str] = field(default_factory=list)
    """The broken limits that the listener knows of."""
    stamps: Mapping[str, str] = field(default_factory=dict)
    """By path, how each file stood. While all stand so, there can be no news."""
    asked: float = 0
    """When the listener last asked, which tells one answer from the next."""


class ToldFolder:
    def __init__(self, state: Path) -> None:
        self._state, self._folder = state, state / "told"

    def get(self, listener: str) -> Told | None:
        """None if it was never told anything, or its file can't be read."""
        try:
            record = json.loads(self._path(listener).read_bytes())
            if record["version"] != VERSION:
                return None
            breaches, stamps = list(record["breaches"]), dict(record["stamps"])
            return Told(float(record["until"]), breaches, stamps, float(record["asked"]))
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def put(self, listener: str, told: Told) -> None:
        self._make_folder()
        path = self._path(listener)
        staged = path.with_suffix(f".{os.getpid()}")
        with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as stream:
            json.dump({"version": VERSION, **asdict(told)}, stream)
        os.replace(staged, path)

    @contextlib.contextmanager
    def turn(self, listener: str, late: type[BaseException]) -> Iterator[bool]:
        """False while another hook answers this listener, and for a while after one raised `late`.

        The client runs the user's hook and the project's at the same time. And a memory that is
        too slow to read would otherwise hold up every prompt.
        """
        mark = self._path(listener).with_suffix(".turn")
        if not self._take(mark):
            yield False
            return
        is_late = False
        try:
            yield True
        except late:
            is_late = True
            raise
        finally:
            with contextlib.suppress(OSError):
                if is_late:
                    os.utime(mark, (time.time() + _REST_SECONDS,) * 2)
                else:
                    mark.unlink()

    def prune(self) -> None:
        for path in self._folder.glob("*"):
            with contextlib.suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def _take(self, mark: Path) -> bool:
        """True also where no mark can be made."""
        with contextlib.suppress(OSError):
            if not -_REST_SECONDS <= time.time() - mark.stat().st_mtime < _TURN_SECONDS:
                mark.unlink()
        with contextlib.suppress(OSError):
            self._make_folder()
            try:
                mark.touch(0o600, exist_ok=False)
            except FileExistsError:
                return False
        return True

    def _make_folder(self) -> None:
        for folder in (self._state, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _path(self, listener: str) -> Path:
        name = sha256(listener.encode("utf-8", "surrogatepass")).hexdigest()[:24]
        return self._folder / f"{name}.json"
