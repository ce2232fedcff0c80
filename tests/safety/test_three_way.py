import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from sevenfold.model.text.three_way import merge_lines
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
        ("a\nb\n", "a\nB\n", "a\nB\nc\n", "a\nB\nc\n"),
        ("a\n", "A\na\nx\n", "a\nx\ny\n", "A\na\nx\ny\n"),
        ("\ufeffa\n", "\ufeffours\na\n", "\ufefftheirs\na\n", "\ufeffours\ntheirs\na\n"),
        ("a\rb", "A\rb", "a\rb\rc\r", "A\rb\rc\r"),
        ("a", "a\r\nours", "a\r\ntheirs", "a\r\nours\r\ntheirs"),
    ],
)
def test_edits_that_do_not_overlap_both_survive(base, ours, theirs, merged):
    result = merge_lines(base.encode(), ours.encode(), theirs.encode())
    assert (result.data.decode(), result.clean) == (merged, True)


def test_in_a_conflict_their_line_stands():
    result = merge_lines(b"port 8080\n", b"port 8081\n", b"port 9080\n")
    assert (result.data, result.clean) == (b"port 9080\n", False)


FATES = {"keep": ["{n}"], "drop": [], "change": ["{side}{n}"], "add": ["{n}", "{side}{n}"]}
plans = st.lists(st.sampled_from(["keep"] * 5 + [*FATES]), min_size=8, max_size=8)
#: Whether a file has a byte-order mark, its line end, and whether each side lacks the last one.
layouts = st.tuples(st.booleans(), st.sampled_from(["\n", "\r\n"]), st.tuples(*[st.booleans()] * 3))


def sides(our_plan, their_plan):
    return [
        [line.format(n=n, side=side) for n, step in enumerate(plan) for line in FATES[step]]
        for side, plan in (("", ["keep"] * 8), ("o", our_plan), ("t", their_plan))
    ]


def assert_nothing_is_dropped(base, ours, theirs, merged, clean):
    assert len(merged) == len(set(merged))
    assert set(theirs) - set(base) <= set(merged)
    assert set(theirs) & set(ours) <= set(merged)
    assert [line for line in merged if line in theirs] == [x for x in theirs if x in merged]
    if clean:
        assert set(merged) == set(ours) & set(theirs) | {*ours, *theirs} - set(base)


@settings(max_examples=300)
@given(plans, plans, layouts)
def test_no_new_line_of_theirs_is_ever_lost_nor_ours_in_a_clean_merge(ours, theirs, layout):
    (has_bom, end, unended), lines = layout, sides(ours, theirs)
    bom = "\ufeff" * has_bom
    texts = (
        bom + "".join(line + end for line in side).removesuffix(end * is_open)
        for side, is_open in zip(lines, unended, strict=True)
    )
    result = merge_lines(*map(str.encode, texts))
    text = result.data.decode()
    assert text.startswith(bom)
    merged = text.removeprefix(bom).removesuffix(end).split(end) if text != bom else []
    assert_nothing_is_dropped(*lines, merged, result.clean)


@settings(max_examples=300)
@given(*[st.lists(st.sampled_from([b"a", b"b", b"c", b"\n", b"\n", b"\r\n"])).map(b"".join)] * 3)
def test_among_repeats_and_mixed_line_ends_no_new_line_of_theirs_is_lost(base, ours, theirs):
    result, old = merge_lines(base, ours, theirs), set(base.split())
    assert set(theirs.split()) - old <= set(result.data.split())
    if result.clean:
        assert set(ours.split()) - old <= set(result.data.split())


@given(plans, plans, st.sampled_from([None, 2]))
def test_nor_is_an_entry_of_a_codex(ours, theirs, indent):
    ids = sides(ours, theirs)
    texts = (json.dumps({"entries": [{"id": each} for each in x]}, indent=indent) for x in ids)
    result = merge_codex(*map(str.encode, texts))
    merged = [entry["id"] for entry in json.loads(result.data)["entries"]]
    assert_nothing_is_dropped(*ids, merged, result.clean)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@settings(max_examples=50, suppress_health_check=[HealthCheck.filter_too_much])
@given(plans, plans)
def test_what_git_merges_cleanly_comes_out_the_same(our_plan, their_plan):
    texts = ["".join(line + "\n" for line in x).encode() for x in sides(our_plan, their_plan)]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip(("base", "ours", "theirs"), texts, strict=True):
            Path(folder, name).write_bytes(text)
        command = ["git", "merge-file", "--stdout", "ours", "base", "theirs"]
        git = subprocess.run(command, cwd=folder, capture_output=True)
    assume(git.returncode == 0)
    result = merge_lines(*texts)
    assert (result.data, result.clean) == (git.stdout, True)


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
