"""What the front ends say of a running agent: what it still holds, and the whole request."""

import shutil

import pytest

from sevenfold.demo.network import Network

import memories
from driving import using


@pytest.fixture
def network(project):
    network = Network(project)
    network.build()
    memories.heartbeat(network.layout("lead").pad, age=-600)  # Alive however slow the test is.
    return network


def lead(cli):
    return cli.json("status")["agents"][0]


def test_a_saving_is_not_claimed_until_the_agent_reloads(cli, network):
    before = lead(cli)
    assert [layer["pending"] for layer in before["layers"][1:5]] == [False] * 4
    assert "rebuilds" in cli.proposals("trim")[0]["waits_for"]
    assert "but not until" in cli("approve", "--all", "--queue", "trim").out
    edited = lead(cli)
    assert edited["memory_tokens"] < edited["paid_tokens"] == before["memory_tokens"]
    assert (edited["tokens_per_day"], edited["context"]) == (
        before["tokens_per_day"],
        before["context"],
    )
    assert "edited, not yet loaded" in cli("status").out
    assert "3 Nov" in cli.show(1, "--loaded")
    assert "3 Nov" not in cli.show(1)
    network.reload()
    loaded = lead(cli)
    assert loaded["paid_tokens"] == edited["memory_tokens"]
    assert loaded["tokens_per_day"] < before["tokens_per_day"]


def test_a_stopped_agent_holds_nothing(cli, network):
    memories.append(network.layout("scribe").pad, "- More.\n")
    assert cli.layer(1, "--agent", "scribe")["pending"] is None
    assert cli("show", "--layer", 1, "--loaded", "--agent", "scribe").status == 2


@pytest.mark.parametrize("total", [90_000, 5_000])
def test_the_parts_of_a_request_add_up_to_the_providers_count(cli, network, total):
    status = f'{{"tokens": {{"context": {{"total_tokens": {total}, "window_size": 100000}}}}}}'
    memories.write(network.layout("lead").status, status)
    context = lead(cli)["context"]
    parts = [context[f"{name}_tokens"] for name in ("fixed", "memory", "conversation")]
    assert (sum(parts), context["reported"], context["window"]) == (total, True, 100_000)
    assert all(parts)


def test_an_unknown_version_gets_a_notice_and_no_exact_figure(cli, network, vocabularies):
    assert cli.layer(1)["exact"]
    memories.log(network.layout("lead").events, {"type": "x", "kernel_version": "1.4.0"})
    assert "1.4.0" in lead(cli)["notice"]
    assert not cli.layer(1)["exact"]
    assert "Notice: " in cli("status").out


async def test_the_app_shows_an_edit_as_pending_until_it_is_loaded(network, open_workspace):
    async with using(open_workspace()) as person:
        network.note("lead", "The buoy is yellow.")
        await person.sees("↻ edited, not yet loaded")
        await person.sees("not loaded until the agent rebuilds")
        await person.press("i", "end")
        await person.sees("+ - The buoy is yellow.")
        await person.press("escape")
        network.reload()
        await person.until(lambda: "↻" not in person.screen)


async def test_the_network_is_a_tree_and_enter_goes_to_an_agent(network, open_workspace):
    async with using(open_workspace()) as person:
        await person.press("5", "end")
        await person.sees("└ ○ scribe")
        await person.press("enter")
        assert person.app.state.agent.name == "scribe"


@pytest.mark.parametrize(
    "between", ["", "## tools\n### a\nb\n\n", "## tools\nb\n\n## identity\nlead\n\n"]
)
def test_a_mirror_in_other_words_still_shows_what_is_held(cli, project, between):
    pad = memories.lingtai_old(project, "- New.\n")
    memories.write(pad.with_name("covenant.md"), "Be good.")
    mirror = f"Hello.\n\n## covenant\nBe good.\n\nI was.\n\n{between}## pad\n{memories.PAD}"
    memories.write(pad.with_name("system.md"), mirror)
    memories.heartbeat(pad)
    assert [cli.show(number, "--loaded") for number in (1, 2)] == [memories.PAD, "I was."]


def test_growth_marks_a_fall_that_is_not_yet_loaded(cli, network):
    cli.json("approve", "--all", "--queue", "trim")
    pad = next(line for line in cli("growth").out.splitlines() if "1 Pad" in line)
    assert "on reload" in pad
    assert pad.endswith("↻")


async def test_an_agent_that_is_deleted_is_shown_as_gone_and_costs_nothing(project, open_workspace):
    memories.lingtai_new(project)
    home = memories.lingtai_new(project, name="scout").parents[1]
    async with using(open_workspace()) as person:
        await person.press("right_square_bracket")
        shutil.rmtree(home)
        await person.sees("✕ gone")
        await person.sees("memory 0 tok/turn")
