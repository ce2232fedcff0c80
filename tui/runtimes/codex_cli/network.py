"""Layer 5: the custom agents that it may spawn. Each is a line in a tool's description."""

from collections.abc import Iterator
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Item, ItemKind, Layer
from ..assembly import Assembly
from ..files import dig
from ..reading import Reading
from .home import FOLDER_NAME, Home
from .settings import parse_toml

_NEEDED = ("name", "description", "developer_instructions")


def network_layer(assembly: Assembly, home: Home) -> Layer:
    """Their files are settings, which may hold keys, so the history does not follow them."""
    reading, broken = assembly.reading, []
    roles: dict[str, tuple[str, str]] = {}
    scopes = [*filter(None, [home.folder]), *(folder / FOLDER_NAME for folder in home.trusted)]
    declared = {
        name: table
        for name, table in (home.settings.get("agents", expect=dict) or {}).items()
        if isinstance(table, dict)
    }
    attached = {Path(dig(t, "config_file", expect=str) or "").name for t in declared.values()}
    for path in (p for scope in scopes for p in _role_files(reading, scope / "agents", set(), 0)):
        if file := reading.file(path):
            table, flaw = file.derive(parse_toml)
            name, said, orders = ((dig(table, key, expect=str) or "").strip() for key in _NEEDED)
            missing = (key for key, it in zip(_NEEDED, (name, said, orders), strict=True) if not it)
            if not (flaw := flaw or next((f"it has no `{key}`" for key in missing), "")):
                roles[name] = said, orders
            elif path.name not in attached:
                broken.append(assembly.broken(path, f"not a custom agent to Codex CLI: {flaw}"))
    for name, table in declared.items():
        if said := (dig(table, "description", expect=str) or "").strip():
            roles.setdefault(name, (said, ""))
    is_on = home.settings.is_on("agents", "enabled")
    lines = [f"{name}: {{\n{said}\n}}" for name, (said, _) in sorted(roles.items()) if is_on]
    items = [
        Item(f"role:{name}", name, f"{said}\n\n{orders}".strip(), kind=ItemKind.AGENT)
        for name, (said, orders) in sorted(roles.items())
    ]
    remark = "Custom agents have no memory of their own." if is_on else "`agents.enabled` is false."
    return Layer(
        Level.NETWORK,
        "\n".join(lines),
        stored=tuple(item.text for item in items),
        items=(*items, *broken),
        remark=remark * bool(roles),
    )


def _role_files(reading: Reading, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
    names = reading.listing(folder)
    if names and reading.may_enter(folder, entered, depth):
        for name, is_folder in names.items():
            if is_folder:
                yield from _role_files(reading, folder / name, entered, depth + 1)
            elif name.endswith(".toml"):
                yield folder / name
