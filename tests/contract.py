"""An agent of each registered runtime, and of the one that docs/adding-a-runtime.md shows."""

import re
import types
from importlib import import_module
from pathlib import Path

from sevenfold.runtimes import registry

import memories

GUIDE = Path(__file__).parents[1] / "docs/adding-a-runtime.md"
_BUILT_IN = {
    "plain": [memories.plain],
    "claude-code": [memories.claude],
    "lingtai": [memories.lingtai_old, memories.lingtai_new],
}


def _builders(name):
    return _BUILT_IN.get(name) or [import_module(f"{name.replace('-', '_')}_memories").build]


def _quill(project, pad=memories.PAD):
    return memories.topic_folder(project / ".quill", pad)


def register_the_guides_runtime(monkeypatch):
    module = types.ModuleType("sevenfold.runtimes.quill")
    module.__package__ = "sevenfold.runtimes"
    exec(re.search(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S)[1], vars(module))
    *others, plain = registry.RUNTIMES
    monkeypatch.setattr(registry, "RUNTIMES", (*others, module.REGISTRATION, plain))


#: The runtime's name, and a function that lays out one of its agents.
CASES = [(r.name, build) for r in registry.RUNTIMES for build in _builders(r.name)]
CASES.append(("quill", _quill))
