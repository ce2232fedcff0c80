"""Pinned text is never proposed."""

import pytest
from test_trim import trim
from test_trim_plan import titles

import memories
from chances import plain_chances  # noqa: F401
from memories import section


def test_pinned_blocks_never_move(cli, project):
    pad = memories.plain(project)
    assert cli.json("pin") == {"pins": []}
    lines = pad.read_text().splitlines()
    cli.json("pin", f"MEMORY.md:{lines.index('## Apples') + 1}", "plums row 3 ", "frost-dates")
    pins = cli.json("pin")["pins"]
    assert len(pins) == 16
    assert pins[-1]["entry"] == "frost-dates"
    trim(cli, 50)
    assert section("Apples") in pad.read_text()
    assert "Plums row 3 " in pad.read_text()
    assert "Plums row 4 " not in pad.read_text()
    assert "Unpinned 14 blocks" in cli("pin", "--remove", "memory/MEMORY.md:7").out
    assert titles(cli, 50) == ["Apples"]


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["MEMORY.md:999"], "no text at line 999"),
        (["yielded"], "42 blocks match"),
        (["nowhere.md:3"], "No file, entry or block"),
        (["--remove"], "Say what to unpin"),
    ],
)
def test_pin_says_what_it_cannot_find(cli, project, words, error):
    memories.plain(project)
    result = cli("pin", *words)
    assert (result.status, error in result.err) == (2, True)
