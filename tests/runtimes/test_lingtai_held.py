"""What a running LingTai agent still holds, and its fixed cost."""

import os
import time

import pytest

from memories import append, heartbeat, lingtai_new, lingtai_old, log, write

TOOLS = "## tools\n### email\nSends mail."
NEW_IDENTITY = "## identity\nYou are **lead**."
OLD_IDENTITY = '## identity\n{\n  "agent_id": "1"\n}'
CHARACTER = "I keep the orchard's books.\n"


@pytest.fixture
def home(project):
    return project / ".lingtai/lead"


@pytest.fixture
def snapshot(open_workspace):
    return lambda: open_workspace().states("lead")[0].snapshot


def pending(snapshot):
    return [layer.level for layer in snapshot.layers if layer.is_pending]


def run_new(project, cli, pad, character=CHARACTER):
    """Leaves a heartbeat, and the mirror of an agent that has just loaded everything."""
    path = lingtai_new(project, pad)
    write(path.with_name("lingtai.md"), character)
    sections = ["Fixed.", TOOLS, "## meta_guidance\nFixed.", "## skills\n"]
    sections += [f"## knowledge\nPreamble.\n\n{cli.show(3)}", NEW_IDENTITY]
    sections += [f"## character\n{character}", f"## pad\n{pad}"]
    heartbeat(path)
    return path, write(path.with_name("system.md"), "\n\n".join(sections))


def run_old(project, cli, pad):
    path = lingtai_old(project, pad)
    write(path.with_name("covenant.md"), "Be honest.")
    write(path.with_name("rules.md"), "A rule.\n")
    sections = [f"## covenant\nBe honest.\n\n{CHARACTER}", "## rules\nA rule.", TOOLS]
    sections += [f"## codex\n{cli.show(3)}", OLD_IDENTITY, f"## pad\n{pad}", "## comment\nFixed."]
    heartbeat(path)
    return path, write(path.with_name("system.md"), "\n\n".join(sections))


@pytest.mark.parametrize("run", [run_new, run_old])
def test_an_edit_is_pending_only_while_the_agent_runs(cli, project, snapshot, run):
    text = f"Now.\n\n## comment\nMine.\n\n## pad\nMine too.\n\n{NEW_IDENTITY}"
    pad, _ = run(project, cli, text)
    assert pending(snapshot()) == []
    assert all(layer.held is not None and layer.reloads for layer in snapshot().layers[1:5])
    write(pad, "Now.")
    append(pad.with_name("lingtai.md"), "More.")
    assert pending(snapshot()) == [1, 2]
    assert (snapshot()[1].held, snapshot()[2].held) == ((text,), (CHARACTER,))
    heartbeat(pad, age=60)
    assert [layer.held for layer in snapshot().layers] == [None] * 7


@pytest.mark.parametrize("run", [run_new, run_old])
def test_the_fixed_cost_is_the_prompt_less_the_memory(cli, project, snapshot, run):
    pad, _ = run(project, cli, "Loaded once.\n\n## rules\nMine.")
    write(pad, "Edited since.")
    prompt, tools = snapshot().telemetry.fixed
    assert TOOLS in prompt.text
    assert not any(word in prompt.text for word in ("Loaded", "Mine", "orchard", "pump"))
    assert tools.guessed_tokens


def test_a_heading_in_the_identity_does_not_start_the_pad(cli, project, snapshot):
    character = "I lead.\n\n## pad\nStill me.\n"
    pad, _ = run_new(project, cli, "Now.", character)
    append(pad.with_name("lingtai.md"), "More.")
    assert pending(snapshot()) == [2]
    write(pad, "Later.")
    assert (snapshot()[1].held, snapshot()[2].held) == (("Now.",), (character,))


def test_an_old_kernel_loses_the_identity_at_a_molt_unknown_to_its_mirror(
    cli, project, home, snapshot
):
    _, mirror = run_old(project, cli, "Now.")
    sent = mirror.read_text().replace(f"\n\n{CHARACTER}", "")
    record = {"role": "system", "system": sent, "timestamp": time.time()}
    log(home / "history/chat_history.jsonl", record)
    assert (pending(snapshot()), snapshot()[2].held) == ([2], ("",))
    os.utime(mirror, (time.time() + 1,) * 2)
    assert pending(snapshot()) == []


def test_a_half_written_mirror_is_not_a_pending_edit(cli, project, home, snapshot):
    _, mirror = run_new(project, cli, "潮位 " * 50)
    whole = mirror.read_bytes()
    write(mirror, whole[: whole.index(b"pump-limits")])
    assert [layer.held for layer in snapshot().layers] == [None] * 7
    log(home / "history/chat_history.jsonl", {"role": "system", "system": whole.decode()})
    for length in (0, 20, len(whole) - 30):
        write(mirror, whole[:length])
        assert pending(snapshot()) == []
        assert snapshot()[1].held == ("潮位 " * 50,)
    mirror.unlink()
    run_new(project, cli, "潮位 " * 20)
    assert (pending(snapshot()), snapshot()[1].held) == ([], ("潮位 " * 20,))
