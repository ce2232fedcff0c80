"""Everything that Sevenfold shows or keeps of a memory, for searching."""

import contextlib
import json
import os
import sqlite3
import zlib
from pathlib import Path

from sevenfold.app.widgets.layout import lay_out
from sevenfold.app.widgets.row_list import RowList

from driving import using

_LAYERS = [("list", "--layer", layer) for layer in (0, 1, 3, 6)]
_LISTINGS = [("status",), ("status", "--all"), ("review",), ("log", "-p"), ("growth",), *_LAYERS]
SHOWS = [("show", "--layer", layer, "--as-sent") for layer in range(7)]


def printed(cli, *more):
    """Each listing, as text and as JSON that must parse."""
    outputs = []
    for words in (*_LISTINGS, *more):
        text, as_json = cli(*words), cli(*words, "--json")
        outputs += (text.out, text.err, as_json.err, as_json.out)
        json.loads(as_json.out)
    return "\n".join(outputs)


async def drawn(workspace, size=(130, 50)):
    """Each screen, and then the merge form. Every row of every list is drawn, in view or not."""
    frames = []
    async with using(workspace, size) as person:
        for key in [*"0234561", "exclamation_mark", *"qiqoqaqHqp2tme"]:
            person.app.simulate_key(key)
            await person.pilot.pause(0)
            await person.until(lambda: person.app.is_settled)
            await person.pilot.pause(0)
            rows = (row for each in person.app.screen.query(RowList) for row in each.rows)
            lines = (line for row in rows for line in lay_out(row, size[0] - 10))
            frames += ("".join(text for text, _ in line) for line in lines)
            frames += (person.screen, person.notices)
    return "\n".join(frames)


def kept():
    """The state folder's bytes, and every value in its database, unpacked."""
    folder = Path(os.environ["SEVENFOLD_HOME"])
    found = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    with contextlib.closing(sqlite3.connect(folder / "history.sqlite3")) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = [row for (table,) in tables for row in database.execute(f"SELECT * FROM {table}")]
    for value in (value for row in rows for value in row if isinstance(value, bytes)):
        with contextlib.suppress(zlib.error):
            found.append(zlib.decompress(value))
    return b"\n".join(found).decode("utf-8", "replace")


def leaked(text, *secrets, length=8):
    """The pieces of any secret that are in a text, in either case."""
    text = text.lower()
    pieces = (s[at : at + length] for s in secrets for at in range(len(s) - length + 1))
    return [piece for piece in pieces if piece.lower() in text]
