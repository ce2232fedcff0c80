"""Importing Textual without two parts that the app never uses, and that are slow to import."""

import sys
from importlib import import_module
from types import ModuleType


def import_textual() -> None:
    """Afterwards both parts can be imported as usual, by whatever does need them.

    One is Textual's own palette, which brings most of its widgets along. Its names are needed only
    as base classes and in annotations. The other is TLS for asyncio, which can do without.
    """
    palette = ModuleType("textual.command")
    names = "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider SimpleProvider"
    vars(palette).update(dict.fromkeys(names.split(), object))
    absent = {"textual.command": palette, "ssl": None}
    absent = {name: module for name, module in absent.items() if name not in sys.modules}
    sys.modules.update(absent)  # type: ignore[arg-type]
    try:
        import_module("textual.app")
    finally:
        for name in absent:
            del sys.modules[name]
