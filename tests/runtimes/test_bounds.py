"""Nothing in a memory makes us write outside it, unless the proposal shows the real file."""

import itertools
import json

import pytest

from sevenfold.curate.proposal import Queue
from sevenfold.curate.state import OUTSIDE
from sevenfold.model.errors import RefusedError, StaleError

import memories
from memories import KINDS, PAD, append, card, config, tree, write

EVENT = "- 12 Dec: retried the import twice.\n"


@pytest.fixture
def elsewhere(project):
    return write(project.parent / "elsewhere/a.md", "# Not ours\n").parent


def proposals(workspace):
    return [p for curator in workspace.curators() for queue in Queue for p in curator.queue(queue)]


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def linked_log(project, elsewhere):
    link(memories.plain(project).with_name("session_log.md"), elsewhere / "a.md")


def linked_topics(project, elsewhere):
    memories.topic_folder(elsewhere).unlink()
    link(write(project / "memory/MEMORY.md", "# Pad\n").with_name("more"), elsewhere)


def linked_folder_for_new_topics(project, elsewhere):
    write(project / "MEMORY.md", PAD)
    link(project / "memory", elsewhere)


def pad_linked_to_a_script(project, elsewhere):
    link(project / "memory/MEMORY.md", write(elsewhere / "profile", PAD))


def linked_notes(project, elsewhere):
    link(memories.lingtai_old(project, cap=1).parents[1] / "notes", elsewhere / "new")


def linked_claude_notes(project, elsewhere):
    write(project / "CLAUDE.md", PAD)
    link(project / "claude-notes", elsewhere)


def linked_import(project, elsewhere):
    write(config() / "CLAUDE.md", "@style.md\n")
    link(config() / "style.md", write(elsewhere / "a.md", PAD))
    memories.claude(project, "# Pad\n")


def imported_pad(project, elsewhere):
    write(config() / "CLAUDE.md", f"@{memories.topic_folder(elsewhere / 'memory')}\n")


def checked_in_setting(project, elsewhere):
    memories.topic_folder(elsewhere)
    write(project / ".claude/settings.json", json.dumps({"autoMemoryDirectory": str(elsewhere)}))


def linked_subagent(project, elsewhere):
    memories.topic_folder(elsewhere).unlink()
    link(project / ".claude/agent-memory/helper", elsewhere)


@pytest.mark.parametrize(
    "arrange",
    [
        linked_log,
        linked_topics,
        linked_folder_for_new_topics,
        pad_linked_to_a_script,
        linked_notes,
        linked_claude_notes,
        linked_import,
        imported_pad,
        checked_in_setting,
        linked_subagent,
    ],
)
def test_a_write_outside_is_unmistakable_and_never_made_unseen(
    cli, open_workspace, project, elsewhere, arrange
):
    arrange(project, elsewhere)
    workspace = open_workspace(budget=300)
    workspace.record()
    if arrange is linked_log:
        append(project / "memory/MEMORY.md", EVENT)
        workspace.refresh()
    seen = 0
    for proposal in proposals(workspace):
        targets = [path.resolve() for path in proposal.change.paths]
        strays = [target for target in targets if target.is_relative_to(elsewhere)]
        assert proposal.outside == strays
        headers = [line for line in proposal.diff.split("\n") if OUTSIDE in line]
        assert all(str(p) in proposal.effect and str(p) in "".join(headers) for p in strays)
        seen += len(strays)
    assert seen
    before = tree(elsewhere)
    for agent, queue in itertools.product(cli.agents(), Queue):
        cli("approve", "--all", "--queue", queue, "--budget", 300, "--agent", agent)
    assert tree(elsewhere) == before


@pytest.mark.parametrize("build", KINDS)
def test_a_pad_kept_in_dotfiles_is_the_agents_own(open_workspace, project, elsewhere, build):
    pad = build(project)
    link(pad, pad.rename(elsewhere / "pad.md"))
    found = proposals(open_workspace(budget=300))
    assert any(str(elsewhere / "pad.md") in proposal.diff for proposal in found)
    assert not any(proposal.outside or OUTSIDE in proposal.diff for proposal in found)


def test_so_is_all_that_the_person_has_set_up(open_workspace, project, elsewhere):
    write(project / "CLAUDE.md", f"@docs/style.md\n\n{PAD}")
    write(project / "docs/style.md", PAD)
    link(config(), write(elsewhere / "dot/CLAUDE.md", PAD).parent)
    moved = memories.topic_folder(elsewhere / "synced").parent
    write(config() / "settings.json", json.dumps({"autoMemoryDirectory": str(moved)}))
    found = proposals(open_workspace(budget=100))
    assert {"MEMORY.md", "CLAUDE.md", "style.md"} <= {p.name for x in found for p in x.change.paths}
    assert [path for proposal in found for path in proposal.outside] == []


def test_links_pins_and_titles_lead_no_write_anywhere(cli, project, elsewhere):
    memories.topic_folder(elsewhere)
    titles = ["../../elsewhere/x", str(elsewhere / "y"), r"..\..\z", "NUL", "com¹"]
    links = "".join(
        f"- [a]({up}/pump-{n}.md)\n"
        for up in ("../elsewhere", elsewhere)
        for n in ("limits", "restart")
    )
    text = links + "".join(memories.section("Row", 60).replace("Row", title, 1) for title in titles)
    write(project / "MEMORY.md", text)
    pad = memories.lingtai_new(project, text)
    write(pad.with_name("pad_append.json"), json.dumps([str(elsewhere / "MEMORY.md")]))
    before = tree(elsewhere)
    for agent in cli.agents():
        cli.json("approve", "--all", "--queue", "trim", "--budget", 700, "--agent", agent)
    made = {path.stem for path in (project / "memory").iterdir()}
    assert made and made.isdisjoint({"nul", "com¹"})
    for agent in cli.agents():
        cli.json("approve", "--all", "--queue", "merge", "--agent", agent)
    assert tree(elsewhere) == before


def test_a_link_does_not_make_a_hidden_file_a_topic_to_merge_unseen(open_workspace, project):
    write(project / "MEMORY.md", "- [a](.github/a.md)\n- [b](b.md)\n")
    for name in (".github/a.md", "b.md"):
        write(project / name, card("pump", "The irrigation pump stalls."))
    (proposal,) = proposals(open_workspace())
    assert proposal.outside == [project / ".github/a.md"]


def test_a_link_that_is_re_pointed_makes_a_proposal_stale(open_workspace, project, elsewhere):
    pad = memories.plain(project)
    link(pad, pad.rename(elsewhere / "one.md"))
    workspace = open_workspace(budget=300)
    shown = workspace.curators()[0].queue(Queue.TRIM)[0]
    passage = workspace.passage(shown.state.agent.key, pad, None)
    text = pad.read_bytes()
    pad.unlink()
    link(pad, write(elsewhere / "two.md", text))
    with pytest.raises(StaleError):
        workspace.approve([shown])
    with pytest.raises(StaleError):
        workspace.save_edit(shown.state.agent.key, passage, b"Mine.\n")
    assert pad.read_bytes() == text


def test_text_is_never_written_through_a_link_into_json(open_workspace, project):
    home = memories.lingtai_old(project).parents[1]
    link(home / "notes/session_log.md", home / "codex/codex.json")
    workspace = open_workspace()
    workspace.record()
    append(home / "system/pad.md", EVENT)
    workspace.refresh()
    with pytest.raises(RefusedError, match="JSON"):
        workspace.approve(workspace.curators()[0].queue(Queue.P6))
