"""Hermes homes, written to real folders."""

import json
import os
import sqlite3
import time
from pathlib import Path

from memories import PAD, write

DELIMITER = "\n§\n"
ENTRIES = (
    "The irrigation pump moves 60 litres a minute.",
    "Late frosts come until mid May.",
    "The cider press has 4 trays.",
)
RULE = "═" * 46
TABLES = """
CREATE TABLE IF NOT EXISTS sessions (id, source, cwd, system_prompt, started_at, ended_at,
    input_tokens, output_tokens, api_call_count);
CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session_id, role, content,
    tool_calls, timestamp);
"""


def usual_home():
    return Path(os.environ["HOME"], ".hermes")


def home(folder, pad=ENTRIES, user=None, **memory):
    """A home with `memory` as that section of its settings. Texts may be lists of entries."""
    if memory:
        write(folder / "config.yaml", json.dumps({"memory": memory}))
    if user is not None:
        write(folder / "memories/USER.md", _joined(user))
    return write(folder / "memories/MEMORY.md", _joined(pad))


def build(project, pad=PAD):
    write(project / "SOUL.md", "I keep the orchard's books.\n")
    return home(project, pad, "Answers in British English.", memory_char_limit=20_000)


def block(title, text, limit):
    usage = f"{len(text) * 100 // limit}% — {len(text):,}/{limit:,} chars"
    return f"{RULE}\n{title} [{usage}]\n{RULE}\n{text}"


def session(folder, cwd=None, pad=None, name="s1", messages=(), ended=None, source="cli"):
    """Returns the connection, still open, so that its commits are only in the log."""
    memory = block("MEMORY (your personal notes)", _joined(pad), 2200) if pad else "Nothing."
    prompt = f"{'x' * 513}\n\nYou run on Hermes Agent.\n\n{memory}\n\nConversation started: today"
    folder.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(folder / "state.db", isolation_level=None)
    database.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; {TABLES}")
    row = name, source, cwd and str(cwd), prompt, time.time() + 1, ended, 13_000, 40, 1
    database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    for role, content, *calls in messages:
        listed = [{"function": {"name": x, "arguments": json.dumps(given)}} for x, given in calls]
        row = name, role, content, json.dumps(listed), time.time()
        database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)", row)
    return database


def _joined(text):
    return text if isinstance(text, str | bytes) else DELIMITER.join(text)
