"""Weighs the signs of each kind of loss, with the weights that training/receipt.py wrote."""

from collections.abc import Mapping
from functools import cache
from math import exp, prod

from ..lexicon import trained
from .match import Sign

DROPPED, BIAS, THRESHOLD = "dropped", "bias", "threshold"
Signs = Mapping[str, Sign]
Weights = Mapping[str, float]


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


def loss(signs: Signs, weights: Weights) -> str | None:
    """The likeliest kind of loss, if there is enough doubt that the statement is whole."""
    by_kind = chances(signs, weights)
    if chance_of_any(by_kind) < weights[THRESHOLD]:
        return None
    # What is dropped has lost its numbers and conditions too.
    return DROPPED if by_kind[DROPPED] > 0.5 else max(by_kind, key=by_kind.__getitem__)
