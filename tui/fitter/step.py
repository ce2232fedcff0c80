"""One step of a set-up: what it will do, its diff, and how to take it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..model.history.operation import Operation
from ..model.paths import real_path, shown
from ..model.text.diff import unified
from ..runtimes.fitting import SettingsEdit


@dataclass(frozen=True)
class Step:
    name: str
    effect: str
    """What it will do; or why it need not, or can't, be done."""
    paths: tuple[Path, ...] = ()
    diff: str = ""
    remarks: tuple[str, ...] = ()
    apply: Callable[[], Operation | None] | None = None
    """None if there is nothing to write. It refuses if the files differ from those shown."""
    is_possible: bool = True


def settings_step(name: str, change: SettingsEdit, start: Path, write: Callable[[], None]) -> Step:
    path = change.edit.path
    if change.edit.before == change.edit.after:
        return Step(name, change.effect, remarks=change.remarks)
    diff = unified(change.shown, label(path, start))
    return Step(name, change.effect, (path,), diff, change.remarks, write)


def label(path: Path, start: Path) -> str:
    real = real_path(path)
    return shown(path, start) + ("" if real == path else f" → {shown(real, start)}")
