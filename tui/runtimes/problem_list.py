"""What went wrong in a look at the disk."""

from pathlib import Path

from ..model.problem import Problem, ProblemKind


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
