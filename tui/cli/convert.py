"""Rewrite a memory file as UTF-8, from the encoding that it is in."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..curate.conversion import conversion
from ..curate.state import MemoryState
from ..model.errors import ElsewhereError, UsageError
from ..model.paths import real_path
from ..model.text.encodings import is_utf8_text
from .options import open_workspace
from .output import emit_json, report_operation, warn
from .remedies import add_remedy_options, report_dry_run


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="its path, or the end of its path")
    parser.add_argument(
        "--from",
        dest="encoding",
        metavar="ENCODING",
        help="such as gbk, utf-16 or latin-1 (default: the one that `sevenfold status` names)",
    )
    add_remedy_options(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    state, path = _find(workspace.states(options.agent), options.file)
    if is_utf8_text(state.snapshot.files[path]):
        warn(f"{path} is UTF-8 already.")
        if options.json:
            emit_json({"operation": None})
        return 0
    remedy = conversion(state, path, options.encoding)
    if options.dry_run:
        report_dry_run(remedy, options.json)
        return 0
    target = state.target(path)
    if not (state.owns(path) or options.elsewhere or target == options.file.absolute()):
        raise ElsewhereError(target)
    operation = workspace.apply(remedy)
    warn(remedy.effect)
    report_operation(workspace, operation, options.json)
    return 0


def _find(states: list[MemoryState], name: Path) -> tuple[MemoryState, Path]:
    owners = {path: state for state in reversed(states) for path in state.snapshot.files}
    real, length = real_path(name), len(name.parts)
    found = [path for path, state in owners.items() if state.target(path) == real][:1]
    found = found or [path for path in owners if path.parts[-length:] == name.parts]
    if len(found) != 1:
        problem = "More than one memory file" if found else "No memory file"
        raise UsageError(
            f"{problem} is called {str(name)!r}.", "Give its path, as `sevenfold status` lists it."
        )
    return owners[found[0]], found[0]
