"""Measures the secret patterns: `python tests/measure_secrets.py [FOLDER…]`.

Prints recall on the samples, then where each finding in the folders' Markdown is, and the speed.
"""

import sys
import time
from pathlib import Path

from secret_samples import ALPHABETS, HARMLESS, SECRETS, UNNAMED, made

from sevenfold.model.masking.secrets import find_secrets, secrets_in


def is_found(note, secret):
    return any(secret in found for found in secrets_in(note.format(secret)))


def main(folders):
    samples = SECRETS + UNNAMED
    missed = [note for note, secret in samples if not is_found(note, secret)]
    alarms = [note for note in HARMLESS if secrets_in(note)]
    print(f"found {len(samples) - len(missed)} of {len(samples)}; missed:", *missed, sep="\n  ")
    print(f"false alarms {len(alarms)} of {len(HARMLESS)}:", *alarms, sep="\n  ")
    for name, letters in ALPHABETS.items():
        shares = (
            f"{sum(is_found('api_key: {}', made(n, letters)) for _ in range(2000)) / 20}% of {n}"
            for n in (16, 24, 40)
        )
        print(f"random keys in {name}, by length:", *shares, sep="  ")
    paths = [path for folder in folders for path in Path(folder).rglob("*.md") if path.is_file()]
    texts = [path.read_text("utf-8", "replace") for path in paths]
    start = time.process_time()
    findings = [find_secrets(text) for text in texts]
    seconds, size = time.process_time() - start, sum(len(text.encode()) for text in texts)
    for path, text, found in zip(paths, texts, findings, strict=True):
        for at, _, kind in found:
            print(path, text.count("\n", 0, at) + 1, kind, sep=":")
    print(
        f"{sum(map(len, findings))} findings in {sum(map(bool, findings))} of {len(paths)} files,"
        f" {size / 1e6:.1f} MB, {seconds:.2f} s"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
