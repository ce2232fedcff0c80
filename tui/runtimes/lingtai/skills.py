"""Layer 4: the skills that the kernel ships, the agent's own, and those that it shares."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.snapshot import Layer, NewEntry
from ...places import Places
from .. import front_matter
from ..assembly import Assembly
from ..reading import Reading
from .cards import read_card
from .catalog import SKILLS, Catalog
from .kernel_text import KernelText
from .layout import SKILL_MARKER, Layout
from .limits import Release, built_in_skills
from .profile import Profile
from .scan import scan

if TYPE_CHECKING:
    from ..draft import Draft


def library_layer(
    assembly: Assembly, layout: Layout, profile: Profile, places: Places, kernel: KernelText
) -> Layer:
    release, roots = profile.release, tuple(_roots(layout, profile, places))
    built_in = None if release.network_skills else kernel.built_in_skills()

    def collect(own: Assembly) -> Catalog:
        catalog = Catalog(SKILLS, own, layout, profile)
        if built_in:
            _add_built_ins(catalog, own.reading, layout, release, built_in)
        for root in roots:
            catalog.add_folder(root)
        return catalog.close()

    catalog = assembly.part((SKILLS.key(layout, profile), built_in, roots), collect, cited=False)
    preamble = kernel.preamble(catalog.section) if catalog.entries and catalog.is_sent else ""
    layer = catalog.layer(preamble, release.skills_reloads, profile.settings.language)
    can_start = profile.settings.next_capabilities is not None
    if not release.network_skills and not built_in and catalog.is_sent and can_start:
        return _with_unseen_built_ins(layer, layout, profile, catalog)
    return layer


def own_folder(layout: Layout, profile: Profile) -> Path:
    """Where the agent's new skills go. The older kernels have one library for the network."""
    shared = profile.release.network_skills
    return layout.real_home.parent / shared if shared else layout.own_library / "custom"


def add(draft: Draft, layout: Layout, profile: Profile, skill: NewEntry) -> Path:
    path = draft.free_path(own_folder(layout, profile).joinpath, skill.title) / SKILL_MARKER
    name, description = path.parent.name, " ".join(skill.summary.split())
    if profile.release.reads_yaml:
        text = front_matter.render(skill.content, name=name, description=description)
    else:  # These kernels would list the quotes.
        text = f"---\nname: {name}\ndescription: {description}\n---\n\n{skill.content.rstrip()}\n"
    draft.write(path, text)
    shared = ", which every agent of the network lists" * bool(profile.release.network_skills)
    draft.destination = f"a new skill, {draft.snapshot.agent.label(path)}{shared}"
    return path


def _add_built_ins(
    catalog: Catalog, reading: Reading, layout: Layout, release: Release, folder: Path
) -> None:
    """The kernel rebuilds them at every start: they and their flaws are not the agent's own."""
    for found in scan(reading, folder, SKILL_MARKER).found:
        if (file := reading.file(found.path)) and not read_card(file, release).flaw:
            location = layout.built_in_skills / found.path.relative_to(folder)
            catalog.add(file, layout.as_sent(location), fixed=True, remark="built in")


def _roots(layout: Layout, profile: Profile, places: Places) -> list[Path]:
    if profile.release.network_skills:
        return [own_folder(layout, profile)]
    extra = (places.expand(path) for path in profile.skill_paths)
    return [
        own_folder(layout, profile),
        *(
            path if path.is_absolute() else Path(os.path.realpath(layout.home / path))
            for path in extra
        ),
    ]


def _with_unseen_built_ins(
    layer: Layer, layout: Layout, profile: Profile, catalog: Catalog
) -> Layer:
    """Each one's location repeats the agent's path, so that part is counted and not guessed."""
    count, tokens = built_in_skills(profile.kernel.number)
    line = f"  location: {layout.as_sent(layout.built_in_skills)}"
    has_preamble = bool(layer.text) and not layer.guessed_tokens
    preamble = 0 if has_preamble else catalog.preamble_tokens(profile.settings.language)
    return replace(
        layer,
        wrapped=("\n".join([line] * count), layer.text),
        guessed_tokens=tokens + preamble,
        remark="The kernel's own skills are estimated until it installs them, at the next start.",
    )
