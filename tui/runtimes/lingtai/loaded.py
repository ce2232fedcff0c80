"""Layers 1 and 2: the pad with its pinned files, and the identity."""

import os
from dataclasses import replace
from pathlib import Path

from ...model.blocks import BOM
from ...model.layers import Level
from ...model.paths import is_path, resolve_link
from ...model.snapshot import Layer
from ..assembly import Assembly, document
from ..files import File
from .layout import Layout
from .limits import PINS_OPENING
from .profile import Profile, is_same_file
from .text import STOPS_START, is_decodable

_NO_PSYCHE = "the agent has no psyche capability"
_BYTES_PER_TOKEN = 4


def pad_layer(assembly: Assembly, layout: Layout, profile: Profile) -> Layer:
    reading, pad = assembly.reading, assembly.take(layout.pad)
    if pad and not is_decodable(pad):
        reading.report(pad.path, f"not UTF-8 text, {STOPS_START}")
    text = _unless_blank(pad.lf_text if pad else "")
    quoted, guessed, pinned = [], 0, dict[Path, File]()
    for listed in _pins(assembly, layout, profile):
        path = _pinned_path(layout, listed)
        if is_same_file(path, layout.launch_settings):
            reading.report(path, "pinned to the pad, so any key in it goes to the model")
            guessed += reading.size(path) // _BYTES_PER_TOKEN
            continue
        file = assembly.take(path, borrowed=path not in (layout.pad, layout.identity))
        if file is not None and path != layout.pad:
            pinned[path] = file
        if (content := _content(file, path, layout, profile)) is None:
            reading.report(path, "pinned to the pad, but missing")
        else:
            quoted.append(f"[append: {listed}]\n{content}")
    obstacle = _obstacle_to_pins(assembly, layout, profile, list(pinned.values()))
    if quoted and obstacle:
        reading.report(layout.pins, f"no pinned file is loaded: {obstacle}")
    elif quoted:
        text += PINS_OPENING + "\n\n".join(quoted)
    documents = [document(pad)] if pad else []
    documents += (
        replace(document(file), curated=False, loaded=not obstacle, remark="pinned")
        for file in pinned.values()
    )
    return Layer(
        Level.PAD,
        text,
        stored=(_unless_blank(pad.lf_text if pad else ""), *(f.lf_text for f in pinned.values())),
        documents=tuple(documents),
        guessed_tokens=0 if obstacle else guessed,
        reloads=profile.release.pad_reloads,
    )


def identity_layer(assembly: Assembly, layout: Layout, profile: Profile) -> Layer:
    file, override = assembly.take(layout.identity), profile.identity_override
    on_disk = _unless_blank(file.lf_text if file else "")
    obstacle = "" if profile.loads_identity_and_pins else _NO_PSYCHE
    if file and not obstacle and not is_decodable(file):
        if profile.release.needs_psyche:
            obstacle = "it is not UTF-8 text"
        else:
            assembly.reading.report(file.path, f"not UTF-8 text, {STOPS_START}")
    remark = "init.json sets it, and overwrites this file at each reload." if override else ""
    if obstacle and on_disk:
        assembly.reading.report(layout.identity, f"not loaded: {obstacle}")
        remark = f"Not loaded: {obstacle}."
    own = [document(file)] if file else []
    return Layer(
        Level.IDENTITY,
        "" if obstacle else _unless_blank(override or on_disk),
        stored=(on_disk,),
        documents=tuple(
            replace(doc, curated=doc.curated and not override, loaded=not obstacle) for doc in own
        ),
        remark=remark,
        reloads=profile.release.identity_reloads,
    )


def _unless_blank(text: str) -> str:
    return text if text.strip() else ""


def _pins(assembly: Assembly, layout: Layout, profile: Profile) -> list[str]:
    file = assembly.take(layout.pins)
    if file is None:
        return []
    if not is_decodable(file):
        outcome = "so nothing is pinned" if profile.release.needs_psyche else STOPS_START
        assembly.reading.report(file.path, f"not UTF-8 text, {outcome}")
    elif file.text.startswith(BOM):
        assembly.reading.report(file.path, "opens with a byte-order mark, so nothing is pinned")
    elif not isinstance(file.json, list):
        assembly.reading.report(file.path, "not a JSON list of paths, so nothing is pinned")
    else:
        return [listed for listed in map(str, file.json) if is_path(listed)]
    return []


def _pinned_path(layout: Layout, listed: str) -> Path:
    """After a link or a missing folder, `..` does not lead where its spelling says."""
    joined, tidy = layout.home / listed, resolve_link(layout.home, listed)
    if ".." not in joined.parts or not os.path.exists(joined.parent):
        return joined
    if is_same_file(joined.parent, tidy.parent):
        return tidy
    return Path(os.path.realpath(joined.parent), joined.name)


def _content(file: File | None, path: Path, layout: Layout, profile: Profile) -> str | None:
    """The kernel creates the pad, and applies the launch settings, before it reads a pin."""
    if path == layout.identity and profile.identity_override:
        return profile.identity_override
    return file.lf_text if file else "" if path == layout.pad else None


def _obstacle_to_pins(
    assembly: Assembly, layout: Layout, profile: Profile, pinned: list[File]
) -> str:
    if not profile.loads_identity_and_pins:
        return _NO_PSYCHE
    if not profile.release.needs_psyche:
        for file in pinned:
            if not is_decodable(file):
                assembly.reading.report(file.path, f"pinned and not UTF-8 text, {STOPS_START}")
        return ""
    # The capability loads the identity and then the pins, and gives up at the first failure.
    files = (assembly.reading.file(layout.identity), *pinned)
    culprit = next((file for file in files if file and not is_decodable(file)), None)
    return f"{assembly.agent.label(culprit.path)} is not UTF-8 text" if culprit else ""
