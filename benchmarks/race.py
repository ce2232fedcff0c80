"""Approvals and undos against an agent that keeps writing: `python benchmarks/race.py`.

It fails if an agent's write is in neither a live file nor the history.
"""

import argparse
import itertools
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from race_agent import STYLES
from race_round import play

PATHS = ("native", "portable", "control")
COLUMNS = {
    "applied": "Applied",
    "refused": "Refused",
    "writes": "Agent writes",
    "during": "During a change",
    "at_swap": "At a swap",
    "missing": "Missing from the live files",
    "erased": "Of those, erased by a stale save",
    "unrecoverable": "Unrecoverable",
}
#: A round ends here, which keeps the pad at a real size.
_OPERATIONS_A_ROUND = 50


def run_cell(path: str, style: str, operations: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in itertools.count():
        if (left := operations - counts["applied"]) <= 0:
            break
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            counts.update(play(folder, path, style, seed, min(left, _OPERATIONS_A_ROUND)))
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=10_000, help="applied, for each path")
    parser.add_argument("--paths", nargs="+", choices=PATHS, default=PATHS[:2])
    options = parser.parse_args()
    cells = list(itertools.product(options.paths, STYLES))
    each = -(-options.operations // len(STYLES))
    with ProcessPoolExecutor(len(cells)) as pool:
        results = list(pool.map(run_cell, *zip(*cells, strict=True), itertools.repeat(each)))
    print("| Path | Agent |", " | ".join(COLUMNS.values()), "|")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for (path, style), counts in zip(cells, results, strict=True):
        print(f"| {path} | {style} |", " | ".join(f"{counts[name]:,}" for name in COLUMNS), "|")
    total = sum(results, Counter())
    print(f"\nThe agent found no pad {total['no_pad']} times.")
    print(f"{total['litter']} temporary files were left.")
    return int(total["unrecoverable"] + total["litter"] > 0)


if __name__ == "__main__":
    sys.exit(main())
