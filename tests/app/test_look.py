"""Themes, poor terminals, and how a diff is marked."""

from pathlib import Path

import pytest
from textual.color import Color
from textual.theme import BUILTIN_THEMES

from sevenfold.app.glossary import FATES, LAYERS, QUEUES, SYMBOLS, VERDICTS
from sevenfold.app.look.choice import Look
from sevenfold.app.look.glyphs import in_ascii
from sevenfold.app.look.themes import DARK, LIGHT, contrast, rounded, variables_of
from sevenfold.app.presenters.review.diffs import diffs_of
from sevenfold.app.presenters.rows import Tone
from sevenfold.app.widgets.layout import lay_out
from sevenfold.curate.proposal import Queue, Verdict
from sevenfold.model.change import Edit
from sevenfold.model.layers import Level
from sevenfold.model.receipt import Fate
from sevenfold.model.text.changed_words import changed

import memories
from driving import using

INKS = "foreground", "quiet", "primary", "secondary", "accent", "success", "warning", "error"
GROUNDS = "background", "surface", "panel", "cursor-row", "resting-row", "added-row", "removed-row"
RULE = "- 不要在周五部署 → “never” on a Friday…\n"


def drawn(old, new, width=40):
    """Each line of the diff, as its spans."""
    (diff,) = diffs_of([Edit(Path("a.md"), old.encode(), new.encode())])
    return [line for row in diff.rows for line in lay_out(row, width)]


def marked(lines, tone):
    return [text for line in lines for text, own in line if own is tone]


def styles_of(person, text):
    strips = person.app.screen._compositor.render_strips()
    return [segment.style for strip in strips for segment in strip if text in segment.text]


async def rewritten(person, pad):
    pad.write_text(pad.read_text().replace("不要", "可以"))
    await person.until(lambda: person.app.view.operations)
    await person.press("H")
    await person.sees("可以")


@pytest.mark.parametrize("has_256", [False, True])
def test_every_ink_can_be_read_on_every_ground_of_every_theme(has_256):
    def seen(colour):
        return rounded(Color.parse(colour)) if has_256 else Color.parse(colour)

    pairs = [(ink, ground) for ink in INKS for ground in GROUNDS]
    pairs += [("added-ink", "added-word"), ("removed-ink", "removed-word")]
    for theme in (DARK, LIGHT, *(each for each in BUILTIN_THEMES.values() if not each.ansi)):
        given = theme.to_color_system().generate() | theme.variables
        own = given | variables_of(theme, given, has_256=has_256)
        ratios = {pair: contrast(*(seen(own[name]) for name in pair)) for pair in pairs}
        assert {pair for pair, ratio in ratios.items() if ratio < 4.5} == set(), theme.name
        assert seen(own["cursor-row"]) != seen(own["background"]), theme.name


def test_contrast_is_wcags():
    assert contrast(Color.parse("#000"), Color.parse("#fff")) == pytest.approx(21)
    assert contrast(Color.parse("#767676"), Color.parse("#fff")) == pytest.approx(4.54, abs=0.01)


def test_a_flag_beats_the_environment_which_beats_the_settings_and_the_locale(monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "ISO-8859-1")
    assert Look().over(Look()) == ("dark", True)
    settings = Look("nord", False)
    assert Look().over(settings) == settings
    monkeypatch.setenv("SEVENFOLD_THEME", "light")
    monkeypatch.setenv("SEVENFOLD_ASCII", "1")
    assert Look().over(settings) == ("light", True)
    assert Look("dark", False).over(settings) == ("dark", False)


def test_the_glossary_has_every_word_and_each_symbol_a_stand_in():
    assert [*map(set, (LAYERS, VERDICTS, FATES, QUEUES))] == [
        *map(set, (Level, Verdict, Fate, Queue))
    ]
    assert in_ascii("".join(SYMBOLS)).isascii()


async def test_in_ascii_only_the_memorys_own_words_are_not(project, open_workspace):
    pad = memories.plain(project, RULE)
    async with using(open_workspace(), (120, 40), look=Look(ascii=True)) as person:
        await rewritten(person, pad)
        assert RULE.strip() in person.screen
        for keys in ([], "qp", "t", "qo", "qC", "qi"):
            await person.press(*keys)
            assert {x for x in person.screen if not x.isascii()} <= {*RULE, *"可以"}
        assert "up/down scroll" in person.screen
        person.app.action_toggle_ascii()
        await person.sees("╭")


async def test_without_colour_selection_focus_and_changed_words_still_show(
    project, open_workspace, monkeypatch
):
    monkeypatch.setenv("NO_COLOR", "1")
    pad = memories.plain(project, RULE)
    async with using(open_workspace()) as person:
        await rewritten(person, pad)
        colours = {x for style in styles_of(person, "") for x in (style.color, style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)
        assert "╔" in person.screen.split("\n")[1]
        assert styles_of(person, "可以")[0].reverse
        assert styles_of(person, "不要")[-1].reverse
        assert not styles_of(person, "在周五部署")[-1].reverse


async def test_an_unknown_theme_is_named_and_the_theme_can_be_switched(project, open_workspace):
    memories.plain(project)
    async with using(open_workspace(), look=Look("sepia")) as person:
        assert "no theme 'sepia'. There are: dark, light, " in person.notices
        person.app.action_toggle_theme()
        await person.until(
            lambda: styles_of(person, "Identity")[0].bgcolor.name == LIGHT.background
        )


def test_changed_words_are_marked_across_the_wrap_and_chinese_by_character():
    old = "- Keep the raw files of the north pier for 90 days.\n- 模型权重不提交到仓库。\n"
    new = "- A new one.\n- Keep the raw files of the big south dock for 9 days.\n"
    new += "- 模型权重要提交到仓库。\n"
    lines = drawn(old, new, width=35)
    assert marked(lines, Tone.REMOVED_WORD) == ["north", "pier", "90", "不"]
    assert marked(lines, Tone.ADDED_WORD) == ["big", "south dock", "9", "要"]
    assert "".join(line[0][0][0] for line in lines) == "---++++"


def test_a_line_that_moves_is_told_from_one_that_goes():
    pad = Edit(Path("pad.md"), b"- It moves.\n- It moves.\n- It goes.\n", b"")
    gone, come = diffs_of([pad, Edit(Path("log.md"), None, b"- It moves.\n")])
    assert [row.tone for row in gone.rows] == [Tone.MOVED, Tone.REMOVED, Tone.REMOVED]
    assert [row.tone for row in come.rows] == [Tone.MOVED]
    (ends,) = diffs_of([Edit(Path("pad.md"), b"- Its end changes.\r\n", b"- Its end changes.\n")])
    assert [row.tone for row in ends.rows] == [Tone.REMOVED, Tone.ADDED]


def test_marking_never_splits_a_secret_out_of_its_mask():
    old, new = (f"- The key is ghp_{tail * 12} for now.\n" for tail in ("a1B", "c2D"))
    text = "".join(text for line in drawn(old, new, width=30) for text, _ in line)
    assert "The key is" in text
    assert "a1Ba1B" not in text
    assert "c2Dc2D" not in text


def test_a_huge_line_is_marked_where_it_differs_without_comparing_the_rest():
    filler = "word " * 100_000
    old, new = f"{filler}four {filler}", f"{filler}eight {filler}"
    assert [
        [text[slice(*at)] for at in own]
        for text, own in zip((old, new), changed(old, new), strict=True)
    ] == [["four"], ["eight"]]
    assert changed("a b " * 9_000, "c b " * 9_000) == (((0, 36_000),), ((0, 36_000),))


async def test_a_removed_line_shows_that_it_is_selected(project, open_workspace):
    pad = memories.plain(project, RULE)
    async with using(open_workspace()) as person:
        await rewritten(person, pad)
        await person.press("enter", "down")
        removed = styles_of(person, "在周五部署")[-2]
        assert removed.bgcolor.name == person.app.theme_variables["cursor-row"].lower()
