"""The rows of the scripted commands. Each is timed as a whole process, writing to a terminal."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from statistics import median

from speed_memories import SEVENFOLD, Machine, Prose
from speed_results import Result


def whole_process(machine: Machine, *command: str) -> tuple[float, float]:
    """Its seconds, and its peak of memory in MB."""
    master, slave = os.openpty()
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=slave, stderr=slave, env=machine.environ, cwd=machine.project
    )
    os.close(slave)
    last = b""
    with suppress(OSError):  # Linux tells of a closed terminal by an error.
        while data := os.read(master, 1 << 16):
            last = data
    _, process.returncode, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    os.close(master)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {last.decode(errors='replace')}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def status(new, rounds):
    """`status --json` on 30 files, against `python -c pass`"""
    memories = {
        "a plain folder": new().plain(),
        "Claude Code": new().claude(),
        "LingTai": new().lingtai(entries=27, agents=1),
    }
    for name, machine in memories.items():
        yield Result(f"`status --json`, warm: {name}", *_status(machine, rounds), 6)
    machine, prose = memories["a plain folder"], Prose("status")
    after_write = _status(machine, rounds, lambda: machine.append(prose.sentence()))
    yield Result("`status --json`, straight after a write", *after_write)
    yield Result("`status --json`, the first ever", *_status(machine, rounds // 4, machine.forget))


def _status(machine, rounds, before=lambda: None):
    own, floor = [], []
    for _ in range(rounds + 2):
        floor.append(whole_process(machine, sys.executable, "-c", "pass")[0])
        before()
        own.append(whole_process(machine, SEVENFOLD, "status", "--json")[0])
    return median(own[2:]), "ms", median(floor[2:])


def review(new, rounds):
    """`review --json` at ten times the size, with no state from an earlier run"""
    shapes = {
        "a pad of 700 kB against 70": lambda times: new().plain(pad=70_000 * times),
        "10,000 topic files against 1,000": lambda times: new().plain(entries=1000 * times),
        "10,000 LingTai entries against 1,000": lambda times: new().lingtai(entries=1000 * times),
        "200 agents against 20": lambda times: new().lingtai(agents=20 * times),
    }
    for name, build in shapes.items():
        small, large = (_review(build(times), max(1, rounds // 10)) for times in (1, 10))
        yield Result(f"`review`, {name}: time", large[0], "s", small[0], 12)
        yield Result(f"`review`, {name}: memory", large[1], "MB", small[1], 12)
    yield Result("`review`, 30 files", _review(new().plain(), max(1, rounds // 4))[0], "s")


def _review(machine, rounds):
    runs = []
    for _ in range(rounds):
        machine.forget()
        runs.append(whole_process(machine, SEVENFOLD, "review", "--json"))
    return [median(figures) for figures in zip(*runs, strict=True)]
