"""Layers 1 and 2: the pad with its pinned files, and the identity."""

import os
from dataclasses import replace
from pathlib import Path

from ...model.blocks import BOM
from ...model.layers import Level
from ...model.paths import is_path, resolve_link
from ...model.problem import Problem, ProblemKind
from ...model.snapshot import Layer
from ..assembly import Assembly, document
from ..ceilings import PINNED_BYTES, PINS
from ..files import File
from .layout import Layout
from .limits import PINS_OPENING
from .profile import Profile, is_same_file
from .text import FAILS_AT_START, NOT_UTF8, STOPS_START, is_decodable

_NO_PSYCHE = "the agent has no psyche capability"
_BYTES_PER_TOKEN = 4


def pad_layer(assembly: Assembly, layout: Layout, profile: Profile) -> Layer:
    reading, pad = assembly.reading, assembly.take(layout.pad)
    if pad and not is_decodable(pad):
        assembly.misread(pad.path, FAILS_AT_START)
    text = _unless_blank(pad.lf_text if pad else "")
    quoted, guessed, pinned = [], 0, dict[Path, File]()
    room, unpin = PINNED_BYTES, f"Take it out of {layout.pins.name}."
    for listed in _pins(assembly, layout, profile):
        path = _pinned_path(layout, listed)
        if is_same_file(path, layout.launch_settings):
            message = "pinned to the pad, so any key in it goes to the model"
            reading.note(Problem(path, message, kind=ProblemKind.SECRET, remedy=unpin))
            guessed += reading.size(path) // _BYTES_PER_TOKEN
            continue
        if (size := reading.size(path)) > room:
            most = PINNED_BYTES >> 20
            reading.skip(path, f"it takes the pinned files past the limit of {most} MiB")
            continue
        room -= size
        file = assembly.take(path, borrowed=path not in (layout.pad, layout.identity))
        if file is not None and path != layout.pad:
            pinned[path] = file
        if (content := _content(file, path, layout, profile)) is None:
            if not os.path.exists(path):
                reading.unloadable(path, "pinned to the pad, but missing", unpin)
        else:
            quoted.append(f"[append: {listed}]\n{content}")
    obstacle = _obstacle_to_pins(assembly, layout, profile, list(pinned.values()))
    if quoted and obstacle:
        reading.unloadable(
            layout.pins, f"no pinned file is loaded: {obstacle}", _way_round(obstacle)
        )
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
        stored=tuple(_unless_blank(f.stored_text) for f in (pad, *pinned.values()) if f),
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
            obstacle = NOT_UTF8
            assembly.misread(file.path, "The kernel loads neither it nor any pinned file.")
        else:
            assembly.misread(file.path, FAILS_AT_START)
    remark = "init.json sets it, and overwrites this file at each reload." if override else ""
    if obstacle and on_disk:
        if obstacle != NOT_UTF8:
            assembly.reading.unloadable(
                layout.identity, f"not loaded: {obstacle}", _way_round(obstacle)
            )
        remark = f"Not loaded: {obstacle}."
    own = [document(file)] if file else []
    return Layer(
        Level.IDENTITY,
        "" if obstacle else _unless_blank(override or on_disk),
        stored=(_unless_blank(file.stored_text if file else ""),),
        documents=tuple(
            replace(doc, curated=doc.curated and not override, loaded=not obstacle) for doc in own
        ),
        remark=remark,
        reloads=profile.release.identity_reloads,
    )


def pins_flaw(file: File) -> str:
    if isinstance(file.json, list):
        return ""
    return "not a JSON list of paths" + (f" ({file.json_flaw})" if file.json is None else "")


def _way_round(obstacle: str) -> str:
    return (
        "Give it that capability in init.json." if obstacle == _NO_PSYCHE else "Convert that file."
    )


def _unless_blank(text: str) -> str:
    return text if text.strip() else ""


def _pins(assembly: Assembly, layout: Layout, profile: Profile) -> list[str]:
    file = assembly.take(layout.pins)
    if file is None:
        return []
    if not is_decodable(file):
        needs_psyche = profile.release.needs_psyche
        assembly.misread(file.path, "So nothing is pinned." if needs_psyche else FAILS_AT_START)
    elif file.text.startswith(BOM):
        assembly.reading.unloadable(
            file.path, "opens with a byte-order mark, so nothing is pinned", "Save it without one."
        )
    elif not isinstance(file.json, list):
        message = f"{pins_flaw(file)}, so nothing is pinned"
        assembly.reading.unloadable(file.path, message, line=file.json_flaw_line)
    else:
        if len(file.json) > PINS:
            assembly.reading.skip(file.path, f"its pins past the limit of {PINS:,}")
        return [listed for listed in map(str, file.json[:PINS]) if is_path(listed)]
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
                assembly.misread(file.path, f"It is pinned, {STOPS_START}.")
        return ""
    # The capability loads the identity and then the pins, and gives up at the first failure.
    files = (assembly.reading.file(layout.identity), *pinned)
    culprit = next((file for file in files if file and not is_decodable(file)), None)
    if culprit is None:
        return ""
    if culprit in pinned:
        assembly.misread(culprit.path, "The kernel then loads no pinned file at all.")
    return f"{assembly.agent.label(culprit.path)} is not UTF-8 text"
