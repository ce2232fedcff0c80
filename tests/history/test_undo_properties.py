"""Undo gives back the same bytes, whatever the file's layout and whichever the proposal."""

import os
import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sevenfold.curate.proposal import Queue, Verdict
from sevenfold.places import Places
from sevenfold.workspace import Workspace

import memories
from memories import append, tree, write

BLOCKS = [
    "## Rules",
    "## Now",
    "### 进度",
    "- Never water at noon.",
    "* The gate sticks in the rain.\n  * Lift it first.",
    "1. 2026-03-02: fixed the pump.",
    "A paragraph that is\nwrapped, with blanks after it.  ",
    "-\t重试次数字段是 maxTry",
    "```\nmake cider\n```",
    "| Tree | kg |\n|---|---|\n| Pear | 12 |",
    memories.section("Figs", 8).rstrip(),
]
pieces = st.tuples(st.sampled_from(BLOCKS), st.sampled_from(["\n", "\n\n", "\n \n\n"]))
ends = st.sampled_from([["\n"], ["\r\n"], ["\r\n", "\n", "\n"]])


def laid_out(text, line_ends, has_bom, is_open):
    lines = (text.rstrip() if is_open else text).split("\n")
    ended = (line + line_ends[n % len(line_ends)] for n, line in enumerate(lines[:-1]))
    return "\ufeff" * has_bom + "".join(ended) + lines[-1]


def proposals(workspace, kind):
    curator = workspace.curators()[0]
    if isinstance(kind, Queue):
        found = curator.queue(kind)
    else:
        notes = list(curator.state.snapshot.notes.values())
        found = [way for note in notes for way in curator.ways(curator.classify(note), kind)]
    return [proposal for proposal in found if proposal.change.edits and not proposal.blocked]


@settings(max_examples=25)
@given(
    st.sampled_from([memories.plain, memories.lingtai_old, memories.lingtai_new]),
    st.lists(pieces, min_size=1, max_size=6),
    st.tuples(ends, st.booleans(), st.booleans()),
    st.sampled_from([Queue.TRIM, Queue.MERGE, *list(Verdict)[:4]]),
    st.integers(0, 50),
    st.booleans(),
)
def test_undo_restores_the_same_bytes(build, blocks, layout, kind, pick, agent_appends):
    with tempfile.TemporaryDirectory() as name:
        (project := Path(name, "project").resolve()).mkdir()
        pad = build(project, "".join(block + gap for block, gap in blocks))
        for path in project.rglob("*.md"):
            write(path, laid_out(path.read_text("utf-8"), *layout))
        before = tree(project)
        places = Places.at(project, os.environ | {"SEVENFOLD_HOME": str(Path(name, "state"))})
        with closing(Workspace(places, budget=40)) as workspace:
            assume(found := proposals(workspace, kind))
            workspace.approve([found[pick % len(found)]])
            assert tree(project) != before
            if agent_appends and not layout[2]:
                append(pad, line := "- Later." + layout[0][0])
                before[pad] = before[pad][0] + line.encode(), False
            workspace.undo()
        assert tree(project) == before
