"""The installed command in a real pseudo-terminal."""

import os
import select
import subprocess
import sys
import time

import pytest

import memories

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, *arguments):
        self.master, slave = pty.openpty()
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
        self.process = subprocess.Popen(
            [sys.executable, *arguments], stdin=slave, stdout=slave, stderr=slave, env=environment
        )
        os.close(slave)
        self.output = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def read(self):
        try:
            if select.select([self.master], [], [], 0.1)[0]:
                self.output += os.read(self.master, 65536)
        except OSError:  # The program has ended.
            time.sleep(0.05)

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while text.encode() not in self.output:
            assert time.monotonic() < deadline, self.output[-2000:]
            self.read()

    def finish(self, keys=b""):
        os.write(self.master, keys)
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            self.read()
        return self.process.returncode


def test_with_nothing_found_the_demo_is_offered_and_its_agents_write():
    with Terminal("-m", "sevenfold") as terminal:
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
    with Terminal("-c", script) as terminal:
        terminal.wait_for("Activity")
        os.write(terminal.master, b"s")
        terminal.wait_for("ZeroDivisionError")
        assert terminal.finish() == 1
        assert b"private" not in terminal.output.partition(b"Sevenfold crashed")[2]
