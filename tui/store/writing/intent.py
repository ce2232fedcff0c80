"""What a later start must know of a change in order to end it and to clear up after it."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import system
from .pending import marks, marks_folder
from .trail import Trail


@dataclass(frozen=True)
class Intent:
    """It is kept with the unfinished operation, and in a mark that outlasts the commit."""

    token: str
    agent: str
    paths: list[str]
    targets: list[str]
    """Where each path really was. A link may lead elsewhere by the next start."""
    vacated: list[str] = field(default_factory=list)
    standings: dict[str, str | None] = field(default_factory=dict)
    recorded: list[str] = field(default_factory=list)
    """The hashes of the contents that need no rescue."""
    locks: list[str] = field(default_factory=list)
    """The runtime's lock files. Recovery takes them too, and has no runtime to ask."""

    @classmethod
    def parse(cls, text: str) -> "Intent":
        return cls(**json.loads(text))

    @classmethod
    def marked(cls, state: Path) -> Iterator["Intent"]:
        for mark in marks(state):
            try:
                intent = cls.parse(mark.read_text("ascii"))
            except (ValueError, TypeError):
                intent = None
            if intent and intent.token == mark.name:
                yield intent
            else:
                system.remove(mark)

    @property
    def text(self) -> str:
        # An earlier release can still end a change that has no locks.
        return json.dumps({k: v for k, v in asdict(self).items() if v or k != "locks"})

    @property
    def locks_in_reach(self) -> list[Path]:
        """Recovery does not make a folder that has gone, merely to lock it."""
        return [lock for lock in map(Path, self.locks) if lock.parent.is_dir()]

    @property
    def trails(self) -> list[Trail]:
        return [Trail(Path(path), f"{self.token}-{n}") for n, path in enumerate(self.targets)]

    def mark(self, state: Path) -> None:
        folder = marks_folder(state)
        mark, draft = folder / self.token, folder / f"{self.token}.tmp"
        if mark.exists() and mark.read_bytes() == self.text.encode():
            return
        folder.mkdir(mode=0o700, exist_ok=True)
        system.remove(draft)
        try:
            system.stage(draft, self.text.encode(), None, 0o600)
            draft.replace(mark)
        finally:
            system.remove(draft)

    def unmark(self, state: Path) -> None:
        system.remove(marks_folder(state) / self.token)
