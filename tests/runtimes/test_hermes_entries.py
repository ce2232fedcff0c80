"""The form of a file of `§` entries, on texts alone."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevenfold.model.change import Edit
from sevenfold.runtimes.hermes.entries import ENTRIES
from sevenfold.runtimes.hermes.entries_history import merged

D = "\n§\n"
PAGE = "# Notes\n\n## Style\n- Short answers.\n- Prices in euros.\n\n## Tools\n* ripgrep\n* fd\n"
SHAPES = [
    "Fact {}.",
    "See § 4 and §{} of the lease.",
    "§ {} opens the line",
    "Hosts {0}:\n- alpha {0}\n- beta {0}",
    "First paragraph {0}.\n\nSecond paragraph {0}.",
    "Run {0}:\n```sh\nmake {0}\n\n# done {0}\n```",
    "Unclosed {0}\n```\nfence {0}",
    "- one bullet {}",
    "用户喜欢{}号方案 🙂",
    "Odd\u2028break\x0c{}",
]
shapes = st.lists(st.sampled_from(SHAPES), min_size=1, max_size=7)
lists = shapes.map(lambda own: [shape.format(n) for n, shape in enumerate(own)])
fewer = settings(max_examples=60)


def notes(text):
    return [block for block in ENTRIES.parse(text) if block.is_note]


def texts(text):
    return [block.text for block in notes(text)]


def brought_back(before, after, current, wanted=None):
    edit = Edit(Path("m.md"), before.encode(), after.encode())
    gone = [each for each in ENTRIES.removals(edit) if wanted is None or wanted in each.text]
    parts = {part for each in gone for part in (*each.parts, *each.context)}
    return ENTRIES.restored(edit, current.encode(), parts, is_whole=wanted is None).decode()


@fewer
@given(lists, st.data())
def test_an_entry_is_one_block_and_an_edit_leaves_the_others_byte_for_byte(entries, data):
    text = D.join(entries)
    assert texts(text) == entries
    new = [data.draw(st.sampled_from([entry, "", "New\n\ntext."])) for entry in entries]
    edits = {block: to for block, to in zip(notes(text), new, strict=True) if to != block.text}
    assert ENTRIES.replace(text, edits) == D.join(filter(None, new))
    longer = ENTRIES.append(text, "Added.\n")
    assert longer == D.join([*entries, "Added."])
    assert [block.id for block in notes(longer)[:-1]] == [block.id for block in notes(text)]


@fewer
@given(lists, st.data())
def test_an_append_by_hermes_survives_our_edit_and_its_undo(entries, data):
    at, to = data.draw(st.integers(0, len(entries) - 1)), data.draw(st.sampled_from(["", "Ours."]))
    ours = [*entries[:at], *filter(None, [to]), *entries[at + 1 :]]
    base, edited, theirs = (D.join(x).encode() for x in (entries, ours, [*entries, "Theirs."]))
    both = merged(base, edited, theirs)
    assert (both.data.decode(), both.clean) == (D.join([*ours, "Theirs."]), True)
    assert merged(edited, base, both.data).data == theirs


@fewer
@given(lists, st.data())
def test_what_was_removed_comes_back_as_entries_in_their_order(entries, data):
    left = [entry for entry in entries if data.draw(st.booleans())]
    before, after = D.join(entries), D.join([*left, "Summary."])
    assert len(ENTRIES.removals(Edit(Path(), before.encode(), after.encode()))) == len(
        entries
    ) - len(left)
    restored = brought_back(before, after, after + D + "Later.")
    assert restored == D.join([*entries, "Summary.", "Later."])


@fewer
@given(st.lists(st.sampled_from(["§", "\n", "\n", " ", "a", "\n§\n", "\xa0"]), max_size=14))
def test_any_text_is_settled_into_one_that_round_trips(parts):
    text = ENTRIES.settled("".join(parts), "old")
    entries = [entry.strip() for entry in text.split(D) if entry.strip()]
    assert D.join(entries) == text == ENTRIES.settled(text, text)
    assert not any("§" in entry.split("\n") for entry in entries)
    assert text.count("a") == parts.count("a")


def test_a_lost_line_returns_to_its_entry_and_a_replaced_entry_stands_beside_its_heir():
    before = D.join(["Hosts:\n- alpha\n- beta", "Uses npm."])
    after = D.join(["Hosts:\n- alpha", "Uses pnpm."])
    assert brought_back(before, after, after, "beta") == before.replace("npm", "pnpm")
    assert brought_back(before, after, after, "npm").split(D)[1:] == ["Uses npm.", "Uses pnpm."]


def test_two_edits_of_one_entry_conflict_and_hermes_wins():
    result = merged(b"a\nb\n\xc2\xa7\nc", b"c", b"a\nb\nmore\n\xc2\xa7\nc")
    assert (result.data, result.clean) == (b"a\nb\nmore\n\xc2\xa7\nc", False)


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("a\r\n§\r\nb\r\n§\r\nc", "a\r\n§\r\nc"),
        ("\ufeffa\n§\nb\n", "\ufeffa\n"),
        ("\ufeffb\n§\nc\n", "c\n"),
        ("§\na\n\n§\n\nb\n§\n§\nc\n§\n", "a\n§\nc\n"),
    ],
)
def test_a_file_keeps_the_way_it_was_saved_and_loses_its_stray_delimiters(saved, expected):
    block = next(block for block in notes(saved) if block.text == "b")
    assert ENTRIES.replace(saved, {block: ""}) == expected


def test_a_page_of_markdown_is_curated_by_the_bullet_and_keeps_its_look():
    assert texts(PAGE) == ["- Short answers.", "- Prices in euros.", "* ripgrep", "* fd"]
    assert ENTRIES.replace(PAGE, {notes(PAGE)[0]: ""}) == PAGE.replace("- Short answers.\n", "")
    assert ENTRIES.append(PAGE, "jq") == PAGE + "* jq\n"
    assert texts("- one\n- two\n") == ["- one", "- two"]


def test_a_page_stays_a_page_when_hermes_adds_an_entry_or_edits_another_line():
    grown = PAGE.strip() + D + "New."
    assert [b.id for b in notes(grown)[:-1]] == [b.id for b in notes(PAGE)]
    ours, theirs = PAGE.replace("- Short answers.\n", ""), grown.replace("fd", "fzf")
    result = merged(PAGE.encode(), ours.encode(), theirs.encode())
    assert result.clean
    assert result.data.decode() == theirs.replace("- Short answers.\n", "")
    assert brought_back(PAGE, ours, result.data.decode()) == theirs
