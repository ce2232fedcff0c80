import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.model.three_way import merge_lines
from sevenfold.runtimes.lingtai.codex_json import CodexText, merge_codex


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
        ("a\n", "a\nours\n", "a\ntheirs\n", "a\nours\ntheirs\n"),
        ("a\nb\n", "a\nB\n", "a\nb\nc\n", "a\nB\nc\n"),
        ("a\nb", "b", "a\nb\nc\n", "b\nc\n"),
        ("a\r\nb", "A\r\nb", "a\r\nb\r\nc", "A\r\nb\r\nc"),
        ("a\nb\n", "a\nB\n", "x\na\nB\n", "x\na\nB\n"),
    ],
)
def test_edits_that_do_not_overlap_both_survive(base, ours, theirs, merged):
    result = merge_lines(base.encode(), ours.encode(), theirs.encode())
    assert (result.data.decode(), result.clean) == (merged, True)


def test_in_a_conflict_their_line_stands():
    result = merge_lines(b"port 8080\n", b"port 8081\n", b"port 9080\n")
    assert (result.data, result.clean) == (b"port 9080\n", False)


steps = st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=8, max_size=8)


def edited(side, plan):
    fates = {"keep": "{n}\n", "drop": "", "change": "{side}{n}\n", "add": "{n}\n{side}{n}\n"}
    return "".join(fates[step].format(n=n, side=side) for n, step in enumerate(plan)).encode()


@given(steps, steps)
def test_no_new_line_of_theirs_is_ever_lost_nor_ours_in_a_clean_merge(our_plan, their_plan):
    base, ours, theirs = edited("", ["keep"] * 8), edited("o", our_plan), edited("t", their_plan)
    result = merge_lines(base, ours, theirs)
    merged, old = set(result.data.split()), set(base.split())
    assert set(theirs.split()) - old <= merged
    assert set(theirs.split()) & set(ours.split()) <= merged
    if result.clean:
        assert set(ours.split()) - old <= merged


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}])
def test_a_codex_is_split_and_rejoined_to_the_same_text(style):
    text = json.dumps(
        {"a": {"entries": [1]}, "entries": [{"id": "]"}, {"id": "记"}], "z": 1}, **style
    )
    codex = CodexText.parse(text)
    assert len(codex.records) == 2
    assert codex.with_records(codex.records) == text


def test_a_codex_is_merged_by_entry():
    def codex(ids, indent):
        return json.dumps({"entries": [{"id": each} for each in ids]}, indent=indent).encode()

    result = merge_codex(codex("cm", 4), codex("abc", 4), codex("cmn", 2))
    assert result.clean
    assert json.loads(result.data) == json.loads(codex("abcn", 2))
