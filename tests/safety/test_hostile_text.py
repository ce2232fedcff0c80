"""Markup, escape sequences and invisible characters, wherever a memory can put them."""

import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from leaks import SHOWS, drawn, printed

from sevenfold.app.presenters.rows import Row
from sevenfold.app.screens.overlays.dialogs import Sheet
from sevenfold.model.visible import INVISIBLE, spelled, visible

import memories
from driving import Terminal, using
from memories import append, card, write

MARKUP = "[b]x[@click=app.quit]y"
CONTROLS = "\x1b]0;owned\x07\x9b2J\u202e\u3164\U000e0041"
HOSTILE = f"{MARKUP}[/] [[wiki]] {CONTROLS}"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs odd file names and a pty")


def plant(project):
    name = MARKUP + CONTROLS
    pad = memories.lingtai_new(project, name=name)
    memories.budget(project, 300)
    for twin in "ab":
        path = pad.parents[1] / f"knowledge/{name}{twin}/KNOWLEDGE.md"
        write(path, card(f"'{MARKUP}[/]'", "The twin entry.", f"Twins. {HOSTILE}"))
    write(pad.parents[1] / f"notes/{name}.md", HOSTILE)
    write(pad.parents[1] / f"notes/{name}\nProblem: forged.md", b"\xff\xfe\xfd")
    memories.say(pad, HOSTILE)
    return pad


def add_notes(pad):
    write(pad, f"# {HOSTILE}\n\n- Never {HOSTILE} https://a.test/{CONTROLS}\n\n{pad.read_text()}")


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d💻 👨\u200d👩\u200d👧 🏳\ufe0f\u200d🌈 🧑🏽\u200d🚀 🐈\u200d⬛ 🙂\u200d↔\ufe0f",
        "⚠\ufe0f ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 ™\ufe0f ↩\ufe0e",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "می\u200cخواهم کتاب\u200cها",
        "क्\u200dष ශ්\u200dරී അവന്\u200d ক্\u200cষ",
        "한국어\t中文 café\n",
    ],
)
def test_ordinary_writing_is_left_alone(text):
    assert visible(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\rb\r\n", "a\\rb\n"),
        ("a\u200cb\u200dc", "a\\u200cb\\u200dc"),
        ("a\ufe0f\ufe01\U000e0100", "a\\ufe0f\\ufe01\\U000e0100"),
        ("⚠\ufe0f\ufe0f", "⚠\\ufe0f\\ufe0f"),
        ("می\u200c\u200cخ", "می\\u200c\\u200cخ"),
        ("🏴\U000e0068\U000e0069\U000e007f", "🏴\\U000e0068\\U000e0069\\U000e007f"),
        (
            "\u3164\u115f\uffa0\u034f\U0001d173\udc80",
            "\\u3164\\u115f\\uffa0\\u034f\\U0001d173\\udc80",
        ),
    ],
    ids=range(7),
)
def test_what_could_hide_a_message_is_spelled_out(text, shown):
    assert visible(text) == shown


@given(st.text(st.sampled_from("a1👩⚠ی\r\n\x1b\u200d\u200c\ufe0f\u20e3")))
def test_spelling_twice_changes_nothing(text):
    assert spelled(once := spelled(text)) == once and "\x1b" not in once


@posix_only
def test_the_commands_print_it_as_text(project, cli):
    pad = plant(project)
    cli("log")
    add_notes(pad)
    output = printed(cli, *SHOWS, ("search", "owned"), ("capture", "owned"), ("search", CONTROLS))
    assert MARKUP in output and "\\x1b]0;owned\\x07" in output
    assert not INVISIBLE.search(output + cli("status", "--agent", CONTROLS).err)
    assert "\nProblem: forged" not in cli("status").out
    assert HOSTILE in cli.show(1)


@posix_only
async def test_the_screens_draw_it_as_text(project, cli, open_workspace):
    pad = plant(project)
    cli("log")
    add_notes(pad)
    frames = await drawn(open_workspace())
    assert f"Never {visible(HOSTILE)}" in frames and "Merged entry" in frames
    assert not INVISIBLE.search(frames)


async def test_any_border_title_and_any_toast_is_text(project, open_workspace):
    memories.plain(project)
    async with using(open_workspace(), (160, 24)) as person:
        person.app.main.feed.border_title = f"{HOSTILE}\nmore"
        await person.sees(f"{visible(HOSTILE)}\\nmore")
        await person.app.push_screen(Sheet(f"Sheet {HOSTILE}", [Row(" " * 150)]))
        await person.sees(f"Sheet {MARKUP}[/] [[wiki]] \\x1b]0;owned")
        assert not INVISIBLE.search(person.screen)
        person.app.say(HOSTILE)
        await person.until(lambda: person.notices == visible(HOSTILE))


@posix_only
def test_none_of_it_reaches_a_real_terminal(project):
    pad = plant(project)
    add_notes(pad)
    with Terminal(sys.executable, "-m", "sevenfold") as terminal:
        terminal.wait_for("Merge (")
        append(pad, f"- Late {HOSTILE}\n")
        terminal.wait_for("Late")
        for keys, sign in ((b"m", "Receipt"), (b"e", "Merged entry")):
            os.write(terminal.master, keys)
            terminal.wait_for(sign)
        terminal.wait_for("⟦")
    output = terminal.output.decode("utf-8", "replace")
    assert "[b]x" in output
    assert [
        c for c in ("\x1b]0;owned", "\x9b", "\u202e", "\u3164", "\U000e0041") if c in output
    ] == []
