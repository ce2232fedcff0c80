"""Layer 5: the profiles of one Hermes, and the subagents that this one has started."""

import sys
from datetime import datetime

from ...model.layers import Level
from ...model.present import process_start
from ...model.snapshot import Item, ItemKind, Layer
from ...model.visible import counted, excerpt
from ..files import dig, json_or_none
from ..logs import moment
from ..opening import start_of
from .home import Home
from .records import Records
from .scene import Scene
from .settings import parsed

_SHOWN_RUNS = 10


def network_layer(scene: Scene, records: Records) -> Layer:
    own, reading = scene.home, scene.reading
    homes = [
        x for x in dict.fromkeys([*own.family(reading), own]) if x == own or x.has_files(reading)
    ]
    items: list[Item] = []
    for home in homes:
        depth = int(home.is_profile and not homes[0].is_profile)
        card = reading.file(home.folder / "profile.yaml")
        about = dig(card.derive(parsed)[0], "description", expect=str) if card else None
        text = about or ("A profile." if home.is_profile else "The default profile.")
        text += f"\n\nIts memory is in {home.memories}."
        items.append(Item(home.key, home.name, text, home.key, ItemKind.AGENT, depth=depth))
        if home == own and records.delegated:
            items.append(_subagents(records, depth + 1))
    remark = "Each profile has a memory of its own, and none is sent another's."
    return Layer(Level.NETWORK, items=tuple(items), remark=remark)


def gateway_runs(home: Home) -> bool | None:
    """None unless it does: a session in a terminal leaves no sign."""
    record = json_or_none((start_of(home.folder / "gateway.pid", 2**14) or b"").decode("latin-1"))
    pid = dig(record, "pid", expect=int) or 0
    if sys.platform == "win32" or not 0 < pid < 2**31:
        return None
    # The number may have been given to another process since, or on another machine.
    return process_start(pid) in ("", str(record.get("start_time"))) or None


def _subagents(records: Records, depth: int) -> Item:
    runs = [(moment(run.get("started_at")) or 0, run) for run in records.delegated]
    lines = (
        f"- {datetime.fromtimestamp(time):%Y-%m-%d %H:%M} {excerpt(str(run.get('title') or ''))}"
        for time, run in runs[:_SHOWN_RUNS]
    )
    text = "\n".join([f"{counted(len(runs), 'run')}. A subagent has no memory of its own.", *lines])
    return Item("subagents", "subagents", text, "", ItemKind.AGENT, runs[0][0] or None, depth)
