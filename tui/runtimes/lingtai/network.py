"""Layer 5: who is in a network, and how they are related."""

from dataclasses import dataclass
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Item, Layer
from ...model.visible import counted
from ..files import File, dig
from ..reading import Reading
from .layout import Layout

RUNTIME = "lingtai"


@dataclass(frozen=True)
class Member:
    home: Path
    depth: int
    parent: str
    mission: str


def agent_key(home: Path) -> str:
    return f"{RUNTIME}:{home}"


def is_agent(reading: Reading, home: Path, *, started: bool = False) -> bool:
    layout = Layout(home)
    if (manifest := reading.file(layout.manifest)) is None:
        launch = None if started else reading.file(layout.launch_settings)
        return launch is not None and dig(launch.json, "manifest", expect=dict) is not None
    if isinstance(manifest.json, dict):
        return manifest.json.get("admin") is not None  # The human has no rights.
    return reading.exists(layout.pad.parent)


def members(reading: Reading, network: Path) -> list[Member]:
    """Depth first through the avatar tree, from its root."""
    homes = {home.name: home for home in reading.folders(network) if is_agent(reading, home)}
    missions = {
        name: ledger.derive(_avatars) if (ledger := reading.file(Layout(home).avatars)) else {}
        for name, home in homes.items()
    }
    children = {child for spawned in missions.values() for child in spawned}
    roots = sorted(
        homes, key=lambda n: (n in children, not missions[n], not _is_admin(reading, homes[n]))
    )
    ordered: dict[str, Member] = {}
    stack = [Member(homes[name], 0, "", "") for name in reversed(roots)]
    while stack:
        member = stack.pop()
        name = member.home.name
        if name not in ordered:
            ordered[name] = member
            stack += (
                Member(homes[child], member.depth + 1, name, mission)
                for child, mission in reversed(missions[name].items())
                if child in homes
            )
    return list(ordered.values())


def network_layer(reading: Reading, layout: Layout) -> Layer:
    contacts = file.json if (file := reading.file(layout.contacts)) else None
    notes = {
        dig(contact, "address", expect=str): dig(contact, "note", expect=str)
        for contact in (contacts if isinstance(contacts, list) else [])
    }
    items = []
    for member in members(reading, layout.home.parent):
        name = member.home.name
        lines = [name + (" (this agent)" if member.home == layout.home else "")]
        if member.parent:
            lines.append(f"Avatar of {member.parent}: {member.mission}")
        if note := notes.get(name):
            lines.append(f"Contact note: {note}")
        branch = "  " * (member.depth - 1) + "└ " if member.depth else ""
        items.append(Item(name, branch + lines[0], "\n".join(lines), agent_key(member.home)))
    mail = len(reading.folders(layout.inbox))
    remark = f"{counted(mail, 'message')} in this agent's inbox."
    return Layer(
        Level.NETWORK, stored=tuple(i.text for i in items), items=tuple(items), remark=remark
    )


def _avatars(ledger: File) -> dict[str, str]:
    return {
        Path(str(line.get("working_dir") or line.get("name"))).name: str(line.get("mission") or "")
        for line in ledger.records()
        if line.get("event") == "avatar"
    }


def _is_admin(reading: Reading, home: Path) -> bool:
    manifest = reading.file(Layout(home).manifest)
    return bool(manifest and dig(manifest.json, "admin", expect=dict))
