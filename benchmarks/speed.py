"""Time the installed Sevenfold in a real pseudo-terminal, beside the floors. Linux only."""

import argparse
import itertools
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from speed_all_day import crowd, edits, idle
from speed_app import keys, start, start_large, transcript, write, write_large
from speed_commands import review, status
from speed_memories import Machine
from speed_results import HEADER

_APP = (start, start_large, transcript, write, write_large, keys)
ROWS = {row.__name__: row for row in (*_APP, status, review, idle, crowd, edits)}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:12} {row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="all of them, unless named")
    parser.add_argument("--rounds", type=int, default=20, help="fewer is quicker and noisier")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if not (vocabularies := os.environ.get("TIKTOKEN_CACHE_DIR")):
        parser.error("TIKTOKEN_CACHE_DIR must name a folder with o200k_base in it")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that no app is left running.
    print(HEADER)
    missed = False
    for name in options.rows or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            new = _machines(Path(scratch), vocabularies)
            for result in ROWS[name](new, max(4, options.rounds)):
                print(result, flush=True)
                missed |= result.is_missed
    return missed


def _machines(scratch: Path, vocabularies: str):
    own, numbers = shutil.copytree(vocabularies, scratch / "vocabularies"), itertools.count()
    return lambda: Machine(scratch.resolve() / str(next(numbers)), own)


if __name__ == "__main__":
    sys.exit(main())
