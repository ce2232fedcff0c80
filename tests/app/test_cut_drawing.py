"""How a pane shows text that a runtime drops from within a file."""

import re

import codex_cli_memories as codex_cli
import hermes_memories as hermes
import openclaw_memories as openclaw
import pytest

from sevenfold.app.presenters.panes.outline import outline
from sevenfold.model.layers import Level

from driving import using

LINES = [f"- Tree {number:02} was grafted in spring." for number in range(30)]


async def pad_text(open_workspace, pad):
    openclaw.workspace(openclaw.state() / "workspace", pad)
    openclaw.configure(agents={"defaults": {"bootstrapMaxChars": 500}})
    workspace = open_workspace(openclaw.state() / "workspace")
    async with using(workspace, size=(160, 60)) as person:
        await person.press("1")
        rows = person.screen.split("\n")
        left = next(row.index("╭", 1) for row in rows if row.count("╭") > 1)
        return workspace.states()[0].snapshot[1].text, "\n".join(row[left:] for row in rows)


@pytest.mark.parametrize("start", ["- ", ""], ids=["a list", "one paragraph"])
async def test_the_lines_between_the_two_rules_are_those_not_sent(open_workspace, start):
    pad = "".join(f"{start}{line[2:]}\n" for line in LINES)
    sent, screen = await pad_text(open_workspace, pad)
    above, between, below = re.split("not loaded below|loaded again below", screen)
    dropped = re.findall(r"Tree \d\d", between)
    assert dropped == sorted(dropped)
    assert len(dropped) > 10
    assert [tree for tree in dropped if tree in sent] == []
    assert "Tree 00" in above and "Tree 00" in sent
    assert "Tree 29" in below and "Tree 29" in sent


async def test_a_cut_inside_a_files_only_line_says_so(open_workspace):
    _, screen = await pad_text(open_workspace, " ".join(LINES) + "\n")
    assert "cut inside this line" in screen
    assert "The middle of line 1 is not loaded" in screen
    assert "loaded again below" not in screen


def test_the_outline_marks_the_section_that_holds_the_dropped_middle(open_workspace, project):
    trees = "\n".join(LINES)
    openclaw.workspace(project, f"## Pump\nBlue.\n## Trees\n{trees}\n## Press\nOak.\n")
    openclaw.configure(agents={"defaults": {"bootstrapMaxChars": 500}})
    lines = outline(open_workspace(project).states()[0], Level.PAD, by_cost=False)
    assert [line.tone for line in lines] == ["plain", "warning", "plain"]


async def test_a_cut_by_another_runtime_shows_on_the_main_agents_screen(open_workspace, project):
    codex_cli.repository(project, {"AGENTS.md": "\n".join(LINES)})
    codex_cli.configure("project_doc_max_bytes = 330\n")
    async with using(open_workspace(project), size=(160, 24)) as person:
        assert "› claude" in person.screen and "! cut for codex-cli" in person.screen
        await person.press("2")
        assert "For codex-cli, lines 11–30 are not loaded" in person.screen


async def test_an_entry_that_hermes_blocks_is_marked_where_it_stands(open_workspace, project):
    hermes.home(project, ["Plums.", "Pears,\nand \u200bquince.", "Figs."])
    async with using(open_workspace(project)) as person:
        assert "! 1 block not sent" in person.screen
        assert re.search(r"quince\. .*\n.*! Not sent: blocked by the threat", person.screen)
        assert person.screen.count("Not sent") == 1
