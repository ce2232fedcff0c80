"""The health screen, by its keys."""

import time

from protocol_memories import DIARY, ailing, sound

import memories
from driving import using
from memories import tree


async def decide(person, key):
    screen = person.app.screen
    await person.until(lambda: time.monotonic() >= (screen.ready_at or float("inf")))
    await person.press(key)


async def test_a_finding_is_answered_approved_dismissed_and_undone(project, open_workspace):
    pad = ailing(project)
    before = tree(project)
    async with using(open_workspace()) as person:
        await person.press("C")
        await person.sees("8 findings")
        await person.sees("MEMORY.md:19")
        await person.press("w", "x", "enter")
        await person.sees("Rejected: x.")
        assert tree(project) == before
        await decide(person, "y")
        await person.sees("7 findings")
        assert "ledger. Rejected: x." in pad.read_text()
        await decide(person, "n")
        await person.sees("6 findings, 1 dismissed")
        await person.press("u")
        await person.sees("7 findings")
        await person.press("u")
        await person.sees("8 findings")
    assert tree(project) == before


async def test_it_follows_the_files_and_writes_nothing_when_read_only(project, open_workspace):
    sound(project)
    async with using(open_workspace(read_only=True)) as person:
        await person.press("C")
        await person.sees("nothing to mend")
        sound(project, state=DIARY)
        await person.sees("MEMORY.md:16")
        assert "Approve" not in person.screen
        before = tree(project)
        for key in "yn":
            await decide(person, key)
            assert "--read-only" in person.notices
        assert tree(project) == before


async def test_another_memory_sees_its_limits_and_what_init_would_give(project, open_workspace):
    memories.plain(project)
    async with using(open_workspace()) as person:
        await person.press("C")
        await person.sees("sevenfold init")
        assert "/200 lines" in person.screen
        assert "P1" not in person.screen
