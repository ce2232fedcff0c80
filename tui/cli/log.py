"""List the history, newest first, with the edits made while Sevenfold was closed."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from ..model.operation import Operation
from ..model.times import iso
from .options import add_json, open_workspace, positive
from .output import emit, emit_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-n", dest="most", metavar="COUNT", type=positive, help="only the latest")
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options, deleted_too=True)
    operations = workspace.log(options.agent, options.most)
    names = {state.agent.key: state.agent.name for state in workspace.states()}
    if options.json:
        emit_json({"operations": [_json(op, names.get(op.description.agent)) for op in operations]})
        return 0
    for operation in operations:
        told = operation.description
        agent = names.get(told.agent, "(elsewhere)")
        emit(
            f"{operation.id:>4}  {datetime.fromtimestamp(operation.time):%Y-%m-%d %H:%M}  {agent}"
            f"  {told.author:9}  {told.action}  {told.token_change}  {told.summary}"
            + ("  (undone)" if operation.undone else "")
        )
    if not operations:
        emit("Nothing has changed since Sevenfold first saw this memory.")
    return 0


def _json(operation: Operation, agent: str | None) -> dict[str, object]:
    told = operation.description
    return {
        "id": str(operation.id),
        "time": iso(operation.time),
        "author": told.author,
        "agent": agent,
        "action": told.action,
        "paths": [str(path) for path in operation.paths],
        "summary": told.summary,
        "prompt_tokens_change": told.prompt_delta,
        "stored_tokens_change": told.stored_delta,
        "undoes": None if told.undoes is None else str(told.undoes),
        "undone": operation.undone,
    }
