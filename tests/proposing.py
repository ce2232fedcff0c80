"""Proposing as an agent would."""

from pathlib import Path

from states import state

from memories import RULE, write

SMALL = f"# Orchard\n\n- The gate sticks.\n{RULE}\n\n## Now\n\n- The press has 4 trays.\n"


def draft(text):
    return write(state().with_name("new.md"), text)


def without(path, line):
    return Path(path).read_text().replace(f"{line}\n", "")


def propose(cli, path, text, *words):
    return cli.json("propose", path, draft(text), *words)


def submitted(cli):
    return [each for each in cli.json("review")["proposals"] if "submitted" in each]


def decision(cli, proposal):
    return cli.json("decision", proposal)["decisions"][0]
