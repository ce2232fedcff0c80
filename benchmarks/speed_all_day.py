"""The rows of an app that is left open: its idle cost, and its memory."""

import time

from speed_app import has_panes
from speed_memories import SEVENFOLD, Prose
from speed_results import Result

_EDITS_A_SECOND = 40


def idle(new, rounds):
    """The share of a core used beside 50 agents that each write a heartbeat every second"""
    machine = new().lingtai(agents=50)
    machine.beat()
    with machine.run(SEVENFOLD) as terminal:
        terminal.until(has_panes)
        for _ in range(120):
            if _share(machine, terminal, 2) < 0.05:
                break
        share = _share(machine, terminal, rounds * 3)
    yield Result("Idle beside 50 heartbeats: share of a core", share, "%", target=0.01)


def _share(machine, terminal, seconds):
    """Each agent beats at a moment of its own, as separate processes do."""
    cpu, start = terminal.cpu_seconds(), time.perf_counter()
    for home in machine.homes * seconds:
        machine.beat([home])
        terminal.drain(1 / len(machine.homes))
    return (terminal.cpu_seconds() - cpu) / (time.perf_counter() - start)


def crowd(new, _):
    """Peak memory with 200 agents, after visiting twenty and their table"""
    with new().lingtai(agents=200).run(SEVENFOLD) as terminal:
        terminal.until(has_panes)
        terminal.until_idle()
        for key in "]" * 20 + "a":
            terminal.press(key)
            terminal.drain(0.3)
        terminal.until_idle()
        yield Result("Peak memory with 200 agents", terminal.megabytes("VmHWM"), "MB", target=200)


def edits(new, rounds):
    """Memory after 10,000 edits, against that after the first 1,000"""
    machine, prose, total = new().plain(), Prose("edits"), rounds * 500
    start, notes, sizes = machine.pad.read_text(), [], []
    with machine.run(SEVENFOLD) as terminal:
        terminal.until(has_panes)
        terminal.until_idle()
        for number in range(1, total + 1):
            notes = [*notes[-9:], prose.bullets(1)]
            machine.pad.write_text(start + "".join(notes))
            terminal.drain(1 / _EDITS_A_SECOND)
            if number in (total // 10, total):
                terminal.until_idle()
                sizes.append(terminal.megabytes())
    name = f"Memory after {total:,} edits against {total // 10:,}"
    yield Result(name, sizes[1], "MB", sizes[0], 1.1)
