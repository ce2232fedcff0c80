"""Steering a trim in the app."""

import re

import pytest

import memories
from chances import plain_chances  # noqa: F401
from driving import using
from memories import RULE, append, section, write

TEXT = f"# T\n\n{section('Pears')}{RULE}\n\n{section('Plums', 12)}\n## End\n"


@pytest.fixture
def pad(project):
    memories.budget(project, 30)
    return memories.plain(project, TEXT)


def after(person, label):
    found = re.search(rf"{label} +≈?\d+ → ≈?(\d+)", person.screen)
    return int(found[1]) if found else 0


async def test_a_sentence_is_toggled_and_both_meters_follow(pad, open_workspace, cli):
    async with using(open_workspace(), size=(120, 40)) as person:
        await person.press("t")
        await person.sees(f"Stays    {RULE}")
        await person.press("enter")
        await person.until(lambda: after(person, "The plan"))
        step, plan = after(person, "This one"), after(person, "The plan")
        await person.press("down", "space")
        await person.sees("● stays - Pears row 1 ")
        await person.until(lambda: after(person, "The plan") > plan)
        assert (forecast := after(person, "This one")) > step
        await person.press("escape", "y")
    assert cli.layer(1)["prompt_tokens"] == forecast
    assert "Pears row 1 " in pad.read_text()
    assert "Pears row 2 " not in pad.read_text()
    assert all("-- Pears row 1 " not in p["diff"] for p in cli.proposals("trim"))


async def test_letting_a_rule_go_makes_the_step_lossy(pad, open_workspace):
    async with using(open_workspace()) as person:
        await person.press("t", "enter", "end", "space")
        await person.sees("○ goes  - Never prune")
        await person.press("escape")
        assert not person.app.screen.shown.receipt.lossless


async def test_a_split_outlasts_an_append_and_each_half_is_decided_alone(pad, open_workspace):
    async with using(open_workspace()) as person:
        await person.press("t", "s")
        await person.sees("1 of 3")
        shown = person.app.screen.shown
        append(pad, "- Later.\n")
        await person.until(lambda: person.app.screen.shown.state is not shown.state)
        await person.sees("Pears 2")
        await person.press("y")
        await person.sees("1 of 2")
        await person.press("n")
    assert "Pears row 0 " not in pad.read_text()
    assert "Pears row 13 " in pad.read_text()


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        (["enter", *"Fruit", "enter"], "fruit.md"),
        (["enter", *"frost-dates", "enter"], "frost-dates.md"),
        (["end", "up", "enter"], "session_log.md"),
    ],
)
async def test_the_destination_is_changed(pad, open_workspace, keys, name):
    async with using(open_workspace()) as person:
        await person.press("t", "d")
        await person.sees("pump-limits")
        await person.press(*keys)
        await person.sees(name)
        await person.press("y")
    assert section("Pears") in pad.with_name(name).read_text()
    assert f"({name})" in pad.read_text()
    assert RULE in pad.read_text()


async def test_a_pin_takes_a_step_out_and_the_main_screen_lifts_it(pad, open_workspace, cli):
    async with using(open_workspace()) as person:
        await person.press("t", "P")
        await person.sees("1 of 1")
        await person.press("q", "down", "P")
        await person.until(lambda: "Unpinned 15 blocks" in person.notices)
        await person.press("3", "P")
        await person.until(lambda: "Pinned the entry" in person.notices)
    assert [pin["entry"] for pin in cli.json("pin")["pins"]] == ["frost-dates"]


async def test_blank_lines_have_nothing_to_steer(project, open_workspace):
    write(project / "MEMORY.md", "".join(f"- n{n}\n\n" for n in range(120)))
    async with using(open_workspace()) as person:
        await person.press("t", "s")
        assert "moves no text" in person.notices
