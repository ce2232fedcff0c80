"""Each shortcut that makes a proposal cheap gives what the plain way gives."""

from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevenfold.curate.accounting.inventory import Inventory, inventory_of
from sevenfold.curate.accounting.tracing import places_in
from sevenfold.curate.classifying import cues
from sevenfold.curate.proposal import Queue, fingerprint
from sevenfold.language.arrays import trained, unpacked
from sevenfold.language.words.terms import words
from sevenfold.language.words.wording_model import wording_model
from sevenfold.model import blocks
from sevenfold.model.change import Edit
from sevenfold.model.layers import Level
from sevenfold.model.snapshot import Document, Layer, Snapshot
from sevenfold.model.text import diff, pieces

import memories

PATH = Path("/orchard/pad.md")
LINES = st.sampled_from(
    ["- a\n", "- a\n", "- b\r\n", "* a\n", "\n", "# T\n", "## U\n", "苹果\r", "---\n", "k: v\n"]
)
DONE = ["Fixed the gate.", "Met the beekeeper about June.", "Finished washing the vats."]
few = settings(max_examples=60, deadline=None)


@st.composite
def versions(draw):
    """A text, and some others that each differ from it in a place or two."""
    first = draw(st.lists(LINES, min_size=12, max_size=40))
    found = [first]
    for _ in range(3):
        found.append([*first])
        for at in draw(st.lists(st.integers(0, len(first)), min_size=1, max_size=2)):
            found[-1][at : at + draw(st.integers(0, 2))] = draw(st.lists(LINES, max_size=2))
    end = draw(st.sampled_from(["", "- last"]))
    return ["".join(lines) + end for lines in found]


@few
@given(versions())
def test_a_diff_and_its_id_need_only_the_lines_that_differ(texts):
    edit = Edit(PATH, texts[0].encode(), texts[1].encode())
    whole = diff.unified(edit, "pad"), fingerprint(edit)
    with patch.object(diff, "LONG", 0):
        assert (diff.unified(edit, "pad"), fingerprint(edit)) == whole


def test_an_open_last_line_ends_as_most_of_a_long_files_lines_do():
    text = b"- a row\n" * 1000 + b"- b\r\n" * 4 + b"- last"
    lines = diff.diff_lines(Edit(PATH, text + b"\n- gone", text))
    assert [line for line in lines if line[0] in "+-"] == ["-- gone"]


@few
@given(versions())
def test_repeats_are_numbered_as_if_each_version_were_parsed_whole(texts):
    whole = [blocks.parse(text, PATH) for text in texts]
    with patch.object(blocks, "LONG", 0), patch.multiple(pieces, LONG=0, _OPENING=8):
        assert [blocks.parse(text, PATH) for text in texts] == whole


def test_the_text_between_two_distant_edits_is_not_scanned_again():
    lines = [f"- Row {number} of the orchard is pruned.\n" for number in range(2000)]
    old = pieces.pieces_of("distant", "".join(lines))
    del lines[1900], lines[100]
    new = pieces.pieces_of("distant", "".join(lines))
    assert "".join(piece.text for piece in new) == "".join(lines)
    assert len(set(new) - set(old)) == 2


@few
@given(st.lists(st.sampled_from([*"a1-.,:!=( 用，", " - ", " because ", "因为"]), max_size=12))
def test_a_notes_openings_are_the_words_up_to_each_break(parts):
    plain = blocks.normalise(text := "x" + "".join(parts))
    ends = [found.start() for found in cues._CLAUSE_BREAK.finditer(plain)][:6]
    wanted = dict.fromkeys(tuple(words(plain[:end])) for end in (*ends, None))
    assert cues.openings(text) == tuple(wanted)


def test_two_inventories_differ_as_their_places_do(project, open_workspace):
    memories.budget(project, 200)
    memories.lingtai_old(project, memories.PAD + memories.RULE + "\n")
    (curator,) = open_workspace().curators()
    proposals = [proposal for queue in Queue for proposal in curator.queue(queue)]
    assert {proposal.idea.queue for proposal in proposals} == set(Queue)
    for proposal in proposals:
        states = proposal.state, proposal.state.after(proposal.change)
        old, new = (Counter(places_in(state.snapshot)) for state in states)
        found = inventory_of(states[0]).against(inventory_of(states[1]))
        for places, wanted in zip(found, (old - new, new - old), strict=True):
            assert [(x, x.block, x.entry) for x in places] == [
                (x, x.block, x.entry) for x in wanted
            ]


@few
@given(versions())
def test_any_two_inventories_differ_as_their_places_do(texts):
    def snapshot(text):
        pad = Layer(Level.PAD, documents=(Document(PATH, text, blocks.parse(text, PATH)),))
        return Snapshot(None, tuple(pad if x is Level.PAD else Layer(x) for x in Level))

    before, after = map(snapshot, texts[:2])
    old, new = Counter(places_in(before)), Counter(places_in(after))
    found = Inventory(before).against(Inventory(after))
    for places, wanted in zip(found, (old - new, new - old), strict=True):
        assert [place.block for place in places] == [place.block for place in wanted]


@pytest.mark.parametrize("build", [memories.claude, memories.lingtai_new])
def test_steps_tried_one_after_another_foresee_the_real_memory(project, open_workspace, build):
    pad, workspace = build(project, memories.PAD), open_workspace()
    workspace.record()
    days = (f"- 2026-03-{day}: {done}\n" for day, done in enumerate(DONE, 10))
    memories.append(pad, "".join(days))
    workspace.refresh()
    curator = workspace.curators()[0]
    foreseen, steps = curator.state, curator.lossless(Queue.P6)
    for step in steps:
        foreseen = foreseen.after(step.change)
    workspace.approve_lossless(foreseen.agent.key, Queue.P6)
    real = open_workspace().states()[0]
    assert sum(bool(step.change.edits) for step in steps) > 1
    assert (foreseen.snapshot.files, foreseen.meters) == (real.snapshot.files, real.meters)
    assert foreseen.snapshot.notes == real.snapshot.notes


def test_each_phrase_has_its_own_weights():
    phrases = unpacked(trained("rules")["phrases"])
    weights = trained("rules")["of_phrases"]
    short = [(row, phrase) for row, phrase in enumerate(phrases) if len(phrase) <= 2]
    model = wording_model("rules")
    assert [phrase for row, phrase in short if model.pull(phrase) != weights[row]] == []
