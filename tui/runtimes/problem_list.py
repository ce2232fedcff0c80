"""What went wrong in a look at the disk."""

import os
from pathlib import Path

from ..model.problem import Problem, ProblemKind
from .ceilings import FOLDER_DEPTH, FOLDERS


class ProblemList:
    def __init__(self) -> None:
        self._problems: dict[Problem, None] = {}

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(self._problems)

    def note(self, problem: Problem) -> None:
        self._problems[problem] = None

    def report(self, path: Path, message: str) -> None:
        """A problem that `check` lets pass."""
        self.note(Problem(path, message))

    def unloadable(self, path: Path, message: str, remedy: str = "", line: int = 1) -> None:
        self.note(Problem(path, message, kind=ProblemKind.UNLOADABLE, line=line, remedy=remedy))

    def skip(self, path: Path, cause: object) -> None:
        self.note(Problem(path, f"skipped: {cause}", kind=ProblemKind.SKIPPED))

    def may_enter(self, folder: Path, entered: set[str], depth: int) -> bool:
        """Guards a walk that follows links against loops, and endless depth or breadth."""
        real = os.path.realpath(folder)
        if real in entered:
            self.report(folder, "skipped: a link to a folder that was already read")
        elif depth > FOLDER_DEPTH:
            self.skip(folder, f"more than {FOLDER_DEPTH} folders deep")
        else:
            entered.add(real)
            if len(entered) == FOLDERS + 1:
                message = f"skipped, with the rest: more than {FOLDERS:,} folders"
                self.note(Problem(folder, message, kind=ProblemKind.SKIPPED))
            return len(entered) <= FOLDERS
        return False
