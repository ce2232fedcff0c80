"""A file that is not UTF-8 is named, shown as it was meant, and changed only by a conversion."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.model.text.encodings import decode, is_utf8_text, readable
from sevenfold.model.text.lines import BOM

import memories
from driving import using
from memories import KINDS, PAD, card, tree, write

CHINESE = "# 记忆\r\n\r\n- 重试次数字段是 maxTry。\r\n"
WESTERN = "# Note\n\n- Il caffè è già pronto — it’s free.\n"
CASES = [
    (BOM + CHINESE, "utf-16-le", "UTF-16 LE"),
    (BOM + CHINESE, "utf-16-be", "UTF-16 BE"),
    (CHINESE, "utf-16-le", "UTF-16 LE"),
    (WESTERN, "utf-16-be", "UTF-16 BE"),
    ("- Use tabs.", "utf-16-le", "UTF-16 LE"),
    (BOM + CHINESE, "utf-32-le", "UTF-32 LE"),
    (WESTERN, "utf-32-be", "UTF-32 BE"),
    (CHINESE, "gbk", "GBK"),
    (CHINESE + "- 😀 很好\n", "gb18030", "GB18030"),
    (WESTERN, "cp1252", "Windows-1252"),
    ("café", "latin-1", "Latin-1"),
    ("- 請勿在星期五部署這個系統。\n", "big5", "Big5"),
    ("- 金曜日にはデプロイしないこと。\n", "shift_jis", "Shift-JIS"),
    ("- 금요일에는 배포하지 마세요.\n", "euc_kr", "EUC-KR"),
    ("- Никогда не удаляй журнал.\n", "cp1251", "Windows-1251"),
]


@pytest.mark.parametrize(("text", "codec", "name"), CASES)
def test_an_encoding_is_named_converted_and_given_back(cli, project, text, codec, name):
    pad = write(project / "MEMORY.md", text.encode(codec))
    assert name in cli.problems()["MEMORY.md"]
    assert cli.json("convert", "MEMORY.md")["paths"] == [str(pad)]
    assert pad.read_bytes() == text.removeprefix(BOM).encode()
    assert cli.problems() == {}
    cli.json("undo")
    assert pad.read_bytes() == text.encode(codec)


@pytest.mark.parametrize(
    ("data", "name", "text"),
    [
        (CHINESE.encode() + b"caf\xe9\n", "1 stray byte at line 4", CHINESE + "café\n"),
        (b"- one\n- t\0wo\n- three\n\n\n", "1 NUL byte", "- one\n- two\n- three\n\n\n"),
        (CHINESE.encode("utf-16") + b"- Use pnpm.\n", "part UTF-16", CHINESE + "- Use pnpm.\n"),
        ("记忆".encode("utf-16")[:-1], "damaged UTF-16 LE", r"记\xc6"),
        ("重试次数".encode()[:-1], "last character cut short", "重试次\ufffd"),
        (
            CHINESE.encode() + "- 不要删除日志\n".encode("gbk"),
            "part GBK",
            CHINESE + "- 不要删除日志\n",
        ),
        (
            WESTERN.encode() + "- More\r\n".encode("utf-16-le"),
            "part UTF-16",
            WESTERN + "- More\r\n",
        ),
        (
            CHINESE.encode("utf-16") + b"- use the new one\n",
            "part UTF-16",
            CHINESE + "- use the new one\n",
        ),
    ],
)
def test_a_partly_damaged_file_keeps_what_is_whole(data, name, text):
    assert name in decode(data).name
    assert decode(data).text == text


@pytest.mark.parametrize("data", [bytes(range(256)), b"\x81\x8d\xfe" * 9])
def test_what_cannot_be_told_is_not_guessed(cli, project, data):
    pad = write(project / "MEMORY.md", data)
    assert "--from" in cli.problems()["MEMORY.md"]
    assert cli("convert", pad).status == 3
    assert pad.read_bytes() == data


@given(st.binary(max_size=40))
def test_any_bytes_can_be_shown_and_a_conversion_gives_utf8(data):
    text = readable(data).encode()
    assert is_utf8_text(text) or not decode(data).can_convert


@pytest.mark.parametrize(
    ("build", "outcome"),
    [*zip(KINDS, ["will garble it", "U+FFFD", *["stops the agent"] * 2], strict=True)],
)
def test_it_is_shown_as_meant_metered_as_sent_and_never_edited(cli, project, build, outcome):
    pad = build(project)
    cli("log")
    write(pad, (PAD + "- 重试次数是三次。\n").encode("gbk"))
    assert outcome in cli.problems()[pad.name]
    assert "重试次数是三次" in cli("search", "重试").out
    assert "重试" not in cli.show(1)
    assert "+- 重试次数是三次。" in cli.json("convert", pad, "--dry-run")["diff"]
    for queue in ("p6", "merge", "trim"):
        cli("approve", "--all", "--queue", queue, "--budget", 100)
    assert pad.read_bytes() == (PAD + "- 重试次数是三次。\n").encode("gbk")


def test_entries_of_every_kind_can_be_read_and_converted(cli, project):
    home = memories.lingtai_new(project).parents[1]
    old = memories.lingtai_old(project, name="old").parents[1]
    entry = {"id": "a", "title": "t", "summary": "s", "content": "霜冻"}
    files = {
        memories.claude(project).with_name("frost.md"): card("f", "d", "霜冻"),
        project / ".claude/skills/s/SKILL.md": card("s", "d", "霜冻"),
        home / "knowledge/k/KNOWLEDGE.md": card("k", "d", "霜冻"),
        old / "codex/codex.json": json.dumps({"entries": [entry]}, ensure_ascii=False),
    }
    for path, text in files.items():
        write(path, text.encode("utf-16"))
    assert "whole catalog" in cli.problems()["KNOWLEDGE.md"]
    assert "no codex at all" in cli.problems()["codex.json"]
    found = "".join(cli("search", "霜冻", "--json", "--agent", n).out for n in cli.agents())
    assert [path for path in files if str(path) not in found] == []
    for path in files:
        cli.json("convert", path)
    assert cli.problems() == {}


def test_the_person_can_name_the_encoding_but_not_lose_text_by_it(cli, project):
    pad = write(project / "MEMORY.md", "- Καλημέρα κόσμε\n".encode("iso8859-7"))
    before = tree(project)
    assert cli("convert", pad, "--from", "ascii").status == 3
    assert cli("convert", pad, "--from", "rot13").status == 2
    assert cli("convert", pad, "--from", "greek", "--dry-run").status == 0
    assert cli("convert", "other.md").status == 2
    assert tree(project) == before
    cli.json("convert", pad, "--from", "greek")
    assert pad.read_text("utf-8") == "- Καλημέρα κόσμε\n"
    assert cli.json("convert", pad) == {"operation": None}


def test_the_client_reads_settings_in_utf16_only_with_a_mark(cli, project):
    memories.claude(project)
    text = '{"autoMemoryEnabled": false}'
    settings = write(project / ".claude/settings.json", (BOM + text).encode("utf-16-le"))
    assert (cli.show(1), cli.problems()) == ("", {})
    write(settings, text.encode("utf-16-le"))
    assert cli.show(1)
    assert "UTF-16 LE" in cli.problems()["settings.json"]


async def test_enter_on_the_problem_offers_the_conversion(open_workspace, project):
    pad = write(project / "MEMORY.md", CHINESE.encode("gbk"))
    async with using(open_workspace()) as person:
        await person.press("exclamation_mark")
        await person.sees("enter convert")
        await person.press("enter")
        await person.sees("+ - 重试次数字段是 maxTry。")
        assert pad.read_bytes() == CHINESE.encode("gbk")
        await person.press("y")
        await person.sees("Every file of this agent can be read")
    assert pad.read_bytes() == CHINESE.encode()
