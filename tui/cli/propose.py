"""Queue a rewrite of a memory file for a person's approval."""

import os
import shlex
import stat
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..curate.proposal import Proposal
from ..curate.rewriting.targets import checked_target, own_name
from ..curate.state import MemoryState
from ..model.errors import RefusedError, UsageError
from ..model.history.submission import MOST_BYTES, MOST_CHARACTERS, MOST_WAITING, Outcome
from ..model.paths import real_path
from ..model.receipt import fate_tally
from ..model.visible import one_line
from ..workspace import Workspace
from .options import add_json, open_workspace
from .output import emit, emit_json, tokenizer_json, warn
from .proposer import speakers
from .review import proposal_json, statement_lines

_STDIN = "-"
_WITHOUT_WAITING = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
#: The reader is a model, which pays for each line.
_LISTED_LOSSES = 20


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Nothing changes until a person approves. `sevenfold decision ID` gives their answer. "
        f"An agent may have {MOST_WAITING} proposals waiting, each of {MOST_BYTES // 2**10} KiB."
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="the agent's own pad, identity or codex file"
    )
    parser.add_argument(
        "new", metavar="NEW_FILE", help="the whole file as it should be, or - for stdin"
    )
    parser.add_argument(
        "--reason",
        metavar="TEXT",
        default="",
        help=f"why, for the person, in {MOST_CHARACTERS:,} characters at most",
    )
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    state, path = _target(workspace, options)
    # Read before the new text is, which a pipe may take long to give.
    base = state.snapshot.files[path]
    if options.new == _STDIN:
        data = sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
    else:
        data = _read(state, _found(Path(options.new), workspace.places.start))
    proposal = workspace.propose(state.agent.key, path, data, options.reason, base=base)
    if options.json:
        fields = {"status": Outcome.WAITING, "path": str(path)}
        emit_json(proposal_json(proposal) | fields | {"tokenizer": tokenizer_json(workspace)})
    else:
        _report(proposal, is_alone=len(workspace.keys()) == 1)
    return 0


def _target(workspace: Workspace, options: Namespace) -> tuple[MemoryState, Path]:
    states = speakers(workspace, options.agent)
    path = _found(options.file, workspace.places.start, states[0].agent.home)
    for state in states:
        if own := own_name(state, path):
            return state, own
    if owner := next((state for state in workspace.states() if own_name(state, path)), None):
        name, speaker = owner.agent.name, states[0].agent.name
        raise RefusedError(
            f"{path} belongs to the agent “{name}”, and you are proposing as “{speaker}”.",
            "An agent proposes for its own memory only. "
            f"If that memory is yours, run this again with `--agent {shlex.quote(name)}`.",
        )
    return states[0], checked_target(states[0], path)


def _found(name: Path, start: Path, *fallbacks: Path) -> Path:
    """As seen from -C, or else from the current folder."""
    tried = [folder / name for folder in (start, Path.cwd(), *fallbacks)]
    return next(filter(os.path.lexists, tried), tried[0])


def _read(state: MemoryState, path: Path) -> bytes:
    if state.reading.holds_keys(path):
        raise RefusedError(f"{path} is a settings file. The history must not hold its keys.")
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise UsageError(f"{path} is a folder.", "Name a text file.")
        # A named pipe that nobody writes to then reads as empty, where it would hang.
        with open(os.open(path, os.O_RDONLY | _WITHOUT_WAITING), "rb") as stream:
            if hasattr(os, "O_NONBLOCK"):
                os.set_blocking(stream.fileno(), True)
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path} can't be read: {error.strerror}.") from error
    if real_path(path) in map(state.target, state.snapshot.files):
        warn(f"{path} lies in the memory itself. Keep a draft elsewhere, or give it on stdin.")
    return data


def _report(proposal: Proposal, *, is_alone: bool) -> None:
    receipt, idea = proposal.receipt, proposal.idea
    whose = "the" if is_alone else f"{proposal.state.agent.name}'s"
    emit(one_line(f"Proposal {proposal.id} waits in {whose} {idea.queue} queue. {proposal.effect}"))
    tally = fate_tally(receipt.statements)
    emit(f"Receipt: {receipt}." + f" Statements: {tally}." * bool(tally))
    lost = list(receipt.numbered.values())
    for statement in lost[:_LISTED_LOSSES]:
        for line in statement_lines("  ", statement):
            emit(line)
    if len(lost) > _LISTED_LOSSES:
        more = len(lost) - _LISTED_LOSSES
        emit(f"  and {more:,} more, which `sevenfold review {proposal.id}` lists")
    emit(f"Nothing changes until a person approves. See `sevenfold decision {proposal.id}`.")
