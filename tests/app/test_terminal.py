"""The installed command in a real pseudo-terminal."""

import os
import signal
import sys

import pytest

import memories
from driving import Terminal

pytest.importorskip("pty")


def test_with_nothing_found_the_demo_is_offered_and_its_agents_write():
    with Terminal(sys.executable, "-m", "sevenfold") as terminal:
        terminal.wait_for("Open the demo instead?")
        os.write(terminal.master, b"y\n")
        terminal.wait_for("retried the import")
        assert terminal.finish(b"q") == 0


def test_a_crash_fails_without_printing_memory(project):
    memories.write(project / "MEMORY.md", "- private\n")
    script = (
        "import sys; from sevenfold.cli.main import main;"
        "from sevenfold.app.screens.main import MainScreen;"
        "MainScreen.action_sort = lambda self, note='priv' + 'ate': 1 / 0; sys.exit(main([]))"
    )
    with Terminal(sys.executable, "-c", script) as terminal:
        terminal.wait_for("Activity")
        os.write(terminal.master, b"s")
        terminal.wait_for("ZeroDivisionError")
        assert terminal.finish() == 1
        assert b"private" not in terminal.output.partition(b"Sevenfold crashed")[2]


@pytest.mark.parametrize(("flags", "shown"), [((), "[secret]"), (("--reveal",), "Quince#77")])
def test_show_masks_on_a_terminal_unless_asked(project, flags, shown):
    memories.write(project / "MEMORY.md", "- password: Quince#77 \x1b[2J\n")
    with Terminal(sys.executable, "-m", "sevenfold", "show", "--layer", "1", *flags) as terminal:
        terminal.wait_for(f"- password: {shown} \\x1b[2J")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal_even_after_a_stop_from_outside(project, name):
    import termios

    memories.write(project / "MEMORY.md", "- Tides turn at noon.\n")
    with Terminal(sys.executable, "-m", "sevenfold") as terminal:
        terminal.wait_for("Activity")
        terminal.output = b""
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait_for("\x1b[?1049h")
        terminal.output = b""
        terminal.process.send_signal(number := getattr(signal, name))
        terminal.wait_for("\x1b[?1049l")
        assert terminal.finish() == -number
        assert termios.tcgetattr(terminal.master)[3] & termios.ICANON
