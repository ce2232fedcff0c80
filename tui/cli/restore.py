"""Bring back what a change removed, and keep what was added."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ..model.blocks import normalise
from ..model.errors import UsageError
from ..model.text.removals import Removal
from ..timeline import Happening
from .operations import open_history
from .options import positive
from .remedies import add_remedy_options, carry_out


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "operations",
        nargs="*",
        metavar="OPERATION",
        type=positive,
        help="as `sevenfold log` lists it",
    )
    parser.add_argument(
        "--alert", metavar="ID", type=positive, help="mend an alert, whatever its operations"
    )
    parser.add_argument(
        "--file", metavar="PATH", action="append", default=[], help="only this file (repeat it)"
    )
    parser.add_argument(
        "--block",
        metavar="ID",
        action="append",
        default=[],
        help="only this block, by its id in `sevenfold log OPERATION` or by its words (repeat it)",
    )
    add_remedy_options(parser)


def run(options: Namespace) -> int:
    if bool(options.operations) == bool(options.alert):
        raise UsageError("Give operations, or --alert.", "`sevenfold log` lists both.")
    workspace = open_history(options)
    timeline, agents = workspace.timeline, workspace.keys(options.agent)
    alert = timeline.alert(options.alert, agents) if options.alert else None
    if alert and alert.overwritten and not (options.file or options.block):
        happening = timeline.happening([alert.overwritten], agents)
        return carry_out(workspace, happening, timeline.redoing, options)
    happening = timeline.happening(alert.operations if alert else options.operations, agents)
    files = [_file(happening, name) for name in options.file]
    blocks = [_block(happening.removals, words) for words in options.block]
    restoring = partial(timeline.restoring, files=files, blocks=blocks)
    return carry_out(workspace, happening, restoring, options)


def _file(happening: Happening, name: str) -> Path:
    """By its path from here, or by the end of its path."""
    paths, wanted = list(dict.fromkeys(edit.path for edit in happening.edits)), Path(name).parts
    found = [path for path in paths if str(path) == os.path.abspath(name)]
    found = found or [path for path in paths if path.parts[-len(wanted) :] == wanted]
    if len(found) != 1:
        problem = "More than one file" if found else "No file"
        hint = f"`sevenfold log {happening.operations[-1].id}` shows its files."
        raise UsageError(f"{problem} of the operation is called {name!r}.", hint)
    return found[0]


def _block(removals: list[Removal], words: str) -> Removal:
    plain = normalise(words)
    found = [r for r in removals if r.id == words or normalise(r.text) == plain][:1]
    found = found or [r for r in removals if plain in normalise(r.text)]
    if len(found) != 1:
        problem = f"{len(found)} removed blocks match" if found else "No removed block matches"
        raise UsageError(f"{problem} {words!r}.", "`sevenfold log OPERATION` lists their ids.")
    return found[0]
