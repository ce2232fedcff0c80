"""Layers 1, 2 and 4: the pad with its pinned files, the identity, and the skills."""

import os
from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.paths import resolve_link
from ...model.snapshot import Layer, Role
from ...places import Places
from ..assembly import Assembly, document
from . import catalog
from .layout import SKILL_MARKER, Layout
from .profile import Profile

_PINS_OPENING = "\n\n---\n# 📎 Reference (read-only)\n\n"


def pad_layer(assembly: Assembly, layout: Layout) -> Layer:
    pad = assembly.take(layout.pad)
    text = pad.lf_text if pad and pad.text.strip() else ""
    documents, stored, quoted = [document(pad)] if pad else [], [text], []
    for listed in _pins(assembly, layout):
        path = resolve_link(layout.home, listed)
        if (file := assembly.take(path, borrowed=path != layout.pad)) is None:
            assembly.reading.report(path, "pinned to the pad, but missing")
            continue
        quoted.append(f"[append: {listed}]\n{file.lf_text}")
        if all(path != known.path for known in documents):
            documents.append(replace(document(file), curated=False, remark="pinned"))
            stored.append(file.lf_text)
    if quoted:
        text += _PINS_OPENING + "\n\n".join(quoted)
    return Layer(Level.PAD, text, stored=tuple(stored), documents=tuple(documents))


def identity_layer(assembly: Assembly, layout: Layout, profile: Profile) -> Layer:
    file = assembly.take(layout.identity)
    on_disk = file.lf_text if file and file.text.strip() else ""
    overridden = bool(profile.identity_override)
    own = [document(file)] if file else []
    return Layer(
        Level.IDENTITY,
        profile.identity_override or on_disk,
        stored=(on_disk,),
        documents=tuple(replace(doc, curated=doc.curated and not overridden) for doc in own),
        remark="init.json sets it, and overwrites this file at each reload." if overridden else "",
    )


def library_layer(assembly: Assembly, layout: Layout, profile: Profile, places: Places) -> Layer:
    built_in = layout.own_library / "intrinsic"
    if profile.own_library:
        extra = (places.expand(path) for path in profile.skill_paths)
        roots = [built_in, layout.own_library / "custom"]
        roots += (p if p.is_absolute() else Path(os.path.realpath(layout.home / p)) for p in extra)
    else:
        roots = [layout.network_library]
    entries = []
    for root in roots:
        for path in catalog.scan(assembly.reading, root, SKILL_MARKER):
            # The kernel rebuilds its own skills at every start: they are not memory to follow.
            if root == built_in:
                file = assembly.reading.file(path)
            else:
                file = assembly.take(path, borrowed=not path.is_relative_to(layout.home.parent))
            if file is not None:
                entry = catalog.read_entry(assembly, file, profile, Role.SKILL)
                entries.append(replace(entry, remark="built in") if root == built_in else entry)
    return catalog.catalog_layer(Level.LIBRARY, entries, profile)


def _pins(assembly: Assembly, layout: Layout) -> list[str]:
    file = assembly.take(layout.pins)
    if file is None:
        return []
    if not isinstance(file.json, list) or not all(isinstance(pin, str) for pin in file.json):
        assembly.reading.report(layout.pins, "not a JSON list of paths, so nothing is pinned")
        return []
    return [pin for pin in file.json if "\0" not in pin]
