"""A night of OpenClaw's dreaming, write by write, in the shapes that the real sweep leaves."""

import hashlib
import re
import time
from datetime import date

from memories import write

DIARY_END = "<!-- openclaw:dreaming:diary:end -->\n"
EMPTY_DIARY = f"# Dream Diary\n\n<!-- openclaw:dreaming:diary:start -->\n{DIARY_END}"
HISTORY = "## Memory Consolidation History"


def marker(text):
    key = hashlib.sha1(text.encode()).hexdigest()[:12]
    return f"<!-- openclaw-memory-promotion:memory:claim:{key} -->\n"


def tail(text, source="2026-03-01"):
    word = text.split()[-1].strip(".").lower()
    return f"Source: memory/{source}.md#L3-L3 <!-- trigger: {word} --> <!-- importance: 5 -->"


def entry(text, source="2026-03-01", lineage=""):
    above = f"<!-- openclaw-memory-lineage:{lineage} -->\n" * bool(lineage)
    return f"{above}{marker(text)}- {text} {tail(text, source)}\n"


def appended(day, *texts):
    """The section that it writes when its model gives no plan."""
    figures = "[score=0.812 signals=3 recalls=3 avg=0.700 source=memory/2026-03-01.md:3-3]"
    lines = (
        f"{marker(t)}- {t} {figures} <!-- trigger: a --> <!-- importance: 8 -->\n" for t in texts
    )
    return f"\n## Promoted From Short-Term Memory ({day})\n\n{''.join(lines)}\n"


def consolidated(day, *entries):
    return f"## Consolidated Memory ({day})\n\n{''.join(entries)}"


def phases(workspace, day, added=(), merged=(), superseded=(), inline=False):
    """Yields after each write. `superseded` has (lineage, old text, new text)."""
    pad, diary = workspace / "MEMORY.md", workspace / "DREAMS.md"

    def rewrite(path, change, start=""):
        write(path, change(path.read_text() if path.exists() else start))

    def dream(phase):
        told = f"---\n\n*{date.fromisoformat(day):%B %-d, %Y} at 3:00 AM UTC*\n\nOf {phase}.\n\n"
        rewrite(diary, lambda text: text.replace(DIARY_END, told + DIARY_END), EMPTY_DIARY)

    def managed(title, phase, body):
        fence = f"<!-- openclaw:dreaming:{phase}:%s -->"
        block = f"## {title} Sleep\n{fence % 'start'}\n{body}\n{fence % 'end'}"
        old = re.compile(f"## {title} Sleep\n.*{phase}:end -->", re.DOTALL)
        return lambda t: (
            old.sub(block, t) if old.search(t) else f"{t.rstrip()}\n\n{block}\n".lstrip()
        )

    for title, phase in (("Light", "light"), ("REM", "rem")):
        if inline:
            yield rewrite(workspace / f"memory/{day}.md", managed(title, phase, "- Candidate: x"))
        yield write(workspace / f"memory/dreaming/{phase}/{day}.md", f"# {title} Sleep\n\n- x\n")
        yield dream(phase)
    new = [*map(entry, (*added, *merged)), *(entry(n, lineage=key) for key, _, n in superseded)]
    if not new:
        return
    gone = [*(f"- {t}\n" for t in merged), *(entry(o, lineage=key) for key, o, _ in superseded)]
    text = pad.read_text()
    for old in gone:
        assert old in text
        text = text.replace(old, "")
    yield write(pad, f"{text.rstrip()}\n{consolidated(day, *new)}")
    counts = f"- Added: {len(added)}\n- Merged: {len(merged)}\n- Superseded: {len(superseded)}\n"
    counts += "".join(f"- `- {old.splitlines()[-1]}`\n" for old in gone)
    heading = f"\n{HISTORY}\n" * (HISTORY not in diary.read_text())
    yield rewrite(diary, lambda text: f"{text}{heading}\n### {day}T03:00:00.000Z\n\n{counts}")
    report = f"- Promoted {len(new)} candidate(s) into MEMORY.md."
    yield rewrite(diary, managed("Deep", "deep", report))
    yield write(workspace / f"memory/dreaming/deep/{day}.md", f"# Deep Sleep\n\n{report}\n")
    yield dream("deep")


def sweep(*arguments, **options):
    for _ in phases(*arguments, **options):
        pass


class Watcher:
    """Records as the app does, on a clock that the test moves on."""

    def __init__(self, workspace, monkeypatch):
        self.workspace, self._ahead, now = workspace, 0, time.time
        monkeypatch.setattr(time, "time", lambda: now() + self._ahead)
        workspace.record()
        workspace.watch(lambda _: None)

    def look(self, then_wait=0):
        for seconds in (0, then_wait):
            self._ahead += seconds
            self.workspace.refresh()
            self.workspace.record()
