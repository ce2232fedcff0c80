"""The parser of one command, or of the app. A command pays for no other's imports."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .options import add_common


class _AppParser(ArgumentParser):
    commands: Sequence[str] = ()

    def format_help(self) -> str:
        listed = (f"  {name:9} {_summary(name)}" for name in self.commands)
        self.epilog = "commands:\n" + "\n".join(listed)
        return super().format_help()


def parse(command: str | None, words: list[str], commands: Sequence[str]) -> Namespace:
    module = import_module(_module_name(command or "launch"))
    if command:
        parser = ArgumentParser(f"sevenfold {command}", description=module.__doc__)
    else:
        parser = _AppParser(
            "sevenfold",
            usage="sevenfold [PATH] [options]\n       sevenfold COMMAND [options]",
            description=module.__doc__,
            formatter_class=RawDescriptionHelpFormatter,
        )
        parser.commands = commands
    add_common(parser)
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser.parse_intermixed_args(words)


def _summary(command: str) -> str:
    """Its module's docstring, which is the first constant of its code."""
    spec: Any = find_spec(name := _module_name(command))
    return str(spec.loader.get_code(name).co_consts[0])


def _module_name(command: str) -> str:
    return f"{__package__}.{'contents' if command == 'list' else command}"
