"""Showing a step of the set-up, and taking it only with a yes."""

import sys
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from enum import StrEnum
from shutil import get_terminal_size

from ..fitter.step import Step
from ..model.history.operation import Operation
from ..model.visible import one_line
from .output import emit, warn
from .terminal import agrees, has_terminal


class Status(StrEnum):
    WRITTEN = "written"
    ALREADY = "already"
    """There was nothing to change."""
    SHOWN = "shown"
    """A dry run, or nobody to ask."""
    DECLINED = "declined"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Outcome:
    step: Step
    status: Status
    operation: Operation | None = None

    @property
    def json(self) -> dict[str, object]:
        return {
            "step": self.step.name,
            "status": self.status.value,
            "effect": self.step.effect,
            "paths": [str(path) for path in self.step.paths],
            "diff": self.step.diff,
            "remarks": list(self.step.remarks),
            "operation": str(self.operation.id) if self.operation else None,
        }


def add_consent(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="apply each diff without asking")
    parser.add_argument("--dry-run", action="store_true", help="print the diffs, and write nothing")


def can_ask(options: Namespace) -> bool:
    return has_terminal() and not (options.yes or options.dry_run or options.json)


def wrapped(sentences: str) -> str:
    """At a terminal, broken between words, so that a path stays whole."""
    text, width = one_line(sentences), get_terminal_size().columns
    if not sys.stdout.isatty():
        return text
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def offer(step: Step, options: Namespace, question: str = "Apply this?") -> Outcome:
    """Needs `yes`, `dry_run` and `json`. With `json`, printing the outcome is the caller's."""
    say = (lambda _: None) if options.json else emit
    say("\n".join(map(wrapped, (step.effect, *step.remarks))))
    if step.apply is None:
        return Outcome(step, Status.ALREADY if step.is_possible else Status.UNAVAILABLE)
    say(f"\n{step.diff}")
    if can_ask(options):
        sys.stdout.flush()
        if not agrees(question):
            say("Not written.")
            return Outcome(step, Status.DECLINED)
    elif options.dry_run or not options.yes:
        say("Not written." if options.dry_run else "Not written. Add --yes to apply it.")
        return Outcome(step, Status.SHOWN)
    if operation := step.apply():
        warn(*operation.warnings)
    say("Written." + (f" `sevenfold undo {operation.id}` reverts it." if operation else ""))
    return Outcome(step, Status.WRITTEN, operation)
