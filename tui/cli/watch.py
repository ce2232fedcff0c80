"""Record and print every edit until stopped, with no screen."""

import contextlib
import gc
import queue
import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..curate.history.routines import may_grow
from ..model.errors import SevenfoldError
from ..model.history.operation import Operation
from ..model.visible import counted
from ..workspace import Workspace
from .operations import alert_json, alert_line, operation_json, operation_line
from .options import add_all, open_workspace
from .output import emit, emit_json, warn


def configure(parser: ArgumentParser) -> None:
    add_all(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(options: Namespace) -> int:
    workspace = open_workspace(options, deleted_too=True)
    reports: queue.SimpleQueue[set[Path] | None] = queue.SimpleQueue()
    journal = _Journal(workspace, options)
    # A signal only asks to stop, so that it never falls in the middle of a record.
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _: stops.append(caught))
    with contextlib.closing(workspace):
        workspace.record()
        journal.tell()
        gc.freeze()  # The modules and the first reading are left out of later collections.
        workspace.watch(reports.put, directly=True)
        agents = counted(len(workspace.keys(options.agent)), "agent")
        warn(f"Watching {agents}. Ctrl+C stops.")
        while not stops:
            with contextlib.suppress(queue.Empty):
                journal.follow(_gathered(reports))
        workspace.stop_watching()
        journal.follow(None)
    return 0


def _gathered(reports: "queue.SimpleQueue[set[Path] | None]") -> set[Path] | None:
    suspects = reports.get(timeout=0.2)
    while not reports.empty():
        more = reports.get()
        suspects = None if suspects is None or more is None else suspects | more
    return suspects


def _version(operation: Operation) -> tuple[int, str]:
    return operation.id, operation.description.summary


class _Journal:
    """Says each thing once, and a run of a routine again if a late phase changes its summary."""

    def __init__(self, workspace: Workspace, options: Namespace) -> None:
        self._workspace, self._options = workspace, options
        latest = workspace.timeline.operations(workspace.keys(options.agent), 1)
        self._told_up_to = latest[0].id if latest else 0
        self._told: set[tuple[int, str]] = set()
        self._alerts: set[int] = set()
        self._revision: object = None
        self._trouble = ""

    def follow(self, suspects: set[Path] | None) -> None:
        try:
            self._workspace.refresh(suspects)
            self._workspace.record()
            self.tell()
            trouble = self._workspace.watch_notice
        except SevenfoldError as error:
            trouble = error.in_full
        if trouble != self._trouble:
            warn(trouble)
        self._trouble = trouble

    def tell(self) -> None:
        workspace = self._workspace
        if self._revision == (revision := workspace.history_revision()):
            return
        self._revision, agents = revision, workspace.keys(self._options.agent)
        operations = workspace.timeline.operations(agents, after=self._told_up_to)[::-1]
        for each in operations:
            if each.open_until is None and _version(each) not in self._told:
                self._told.add(_version(each))
                self._say(
                    "operation", operation_json(workspace, each), operation_line(workspace, each)
                )
        states = workspace.states()
        for each in operations:
            if _version(each) not in self._told or may_grow(each, states):
                break
            self._told_up_to = each.id
        self._told = {version for version in self._told if version[0] > self._told_up_to}
        workspace.tidy()
        for alert in reversed(workspace.timeline.alerts(agents)):
            if alert.id not in self._alerts:
                self._alerts.add(alert.id)
                self._say("alert", alert_json(workspace, alert), alert_line(workspace, alert))

    def _say(self, kind: str, fields: dict[str, object], line: str) -> None:
        if self._options.json:
            emit_json({kind: fields}, indent=None)
        else:
            emit(line)
        sys.stdout.flush()
