"""Setting Claude Code up: an import that loads a pad, and the rules that deny commands."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...model.errors import RefusedError
from ...model.paths import real_path, relative, shown
from ...model.snapshot import Agent, NewEntry
from ...model.text import splice
from ..draft import Draft
from ..files import dig
from ..fitting import Fitting, SettingsEdit, UnavailableError
from ..reading import Overlay, Reading
from .home import PROJECT_FOLDER, Home
from .instructions import AGENTS_NAME, RULES_FOLDER, SHARED_NAME, find_instructions
from .settings_file import SettingsFile, local_settings
from .skills import write_skill

#: The first also covers a full path and `python -m`; the second, options before the command.
_DENIALS = ("Bash(*sevenfold {}*)", "Bash(*sevenfold -* {}*)")
_LIMITS = (
    "The rules match the text of a shell command. They do not stop a script that runs Sevenfold, "
    "nor the agent's own edits to its memory, which Sevenfold records and can undo."
)


class ClaudeCodeFitting(Fitting):
    def __init__(self, agent: Agent, home: Home) -> None:
        super().__init__(agent, home.places.start)
        self._home = home

    def load(self, draft: Draft, pad: Path) -> str:
        """In the first file from which the pad loads, and all that loaded before still does."""
        before, start = self._sent(draft.reading), self._home.places.start
        shared, inner = start / SHARED_NAME, start / PROJECT_FOLDER / SHARED_NAME
        rule = draft.free_path(
            lambda stem: start / PROJECT_FOLDER / RULES_FOLDER / f"{stem}.md", "memory"
        )
        existing, reason = [path for path in (shared, inner) if os.path.lexists(path)], ""
        for path in (*(existing or [shared]), rule):
            if (text := self._with_import(draft, path, pad)) is None:
                continue
            trial = Overlay(draft.reading)
            trial.write(path, text.encode())
            after = self._sent(trial)
            if lost := before - after:
                name = shown(min(lost), start)
                reason = f" Text in {shown(path, start)} would stop {name} from loading."
            elif real_path(pad) in after:
                draft.write(path, text)
                where = f"{shown(pad, start)} through an import in {shown(path, start)}"
                return f"Claude Code will load {where}, in a new session that starts here.{reason}"
        raise UnavailableError(f"Claude Code can't be made to load {pad}: {self._obstacle(pad)}.")

    def add_skill(self, draft: Draft, skill: NewEntry) -> Path:
        path = write_skill(draft, self.working_folder / PROJECT_FOLDER, skill)
        draft.destination = f"a new skill, {shown(path, self.working_folder)}"
        return path

    def deny(self, commands: Sequence[str]) -> SettingsEdit:
        file, keys = SettingsFile(local_settings(self._home)), ("permissions", "deny")
        present = dig(file.values, *keys, expect=list) or []
        patterns = (command.replace(" ", "*") for command in commands)
        for rule in (denial.format(pattern) for pattern in patterns for denial in _DENIALS):
            if rule not in present:
                file.append(keys, rule)
        names = f"`sevenfold {commands[0]}`, and likewise {', '.join(commands[1:])}"
        verb = "will deny" if file.is_changed else "already denies"
        return file.edited(f"Claude Code {verb} the agent {names}.", _LIMITS)

    def _with_import(self, draft: Draft, path: Path, pad: Path) -> str | None:
        """None for a file that we can't edit, or that other projects or runtimes may share."""
        real = real_path(path)
        if real in (real_path(each.with_name(AGENTS_NAME)) for each in (path, real)):
            return None  # Its other readers follow no import.
        if not real.is_relative_to(self._home.places.project) or draft.reading.holds_keys(path):
            return None
        try:
            text = draft.text(path)
        except RefusedError:
            return None
        return splice.append(text, "@" + relative(pad, real.parent).replace(" ", "\\ "))

    def _sent(self, reading: Reading) -> set[Path]:
        found = find_instructions(reading, self._home)
        return {real_path(instruction.file.path) for instruction in found if not instruction.unsent}

    def _obstacle(self, pad: Path) -> str:
        if not self._home.settings.loads_files:
            return "CLAUDE_CODE_DISABLE_CLAUDE_MDS is set"
        if not real_path(pad).is_relative_to(self._home.places.start):
            return "it lies outside this folder, and such an import needs approval in the client"
        if self._home.settings.get("claudeMdExcludes", expect=list):
            return "claudeMdExcludes leaves it out, or every file that could import it"
        return "it can't be read, or no file here can import it"
