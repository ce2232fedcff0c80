"""Reporting what an agent was told: by `tell`, or after a change."""

import math
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError

from ..courier import Courier, NeedlessError
from ..model.delivery import Delivery
from ..model.errors import RefusedError
from ..model.snapshot import Agent
from ..model.telling import Errand, Letter
from ..workspace import Workspace
from .output import emit, warn

Fields = dict[str, object]


def add_wait(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--wait",
        metavar="SECONDS",
        type=_seconds,
        default=0,
        help="wait at most this long for the agent to do it",
    )


def report(courier: Courier, delivery: Delivery, wait: float, as_json: bool) -> Delivery:
    """Say that it was sent and, after any wait, what came of it."""
    warn(*delivery.letter.cautions)
    if not as_json:
        emit(delivery.announcement)
        sys.stdout.flush()
    if wait and delivery.stage.is_open:
        delivery = courier.wait(delivery, wait)
        if not delivery.stage.is_success:
            warn(delivery.outcome)
        elif not as_json:
            emit(delivery.outcome)
    return delivery


def reload_after_change(
    workspace: Workspace, agent: Agent, *, is_asked: bool, wait: float, as_json: bool
) -> Fields | None:
    """The change is made, so a refusal is only a warning. Unless `is_asked`, the setting asks."""
    courier = Courier(workspace)
    try:
        offer = courier.reload(agent.key) if is_asked else courier.reload_if_due(agent.key)
        return sent_json(report(courier, courier.send(offer), wait, as_json)) if offer else None
    except NeedlessError:
        return needless_json(agent)
    except RefusedError as error:
        warn(f"No reload was asked for. {error.in_full}")
        return _unsent(agent, "refused") | {"detail": error.message}


def reload_hint(workspace: Workspace, agent: Agent) -> str:
    if (offer := Courier(workspace).reload_if_due(agent.key)) is None:
        return ""
    agent = offer.letter.to
    is_main = agent.key == workspace.keys()[0]
    option = "" if is_main else f" --agent {shlex.quote(agent.name)}"
    hint = f"`sevenfold tell reload{option}` asks {agent.name} to reload now."
    return f"{hint} {workspace.settings.unheeded_reload}".strip()


def letter_json(letter: Letter) -> Fields:
    return {
        "agent": letter.to.name,
        "errand": letter.errand.value,
        "message": letter.text,
        "path": str(letter.path),
        "layers": [level.value for level in letter.levels],
        "entries": letter.entries,
        "warnings": letter.cautions,
    }


def sent_json(delivery: Delivery) -> Fields:
    told = {"sent": delivery.is_new, "status": delivery.stage.value, "detail": delivery.outcome}
    return letter_json(delivery.letter) | told


def needless_json(agent: Agent) -> Fields:
    return _unsent(agent, "loaded")


def _unsent(agent: Agent, status: str) -> Fields:
    return {"agent": agent.name, "errand": Errand.RELOAD.value, "sent": False, "status": status}


def _seconds(text: str) -> float:
    try:
        if 0 <= (seconds := float(text)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of seconds")
