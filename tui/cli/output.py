"""Printing. Results go to stdout and diagnostics to stderr, and all of it stays text."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TextIO
from unicodedata import category, east_asian_width

from ..model.masking.secrets import masked, without_settings_keys
from ..model.visible import one_line, spelled, visible

# The hook runs before each of an agent's prompts, and can't wait for these.
if TYPE_CHECKING:
    from ..curate.curator import Curator
    from ..model.history.operation import Operation
    from ..workspace import Workspace

#: The JSON fields that a script hands back to us, or to the file system.
_HANDLES = {
    "id",
    "operation",
    "undoes",
    "path",
    "paths",
    "sources",
    "still_in",
    "project",
    "agent",
    "name",
}


def emit(text: str = "", end: str = "\n") -> None:
    _write(sys.stdout, visible(text) + end)


def emit_unmasked(text: str) -> None:
    _write(sys.stdout, spelled(without_settings_keys(text)) + "\n")


def warn(*lines: str) -> None:
    _write(sys.stderr, "".join(visible(line) + "\n" for line in lines if line))


def emit_json(value: object, *, indent: int | None = 2, unmasked: bool = False) -> None:
    hide = without_settings_keys if unmasked else masked
    is_unicode = _encoding(sys.stdout).startswith("utf")
    text = json.dumps(_hidden(value, hide), indent=indent, ensure_ascii=not is_unicode)
    sys.stdout.write(spelled(text, lambda run: json.dumps(run)[1:-1]) + "\n")


def emit_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the header. A column whose header opens with ">" is set to the right."""
    to_right = [title.startswith(">") for title in rows[0]]
    header = [title.removeprefix(">") for title in rows[0]]
    table = [[one_line(cell.replace("\n", " ")) for cell in row] for row in (header, *rows[1:])]
    widths = [max(map(_cells, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = (" " * (width - _cells(cell)) for cell, width in zip(row, widths, strict=True))
        cells = zip(row, gaps, to_right, strict=True)
        emit("  ".join(gap + c if right else c + gap for c, gap, right in cells).rstrip())


def report_crash(error: BaseException) -> None:
    """Python's own report would print the message raw, and that can quote memory."""
    import traceback

    warn("Sevenfold crashed.\n", "".join(traceback.format_exception(error)).rstrip())


def tokenizer_json(workspace: "Workspace") -> dict[str, object]:
    return {"name": workspace.tokenizer.name, "exact": workspace.tokenizer.exact}


def warn_of_shortfalls(curators: Iterable["Curator"]) -> None:
    warn(*(f"{c.state.agent.name}: {c.shortfall}" for c in curators if c.shortfall))


def report_operation(
    workspace: "Workspace",
    operation: "Operation | None",
    as_json: bool,
    *,
    reload: bool | None = None,
    wait: float = 0,
) -> None:
    """It also asks a running agent to reload, if `reload` or else the user's setting says so."""
    from .telling import reload_after_change, reload_hint

    if operation is None:
        warn("There was no lossless proposal to approve.")
        if as_json:
            emit_json({"operation": None})
        return
    told = operation.description
    state = next((state for state in workspace.states() if state.agent.key == told.agent), None)
    waits_for = state.waits_for(operation.paths) if state else ""
    warn(*operation.warnings)
    if not as_json:
        emit(f"Operation {operation.id}: {told.action} {told.summary}")
        when = f", but not until {waits_for}: the agent is running" if waits_for else ""
        revert = f"`sevenfold undo {operation.id}` reverts it."
        emit(f"{told.token_change} tokens a turn{when}. {revert}")
    fields: dict[str, object] = {
        "operation": str(operation.id),
        "summary": told.summary,
        "paths": [str(path) for path in operation.paths],
        "tokens_saved": -told.prompt_delta,
        "waits_for": waits_for or None,
    }
    if state and (workspace.settings.tell_reload if reload is None else reload):
        fields["told"] = reload_after_change(
            workspace, state.agent, is_asked=bool(reload), wait=wait, as_json=as_json
        )
    elif state and not as_json and (hint := reload_hint(workspace, state.agent)):
        emit(hint)
    if as_json:
        emit_json(fields)


def _hidden(value: object, hide: Callable[[str], str], field: str = "") -> object:
    """Strings are masked before they are encoded, so the JSON stays valid."""
    if isinstance(value, dict):
        return {name: _hidden(item, hide, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_hidden(item, hide, field) for item in value]
    return hide(value) if isinstance(value, str) and field not in _HANDLES else value


def _cells(text: str) -> int:
    drawn = (char for char in text if category(char) not in ("Mn", "Me", "Cf"))
    return sum(1 + (east_asian_width(char) in "WF") for char in drawn)


def _write(stream: TextIO, text: str) -> None:
    encoding = _encoding(stream)
    stream.write(text.encode(encoding, "backslashreplace").decode(encoding))


def _encoding(stream: TextIO) -> str:
    return (stream.encoding or "utf-8").lower()
