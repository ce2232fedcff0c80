"""The parser of one command, or of the app. A command pays for no other's imports."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .options import add_common

#: The headings of the list of commands, as docs/commands.md has them.
_GROUPS = {
    "open the app": "demo keys",
    "look": "status show list search growth check classify loss",
    "decide": "review approve reject health pin store capture draft convert",
    "go back": "log origin undo restore dismiss watch purge",
    "work with agents": "init propose decision hook tell",
}
_WORDS = """\
A memory has seven layers. The pad (1) and the identity (2) are sent with every
turn; of the codex (3), the agent's topic files, only the index is. A block is
one bullet, paragraph or table. To see it all at work, run `sevenfold demo`."""


class _AppParser(ArgumentParser):
    commands: Sequence[str] = ()

    def format_help(self) -> str:
        self.epilog = "\n\n".join([*map(self._group, _GROUPS), _WORDS])
        return super().format_help()

    def _group(self, heading: str) -> str:
        names = (name for name in _GROUPS[heading].split() if name in self.commands)
        return "\n".join([f"{heading}:", *(f"  {name:9} {_summary(name)}" for name in names)])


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
