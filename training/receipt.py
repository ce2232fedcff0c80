"""Trains the weights of the receipt, and scores it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import corpus
import numpy as np
from saving import save
from scipy.optimize import minimize

from sevenfold.language.fates import judge
from sevenfold.language.fates.compare import compare
from sevenfold.language.fates.copies import copies
from sevenfold.language.fates.weighing import weigh
from sevenfold.model.receipt import Fate
from sevenfold.model.text.statements import sentences

FOLDS = 5
#: The share of the corpus's faithful statements that the threshold is set to flag.
FALSE_ALARMS = 0.11
#: A sign that the corpus seldom shows stays near this weight.
PRIOR, PENALTY = 4.0, 0.1


@dataclass(frozen=True)
class Example:
    section: int
    language: str
    how: str
    signs: judge.Signs | None
    """Empty if nothing is left of it, and None if it stands word for word."""


def examples(rewrites: Sequence[corpus.Rewrite]) -> list[Example]:
    found = []
    for section, rewrite in enumerate(rewrites):
        olds = [old for old in sentences(rewrite.before) if not old.is_header]
        copied, spare = copies(olds, sentences(rewrite.after))
        weighed = weigh([old for at, old in enumerate(olds) if at not in copied], spare)
        for at, (_, (how, _)) in enumerate(zip(olds, rewrite.statements, strict=True)):
            signs = None if at in copied else getattr(next(weighed), "signs", {})
            found.append(Example(section, rewrite.language, how, signs))
    return found


def fit(seen: Sequence[Example]) -> dict[str, float]:
    """A logistic regression for each kind of loss, against the faithful statements."""
    weights = {}
    weighed = [example for example in seen if example.signs]
    for kind in sorted(corpus.LOST):
        rows = [e for e in weighed if e.how == kind or e.how not in corpus.LOST]
        names = [*rows[0].signs[kind].evidence, judge.BIAS]
        table = np.array([[*row.signs[kind].evidence.values(), 1] for row in rows])
        fitted = _regress(table, np.array([row.how == kind for row in rows]))
        weights |= {f"{kind}: {name}": float(w) for name, w in zip(names, fitted, strict=True)}
    return weights


def _regress(table: np.ndarray, is_lost: np.ndarray) -> np.ndarray:
    """No weight but the bias is negative, so a sign of loss can never vouch for a statement."""
    penalties = np.array([PENALTY] * (table.shape[1] - 1) + [0])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        errors = 1 / (1 + np.exp(-odds)) - is_lost
        value = np.logaddexp(0, odds).sum() - odds @ is_lost + penalties @ (weights - PRIOR) ** 2
        return value, table.T @ errors + 2 * penalties * (weights - PRIOR)

    bounds = [(0, None) if penalty else (None, None) for penalty in penalties]
    return minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x


def doubt(example: Example, weights: judge.Weights) -> float:
    if not example.signs:
        return float(example.signs is not None)
    return judge.chance_of_any(judge.chances(example.signs, weights))


def cross_validate(seen: Sequence[Example]) -> list[float]:
    """Each example's chance of a loss, by weights that were fitted without its section."""
    folds = [fit([e for e in seen if e.section % FOLDS != fold]) for fold in range(FOLDS)]
    return [doubt(example, folds[example.section % FOLDS]) for example in seen]


def rates(results: Iterable[tuple[str, str, bool]]) -> dict[str, float]:
    """From each statement's language, its label and whether it was flagged."""
    flagged: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for language, how, is_flagged in results:
        measure = "recall" if how in corpus.LOST else "false alarms"
        for name in (measure, f"{measure}, {language}", f"{measure}: {how}"):
            totals[name] += 1
            flagged[name] += is_flagged
    return {name: flagged[name] / totals[name] for name in sorted(totals)}


def score(rewrites: Sequence[corpus.Rewrite]) -> dict[str, float]:
    """Recall and false alarms of the shipped receipt: overall, by language and by kind."""
    results = []
    for rewrite in rewrites:
        places = zip(sentences(rewrite.before), compare(rewrite.before, rewrite.after), strict=True)
        fates = [statement.fate for old, statement in places if not old.is_header]
        for (how, _), fate in zip(rewrite.statements, fates, strict=True):
            results.append((rewrite.language, how, fate in (Fate.CHANGED, Fate.DROPPED)))
    return rates(results)


def report(title: str, figures: dict[str, float]) -> None:
    print(title, *(f"  {name:36}{figure:7.1%}" for name, figure in figures.items()), sep="\n")


def train() -> None:
    seen = examples(corpus.rewrites(corpus.TRAIN))
    doubts = cross_validate(seen)
    faithful = [
        d for d, example in zip(doubts, seen, strict=True) if example.how not in corpus.LOST
    ]
    threshold = float(np.quantile(faithful, 1 - FALSE_ALARMS))
    results = ((e.language, e.how, d >= threshold) for e, d in zip(seen, doubts, strict=True))
    report(f"Cross-validated on {len(seen):,} statements:", rates(results))
    weights = fit(seen) | {judge.THRESHOLD: threshold}
    save("receipt", names=list(weights), weights=np.round(list(weights.values()), 4))


if __name__ == "__main__":
    train()
