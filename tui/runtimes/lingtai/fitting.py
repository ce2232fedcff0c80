"""Setting a LingTai agent up: a pin that loads a pad."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...model.errors import RefusedError
from ...model.paths import is_path, real_path, relative
from ...model.snapshot import Agent, NewEntry
from ...model.text.lines import BOM
from .. import json_text
from ..draft import Draft
from ..files import json_or_none
from ..fitting import Fitting, SettingsEdit, UnavailableError
from . import skills
from .layout import Layout
from .profile import Profile


class LingTaiFitting(Fitting):
    def __init__(self, agent: Agent, layout: Layout, profile: Profile) -> None:
        super().__init__(agent, layout.real_home)
        self._layout, self._profile = layout, profile

    def load(self, draft: Draft, pad: Path) -> str:
        name, pins, release = self.agent.name, self._layout.pins, self._profile.release
        if not self._profile.loads_identity_and_pins:
            raise UnavailableError(
                f"{name} can't be made to load {pad}: without the psyche capability, "
                "its kernel loads no pinned file."
            )
        text = draft.text(pins) if os.path.lexists(pins) else "[]\n"
        if text.startswith(BOM) or not isinstance(json_or_none(text), list):
            raise RefusedError(
                f"{pins} is not a JSON list that the kernel can read.",
                "Mend it, and run this again. Nothing was written.",
            )
        listed = relative(pad, self.working_folder)
        pinned = filter(is_path, map(str, json_or_none(text)))
        if all(real_path(self.working_folder / pin) != real_path(pad) for pin in pinned):
            draft.write(pins, json_text.appended(text, (), listed))
        effect = f"{name} will load {listed}, pinned to its pad, once {release.pad_reloads}."
        lapse = " This kernel drops pins at a molt or a pad edit, until the next reload."
        return effect + lapse * release.needs_psyche

    def add_skill(self, draft: Draft, skill: NewEntry) -> Path:
        return skills.add(draft, self._layout, self._profile, skill)

    def deny(self, commands: Sequence[str]) -> SettingsEdit:
        raise UnavailableError(
            f"LingTai has no rule that denies `sevenfold {commands[0]}` alone: its shell policy "
            "goes by the program's name, so it would also deny `sevenfold propose`.",
            "`sevenfold log` shows whether each approval came from the app or the command line.",
        )
