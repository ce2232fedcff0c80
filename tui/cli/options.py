"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..places import Places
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


def open_workspace(options: Namespace, *, deleted_too: bool = False) -> Workspace:
    return Workspace(
        Places.at(options.folder),
        tokenizer=options.tokenizer,
        budget=getattr(options, "budget", None),
        read_only=getattr(options, "read_only", False),
        deleted_too=deleted_too,
    )
