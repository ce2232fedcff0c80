"""The rows of the app. Each is timed from outside, by what reaches the terminal."""

import re
import sys
import time
from collections import defaultdict
from statistics import median

from speed_floors import EMPTY_APP, WATCHING_APP
from speed_memories import SEVENFOLD, Prose
from speed_results import Result, p95

LAYERS = ("Conversation", "Pad", "Identity", "Codex", "Library", "Network", "World")
_PANES = [re.compile(rf"^.{{0,4}}{n} {name}\b.{{0,40}}\d") for n, name in enumerate(LAYERS)]
_DOWN_A_PAGE, _UP_A_PAGE = "\x1b[6~", "\x1b[5~"
_MOVES = {"j": "j", "k": "k", "page down": _DOWN_A_PAGE, "page up": _UP_A_PAGE, "G": "G", "g": "g"}
#: One round, from the pad's pane and back to it. Every key changes the screen.
KEYS = (
    *((f"{name} in the pad", key) for name, key in _MOVES.items()),
    ("enter", "\r"),
    *((f"{name} in its text", key) for name, key in _MOVES.items()),
    ("h", "h"),
    ("3", "3"),
    *((f"{name} in the codex", key) for name, key in _MOVES.items()),
    *(("5", "5"), ("j in the network", "j"), ("k in the network", "k"), ("1", "1")),
    *(("]", "]"), ("[", "["), ("a", "a"), ("j among agents", "j"), ("q", "q")),
    *(("m", "m"), ("t", "t"), ("q in a queue", "q"), ("H", "H"), ("q in the history", "q")),
    *((":", ":"), ("a letter in the palette", "e"), ("esc in the palette", "\x1b")),
    *(("/", "/"), ("a letter in the search", "e"), ("esc in the search", "\x1b")),
)
LARGE = {
    "a 700 kB pad": {"pad": 700_000},
    "10,000 entries": {"entries": 10_000},
    "200 agents": {"agents": 200},
}


def has_panes(lines):
    return all(any(pane.search(line) for line in lines) for pane in _PANES)


def _has_first_frame(lines):
    return "first frame" in lines[0]


def _meter(lines):
    return next((line[:45] for line in lines if _PANES[1].search(line)), "")


def _feed(lines):
    """With no times, which change by themselves."""
    top = next((at for at, line in enumerate(lines) if "Activity" in line), len(lines))
    left = max(0, lines[top].index("Activity") - 4) if top < len(lines) else 0
    return [re.sub(r"\d\d:\d\d", "", line[left:]) for line in lines[top + 1 : -2]]


def _first_frame(machine, command=(SEVENFOLD,), shows=has_panes, *, settle=False):
    with machine.run(*command) as terminal:
        seconds = terminal.until(shows) - terminal.started
        if settle:
            terminal.until_idle()
            terminal.quit()
        return seconds


def _starts(machine, rounds, before=lambda: None):
    _first_frame(machine, settle=True)
    own, floor = [], []
    for _ in range(rounds):
        floor.append(_first_frame(machine, (sys.executable, "-c", EMPTY_APP), _has_first_frame))
        before()
        own.append(_first_frame(machine))
    return median(own), "ms", median(floor)


def start(new, rounds):
    """Start to seven panes with figures, against an empty Textual app's first frame"""
    machine = new().plain()
    yield Result("Start: a plain folder", *_starts(machine, rounds), 1.5)
    yield Result("Start: the same, the first ever", *_starts(machine, rounds, machine.forget), 1.5)
    yield Result("Start: Claude Code", *_starts(new().claude(), rounds), 1.5)
    yield Result("Start: LingTai, 3 agents", *_starts(new().lingtai(), rounds), 1.5)


def start_large(new, rounds):
    """The same with large memories"""
    for name, size in LARGE.items():
        yield Result(f"Start: {name}", *_starts(new().lingtai(**size), max(1, rounds // 4)))


def transcript(new, rounds):
    """The first frame ever beside a 200 MB transcript, against a 20 kB one"""
    times = {new().claude(transcript=size): [] for size in (200_000_000, 20_000)}
    for _ in range(rounds):
        for machine, own in times.items():
            machine.forget()
            own.append(_first_frame(machine))
    large, small = map(median, times.values())
    yield Result("Start: a 200 MB transcript against 20 kB", large, "ms", small, 1.1)


def _writes(machine, command, ready, parts, rounds):
    """Seconds from each write until every one of `parts` of the screen has changed."""
    prose, times = Prose("writes"), []
    with machine.run(*command) as terminal:
        terminal.until(ready)
        terminal.until_idle()
        for _ in range(rounds):
            old, note = [(part, part(terminal.screen.lines)) for part in parts], prose.sentence()
            written = time.perf_counter()
            machine.append(note)
            drawn = terminal.until(lambda lines, old=old: all(p(lines) != was for p, was in old))
            times.append(drawn - written)
            terminal.drain(0.5)
    return median(times)


def _write(machine, rounds):
    bare = (sys.executable, "-c", WATCHING_APP, machine.pad)
    floor = _writes(machine, bare, _has_first_frame, [lambda lines: lines[0]], rounds)
    return _writes(machine, [SEVENFOLD], has_panes, [_meter, _feed], rounds), "ms", floor


def write(new, rounds):
    """An agent's write to the repainted meter and feed, against a bare watching app"""
    yield Result("Write to meter and feed: a plain folder", *_write(new().plain(), rounds), 3)
    yield Result("Write to meter and feed: Claude Code", *_write(new().claude(), rounds), 3)
    yield Result("Write to meter and feed: LingTai", *_write(new().lingtai(), rounds), 3)


def write_large(new, rounds):
    """The same with large memories"""
    for name, size in LARGE.items():
        figures = _write(new().lingtai(**size), max(1, rounds // 2))
        yield Result(f"Write to meter and feed: {name}", *figures)


def _round(terminal, times):
    for name, key in KEYS:
        if (seconds := terminal.press(key)) is None:
            raise RuntimeError(f"{name} drew nothing, at:\n" + "\n".join(terminal.screen.lines))
        times[name].append(seconds)
        terminal.until_still(0.06)


def keys(new, rounds):
    """Key to frame on large memories, against the same key on a small one"""
    small = new().lingtai()
    for name, size in LARGE.items():
        with new().lingtai(**size).run(SEVENFOLD) as large, small.run(SEVENFOLD) as floor:
            busy, first, own, least = (defaultdict(list) for _ in range(4))
            for terminal in (floor, large):
                terminal.until(has_panes)
            floor.until_idle()
            for _ in range(3):
                _round(large, busy)
                _round(floor, first)
            large.until_idle()
            for _ in range(rounds):
                _round(large, own)
                _round(floor, least)
        worst = max(own, key=lambda key: p95(own[key]) / p95(least[key]))
        yield Result(f"Key to frame, {name}: all keys", _pooled(own), "ms", _pooled(least), 2)
        label = f"Key to frame, {name}: the worst, {worst}"
        yield Result(label, p95(own[worst]), "ms", p95(least[worst]), 2)
        label = f"Key to frame, {name}: all keys, in the first seconds"
        yield Result(label, _pooled(busy), "ms", _pooled(first), 2)


def _pooled(times):
    return p95([seconds for own in times.values() for seconds in own])
