"""The programs that Sevenfold is measured against. Each is run with `python -c`."""

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("first frame")

Empty().run()
"""

#: It shows a file's last line. The watcher has the settings that keep an idle one under 1%.
WATCHING_APP = """
import sys
from pathlib import Path
from textual.app import App
from textual.widgets import Static
from watchfiles import awatch

class Watching(App):
    def compose(self):
        yield Static("first frame", markup=False)

    def on_mount(self):
        self.run_worker(self.follow(Path(sys.argv[1])))

    async def follow(self, pad):
        async for _ in awatch(pad.parent, step=10, debounce=100):
            self.query_one(Static).update(pad.read_text().splitlines()[-1])

Watching().run()
"""
