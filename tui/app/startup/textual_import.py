"""Importing Textual without the parts that no first frame needs, which take a fifth of the time."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

#: By module, what Textual takes from it only to call later, if ever.
_CALLED_LATER = {
    "difflib": ("get_close_matches",),
    "platformdirs": ("user_downloads_path",),
    "rich.table": ("Table",),
    "textual.canvas": ("Canvas", "Rectangle"),
    "uuid": ("uuid4",),
}
#: Textual's own palette is switched off, so these are only base classes and annotations.
_PALETTE = "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider SimpleProvider"


def import_textual() -> None:
    """Stand-ins serve only while it is imported. Any later import gets the real module."""
    stand_ins: dict[str, Any] = {
        module: _module(module, {name: partial(_call, module, name) for name in names})
        for module, names in _CALLED_LATER.items()
    }
    stand_ins["textual.command"] = _module(
        "textual.command", dict.fromkeys(_PALETTE.split(), object)
    )
    stand_ins["ssl"] = None  # asyncio then goes without TLS, which nothing here asks of it.
    absent = stand_ins.keys() - sys.modules.keys()
    sys.modules.update({name: stand_ins[name] for name in absent})
    try:
        import_module("textual.app")
    except ImportError:  # This Textual takes more from one of them. The real ones will do.
        pass
    finally:
        for name in absent:
            del sys.modules[name]


def _module(name: str, contents: dict[str, Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(contents)
    return module


def _call(module: str, name: str, /, *arguments: object, **options: object) -> object:
    return getattr(import_module(module), name)(*arguments, **options)
