"""Close alerts. What they tell of can still be restored."""

from argparse import ArgumentParser, Namespace

from ..model.visible import counted
from .operations import open_history
from .options import add_json, positive
from .output import emit, emit_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "alerts", nargs="+", metavar="ALERT", type=positive, help="as `sevenfold log` lists it"
    )
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_history(options)
    timeline, agents = workspace.timeline, workspace.keys(options.agent)
    alerts = [timeline.alert(number, agents) for number in dict.fromkeys(options.alerts)]
    for alert in alerts:
        timeline.dismiss(alert)
    if options.json:
        emit_json({"dismissed": [str(alert.id) for alert in alerts]})
    else:
        emit(f"Dismissed {counted(len(alerts), 'alert')}.")
    return 0
