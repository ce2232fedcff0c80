"""The whole loop with each real LingTai kernel, whose stub model does as it is told."""

import json
import time

import pytest
from lingtai_driver import ORACLE_VERSIONS
from lingtai_memories import launch_settings
from test_lingtai_oracle import OLD, Kernel

import memories
from driving import PATIENCE_SECONDS, using
from memories import append, card, write

REMARK = "- 潮位 is logged in metres, never in feet."


@pytest.fixture(scope="module", params=ORACLE_VERSIONS)
def kernel(request, tmp_path_factory):
    kernel = Kernel(request.param, tmp_path_factory.mktemp("kernel"))
    kernel.ask("obey")
    yield kernel
    kernel.close()


@pytest.fixture
def lead(project, kernel):
    """The home of one of two running agents. They end with the kernel's process."""
    is_old = kernel.version == OLD
    build = memories.lingtai_old if is_old else memories.lingtai_new
    homes = [
        build(project, pad, name).parents[1]
        for name, pad in (("lead", memories.PAD), ("scout", "Nothing yet.\n"))
    ]
    for home in homes:
        launch = launch_settings(kernel.version, home.name)
        launch["manifest"]["capabilities"] |= {"email": {}} if is_old else {}
        write(home / "init.json", json.dumps(launch))
        (home / ".agent.json").unlink()
        kernel.ask("start", home)
    memories.budget(project, 400)
    return homes[0]


async def test_a_person_approves_tells_and_sees_it_done(cli, open_workspace, kernel, lead):
    pad, is_old = lead / "system/pad.md", kernel.version == OLD
    async with using(open_workspace(), (120, 40)) as person:
        await person.press("t", "A", "y")
        trimmed = set(memories.PAD.splitlines()) - set(pad.read_text("utf-8").splitlines())
        assert len(trimmed) > 10
        assert "T asks it to reload" in person.notices
        await person.press("q")
        await person.sees("not yet loaded")
        assert memories.PAD in kernel.ask("turn", lead, [])["prompt"]

        await person.press("T")
        await person.sees("Load the edited pad")
        await person.press("enter", "y")
        await person.sees("✓ loaded")
        await person.until(lambda: "↻" not in person.screen)
    request = kernel.ask("turn", lead, [])["prompt"]
    assert pad.read_text("utf-8") in request
    assert trimmed.isdisjoint(request.splitlines())
    assert "Carry on." in kernel.ask("last_request", "lead")["turns"].partition("Sevenfold")[0]

    # Every other layer that this kernel can reload, from the command line.
    append(lead / "system/lingtai.md", f"\n{REMARK}\n")
    skills = lead.parent / ".library" if is_old else lead / ".library/custom"
    write(skills / "graft/SKILL.md", card("graft", "Graft a pear tree."))
    told = cli.json("tell", "reload", "--wait", 20)
    assert (told["status"], told["layers"]) == ("loaded", [2, 4])
    request = kernel.ask("turn", lead, [])["prompt"]
    assert REMARK in request
    assert "Graft a pear tree." in request

    told = cli.json("tell", "mail", "system/lingtai.md:3", "--to", "scout", "--wait", 20)
    assert told["status"] == "received"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while REMARK not in kernel.ask("last_request", "scout")["turns"]:
        assert time.monotonic() < deadline, "the mail never reached the model"
        time.sleep(0.1)
    assert REMARK in (lead / "system/lingtai.md").read_text("utf-8")

    entries = ("pump-limits", "pump-restart")
    if not is_old:
        assert "can edit lead's codex itself" in cli("tell", "consolidate", *entries).err
        return
    assert cli.json("tell", "consolidate", *entries, "--wait", 20)["status"] == "merged"
    codex = json.loads((lead / "codex/codex.json").read_bytes())["entries"]
    assert [entry["title"] for entry in codex] == ["frost-dates", "A merged title."]
