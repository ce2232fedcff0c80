"""Failures that a person can act on."""

from pathlib import Path


class SevenfoldError(Exception):
    """Says what happened and, in `hint`, how to get out of it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    @property
    def in_full(self) -> str:
        return f"{self.message} {self.hint}".strip()


class UsageError(SevenfoldError):
    """The request itself is wrong: an unknown agent, a bad setting."""


class NoMemoryError(UsageError):
    """Discovery found no agent."""


class RefusedError(SevenfoldError):
    """A change was declined, and nothing was written."""


class StaleError(RefusedError):
    """The text that a change was computed from is no longer on disk."""


class ElsewhereError(RefusedError):
    """A change that nobody has seen would write outside the agent's memory."""

    def __init__(self, target: Path) -> None:
        super().__init__(
            f"This would write to {target}, outside the memory.",
            "--dry-run shows the diff, and --elsewhere allows it.",
        )
