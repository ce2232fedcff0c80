"""The import rules of docs/architecture.md."""

import ast
import re
import subprocess
import sys
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

from sevenfold.moved import new_names
from sevenfold.runtimes.registry import RUNTIMES

import memories

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT / "tui").as_posix(): path.read_text("utf-8")
    for path in (ROOT / "tui").rglob("*.py")
}
CORE = {
    "model",
    "cache",
    "places",
    "settings",
    "tokens",
    "runtimes",
    "curate",
    "store",
    "watch",
    "survey",
}
MAY_IMPORT = {
    "model": set(),
    "cache": set(),
    "recall": {"model", "cache"},
    "places": {"model", "cache"},
    "keys": {"model"},
    "settings": {"model", "keys", "places", "runtimes"},
    "tokens": {"model", "cache"},
    "runtimes": {"model", "places"},
    "language": {"model"},
    "curate": {"model", "language", "runtimes"},
    "store": {"model"},
    "watch": set(),
    "sites": {"model", "places", "settings", "runtimes", "store"},
    "survey": {"model", "places", "runtimes", "curate", "sites"},
    "history": {"model", "places", "runtimes", "curate", "store", "survey"},
    "timeline": {"model", "curate", "store", "survey", "history"},
    "agents": CORE | {"language", "history"},
    "overview": {"model", "curate", "store", "agents", "history", "timeline"},
    "workspace": {"model", "curate", "history", "overview", "timeline"},
    "drafting": {"model"},
    "drafter": {"model", "curate", "drafting", "settings", "store", "workspace"},
    "courier": {"model", "curate", "runtimes", "store", "workspace"},
    "fitter": {"model", "places", "settings", "runtimes", "store", "curate", "workspace"},
    "herald": CORE - {"watch", "survey"} | {"sites"},
    "demo": {"model", "places", "settings", "runtimes"},
    "app": {"model", "keys", "curate", "workspace", "timeline", "courier", "drafter", "demo"},
    "cli": {"model", "language", "curate", "places", "workspace", "timeline", "app", "demo"}
    | {"keys", "courier", "drafter", "fitter", "herald", "recall"}
    | {"settings", "tokens"},  # `loss` counts tokens with no memory, and so with no workspace.
    "__main__": {"cli"},
    "__init__": {"moved"},
    "moved": set(),
}
WRITES = re.compile(
    r"\.(write_text|write_bytes|unlink|rmdir|mkdir|touch|chmod|symlink_to|rename)\("
    r"|\bos\.(replace|remove|link|utime)\(|\bos\.open\((?![^)]*O_RDONLY)"
    r"|\bshutil\.|\bopen\([^)]*[\"'][wax]b?[\"']"
)
#: Besides the store: the caches, the editor's copy, the demo's agents, and /dev/null.
MAY_WRITE = (
    "cache.py",
    "store/",
    "tokens/vocabulary.py",
    "app/flows/editor.py",
    "demo/",
    "cli/main.py",
)
RUNTIME_NAMES = re.compile(
    r"(?:MEMORY|CLAUDE|AGENTS|KNOWLEDGE|SKILL|SOUL|USER|DREAMS|pad)\.md|codex\.json|\.lingtai\""
)
#: Features that are one runtime's own: Claude Code's hook, and the demo's LingTai network.
MAY_NAME = {"claude_code": ("herald/", "fitter/hook.py"), "lingtai": ("demo/",)}


@cache
def imports(name):
    return list(_imports(name))


def _imports(name):
    package = ".".join(["sevenfold", *name.split("/")[:-1]])
    for node in ast.walk(ast.parse(SOURCES[name])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def part_of(name):
    return name.split("/")[0].removesuffix(".py")


def test_each_part_imports_only_what_lies_below_it():
    assert [
        (name, module)
        for name in SOURCES
        for module in imports(name)
        if module.startswith("sevenfold.")
        and module.split(".")[1] not in MAY_IMPORT[part_of(name)] | {part_of(name)}
    ] == []


def test_only_the_app_imports_textual_or_rich():
    users = {part_of(n) for n in SOURCES for m in imports(n) if m.startswith(("textual", "rich"))}
    assert users == {"app"}


def test_curate_knows_no_particular_runtime():
    used = {
        m.split(".")[2]
        for n in SOURCES
        if part_of(n) == "curate"
        for m in imports(n)
        if ".runtimes." in m
    }
    assert used == {"base", "draft", "reading"}


def test_a_runtime_is_known_only_to_its_own_module_and_the_registry():
    for module in {runtime.name.replace("-", "_") for runtime in RUNTIMES} - {"plain"}:
        own = (f"runtimes/{module}/", f"runtimes/{module}.py", *MAY_NAME.get(module, ()))
        others = [name for name in SOURCES if not name.startswith(own)]
        assert [n for n in others if any(f".runtimes.{module}." in m for m in imports(n))] == []
        if module not in MAY_NAME:
            named = re.compile(module.replace("_", "[ _-]"), re.IGNORECASE)
            lines = [(n, x) for n in others for x in SOURCES[n].split("\n") if named.search(x)]
            assert [name for name, _ in lines] == ["runtimes/registry.py"]


def test_only_the_store_writes():
    writers = [name for name, text in SOURCES.items() if WRITES.search(text)]
    assert "store/writing/system.py" in writers
    assert [name for name in writers if not name.startswith(MAY_WRITE)] == []


def test_only_runtimes_know_a_runtimes_file_names():
    assert {part_of(name) for name, text in SOURCES.items() if RUNTIME_NAMES.search(text)} == {
        "runtimes"
    }


def test_scripted_commands_never_load_textual_or_rich(project):
    memories.plain(project)
    script = (
        "import sys; from sevenfold.cli.main import main;"
        "[main([command]) for command in ('status', 'review', 'log')];"
        "sys.exit(bool({'textual', 'rich'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_module_that_moved_is_the_same_under_its_old_name():
    for old, new in new_names().items():
        assert import_module(old) is import_module(new)
        assert import_module(old).__spec__.name == new
