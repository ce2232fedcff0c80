"""OpenClaw workspaces, written to real folders."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from memories import ENTRIES, PAD, card, write

FILES = {
    "AGENTS.md": "# Orchard\n\nAnswer in British English.\n",
    "SOUL.md": "# Soul\n\nI keep the orchard's books.\n",
    "IDENTITY.md": "# Identity\n\n- Name: Pip\n",
    "USER.md": "# User\n\n- The grower is called Ada.\n",
}


def workspace(folder, pad="- The pump is blue.\n", **files):
    """`files` are named without `.md`. Returns the folder."""
    for name, text in (FILES | {f"{name}.md": text for name, text in files.items()}).items():
        write(folder / name, text)
    write(folder / "MEMORY.md", pad)
    return folder


def build(project, pad=PAD):
    index = "".join(f"- [{name}](memory/{name}.md) — {summary}\n" for name, summary, _ in ENTRIES)
    for name, summary, body in ENTRIES:
        write(project / "memory" / f"{name}.md", card(name, summary, body))
    return workspace(project, pad.replace("## Now", f"## Index\n\n{index}\n## Now")) / "MEMORY.md"


def state():
    return Path.home() / ".openclaw"


def connect(name):
    """To a database in the state folder."""
    database = sqlite3.connect(write(state() / name, b""), isolation_level=None)
    database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
    return closing(database)


def configure(folder=None, **values):
    return write((folder or state()) / "openclaw.json", json.dumps(values))
