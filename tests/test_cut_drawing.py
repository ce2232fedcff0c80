"""Where a pane draws a cut that ends before its file does."""

import re

import openclaw_memories as openclaw
import pytest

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
