from itertools import cycle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.language.rules import is_rule
from sevenfold.model.blocks import BOM, parse
from sevenfold.model.paths import slug
from sevenfold.model.text import splice
from sevenfold.model.text.lines import to_lf
from sevenfold.model.text.statements import statements
from sevenfold.model.visible import visible

PIECES = [
    "# T",
    "## 记",
    "- a",
    "  - b",
    "1. c",
    "text",
    "",
    "```",
    "|x|",
    "---",
    "<!--",
    "-->",
    "\t",
    "k: v",
]
markdown = st.builds(
    lambda mark, lines, ends: mark + "".join(map(str.__add__, lines, cycle(ends))),
    st.sampled_from(["", BOM]),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=20),
    st.lists(st.sampled_from(["\n", "\r\n", "\r", ""]), min_size=1, max_size=3),
)


def test_each_kind_of_block_is_one_unit():
    text = (
        "---\nname: x\n---\n# Title\n- parent\n  - child\n\n  more\n- next\n\n"
        "A paragraph that is\nwrapped.\n\n|a|\n|-|\n\n```\n# no heading\n\n```\n<!-- c -->\n"
    )
    assert [(block.kind, block.line, block.last_line) for block in parse(text)] == [
        ("front matter", 1, 3),
        ("heading", 4, 4),
        ("bullet", 5, 8),
        ("bullet", 9, 9),
        ("paragraph", 11, 12),
        ("table", 14, 15),
        ("fence", 17, 20),
        ("comment", 21, 21),
    ]


def test_a_block_knows_its_headings():
    assert parse("# A\n## B\n### C\n## D\n- x\n")[-1].headings == ("A", "D")


def test_notes_written_one_to_a_line_are_separate_blocks():
    assert len(parse("The port is 8080.\n时间用 UTC。\nThe host is blue.\n")) == 3


def test_identity_survives_moving_rewrapping_and_line_ends_but_tells_repeats_apart():
    first, repeat = parse("- one two\n- one two\n", Path("a"))
    assert first.id != repeat.id
    assert parse(BOM + "# H\r\n\r\n* one\r\n  two", Path("a"))[1].id == first.id
    assert parse("- one two\n", Path("b"))[0].id != first.id


@given(markdown)
def test_only_blank_space_lies_between_blocks(text):
    position = text.startswith(BOM)
    for block in parse(text):
        assert position <= block.start < block.end
        assert not text[position : block.start].strip()
        position = block.end
    assert not text[position:].strip()


@given(markdown)
def test_blocks_rejoin_to_the_same_bytes(text):
    blocks = parse(text)
    assert all(to_lf(text[b.start : b.end]).removesuffix("\n") == b.text for b in blocks)
    assert splice.replace_blocks(text, {block: block.text for block in blocks}) == text


@given(markdown)
def test_line_ends_make_no_difference_to_blocks(text):
    assert [(b.id, b.line) for b in parse(text)] == [(b.id, b.line) for b in parse(to_lf(text))]


@given(markdown, st.integers(0, 50))
def test_adding_a_line_leaves_the_rest_as_it_was(text, number):
    offsets = [*(block.start for block in parse(text)), len(text)]
    offset = offsets[number % len(offsets)]
    result = splice.insert_lines(text, offset, "NEW")
    assert result.startswith(text[:offset]) and result.endswith(text[offset:])
    assert result[offset : len(result) - len(text) + offset].strip() == "NEW"
    assert splice.append(text, "NEW").startswith(text)


@given(markdown, st.integers(0, 50))
def test_replacing_a_block_leaves_the_rest_as_it_was(text, number):
    if blocks := parse(text):
        block = blocks[number % len(blocks)]
        result = splice.replace_blocks(text, {block: "NEW"})
        assert result.startswith(text[: block.start] + "NEW")
        assert result.endswith(text[block.end :])


def test_removing_a_paragraph_leaves_one_gap():
    text = "a\r\n\r\nb\r\n\r\nc"
    assert splice.replace_blocks(text, {parse(text)[1]: ""}) == "a\r\n\r\nc"


def test_appending_follows_the_files_habits():
    assert splice.append("- a\r\n- b", "- c") == "- a\r\n- b\r\n- c\r\n"
    assert splice.append("text\n", "- c") == "text\n\n- c\n"


def test_statements_are_sentences_bullets_and_rows():
    text = "# H\n- One, e.g. This. Two\n  - 三。四。\n\n|a|b|\n|-|-|\n|1|2|\n"
    assert statements(text) == ["One, e.g. This.", "Two", "三。", "四。", "|a|b|", "|1|2|"]


@pytest.mark.parametrize(
    ("statement", "binds"),
    [
        ("2026-03-02: from now on, cite in GB/T style", True),
        ("**Rule**: tabs only", True),
        ("Use pnpm.", True),
        ("密码不得写入仓库。", True),
        ("Non modificare i dati grezzi.", True),
        ("The flag is `--never`.", False),
        ("The server has 4 cores.", False),
    ],
)
def test_rules_are_told_from_facts(statement, binds):
    assert is_rule(statement) is binds


@given(st.text())
def test_no_title_can_name_another_folder(title):
    name = slug(title)
    assert name and len(name.encode()) < 200
    assert not set(name) & set("./\\:\0 ")


def test_hidden_characters_are_spelled_out_and_emoji_are_not():
    assert visible("a\x1b[2J\x9b\u202eb\u200d\U000e0041") == r"a\x1b[2J\x9b\u202eb\u200d\U000e0041"
    assert visible("👩\u200d💻\t记\n") == "👩\u200d💻\t记\n"


def test_short_lines_with_no_bullet_are_a_statement_each():
    lines = [
        "接口统一走网关，超时三十秒，重试两次之后才报警",
        "日志留七天",
        "周五不发版",
        "图片走 CDN",
    ]
    assert statements("\n".join(lines)) == lines
