"""The palette, the help, the footer, and keys that a person has moved."""

import ast
import re
import threading
from pathlib import Path

import pytest
from textual import events

import sevenfold
from sevenfold.app.keyboard.actions import rebind
from sevenfold.app.keyboard.commands import commands
from sevenfold.app.keyboard.fuzzy import fit
from sevenfold.app.keyboard.key_press import KeyPress
from sevenfold.app.screens.overlays.palette import Palette
from sevenfold.app.screens.overlays.waiting import wait_for
from sevenfold.keys.action import TYPING
from sevenfold.keys.registry import NAMED, REGISTRY
from sevenfold.model.layers import Level
from sevenfold.model.progress import report
from sevenfold.model.search import Finder
from sevenfold.places import Places

import memories
from driving import using

#: A default key where a sentence or a legend would have it.
STALE = re.compile(
    r"\b(?:esc|Enter|enter|tab|space|pgdn) (?!a\b|in\b|is\b|of\b|the\b|or\b|and\b)[a-zA-Z]|↑↓|1–6"
    r"|[Pp]ress \w\b|ctrl\+[ps]|(?:^|[.·│(] ?|\b(?:See|[Pp]ress|with|then|key|or) )(?<![\w.]\.)"
    r"[b-zB-HJ-Z?](?=[,:.)]? (?:[a-z]{2}|[A-Z][a-z])|[.)]$)"
)


@pytest.fixture(autouse=True)
def _default_keys_afterwards():
    yield
    rebind({})


def remap(project, **keys):
    lines = (f'{name} = "{key}"\n' for name, key in keys.items())
    memories.write(Places.at(project).config / "sevenfold.toml", "[keys]\n" + "".join(lines))


def burst(person, *keys):
    """As from a terminal, with no wait between them."""
    for key in keys:
        person.app.post_message(events.Key(key, key if len(key) == 1 else None))


async def run(person, words):
    burst(person, "ctrl+p", *words, "enter")
    await person.pilot.pause()
    await person.until(lambda: not isinstance(person.app.screen, Palette))
    await person.press()


def test_no_message_has_a_key_written_into_it():
    root, found = Path(sevenfold.__file__).parent, []
    for path in (root / "app").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        found += [(path.name, x) for x in texts if isinstance(x, str) and STALE.search(x)]
    assert [each for each in found if each[0] != "glyphs.py"] == []


async def test_with_every_action_moved_no_screen_names_an_old_key(project, open_workspace):
    typing = sorted({row.name for scope in TYPING for row in REGISTRY[scope]} | {"palette"})
    keys = {name: chr(0x4E00 + number) for number, name in enumerate(NAMED)}
    keys |= {name: f"f{number}" for number, name in enumerate(typing, 2)}
    remap(project, **keys)
    memories.running_network(project)
    walk = {
        "help": ["close"],
        "palette": ["cancel"],
        "search": ["cancel"],
        "store": ["pick", "no", "close"],
        "tell": ["close"],
        "problems": ["close"],
        "p6_queue": ["audit", "leave"],
        "merge_queue": ["members", "pick", "edit", "cancel", "receipt", "close", "leave"],
        "trim_queue": ["sentences", "close", "approve", "leave"],
        **{name: ["leave"] for name in ("history", "health", "growth", "agents")},
    }
    async with using(open_workspace(), size=(100, 24)) as person:
        app = person.app
        await person.press("q", "question_mark", "t")
        assert app.screen is app.main
        for opening, rest in walk.items():
            for name in (opening, *rest):
                await person.press(keys[name])
                if name == opening:
                    await person.until(lambda: app.screen is not app.main)
                lines = (*person.screen.split("\n"), person.notices)
                assert [line for line in lines if STALE.search(line.strip())] == [], name
                listed = {each.key for each in commands(app, app.screen, 0) if each.key}
                assert listed <= set(keys.values())
            await person.until(lambda: app.screen is app.main)
        assert person.app.workspace.timeline.operations([app.state.agent.key], 1)


async def test_a_moved_approval_is_not_repeated_by_holding_it(project, open_workspace):
    remap(project, approve="z", approve_all="Z", yes="Z")
    pad = memories.plain(project)
    memories.budget(project, 150)
    before = pad.read_text()
    async with using(open_workspace()) as person:
        await person.press("t", "y")
        await person.sees("z Approve")
        burst(person, "Z", "Z", "Z")
        await person.sees("as one operation?")
        await person.press("n")
        assert pad.read_text() == before
        burst(person, "z", "z", "z")
        await person.until(lambda: pad.read_text() != before)
        await person.press("q", "u")
        await person.until(lambda: pad.read_text() == before)


async def test_a_question_is_not_answered_by_a_key_typed_ahead(project, open_workspace):
    pad = memories.plain(project)
    memories.budget(project, 150)
    before = pad.read_text()
    async with using(open_workspace()) as person:
        await person.press("t")
        early = events.Key("y", "y")
        await person.press("A")
        await person.sees("as one operation?")
        person.app.post_message(early)
        await person.press("down")
        assert "as one operation?" in person.screen and pad.read_text() == before
        await person.press("y")
        assert pad.read_text() != before


async def test_the_late_first_repeat_of_a_held_key_approves_nothing(project, open_workspace):
    memories.plain(project)
    workspace = open_workspace(budget=100)
    async with using(workspace) as person:
        await person.press("t")
        app = person.app
        repeats = [events.Key("y", "y") for _ in range(3)]
        app.last_key = KeyPress("y", repeats[0].time - 0.5)
        for repeat in repeats:
            app.post_message(repeat)
        await person.until(lambda: app.last_key.time == repeats[-1].time)
        await person.press()
        assert not workspace.log()
        app.last_key = KeyPress("y", events.Key("y", "y").time - 0.2)
        burst(person, "y")
        await person.until(workspace.log)


async def test_a_click_approves_only_what_was_drawn_before_it(project, open_workspace):
    pad = memories.plain(project)
    memories.budget(project, 150)
    before = pad.read_text()
    async with using(open_workspace()) as person:
        app = person.app
        early = events.MouseUp(None, 3, 23, 0, 0, 1, False, False, False)
        await person.press("t")
        assert "shows the rest" in person.screen
        app.post_message(events.MouseDown(None, 3, 23, 0, 0, 1, False, False, False))
        app.post_message(early)
        await person.until(lambda: app.last_key.key == "y")
        await person.press("down", "up")
        assert pad.read_text() == before
        app.post_message(events.MouseDown(None, 4, 23, 0, 0, 1, False, False, False))
        app.post_message(events.MouseUp(None, 4, 23, 0, 0, 1, False, False, False))
        await person.until(lambda: pad.read_text() != before)


async def test_the_palette_goes_anywhere_from_anywhere(project, open_workspace):
    memories.running_network(project)
    memories.lingtai_new(project, name="[b]翻译\x1b[31m")
    async with using(open_workspace()) as person:
        app = person.app
        await person.press("U")
        await person.sees("Store upward")
        await run(person, "cdx")
        assert (app.screen, app.main.level) == (app.main, Level.CODEX)
        await run(person, "light")
        assert not app.current_theme.dark
        await person.press("t", "colon", "翻")
        await person.sees("[b]翻译\\x1b[31m")
        await person.press("enter")
        await person.until(lambda: "翻译" in app.state.agent.name and app.screen is app.main)
        await person.press("slash", "colon", "ctrl+p")
        assert isinstance(app.screen, Palette)
        assert app.screen_stack[-2].box.value == ":"


async def test_the_palette_approves_only_what_was_drawn_before_it(project, open_workspace):
    pad = memories.plain(project)
    memories.budget(project, 300)
    async with using(open_workspace()) as person:
        await person.press("t")
        queue, drawn = person.app.screen, person.app.screen.shown.id
        await person.press("colon", *"revert", "enter")
        await person.sees("Not now. Only an agent's own rewrite")
        await person.press("escape", "colon")
        memories.write(pad, edited := re.sub(r"\bthe\b", "this", pad.read_text()))
        await person.until(lambda: queue.shown and queue.shown.id != drawn)
        burst(person, *"approve", "enter", "enter")
        await person.until(lambda: "has only just changed" in person.notices)
        await person.press()
        assert pad.read_text() == edited
        await run(person, "approve")
        await person.until(lambda: pad.read_text() != edited)


async def test_help_knows_the_pane_and_turns_to_the_glossary(project, open_workspace):
    memories.plain(project)
    async with using(open_workspace(read_only=True)) as person:
        footer = person.screen.split("\n")[-1]
        assert footer.rstrip().endswith("? Help  : Palette")
        await person.press("3")
        await person.pilot.click("KeyBar", offset=(footer.index("Help"), 0))
        await person.sees("Help · Codex pane")
        assert "Mark a codex entry" in person.screen and "Undo" not in person.screen
        await person.press("pagedown")
        await person.press("pagedown")
        await person.sees("was started with --read-only")
        await person.press("tab")
        await person.sees("6 World")
        await person.press("question_mark", "p", "question_mark", "tab")
        await person.sees("The six verdicts")


async def test_slow_work_between_dialogs_shows_progress_and_stops(project, open_workspace):
    memories.plain(project)
    ended = threading.Event()

    def endless():
        try:
            while not ended.wait(0.01):
                report("Counting sheep", 3, 1000)
        finally:
            ended.set()

    async with using(open_workspace()) as person:
        worker = person.app.run_worker(wait_for(person.app, "Waiting", endless))
        await person.sees("Counting sheep… 3 of 1,000")
        await person.press("escape")
        assert await worker.wait() is None
        await person.until(ended.is_set)


def test_a_finder_gives_the_same_hits_each_time_in_any_case(project, open_workspace):
    notes = [f"- Note {n} of the Straße in İzmir.\n" for n in range(130)]
    memories.plain(project, "# Pad\n" + "".join(notes))
    finder = Finder(open_workspace().states()[0].snapshot)
    assert next(finder.search("note")).line == 2
    assert [hit.line for hit in finder.search("IZMIR 129 straße")] == [131]
    assert len(list(finder.search("izmir"))) == 130
    assert list(finder.search("strasse")) == []


def test_a_closer_fit_ranks_higher():
    titles = ["Pin", "Pinned", "Do pin", "Spin", "Plain"]
    ranks = [fit("pin", title).rank for title in titles]
    assert ranks == sorted(set(ranks))
    assert fit("pin", "Open", description="Keeping") is None
    assert fit("all app", "Approve all").letters == {0, 1, 2, 8, 9, 10}
