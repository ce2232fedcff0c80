"""Driving the app as a person would: by keys, looking at the screen."""

import asyncio
import contextlib
import os
import select
import subprocess
import time

from sevenfold.app.app import SevenfoldApp
from sevenfold.app.screens.queues.review import ReviewScreen

PATIENCE_SECONDS = 20


class Person:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text for strip in strips)

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the screen is:\n{self.screen}"
            await self.pilot.pause(0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def glimpses(self, text):
        """As `sees`, but without waiting for the app to have handled its messages."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.screen:
                await asyncio.sleep(0.02)

    async def click(self, text, times=1):
        """On the leftmost place where the screen has it."""
        places = [(line.find(text), y) for y, line in enumerate(self.screen.split("\n"))]
        await self.pilot.click(offset=min(place for place in places if place[0] >= 0), times=times)

    async def press(self, *keys):
        for key in keys:
            await self.until(self._is_ready)
            await self.until(lambda key=key: not self._would_be_held(key))
            await self.pilot.press(key)
        await self.until(self._is_ready)
        await self.pilot.pause()

    def _would_be_held(self, key):
        return self.app.last_key.then(key, time.monotonic()).is_held

    def _is_ready(self):
        screen = self.app.screen
        if not self.app.backlog.is_idle:
            return False
        if isinstance(screen, ReviewScreen) and screen.shown:
            return self.app.is_settled and time.monotonic() >= (screen.ready_at or float("inf"))
        return self.app.is_settled


@contextlib.asynccontextmanager
async def using(workspace, size=(80, 24), settle=True, **options):
    app = SevenfoldApp(workspace, workspace.states()[0].agent.key, **options)
    async with app.run_test(size=size) as pilot:
        person = Person(app, pilot)
        if settle:
            await person.press()
        yield person


class Terminal:
    """A command in a real pseudo-terminal."""

    def __init__(self, *command):
        import pty

        self.master, slave = pty.openpty()
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment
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
