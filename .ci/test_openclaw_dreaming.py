"""OpenClaw's real dreaming sweep, with Sevenfold before it, after it and between two nights."""

import hashlib
import re
from datetime import date, timedelta

import pytest
from openclaw_oracle import ABSENCE, NODE, PREFIX
from sandbox import OracleError, run_driver

from memories import append, write

REPEAT = "The gauge API allows 60 requests a minute."
JUNK, LATER = "The kettle was on at noon.", "The harbour station reports in feet."
PAD = f"# Memory\n\n- Never deploy on a Friday.\n- {REPEAT}\n- Mara owns billing.\n- Use pnpm.\n"


def sweep(root, **options):
    programs = {"node": str(NODE), "openclaw": str(PREFIX)}
    if ABSENCE:
        pytest.skip(ABSENCE)
    try:
        return run_driver("dream_driver.py", root, programs.values(), programs | options)
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: {error}")


def test_two_real_nights(cli, tmp_path):
    root, today = tmp_path / "box", date.today()
    workspace = root / "home/.openclaw/workspace"
    pad = write(workspace / "MEMORY.md", PAD)
    write(workspace / "SOUL.md", "# Soul\n")
    write(workspace.with_name("openclaw.json"), "{}")
    note = write(workspace / f"memory/{today - timedelta(1)}.md", f"- {REPEAT}\n\n- {JUNK}\n")

    def ask(*words):
        return cli.json(*words, "-C", workspace, "--agent", "openclaw")

    def files():
        return {path: path.read_bytes() for path in workspace.rglob("*.md")}

    ask("log")
    append(pad, "- Backups go to the cold bucket.\n")
    awake = files()
    seen = sweep(root, storage="both", consolidates=True)
    reports = [f"memory/dreaming/{phase}/{today}.md" for phase in ("light", "rem", "deep")]
    # The diary is written in the background, so its place in the order varies.
    order = [name for name in dict(seen["writes"]) if name != "DREAMS.md"]
    assert order == [f"memory/{today}.md", *reports[:2], "MEMORY.md", reports[2]]
    name = hashlib.sha256(bytes(workspace)).hexdigest()
    assert list(seen["locks"]) == [f"memory-promotion-{name}.lock"]
    night, own = ask("log")["operations"]
    assert night["summary"] == f"Dreaming of {today}: 1 merged, 1 added"
    assert own["summary"] == "Backups go to the cold bucket."
    ask("undo", night["id"])
    assert files() == awake

    # Its own record says what it has promoted, so what we took out does not come back.
    append(note, f"\n- {LATER}\n")
    ask("log")
    sweep(root, storage="separate", consolidates=False)
    assert ask("log")["operations"][0]["summary"].endswith(": 1 added")
    assert JUNK not in pad.read_text()
    (promoted,) = re.findall(
        r"<!-- openclaw-memory-promotion:.*\n- .*\[score=.*\n", pad.read_text()
    )
    offered = ask("review", "--queue", "p6", "--verdict", "topic")["proposals"]
    proposal = next(each for each in offered if each["title"] == LATER)
    ask("approve", proposal["id"], "--verdict", "topic")
    assert sum(promoted.encode() in data for data in files().values()) == 1
    assert "promotion" not in pad.read_text()
