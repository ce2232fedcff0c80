"""How one agent is set up. Generations mix, so each layer's is detected by itself."""

import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..files import dig
from ..reading import Reading
from .layout import Layout

CODEX_CAP = 20
# The kernel's own limit is 2 s. A longer one errs towards refusing a write that would be lost.
ALIVE_SECONDS = 10
_XML_CATALOG = re.compile(r"^## (?:library|skills)\n.*\n\n<available_skills>$", re.MULTILINE)


@dataclass(frozen=True)
class Profile:
    has_codex: bool
    """`codex.json` as opposed to `knowledge/`."""
    codex_cap: int
    xml_catalogs: bool
    own_library: bool
    skill_paths: tuple[str, ...]
    pad_is_written_back: bool
    identity_override: str
    """Text in the launch settings that overwrites the identity at each reload."""
    molts: int
    mirror: str


def read_profile(reading: Reading, layout: Layout) -> Profile:
    manifest, launch = (
        read_json(reading, layout.manifest),
        read_json(reading, layout.launch_settings),
    )
    capabilities = _capabilities(manifest, launch)
    mirror = file.lf_text if (file := reading.file(layout.prompt_mirror)) else ""
    if "knowledge" in capabilities:
        has_codex = False
    elif reading.exists(layout.codex):
        has_codex = True
    else:
        has_codex = "codex" in capabilities and not reading.exists(layout.knowledge)
    paths = [
        path
        for name in ("skills", "library")
        for path in dig(capabilities, name, "paths", expect=list) or []
        if isinstance(path, str) and "\0" not in path
    ]
    is_old = has_codex and bool(capabilities)
    return Profile(
        has_codex=has_codex,
        codex_cap=dig(capabilities, "codex", "codex_limit", expect=int) or CODEX_CAP,
        xml_catalogs=has_codex or bool(_XML_CATALOG.search(mirror)),
        own_library=not has_codex or reading.exists(layout.own_library),
        skill_paths=tuple(paths),
        pad_is_written_back=is_old and "psyche" not in capabilities,
        identity_override="" if has_codex else _identity_override(reading, layout, launch),
        molts=dig(manifest, "molt_count", expect=int) or 0,
        mirror=mirror,
    )


def is_alive(layout: Layout) -> bool:
    """By the heartbeat alone: a stopped agent's `state` can still say active."""
    if not layout.heartbeat.is_file():
        return False
    try:
        text = layout.heartbeat.read_text("ascii")
        # It is rewritten in place, so a live agent's can be caught empty.
        beat = float(text) if text.strip() else layout.heartbeat.stat().st_mtime
    except (OSError, ValueError):
        return False
    return time.time() - beat < ALIVE_SECONDS


def read_json(reading: Reading, path: Path) -> Any:
    file = reading.file(path)
    if file is not None and file.json is None:
        reading.report(path, "not valid JSON, so it is ignored")
    return file.json if file else None


def _capabilities(manifest: object, launch: object) -> dict[str, Any]:
    pairs = dig(manifest, "capabilities", expect=list) or []
    started = {str(pair[0]): pair[1] for pair in pairs if isinstance(pair, list) and len(pair) == 2}
    return started | (dig(launch, "manifest", "capabilities", expect=dict) or {})


def _identity_override(reading: Reading, layout: Layout, launch: object) -> str:
    named = dig(launch, "lingtai_file", expect=str)
    if named and layout / named != layout.identity and (file := reading.file(layout / named)):
        return file.lf_text
    return dig(launch, "lingtai", expect=str) or ""
