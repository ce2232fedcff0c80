"""The help: the keys that apply here, then the layers and how they are counted."""

from collections.abc import Iterable
from itertools import groupby

from ...model.layers import Level
from ..actions import ACTIONS, Scope
from .rows import Row, Tone, divider

_SIGNS = (
    "A pane's figure is what the layer sends on every turn. Its bar fills against the tightest "
    "limit: ▲ is near it and ! is over. In the text, + marks a note that waits for a verdict. "
    "A layer can send more than it stores, since the runtime wraps it in words of its own. "
    "↻ means edited, and not yet loaded: the figure before it is what the running agent still "
    "pays. The second line sets one whole request against the context window."
)
_VERDICT_KEYS = (
    "A verdict's key shows what it would do. Pressing it for the verdict on the screen approves."
)


def help_rows(scopes: Iterable[Scope], counting_method: str) -> list[Row]:
    rows = []
    for scope in scopes:
        rows.append(divider(scope.value, Tone.ACCENT))
        actions = [action for action in ACTIONS if action.scope is scope]
        for description, alike in groupby(actions, lambda action: action.description):
            keys = [action.all_keys for action in alike]
            label = keys[0] if len(keys) == 1 else f"{keys[0]}–{keys[-1]}"
            rows.append(Row(description, lead=((f"{label:11} ", Tone.HEADING),)))
        if scope is Scope.P6:
            rows.append(Row(_VERDICT_KEYS, Tone.QUIET))
    rows.append(divider("The seven layers", Tone.ACCENT))
    rows += (Row(lv.purpose, lead=((f"{lv.value} {lv.title:14}", Tone.HEADING),)) for lv in Level)
    return [*rows, divider("The meters", Tone.ACCENT), Row(_SIGNS), Row(counting_method)]
