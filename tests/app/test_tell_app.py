"""The T key, and what the app says until the agent has done it."""

import os
from pathlib import Path

import pytest
from proposing import propose

import memories
from driving import using
from memories import append, write


@pytest.fixture
def network(project, monkeypatch):
    monkeypatch.setattr("sevenfold.app.flows.errands._POLL_SECONDS", 0.02)
    monkeypatch.setattr("sevenfold.app.flows.errands._SLOW_POLL_SECONDS", 0.02)
    return memories.running_network(project)


async def test_a_reload_goes_from_asked_through_overdue_to_loaded(
    network, open_workspace, monkeypatch
):
    lead = network.layout("lead")
    append(lead.pad, "- The ferry leaves at nine.\n")
    async with using(open_workspace()) as person:
        await person.press("T")
        await person.sees("Load the edited pad")
        await person.press("enter")
        await person.sees('context(action="rebuild", input={})')
        assert not lead.signal.exists()
        await person.press("y")
        await person.sees("asked to reload · not loaded yet")
        network.listen()
        monkeypatch.setattr("sevenfold.app.flows.errands.PATIENCE_SECONDS", 0)
        await person.until(lambda: "reload its pad, and has not" in person.notices)
        network.listen()
        await person.sees("✓ loaded")
        await person.until(lambda: "↻" not in person.screen)


async def test_with_the_setting_approvals_share_one_message_that_quitting_does_not_drop(
    network, open_workspace, monkeypatch
):
    monkeypatch.setattr("sevenfold.app.flows.errands.GATHER_SECONDS", 600)
    write(Path(os.environ["SEVENFOLD_HOME"]) / "sevenfold.toml", "[tell]\nreload = true\n")
    signal = network.layout("lead").signal
    async with using(open_workspace()) as person:
        await person.press("t", "y")
        assert "will be asked to reload" in person.notices
        assert not signal.exists()
        monkeypatch.setattr("sevenfold.app.flows.errands.GATHER_SECONDS", 0)
        await person.press("y")
        await person.until(lambda: "Asked lead to reload" in person.notices)
        network.listen()
        network.listen()
        await person.until(lambda: "lead has loaded" in person.notices)
        monkeypatch.setattr("sevenfold.app.flows.errands.GATHER_SECONDS", 600)
        await person.press("u")
        assert not signal.exists()
    assert signal.exists()


async def test_a_blocked_merge_is_consolidated_and_an_entry_mailed(project, open_workspace):
    pad = memories.lingtai_old(project)
    scout = memories.lingtai_old(project, name="scout").parents[1]
    memories.heartbeat(pad, age=-600)
    async with using(open_workspace()) as person:
        await person.press("m", "T")
        await person.sees("Merge pump-limits + pump-restart")
        await person.press("enter", "y")
        await person.until((pad.parents[1] / ".prompt").exists)
        assert "0000aaa1" in (pad.parents[1] / ".prompt").read_text()
        await person.press("q", "3", "T")
        await person.sees("To scout: “pump-limits”")
        await person.press("end", "enter")
        await person.sees("scout is not running")
        await person.press("y")
        await person.until(lambda: "Mailed to scout" in person.notices)
    (mail,) = scout.glob("mailbox/inbox/*/*")
    assert "It stalls below two bars." in mail.read_text()


async def test_it_says_why_nothing_can_be_told(project, open_workspace):
    memories.lingtai_new(project)
    async with using(open_workspace()) as person:
        await person.press("T")
        await person.sees("lead is not running")
        assert "no other agent" in person.screen
    async with using(open_workspace(read_only=True)) as person:
        await person.press("T")
        assert "--read-only" in person.notices


async def test_an_edit_to_a_pinned_memory_is_for_the_agent_that_pins_it(
    cli, project, network, open_workspace
):
    lead, pad = network.layout("lead"), memories.plain(project, "- The gate sticks.\n")
    write(lead.pad.with_name("pad_append.json"), '["../../memory/MEMORY.md"]')
    network.kernels["lead"].reload()
    made = propose(cli, pad, "- The gate is mended.\n", "--agent", "memory")["id"]
    told = cli.json("approve", made, "--reload")["told"]
    assert (told["agent"], told["sent"], lead.signal.exists()) == ("lead", True, True)
    lead.signal.unlink()
    async with using(open_workspace()) as person:
        person.app.switch_agent(person.app.workspace.keys("memory")[0])
        await person.press("T", "enter")
        await person.sees("Send this to lead?")
