"""Printing. Results go to stdout and diagnostics to stderr, and all of it stays text."""

import json
import sys
from collections.abc import Iterable
from typing import TextIO

from ..curate.curator import Curator
from ..model.operation import Operation
from ..model.visible import INVISIBLE, visible
from ..workspace import Workspace


def emit(text: str = "", end: str = "\n") -> None:
    _write(sys.stdout, visible(text) + end)


def warn(*lines: str) -> None:
    _write(sys.stderr, "".join(visible(line) + "\n" for line in lines if line))


def emit_json(value: object) -> None:
    is_unicode = _encoding(sys.stdout).startswith("utf")
    text = json.dumps(value, indent=2, ensure_ascii=not is_unicode)
    sys.stdout.write(INVISIBLE.sub(lambda found: json.dumps(found[0])[1:-1], text) + "\n")


def tokenizer_json(workspace: Workspace) -> dict[str, object]:
    return {"name": workspace.tokenizer.name, "exact": workspace.tokenizer.exact}


def warn_of_shortfalls(curators: Iterable[Curator]) -> None:
    warn(*(f"{c.state.agent.name}: {c.shortfall}" for c in curators if c.shortfall))


def report_operation(workspace: Workspace, operation: Operation | None, as_json: bool) -> None:
    if operation is None:
        warn("There was no lossless proposal to approve.")
        if as_json:
            emit_json({"operation": None})
        return
    told = operation.description
    warn(*operation.warnings)
    if as_json:
        emit_json(
            {
                "operation": str(operation.id),
                "summary": told.summary,
                "paths": [str(path) for path in operation.paths],
                "tokens_saved": -told.prompt_delta,
            }
        )
        return
    emit(f"Operation {operation.id}: {told.action} {told.summary}")
    emit(f"{told.token_change} tokens a turn. `sevenfold undo {operation.id}` reverts it.")
    for state in workspace.states():
        if state.agent.key == told.agent and state.snapshot.alive and operation.paths:
            emit(f"{state.agent.name} is running: this takes effect {state.memory.reloads}.")


def _write(stream: TextIO, text: str) -> None:
    encoding = _encoding(stream)
    stream.write(text.encode(encoding, "backslashreplace").decode(encoding))


def _encoding(stream: TextIO) -> str:
    return (stream.encoding or "utf-8").lower()
