"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.layers import Level
from ..places import Places

if TYPE_CHECKING:
    from ..workspace import Workspace


def add_common(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-C", dest="folder", metavar="PATH", type=Path, default=Path(), help="look from this folder"
    )
    parser.add_argument("--agent", metavar="NAME", help="work on this agent")
    parser.add_argument(
        "--tokenizer", metavar="NAME", help="a tiktoken encoding, or estimate (default o200k_base)"
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def add_all(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--all",
        dest="everywhere",
        action="store_true",
        help="every agent on this machine that Sevenfold knows of",
    )


def add_layer(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument(
        "--layer",
        metavar="N",
        type=_level,
        required=required,
        help="0 to 6, or conversation, pad, identity, codex, library, network, world",
    )


def add_budget(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        metavar="TOKENS",
        type=positive,
        help="the budget of the pad and of the identity",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def open_workspace(options: Namespace, *, deleted_too: bool = False) -> "Workspace":
    from ..workspace import Workspace  # The hook has no use for it, and runs before each prompt.

    workspace = Workspace(
        Places.at(options.folder),
        tokenizer=options.tokenizer,
        budget=getattr(options, "budget", None),
        read_only=getattr(options, "read_only", False),
        deleted_too=deleted_too,
        everywhere=getattr(options, "everywhere", False),
        longest_log=getattr(options, "longest_log", None),
    )
    vars(options).setdefault("workspaces", []).append(workspace)
    return workspace


def close_workspaces(options: Namespace) -> None:
    for workspace in getattr(options, "workspaces", ()):
        workspace.close()


def _level(text: str) -> Level:
    for level in Level:
        if text.lower() in (str(level.value), level.title.lower()):
            return level
    raise ArgumentTypeError(f"{text!r} is no layer; use 0 to 6, or a name such as pad")
