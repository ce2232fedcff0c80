"""Fit the offline estimate's weights to o200k_base and report its error.

    python benchmarks/fit_estimate.py FILE...            # prints new weights
    python benchmarks/fit_estimate.py --check FILE...    # measures the weights in use

Needs the vocabulary in TIKTOKEN_CACHE_DIR. Files are cut into samples of 2,000 characters.
"""

import argparse
import re
import statistics
from pathlib import Path

import tiktoken

from sevenfold.tokens.estimate import FEATURES, UNFITTED, estimate

SAMPLE = 2000


def samples(paths: list[Path]) -> list[str]:
    texts = [path.read_text("utf-8") for path in paths]
    pieces = (text[at : at + SAMPLE] for text in texts for at in range(0, len(text), SAMPLE))
    return [piece for piece in pieces if len(piece) >= SAMPLE // 4]


def fit(texts: list[str], counts: list[int]) -> None:
    from scipy.linalg import lstsq

    rows, targets = [], []
    for text, count in zip(texts, counts, strict=True):
        given = sum(weight * len(re.findall(pattern, text)) for _, pattern, weight in UNFITTED)
        # Dividing by the count minimises the relative error.
        rows.append([len(re.findall(pattern, text)) / count for _, pattern, _ in FEATURES])
        targets.append(1 - given / count)
    for (name, _, _), weight in zip(FEATURES, lstsq(rows, targets)[0], strict=True):
        print(f"{weight:6.2f}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    encoding = tiktoken.get_encoding("o200k_base")
    texts = samples(options.files)
    counts = [len(encoding.encode_ordinary(text)) for text in texts]
    if not options.check:
        fit(texts, counts)
        return
    errors = [abs(estimate(text) / count - 1) for text, count in zip(texts, counts, strict=True)]
    print(f"{len(texts)} samples: median {statistics.median(errors):.1%}, worst {max(errors):.1%}")


if __name__ == "__main__":
    main()
