"""However a change is told apart, its episodes follow on and add up to it."""

from functools import reduce
from pathlib import Path

from dreamer import DIARY_END, HISTORY, appended, entry
from hypothesis import given, settings
from hypothesis import strategies as st

from sevenfold.model.change import Change, Edit
from sevenfold.model.history.episodes import Sight
from sevenfold.runtimes.openclaw.dreaming import episodes

HOME = Path("/orchard")
NAMES = ["MEMORY.md", "DREAMS.md", "memory/2026-03-04.md", "memory/dreaming/rem/2026-03-05.md"]
PIECES = [
    *("\n", "- a\n", "- b\r\n", "c", "\ufeff", "\udcff\n", "---\n", "# Long-Term Memory\n"),
    *(entry("One."), entry("Two.", lineage="x"), entry("Three.", lineage="x")),
    *(appended("2026-03-04", "Four."), appended("never", "Five."), "<!-- dreamt: 3 -->\n"),
    *("## Consolidated Memory (2026-03-05)\n", "## 2026-13-45\n", f"{HISTORY}\n", DIARY_END),
    *("*March 4, 2026 at 3:00 AM*\n", "*Foo 99, 2026*\n", "### 0001-01-01T00:00:00.000Z\n"),
    *("### 2026-03-05T03:00:00.000Z\n- Merged: 1\n", "- Promoted 2 candidate(s)\n"),
    *(f"<!-- openclaw:dreaming:{p}:{e} -->\n" for p in ("rem", "deep") for e in ("start", "end")),
]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
contents = st.none() | texts.map(lambda text: text.encode("utf-8", "surrogateescape"))


@settings(max_examples=80)
@given(st.dictionaries(st.sampled_from(NAMES), st.tuples(contents, contents)), st.booleans())
def test_no_byte_is_lost_or_invented(sides, is_live):
    edits = {HOME / name: Edit(HOME / name, *pair) for name, pair in sides.items()}
    change = Change(tuple(edit for edit in edits.values() if edit.before != edit.after))
    parts = episodes(change, HOME, HOME / "MEMORY.md", Sight({}, {}, is_live))
    now = {edit.path: edit.before for edit in change.edits}
    for edit in (edit for part in parts for edit in part.change.edits):
        assert edit.before == now[edit.path] != edit.after
        now[edit.path] = edit.after
    whole = reduce(Change.then, (part.change for part in parts), Change())
    assert set(whole.edits) == set(change.edits)
