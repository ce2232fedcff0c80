"""What the commands that reach back into the history have in common."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from ..curate.remedy import Remedy
from ..timeline import Happening
from ..workspace import Workspace
from .options import add_json
from .output import emit, emit_json, report_operation, warn


def add_remedy_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print the diff, and write nothing")
    parser.add_argument(
        "--elsewhere", action="store_true", help="allow a write outside the agent's own memory"
    )
    add_json(parser)


def carry_out(
    workspace: Workspace,
    happening: Happening,
    remedy_for: Callable[[Happening], Remedy],
    options: Namespace,
) -> int:
    if options.dry_run:
        report_dry_run(remedy_for(happening), options.json)
    else:
        operation = workspace.apply_unseen(happening, remedy_for, elsewhere=options.elsewhere)
        report_operation(workspace, operation, options.json)
        warn(*happening.state.cautions(operation))
    return 0


def report_dry_run(remedy: Remedy, as_json: bool) -> None:
    warn(*remedy.state.cautions(remedy.change))
    if as_json:
        fields = {"effect": remedy.effect, "tokens_saved": remedy.tokens_saved, "diff": remedy.diff}
        emit_json({"operation": None, "paths": list(map(str, remedy.change.paths))} | fields)
    else:
        emit(f"{remedy.effect}\n\n{remedy.diff}\nNothing was written.")
