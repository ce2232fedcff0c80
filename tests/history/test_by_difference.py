"""Whatever is worked out from the last version is what a fresh start would give."""

import shutil
import sys
import time
from functools import lru_cache
from itertools import count
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevenfold.model import blocks
from sevenfold.model.memos import SPARE, Memos
from sevenfold.model.text import pieces
from sevenfold.runtimes import reading
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.files import File
from sevenfold.runtimes.secret_problems import secret_problems

import memories
from memories import append, card, write

LINES = [
    *("", "- a", "- a", "- b", "  - child", "# One", "## Two", "Title", "===", "---", "key: x"),
    *("```", "<!--", "-->", "--> and", "| a | b |", "|-|-|", "text", "- a\r", "password:"),
    *("#hunter2Xq9", "- password: hunter2Xq9", "| password |"),
]
_names = (Path(f"file-{number}.md") for number in count())
some_lines = st.lists(st.sampled_from(LINES), max_size=4)


@st.composite
def versions(draw):
    lines, found = draw(st.lists(st.sampled_from(LINES), min_size=5, max_size=25)), []
    for _ in range(4):
        found.append("\n".join(lines) + draw(st.sampled_from(["", "\n"])))
        at = draw(st.integers(0, len(lines)))
        lines = [*lines[:at], *draw(some_lines), *lines[at + draw(st.integers(0, 2)) :]]
    return found


def derived(path, text):
    found = secret_problems(File(path, text.encode()))
    return blocks.parse(text, path), found, pieces.by_line(path, text, str.split)


@settings(max_examples=150)
@given(versions())
def test_blocks_secrets_and_lines_do_not_depend_on_earlier_versions(texts):
    path = next(_names)
    fresh = [derived(path, text) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        for module, name in ((blocks, "LONG"), (pieces, "LONG"), (pieces, "_SHORTEST_PIECE")):
            patch.setattr(module, name, 3)
        assert [derived(path, text) for text in texts] == fresh


def knowledge(pad, name):
    return pad.parents[1] / "knowledge" / name / "KNOWLEDGE.md"


def topic(pad, name):
    return pad.with_name(f"{name}.md")


@pytest.mark.parametrize(
    ("build", "place"), [(memories.lingtai_new, knowledge), (memories.claude, topic)]
)
def test_a_watched_memory_is_always_as_if_just_opened(
    project, open_workspace, vocabularies, build, place
):
    names = [f"note-{number}" for number in range(210)]
    pad = build(project, "".join(f"- [{name}]({name}.md) — about {name}\n" for name in names))
    for name in names:
        write(place(pad, name), card(name, f"About {name}."))
    workspace, one = open_workspace(), place(pad, "note-7")
    workspace.watch(lambda _: None)
    workspace.record()
    gone = place(pad, "note-9") if place is topic else place(pad, "note-9").parent
    for change, path in (
        (lambda: append(pad, "- See https://example.com/a.\n"), pad),
        (lambda: write(pad, "# Top\n" + pad.read_text()), pad),
        (lambda: write(one, card("note-7", "Reworded.", "See /etc/hosts.")), one),
        (lambda: gone.unlink() if gone.is_file() else shutil.rmtree(gone), gone),
    ):
        change()
        workspace.refresh({path})
        workspace.record()
        kept, fresh = workspace.states()[0], open_workspace().states()[0]
        assert (kept.snapshot, kept.meters) == (fresh.snapshot, fresh.meters)
    workspace.stop_watching()
    workspace.record()
    recorded = workspace.timeline.operations(workspace.keys())
    assert [each.id for each in open_workspace().log()] == [each.id for each in recorded]


def test_every_version_of_a_long_pad_comes_back_from_the_history(project, open_workspace):
    text = "".join(f"- Note {number} of a very long pad.\n" for number in range(2500))
    pad, workspace = memories.plain(project, text), open_workspace()
    workspace.record()
    written = [text + "- One more.\n", text.replace("Note 2000 ", "Item "), text[:-3000]]
    for version in written:
        write(pad, version.rpartition("\n")[0] + "\n")
        workspace.refresh()
        workspace.record()
    later = open_workspace()
    kept = [later.timeline.happening([op.id], later.keys()).edits[0].after for op in later.log()]
    assert kept[::-1] == [(each.rpartition("\n")[0] + "\n").encode() for each in written]


def test_a_file_made_within_one_tick_of_a_coarse_clock_is_listed(project, monkeypatch):
    frozen = (*reading.signature(project)[:4], time.time_ns() + 600 * 10**9)
    monkeypatch.setattr(reading, "signature", lambda _: frozen)
    looked = reading.Reading(Disk())
    assert not looked.markdown(project) and not looked.is_stale()
    write(project / "new.md", "")
    assert looked.is_stale({project / "new.md"})


def test_memos_forget_text_that_has_gone(monkeypatch):
    module = ModuleType("sevenfold.language.invented")
    module.shout = lru_cache(maxsize=50_000)(str.upper)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    memos, sizes = Memos(), []
    for memo in memos._all():
        memo.cache_clear()
    for round_ in range(40):
        for number in range(SPARE // 10):
            module.shout(f"note {round_} {number}")
        memos.tidy()
        sizes.append(module.shout.cache_info().currsize)
    assert SPARE < max(sizes) < 1.5 * SPARE
