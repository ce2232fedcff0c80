"""Who is in a network, and who is whose avatar."""

import os
from pathlib import Path

from ...model.quick import dataclass
from ..files import File, dig
from ..logs import moment
from ..reading import Reading
from .layout import Layout
from .settings import launch_json
from .text import encodable

RUNTIME = "lingtai"
_ADMIN, _AVATAR, _HUMAN, _DAMAGED = "admin", "avatar", "human", "damaged"


@dataclass(frozen=True, slots=True)
class Member:
    home: Path
    depth: int = 0
    parent: str = ""
    mission: str = ""
    born: float | None = None
    is_gone: bool = False
    """Its parent's ledger lists it, but its folder holds no agent any more."""


def agent_key(home: Path) -> str:
    return f"{RUNTIME}:{home}"


def is_agent(reading: Reading, home: Path, *, started: bool = False) -> bool:
    layout = Layout(home)
    rights = reading.fact(layout.manifest, _rights)
    if rights is None and not os.path.lexists(layout.manifest):
        launch = None if started else reading.file(layout.launch_settings)
        settings = launch.derive(launch_json) if launch else None
        return dig(settings, "manifest", expect=dict) is not None
    if rights and rights != _DAMAGED:
        return rights != _HUMAN
    return reading.exists(layout.pad.parent)


def members(reading: Reading, network: Path) -> list[Member]:
    """Depth first through the avatar tree, from its root."""
    homes = {home.name: home for home in reading.folders(network) if is_agent(reading, home)}
    spawned = {
        name: ledger.derive(_avatars) if (ledger := reading.file(Layout(home).avatars)) else {}
        for name, home in homes.items()
    }
    children = {child for avatars in spawned.values() for child in avatars}
    roots = sorted(
        homes, key=lambda n: (n in children, not spawned[n], not _is_admin(reading, homes[n]))
    )
    ordered: dict[str, Member] = {}
    stack = [Member(homes[name]) for name in reversed(roots)]
    while stack:
        member = stack.pop()
        name = member.home.name
        if name not in ordered:
            ordered[name] = member
            stack += (
                Member(network / child, member.depth + 1, name, mission, born, child not in homes)
                for child, (mission, born) in reversed(spawned.get(name, {}).items())
            )
    return list(ordered.values())


def _avatars(ledger: File) -> dict[str, tuple[str, float | None]]:
    found = {
        Path(encodable(str(line.get("working_dir") or line.get("name") or ""))).name: (
            encodable(str(line.get("mission") or "")),
            moment(line.get("ts")),
        )
        for line in ledger.records()
        if line.get("event") == "avatar"
    }
    return {name: birth for name, birth in found.items() if name}


def _is_admin(reading: Reading, home: Path) -> bool:
    return reading.fact(Layout(home).manifest, _rights) == _ADMIN


def _rights(manifest: File) -> str:
    """The file also says whether the agent is busy, which must not start a new search."""
    if not isinstance(manifest.json, dict):
        return _DAMAGED
    if manifest.json.get("admin") is None:
        return _HUMAN
    return _ADMIN if dig(manifest.json, "admin", expect=dict) else _AVATAR
