"""OpenClaw's real dreaming sweep, with Sevenfold before it, after it and between two nights."""

import hashlib
import re
from datetime import date, timedelta

import pytest
from dreamer import Watcher, appended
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


def replayed(start, writes, folder, cli, open_workspace, monkeypatch):
    """The summaries that a watcher records of the same writes, made two minutes apart."""
    for name, data in start.items():
        write(folder / name, data.decode())
    write(folder / "IDENTITY.md", "# Identity\n")
    with monkeypatch.context() as patch:
        watcher = Watcher(open_workspace(folder), patch)
        for name, text in writes:
            write(folder / name, text)
            watcher.look(then_wait=120)
        return [each["summary"] for each in cli.json("log", "-C", folder)["operations"]]


def test_two_real_nights(cli, tmp_path, project, open_workspace, monkeypatch):
    root, today = tmp_path / "box", date.today()
    workspace = root / "home/.openclaw/workspace"
    pad = write(workspace / "MEMORY.md", PAD)
    write(workspace / "SOUL.md", "# Soul\n")
    write(workspace.with_name("openclaw.json"), "{}")
    note = write(workspace / f"memory/{today - timedelta(1)}.md", f"- {REPEAT}\n\n- {JUNK}\n")

    def ask(*words):
        return cli.json(*words, "-C", workspace, "--agent", "openclaw")

    def files():
        return {path.relative_to(workspace): path.read_bytes() for path in workspace.rglob("*.md")}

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
    assert night["summary"] == f"1 merged, 1 added (dreaming of {today})"
    assert own["summary"] == "Backups go to the cold bucket."
    ask("undo", night["id"])
    assert files() == awake
    watched = replayed(awake, seen["writes"], project, cli, open_workspace, monkeypatch)
    assert watched == [night["summary"]]

    # Its own record says what it has promoted, so what we took out does not come back.
    append(note, f"\n- {LATER}\n")
    # With the pad just below its 10,000 characters, it must drop its oldest section.
    append(
        pad, "".join(appended(f"2025-01-0{n}", f"Gauge {n} is in the weir.") for n in range(1, 6))
    )
    append(pad, f"## Padding\n\n{'x' * (9_900 - len(pad.read_text()))}\n")
    ask("log")
    sweep(root, storage="separate", consolidates=False)
    (night,) = ask("log", "-n", 1, "-p")["operations"]
    assert night["summary"].startswith("1 dropped, 1 added (")
    assert [(s["text"], s["fate"]) for s in night["statements"]] == [
        ("Gauge 1 is in the weir.", "dropped")
    ]
    assert JUNK not in pad.read_text()
    (promoted,) = re.findall(f"<!-- openclaw-memory-promotion:.*\n- {LATER}.*\n", pad.read_text())
    offered = ask("review", "--queue", "p6", "--verdict", "topic")["proposals"]
    proposal = next(each for each in offered if each["title"] == LATER)
    ask("approve", proposal["id"], "--verdict", "topic")
    assert sum(promoted.encode() in data for data in files().values()) == 1
    assert promoted.partition("\n")[0] not in pad.read_text()
