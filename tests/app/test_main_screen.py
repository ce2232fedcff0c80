"""What the main screen shows of large, empty and unchanging memories, and how it starts."""

import os
import sys
import threading
import weakref

import pytest

from sevenfold.app.glossary import LAYERS
from sevenfold.app.widgets.pane import Head
from sevenfold.model.errors import RefusedError
from sevenfold.model.layers import Level
from sevenfold.model.progress import report

import memories
from driving import Terminal, using
from memories import append, write


async def test_a_long_pad_is_sorted_and_followed_in_the_background(project, open_workspace):
    notes = [f"- Tray {number} holds the usual seedlings.\n" for number in range(600)]
    notes[450] = "- Tray 450 is the dearest by far, " + "and then some more, " * 9 + "\n"
    pad = write(project / "MEMORY.md", "".join(notes))
    async with using(open_workspace(budget=10**6), (120, 40), settle=False) as person:
        await person.pilot.press("s")
        await person.sees("costliest first")
        assert "Tray 450 is the dearest" in person.screen.split("\n")[3]
        await person.pilot.press("s", "enter", "end")
        await person.sees("Tray 599")
        write(pad, "".join(notes[:-1]) + "- Tray 599 holds the unusual seedlings.\n")
        await person.sees("- Tray 599 holds the unusual")
        await person.until(lambda: "unusual" in person.app.main.text.block.text)


async def test_a_huge_paragraph_can_be_read_to_its_end_with_its_secret_masked(
    project, open_workspace
):
    # The secret's name ends one piece, and its value would start the next.
    text = "w" * 985 + " password: Quince#77-pear " + "word " * 1500 + "finis.\n"
    write(project / "MEMORY.md", text)
    async with using(open_workspace(), (120, 40), settle=False) as person:
        await person.sees("[secret]")
        assert not any("Quince" in row.text for row in person.app.main.text.rows)
        await person.pilot.press("enter", "end")
        await person.sees("finis.")
        assert person.app.main.text.block.text == text.strip()


async def test_every_layer_says_what_it_is_and_an_empty_one_what_to_do(project, open_workspace):
    write(project / "MEMORY.md", "- Water at dusk.\n")
    async with using(open_workspace(), (120, 40)) as person:
        assert all(LAYERS[level].phrase in person.screen for level in Level)
        await person.click("3 Codex")
        await person.sees("t  see what can leave the pad")
        assert LAYERS[Level.CODEX].meaning[:40] in person.screen


async def test_a_redraw_paints_only_the_lines_that_changed(project, open_workspace):
    pad = memories.plain(project)
    async with using(open_workspace(), (120, 40)) as person:
        app, painted = person.app, set()
        app._display = lambda _, update: painted.update(y for y, *_ in getattr(update, "spans", ()))
        app.redraw()
        await person.pilot.pause(0.05)
        assert not painted
        append(pad, "- 12 Dec: mended the gate.\n")
        await person.sees("mended the gate")
        await person.until(lambda: painted)
        lines = person.screen.split("\n")
        assert not [y for y in painted if "2 Identity" in lines[y]]


async def test_a_write_that_waits_says_so_and_escape_calls_it_off(project, open_workspace):
    memories.plain(project)

    def wait_for_a_lock():
        while not threading.Event().wait(0.01):
            report("Waiting for the lock")

    async with using(open_workspace()) as person:
        outcomes = []

        async def write_now():  # As a key's action does, it holds up the app's messages.
            outcomes.append(await person.app.attempt(wait_for_a_lock))

        person.app.call_later(write_now)
        await person.glimpses("Waiting for the lock…  esc cancels")
        person.app.simulate_key("escape")
        await person.until(lambda: outcomes)
        assert isinstance(outcomes[0], RefusedError)
        await person.sees("? Help")


async def test_a_key_that_needs_another_agent_need_not_wait_for_the_reader(
    project, open_workspace, monkeypatch
):
    for name in "abc":
        memories.lingtai_new(project, f"pad of {name}", name)
    monkeypatch.setattr("sevenfold.app.background.live.Live.start", lambda _: None)
    async with using(open_workspace(longest_log=2**16), settle=False) as person:
        assert len(person.app.view.states) == 1
        await person.pilot.press("left_square_bracket")
        await person.sees("pad of c")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_first_frame_needs_no_queue_and_no_history_and_the_rest_still_works(project):
    memories.plain(project)
    script = """
import sys
from sevenfold.cli.main import main
from sevenfold.app.background.live import Live
start, early = Live.start, []
Live.start = lambda live: (early.extend(sys.modules), start(live))
status = main([])
late = "sevenfold.curate.curator", "sevenfold.store.store", "textual.widgets._input", "sqlite3"
import ssl, uuid
print("early:", [name for name in late if name in early], ssl.__name__, uuid.UUID.__name__)
sys.exit(status)
"""
    with Terminal(sys.executable, "-c", script) as terminal:
        terminal.wait_for("Merge (1)")
        for keys, sign in ((b"x", "Nothing is being worked out"), (b"/pump", " hits in ")):
            os.write(terminal.master, keys)
            terminal.wait_for(sign)
        terminal.output = b""
        os.write(terminal.master, b"\x1b")
        terminal.wait_for("Activity")
        os.write(terminal.master, b"q")
        terminal.wait_for("early: [] ssl UUID")
        assert terminal.finish() == 0


async def test_rewrites_that_the_queue_leaves_out_are_said_to_wait(
    project, open_workspace, monkeypatch
):
    monkeypatch.setattr("sevenfold.history.docket._REWRITES_AT_EACH_END", 1)
    rules = ["Never deploy on a Friday.", "Always ask before deleting.", "Never share the keys."]
    workspace = None
    for kept in range(3, -1, -1):
        notes = "".join(f"- {rule}\n" for rule in ["Tides turn at noon.", *rules[:kept]])
        write(project / "MEMORY.md", notes)
        workspace = workspace or open_workspace()
        workspace.refresh()
        workspace.record()
    async with using(workspace, (120, 40)) as person:
        await person.sees("Trim (1+)")
        await person.press("t")
        await person.sees("more rewrites wait")
        await person.press("n")
        await person.until(lambda: "more rewrites wait" not in person.screen)


def test_an_old_state_is_not_kept_alive_by_what_a_pane_drew_of_it(project, open_workspace):
    memories.plain(project)
    workspace = open_workspace()
    head = Head(state := workspace.states()[0], workspace.growth(state), Level.PAD)
    assert head.facts(40, True) and head.gauge(40) and head.meter(40, None)
    gone = weakref.ref(head)
    del head
    assert gone() is None
