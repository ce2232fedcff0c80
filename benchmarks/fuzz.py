"""Fuzz the parsers for crashes, hangs and broken invariants. docs/figures.md has the method.

    python benchmarks/fuzz.py parsers [NAME…]   each parser, guided by coverage if atheris is there
    python benchmarks/fuzz.py folders           whole memories, and their three queues
    python benchmarks/fuzz.py growth [NAME…]    inputs on which the time grows faster than the size

The exit status is 1 if anything was found. It needs a POSIX system.
"""

import argparse
import importlib.util
import itertools
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from fuzz_mutations import TOKENS, mutate

_HANG_SECONDS = 30
_SIZES = (2**14, 2**17, 2**20)
_NOTICEABLE_SECONDS = 0.05
_SURROUNDINGS = (
    ("", ""),
    ("", "x"),
    ("- @a ", "!\n"),
    ("# rules", "x\n"),
    ("---\nname: a\ndescription: ", "x\n---\nBody\n"),
    ("---\n", "x\n---\nBody\n"),
    ("<!-- a -->\n", "<x"),
)
Trial = tuple[object, Callable[[], None]]


class HangError(BaseException):
    pass


class GrowthError(Exception):
    pass


def attempt(trials: Iterable[Trial], name: str, seconds: float) -> bool:
    """Runs trials for a while, and prints the first of each kind of failure."""
    places, count, deadline = set(), 0, time.monotonic() + seconds
    for given, trial in itertools.takewhile(lambda _: time.monotonic() < deadline, trials):
        count += 1
        signal.alarm(_HANG_SECONDS)
        try:
            trial()
        except (Exception, HangError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            is_slow = isinstance(error, GrowthError)
            if (place := given if is_slow else (type(error), *frames[-1][:2])) not in places:
                places.add(place)
                told = error if is_slow else traceback.format_exc(-4)[:3000]
                print(f"{name}: {given!r:.2000}\n{told}", flush=True)
        finally:
            signal.alarm(0)
    print(f"{name}: {count:,} inputs, {len(places)} found", flush=True)
    return not places


def mutated(name: str, random: Random) -> Iterator[Trial]:
    from fuzz_parsers import TARGETS, run

    while True:
        data = mutate(random.choice(TARGETS[name][1]), random)
        yield data, partial(run, name, data)


def repeated(name: str, random: Random) -> Iterator[Trial]:
    while True:
        unit = "".join(random.choices(TOKENS, k=random.choice((1, 1, 2, 3))))
        start, end = random.choice(_SURROUNDINGS)
        yield (start, unit, end), partial(_check_growth, name, start, unit, end)


def _check_growth(name: str, start: str, unit: str, end: str) -> None:
    from fuzz_parsers import run

    def cost(size: int) -> float:
        began = time.process_time()
        run(name, (start + unit * (size // len(unit)) + end).encode())
        return time.process_time() - began

    small, middle, large = _SIZES
    times = [cost(small), cost(middle)]
    # Copying is so fast that a quadratic amount of it shows only as a slight excess at first.
    if times[1] > max(_NOTICEABLE_SECONDS, 1.4 * times[0] * middle / small):
        times.append(cost(large))
        if times[2] > 2.5 * times[1] * large / middle:
            raise GrowthError(f"seconds for {_SIZES} characters: {times}")


def guided(name: str, seconds: int, seed: int) -> None:
    """libFuzzer ends the process, so each target has one of its own."""
    import atheris

    with atheris.instrument_imports(include=["sevenfold"]):
        from fuzz_parsers import TARGETS, run

    def either(data: bytes, most: int, number: int) -> bytes:
        return atheris.Mutate(data, most) if number % 2 else mutate(data, Random(number))[:most]

    corpus = Path.cwd() / name
    corpus.mkdir()
    for number, data in enumerate(TARGETS[name][1]):
        (corpus / str(number)).write_bytes(data)
    flags = {"max_total_time": seconds, "timeout": _HANG_SECONDS, "seed": seed, "max_len": 6000}
    words = [name, str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(words, lambda data: run(name, data), custom_mutator=either)
    atheris.Fuzz()


def in_child(name: str, seconds: int, seed: int) -> bool:
    command = [sys.executable, Path(__file__).resolve(), "guided", name]
    with tempfile.TemporaryDirectory() as scratch:
        command += [f"--seconds={seconds}", f"--seed={seed}"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
        for finding in Path(scratch).glob("*-*"):
            print(f"{name}: {finding.read_bytes()!r}\n{done.stdout[-1500:]}")
    print(f"{name}: {done.stderr.strip().splitlines()[-1][:200]}", flush=True)
    return done.returncode == 0


def _hang(*_: object) -> None:
    raise HangError


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("mode", choices=("parsers", "folders", "growth", "guided"))
    parser.add_argument("names", nargs="*", metavar="NAME", help="targets (default: all)")
    parser.add_argument("--seconds", type=int, default=20, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--unguided", action="store_true", help="mutate blindly, without atheris")
    options = parser.parse_intermixed_args()
    seconds, seed = options.seconds, options.seed
    if options.mode == "guided":
        guided(options.names[0], seconds, seed)
    from fuzz_folders import EVERY_KIND, damaged
    from fuzz_parsers import TARGETS

    signal.signal(signal.SIGALRM, _hang)
    names = options.names or list(TARGETS)
    if options.mode == "folders":
        trials = ((n, partial(damaged, n, EVERY_KIND)) for n in itertools.count(seed))
        passed = [attempt(trials, "folders", seconds)]
    elif options.mode == "parsers" and not options.unguided and importlib.util.find_spec("atheris"):
        passed = [in_child(name, seconds, seed) for name in names]
    else:
        inputs = mutated if options.mode == "parsers" else repeated
        passed = [attempt(inputs(name, Random(seed)), name, seconds) for name in names]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
