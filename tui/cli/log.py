"""List every change, yours or an agent's, newest first."""

from argparse import ArgumentParser, Namespace

from ..curate.history.routines import in_reading_order, receipt_of
from ..model.receipt import Receipt, fate_tally
from ..model.text.diff import unified
from ..model.visible import excerpt
from ..timeline import Happening
from .operations import open_history, operation_json, operation_line, report_alerts
from .options import add_json, positive
from .output import emit, emit_json
from .review import statement_lines


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "operations",
        nargs="*",
        metavar="OPERATION",
        type=positive,
        help="only these, each with its diff and the blocks that it removed",
    )
    parser.add_argument("-n", dest="most", metavar="COUNT", type=positive, help="only the latest")
    parser.add_argument("-p", "--diff", action="store_true", help="with each operation's diff")
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_history(options)
    timeline, agents = workspace.timeline, workspace.keys(options.agent)
    picked = (timeline.happening([number], agents).operations[0] for number in options.operations)
    operations = list(picked) or timeline.operations(agents, options.most)
    listed = []
    for operation in operations:
        in_full = options.diff or options.operations
        happening = timeline.happening([operation.id], agents) if in_full else None
        if options.json:
            listed.append(operation_json(workspace, operation) | _json(happening))
        else:
            emit(operation_line(workspace, operation))
            _print(happening)
    if not operations and not options.json:
        emit("Nothing has changed since Sevenfold first saw this memory.")
    alerts = report_alerts(workspace, options)
    if options.json:
        emit_json({"operations": listed} | alerts)
    return 0


def _diff(happening: Happening) -> str:
    edits = in_reading_order(happening.operations, happening.edits, happening.state)
    return "".join(unified(edit, happening.state.label(edit.path)) for edit in edits)


def _receipt(happening: Happening) -> Receipt | None:
    return receipt_of(happening.operations, happening.edits, happening.state)


def _print(happening: Happening | None) -> None:
    if happening is None:
        return
    if receipt := _receipt(happening):
        emit(f"\nReceipt: {fate_tally(receipt.statements) or 'it took nothing out'}.")
        for statement in receipt.ranked:
            emit("\n".join(statement_lines("  ", statement)))
    emit(f"\n{_diff(happening)}")
    if removals := happening.removals:
        emit(
            f"Removed. `sevenfold restore {happening.operations[0].id} --block ID` brings one back:"
        )
        for removal in removals:
            place = happening.state.agent.label(removal.path) + f":{removal.line}" * bool(
                removal.line
            )
            emit(f"  {removal.id}  {place}  {excerpt(removal.text, 60)}")
        emit()


def _json(happening: Happening | None) -> dict[str, object]:
    if happening is None:
        return {}
    removed = [
        {"id": r.id, "path": str(r.path), "line": r.line or None, "text": r.text}
        for r in happening.removals
    ]
    fields: dict[str, object] = {"diff": _diff(happening), "removed": removed}
    if receipt := _receipt(happening):
        fields["statements"] = [
            {"text": each.text, "fate": each.fate, "becomes": each.becomes or None}
            | {"why": each.why or None, "rule": each.is_rule}
            for each in receipt.ranked
        ]
    return fields
