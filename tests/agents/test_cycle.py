"""The commands of docs/cycle.md, and what it says that they print."""

import re
import shlex
from pathlib import Path

from memories import write

PAGE = (Path(__file__).parents[2] / "docs/cycle.md").read_text("utf-8")
ID = re.compile(r"\b[0-9a-f]{10}\b")
STATE = "## Current state\n"


def test_the_page_runs_as_written(project, cli, vocabularies):
    pad, ids, first = project / "memory/MEMORY.md", {}, None
    notes_go_to = iter([pad, project / "shorter.md"])
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if kind == "toml":
            write(project / "sevenfold.toml", text)
        elif kind == "markdown":
            first = first or pad.read_text()
            write(next(notes_go_to), first.replace(STATE, f"{STATE}\n{text}"))
        for step in re.split(r"^\$ sevenfold ", text, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            result = cli(*shlex.split(ID.sub(lambda found: ids[found[0]], command)))
            assert result.status == (command == "check" and bool(shown)), result.err
            # Ids depend on the folder.
            pairs = zip(ID.findall("\n".join(shown)), ID.findall(result.out), strict=False)
            ids.update(pairs)
            for line in shown:
                assert ID.sub(lambda found: ids[found[0]], line.removesuffix(" …")) in result.out
    assert "never prune the pears" in pad.read_text() and "saw" not in pad.read_text()
