"""Operations and alerts, as the commands that read the history print them."""

from argparse import Namespace
from datetime import datetime

from ..model.history.alert import Alert, AlertKind
from ..model.history.operation import Operation
from ..model.times import iso
from ..model.visible import one_line
from ..workspace import Workspace
from .options import open_workspace
from .output import warn

_ELSEWHERE = "(elsewhere)"


def open_history(options: Namespace) -> Workspace:
    """Up to date, and with the agents that have been deleted."""
    workspace = open_workspace(options, deleted_too=True)
    workspace.include_deleted()
    workspace.record()
    return workspace


def agent_name(workspace: Workspace, key: str) -> str | None:
    return next((s.agent.name for s in workspace.states() if s.agent.key == key), None)


def operation_line(workspace: Workspace, operation: Operation) -> str:
    told, when = operation.description, datetime.fromtimestamp(operation.time)
    agent = agent_name(workspace, told.agent) or _ELSEWHERE
    return one_line(
        f"{operation.id:>4}  {when:%Y-%m-%d %H:%M}  {agent}  {told.author:9}  {told.action}"
        f"  {told.token_change}  {told.summary}"
        + f"  (from the {told.via})" * bool(told.via)
        + "  (undone)" * operation.undone
    )


def operation_json(workspace: Workspace, operation: Operation) -> dict[str, object]:
    told = operation.description
    return {
        "id": str(operation.id),
        "time": iso(operation.time),
        "author": told.author,
        "via": told.via or None,
        "agent": agent_name(workspace, told.agent),
        "action": told.action,
        "paths": [str(path) for path in operation.paths],
        "summary": told.summary,
        "prompt_tokens_change": told.prompt_delta,
        "stored_tokens_change": told.stored_delta,
        "undoes": None if told.undoes is None else str(told.undoes),
        "undone": operation.undone,
    }


def alert_line(workspace: Workspace, alert: Alert) -> str:
    remedy = f"`sevenfold restore --alert {alert.id}` "
    remedy += "applies it again" if alert.overwritten else "brings it back"
    if alert.kind is AlertKind.DAMAGE:
        remedy = f"`sevenfold undo {alert.operations[-1]}` brings back its last sound version"
    told = f"Alert {alert.id}, {agent_name(workspace, alert.agent) or _ELSEWHERE}: {alert.message}."
    return f"{one_line(told)}\n  {remedy}; `sevenfold dismiss {alert.id}` accepts it."


def alert_json(workspace: Workspace, alert: Alert) -> dict[str, object]:
    return {
        "id": str(alert.id),
        "time": iso(alert.time),
        "agent": agent_name(workspace, alert.agent),
        "kind": alert.kind,
        "message": alert.message,
        "operations": [str(number) for number in alert.operations],
        "overwritten": str(alert.overwritten) if alert.overwritten else None,
    }


def report_alerts(workspace: Workspace, options: Namespace) -> dict[str, object]:
    """Warns of the open alerts, and returns their JSON field if there are any."""
    alerts = workspace.timeline.alerts(workspace.keys(options.agent))
    warn(*(alert_line(workspace, alert) for alert in alerts))
    return {"alerts": [alert_json(workspace, alert) for alert in alerts]} if alerts else {}
