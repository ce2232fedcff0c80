"""Fit the offline estimate's table to o200k_base, or measure its error on whole files.

    python benchmarks/fit_estimate.py FILE...            # rewrites the table
    python benchmarks/fit_estimate.py --check FILE...    # measures the table in use

Needs the vocabulary in TIKTOKEN_CACHE_DIR, and SciPy to fit. Give each source its own folder.
"""

import argparse
import base64
import math
import random
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import tiktoken

from sevenfold.tokens.estimate import TABLE, estimate
from sevenfold.tokens.estimate_features import pieces

TABLE_BYTES = 94_000
#: Below 1, a source's favourite words count for less than their frequency.
DAMPING = 0.85
#: What a generated piece counts for, against one use in real text.
RARITY = 0.5


def read(path: Path) -> str:
    return path.read_bytes().decode()


def importance(paths: list[Path]) -> dict[str, float]:
    """How much each piece matters to the fit."""
    sources: dict[Path, Counter[str]] = defaultdict(Counter)
    for number, path in enumerate(sorted(paths)):
        text = read(path)
        if number % 10 == 0:
            text = text.replace("\r\n", "\n").replace("\n", "\r\n")
        elif number % 10 == 1:
            text = text.replace("\n", "\n> ")
        sources[path.parent].update(pieces(text))
    total: dict[str, float] = defaultdict(float)
    for source in sources.values():
        for piece, uses in source.items():
            total[piece] += uses**DAMPING
    for piece in pieces(rarities()):
        total[piece] += RARITY
    return total


def rarities() -> str:
    """Generated text that gives a price to every character, to random keys and to long runs."""
    chance = random.Random(0)
    known = [c for c in map(chr, range(0x20400)) if unicodedata.category(c) not in ("Cn", "Cs")]
    lines = [*known, *(" " + character for character in known)]
    for _, neighbours in groupby(known, lambda character: ord(character) >> 8):
        block = list(neighbours)
        lines += ["".join(chance.choices(block, k=4)) for _ in block[::2]]
    lines += [base64.b64encode(chance.randbytes(48)).decode() for _ in range(3000)]
    lines += ["x" + mark * length + "x" for mark in "-=_*#.~ \t\n─━═" for length in range(2, 120)]
    return "\n".join(lines)


def fit(paths: list[Path], count: Callable[[str], int]) -> None:
    from estimate_solver import solve

    weighted = importance(paths)
    rows = defaultdict(list)
    for name, weight in solve(weighted, list(map(count, weighted)), TABLE_BYTES).items():
        rows[round(weight * 100)].append(name)
    lines = ["\t".join([str(cents), *sorted(rows[cents])]) for cents in sorted(rows) if cents]
    TABLE.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
    print(f"{TABLE}: {TABLE.stat().st_size:,} bytes from {len(weighted):,} different pieces")


def check(paths: list[Path], count: Callable[[str], int]) -> None:
    texts = [text for text in map(read, paths) if text]
    errors = sorted(abs(estimate(text) / count(text) - 1) for text in texts)
    print(
        f"{len(errors)} files: median {statistics.median(errors):.1%}, "
        f"95th percentile {errors[math.ceil(len(errors) * 0.95) - 1]:.1%}, worst {errors[-1]:.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    encoding = tiktoken.get_encoding("o200k_base")
    job = check if options.check else fit
    job(options.files, lambda text: len(encoding.encode_ordinary(text)))


if __name__ == "__main__":
    main()
