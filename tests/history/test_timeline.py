"""The history on the screen, driven by keys."""

from states import everything_stored

import memories
from driving import using
from memories import append, tree, write


async def selected(person):
    await person.until(lambda: person.app.screen.happening is not None)


async def test_an_alert_at_the_start_leads_to_one_file_and_then_all(cli, project, open_workspace):
    pad = memories.plain(project)
    cli.json("log")
    before = tree(pad.parent)
    for name, _, _ in memories.ENTRIES:
        pad.with_name(f"{name}.md").unlink()
    async with using(open_workspace()) as person:
        await person.sees("3 files were deleted")
        await person.press("H")
        await person.sees("1 since you last looked")
        await selected(person)
        await person.press("enter", "r")
        await person.sees("Restore this file?")
        assert len(tree(pad.parent)) == 1
        await person.press("y")
        await person.sees("2 files left to restore")
        await person.press("escape", "r")
        await person.sees("Restore all")
        await person.press("y")
        await person.until(lambda: not person.app.view.alerts)
        assert tree(pad.parent) == before
        await person.press("q", "H")
        await selected(person)
        assert "since you last looked" not in person.screen


async def test_a_block_is_traced_restored_and_purged(cli, project, open_workspace):
    pad = memories.plain(project)
    cli.json("log")
    text = pad.read_text().replace("in kilograms", "in stone")
    write(pad, text.replace("- The cider press has 4 trays.\n", ""))
    async with using(open_workspace(), (160, 48)) as person:
        await person.press("enter", "down", "down", "b")
        await person.sees("in place of")
        assert "in kilograms" in person.screen
        await person.press("enter")
        await selected(person)
        await person.press("enter", "down", "down", "r")
        await person.sees("Restore this block?")
        await person.press("y")
        await person.until(lambda: pad.read_text() == text)
        await person.press("up", "P")
        await person.sees("Purge this text?")
        await person.press("y")
        await person.sees("[purged]")
    assert b"kilograms" not in everything_stored()


async def test_an_overwritten_change_is_applied_again(cli, project, open_workspace):
    pad = memories.plain(project)
    stale = pad.read_text()
    cli.json("approve", "--all", "--queue", "trim", "--budget", 600)
    trimmed = pad.read_text()
    async with using(open_workspace()) as person:
        write(pad, stale)
        await person.sees("Your trim, operation 1, was overwritten")
        await person.press("t")
        await person.sees("You approved this")
        await person.press("q", "H")
        await selected(person)
        await person.press("r")
        await person.sees("Apply your change again?")
        await person.press("y")
        await person.until(lambda: pad.read_text() == trimmed)


async def test_a_batch_is_decided_as_one_operation(cli, project, open_workspace):
    pad = memories.plain(project)
    cli.json("log")
    append(pad, "- Junk one.\n- Never water at noon.\n- Junk two.\n")
    before = tree(pad.parent)
    async with using(open_workspace()) as person:
        await person.press("p")
        await person.sees("3 new since")
        await person.press("x", "down", "x", "B")
        await person.sees("Decide 3 notes as one operation?")
        await person.press("y")
        await person.sees("No note is waiting")
        assert ("Junk" in pad.read_text(), "at noon" in pad.read_text()) == (False, True)
        await person.press("u")
        assert tree(pad.parent) == before


async def test_browsing_the_history_changes_no_byte_and_no_mtime(cli, project, open_workspace):
    pad = memories.claude(project)
    cli.json("log")
    write(pad, "# Orchard\n")
    before = tree(project, memories.config(), times=True)
    async with using(open_workspace()) as person:
        await person.press(*"0123456", "1", "p", "m", "t", "q", "H")
        await selected(person)
        await person.press("r")
        await person.sees("Restore all")
        await person.press("n", "enter", "down", "space", "escape", "down", "q", "q")
    assert tree(project, memories.config(), times=True) == before


async def test_an_open_queue_offers_the_overwritten_trim_and_not_a_second(project, open_workspace):
    pad = memories.plain(project)
    memories.budget(project, 400)
    stale = pad.read_text()
    async with using(open_workspace()) as person:
        await person.press("t")
        screen = person.app.screen
        title = screen.shown.idea.title
        await person.press("y")
        write(pad, stale + "- Later.\n")
        await person.sees("again: ")
        assert title not in [proposal.idea.title for proposal in screen.desk.listed.values()]


async def test_undo_asks_first_about_an_earlier_runs_change(cli, project, open_workspace):
    pad = memories.plain(project)
    before = tree(pad.parent)
    cli.json("approve", "--all", "--queue", "merge")
    merged = tree(pad.parent)
    async with using(open_workspace()) as person:
        await person.press("u")
        await person.sees("Reverts operation 1")
        assert tree(pad.parent) == merged
        await person.press("y")
        await person.until(lambda: tree(pad.parent) == before)
