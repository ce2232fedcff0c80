"""Weighs the signs of each kind of loss, with the weights that training/receipt.py wrote."""

from collections.abc import Mapping
from functools import cache
from math import exp, prod
from typing import NamedTuple

from ...model.receipt import Fate
from ..words.lexicon import trained
from .match import Sign

DROPPED, BIAS, THRESHOLD = "dropped", "bias", "threshold"
Signs = Mapping[str, Sign]
Weights = Mapping[str, float]
#: Of several likely kinds, the most exact is told.
_TOLD = (
    "swapped",
    "softened",
    "negation_flipped",
    "number_changed",
    "condition_dropped",
    "identifier_changed",
)


class Loss(NamedTuple):
    fate: Fate
    why: str = ""


@cache
def shipped_weights() -> Weights:
    arrays = trained("receipt")
    return dict(zip(arrays["names"].tolist(), arrays["weights"].tolist(), strict=True))


def chances(signs: Signs, weights: Weights) -> dict[str, float]:
    odds = {
        kind: weights[f"{kind}: {BIAS}"]
        + sum(weights[f"{kind}: {name}"] * value for name, value in sign.evidence.items())
        for kind, sign in signs.items()
    }
    return {kind: 1 / (1 + exp(-value)) for kind, value in odds.items()}


def chance_of_any(by_kind: Mapping[str, float]) -> float:
    return 1 - prod(1 - chance for chance in by_kind.values())


def loss(signs: Signs, weights: Weights) -> Loss | None:
    """None unless there is enough doubt that the statement is whole."""
    by_kind = chances(signs, weights)
    if chance_of_any(by_kind) < weights[THRESHOLD]:
        return None
    likeliest = max(by_kind.values())
    # What is dropped has lost its numbers and conditions too. What is swapped only seems gone.
    if by_kind[DROPPED] >= min(likeliest, 0.5) and by_kind["swapped"] < 0.9:
        return Loss(Fate.DROPPED)
    likely = (kind for kind in _TOLD if by_kind[kind] >= min(likeliest / 2, 0.3))
    whys = [signs[kind].why for kind in likely if signs[kind].why]
    # Of lost words the longest run is told, since it holds the number or the name that was lost.
    whys.sort(key=lambda why: 1 / len(why) if why.startswith("lost") else 0)
    return Loss(Fate.CHANGED, whys[0] if whys else "it may say less")
