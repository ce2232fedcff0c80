"""Choose the estimate's features and weights: least squares, pruned to a size in bytes."""

from array import array
from collections import defaultdict
from itertools import count

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from sevenfold.tokens.estimate_features import features

#: The table's size after each round, as a multiple of its final size.
ROUNDS = (8, 4, 2.5, 1.7, 1.3, 1.1, 1)
LEAST_SUPPORT = 4
SPARSITY = 0.3
RIDGE = 1.0
STEPS = 80


def solve(importance: dict[str, float], tokens: list[int], size: int) -> dict[str, float]:
    """Weights whose sum over a piece's features is close to its tokens."""
    names, matrix = _design(list(importance))
    share, truth = np.array(list(importance.values())), np.array(tokens)
    usable = np.array([name.isprintable() for name in names])
    keep = np.flatnonzero(usable & (matrix.T @ share >= LEAST_SUPPORT))
    weights = np.zeros(len(names))
    cost = np.array([len(name.encode()) + 1 for name in names])
    penalty = np.full(len(names), RIDGE)
    for multiple in ROUNDS:
        columns = matrix[:, keep]
        for _ in range(2):
            weights[keep] = _descend(columns, share, truth, weights[keep], penalty[keep])
            # Reweighting the ridge penalty moves weight from overlapping features onto one.
            penalty = RIDGE + SPARSITY * cost / (weights**2 + 0.01)
        worth = weights[keep] ** 2 * (columns.power(2).T @ share) / cost[keep]
        keep = keep[np.argsort(-worth, kind="stable")]
        keep = keep[np.cumsum(cost[keep]) <= size * multiple]
    columns, penalty = matrix[:, keep], np.full(len(keep), RIDGE)
    final = _descend(columns, share, truth, weights[keep], penalty)
    final = _descend(columns, share, truth, final, penalty, as_used=True)
    return {names[column]: weight for column, weight in zip(keep, final, strict=True)}


def _design(pieces: list[str]) -> tuple[list[str], csr_matrix]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns, starts = array("i"), array("i", [0])
    for piece in pieces:
        columns.extend(map(numbers.__getitem__, features(piece)))
        starts.append(len(columns))
    matrix = csr_matrix((np.ones(len(columns)), columns, starts))
    matrix.sum_duplicates()
    return list(numbers), matrix


def _descend(matrix, share, truth, start, penalty, as_used=False):
    scale = (matrix.power(2).T @ share + penalty) ** -0.5

    def loss(scaled):
        weights = scaled * scale
        sums = matrix @ weights
        # A piece costs at least one token. Applying that to all of them makes the loss
        # non-convex, so until the last pass it applies only to those that do cost one.
        floored = (sums < 1) & (as_used | (truth == 1))
        errors = np.where(floored, 1, sums) - truth
        slope = matrix.T @ np.where(floored, 0, share * errors) + penalty * weights
        return (share @ errors**2 + penalty @ weights**2) / 2, slope * scale

    options = {"maxiter": STEPS}
    return minimize(loss, start / scale, jac=True, method="L-BFGS-B", options=options).x * scale
