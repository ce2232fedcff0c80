"""Finding the `CLAUDE.md` family, its imports and its rules, in the order sent."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ...model.paths import real_path, resolve_link
from ...model.quick import dataclass
from ..ceilings import IMPORTS
from ..files import File, dig
from ..reading import Reading
from ..topic_folder import PAD_NAME
from .folders import markdown_as_found
from .home import PROJECT_FOLDER, Home
from .limits import IMPORT_HOPS, IMPORT_SUFFIXES, INSTRUCTION_FILE_BYTES

SHARED_NAME = "CLAUDE.md"
LOCAL_NAME = "CLAUDE.local.md"
AGENTS_NAME = "AGENTS.md"
RULES_FOLDER = "rules"
ON_DEMAND = "loads only when a matching file is read"


@dataclass(frozen=True)
class Instruction:
    file: File
    scope: str
    imported: bool = False
    unsent: str = ""
    """Why a session does not start with it."""

    @property
    def is_pad(self) -> bool:
        return self.imported and not self.unsent and self.file.path.name == PAD_NAME

    @property
    def sent(self) -> str:
        from .loading import instructions_text

        return "" if self.unsent else self.file.derive(instructions_text)


def find_instructions(reading: Reading, home: Home) -> list[Instruction]:
    found = _Gathering(reading, home).gather()
    if home.settings.loads_files:
        return found
    return [replace(i, unsent="not loaded: CLAUDE_CODE_DISABLE_CLAUDE_MDS is set") for i in found]


def import_targets(file: File) -> list[str]:
    from . import markup
    from .loading import body_lines

    return markup.imports(body_lines(file))


class _Gathering:
    def __init__(self, reading: Reading, home: Home) -> None:
        self._reading = reading
        self._home = home
        self._excludes = home.settings.get("claudeMdExcludes", expect=list) or []
        self._found: dict[Path, Instruction] = {}
        self._groups: list[tuple[Path, list[Instruction]]] = []
        """Each file with its imports, and the folder that it belongs to."""
        self._excluded: dict[Path, Instruction] = {}

    def gather(self) -> list[Instruction]:
        home = self._home
        self._start(home.managed / SHARED_NAME, "managed")
        self._add_rules(home.managed / PROJECT_FOLDER, "managed")
        self._start(home.config / SHARED_NAME, "user")
        self._add_rules(home.config, "user")
        # A worktree inside its repository has its own copies of what is checked in.
        checked_in = [folder for folder in home.ancestry if not self._is_around_worktree(folder)]
        for folder in home.ancestry:
            if folder in checked_in:
                self._start(folder / SHARED_NAME, "project")
                self._start(folder / PROJECT_FOLDER / SHARED_NAME, "project")
                self._add_rules(folder / PROJECT_FOLDER, "project")
            self._start(folder / LOCAL_NAME, "project")
        own = [i for i in self._found.values() if i.scope == "project" and i.sent]
        if not any(map(_is_claude_file, own)):
            said = {instruction.sent for instruction in own}
            for folder in checked_in:
                self._add_agents_file(folder / AGENTS_NAME, said)
                self._add_agents_file(folder / PROJECT_FOLDER / AGENTS_NAME, said)
        found = [instruction for _, group in self._groups for instruction in group]
        return found + [i for real, i in self._excluded.items() if real not in self._found]

    def _start(self, path: Path, scope: str, is_rule: bool = False) -> None:
        if group := self._with_imports(path, scope, is_rule):
            self._groups.append((_owner(real_path(path) if is_rule else path), group))

    def _add_agents_file(self, path: Path, said: set[str]) -> None:
        """It goes before the first of the project's files that belongs to a deeper folder."""
        repeated, owner = "not loaded: a rule has the same text", _owner(path)
        found = self._with_imports(path, "project", is_rule=False)
        group = [replace(i, unsent=repeated) if i.sent in said else i for i in found]
        deeper = (
            place
            for place, (folder, others) in enumerate(self._groups)
            if owner in folder.parents and any(i.scope == "project" and i.sent for i in others)
        )
        self._groups.insert(next(deeper, len(self._groups)), (owner, group))

    def _with_imports(self, path: Path, scope: str, is_rule: bool) -> list[Instruction]:
        known = len(self._found)
        self._add(path, scope, 0, is_rule)
        return [*islice(reversed(self._found.values()), len(self._found) - known)][::-1]

    def _is_around_worktree(self, folder: Path) -> bool:
        repository = self._home.repository
        if not folder.is_relative_to(repository):
            return False
        return not folder.is_relative_to(self._home.places.project)

    def _add_rules(self, holder: Path, scope: str) -> None:
        for path in markdown_as_found(self._reading, holder / RULES_FOLDER):
            if real_path(path) == path or self._may_leave(scope, real_path(path)):
                self._start(path, scope, is_rule=True)
            else:
                self._reading.report(path, "not counted: it links outside, and loads once approved")

    def _add(self, path: Path, scope: str, hops: int, is_rule: bool) -> None:
        file = self._reading.file(path)
        if file is None or (real := real_path(path)) in self._found:
            return
        if len(file.data) > INSTRUCTION_FILE_BYTES:
            most = INSTRUCTION_FILE_BYTES >> 20
            message = f"Claude Code skips an instruction file over {most} MiB"
            self._reading.unloadable(path, message, "Shorten it, or split it.")
            return
        # Every search runs this module, and many find no file.
        from .globs import matches_any
        from .header import read_header

        instruction = Instruction(file, scope, imported=hops > 0)
        if scope != "managed" and any(matches_any(p, self._excludes) for p in {path, real}):
            self._excluded[real] = replace(instruction, unsent="not loaded: see claudeMdExcludes")
            return
        if is_rule and file.derive(read_header).is_conditional:
            instruction = replace(instruction, unsent=ON_DEMAND)
        if is_rule and (excess := file.derive(read_header).excess):
            self._reading.report(path, excess)
        self._found[real] = instruction
        if hops < IMPORT_HOPS:
            for imported in self._imports(file, real.parent, scope):
                self._add(imported, scope, hops + 1, is_rule)

    def _imports(self, file: File, folder: Path, scope: str) -> Iterator[Path]:
        targets = file.derive(import_targets)
        if len(targets) > IMPORTS:
            self._reading.skip(file.path, f"its imports past the limit of {IMPORTS:,}")
        for target in targets[:IMPORTS]:
            path = resolve_link(folder, str(self._home.places.expand(target)))
            if not self._reading.exists(path) or os.path.isdir(path):
                continue
            if path.suffix and path.suffix[1:].lower() not in IMPORT_SUFFIXES:
                continue
            if all(self._may_leave(scope, place) for place in (path, real_path(path))):
                yield path
            elif real_path(path) not in self._found:
                message = f"@{target} is not counted: it loads only once approved"
                self._reading.report(file.path, message)

    def _may_leave(self, scope: str, path: Path) -> bool:
        """A project reaches outside the start folder only with the person's approval."""
        home = self._home
        if scope != "project" or path.is_relative_to(home.places.start):
            return True
        project = dig(home.records(self._reading), "projects", str(home.repository), expect=dict)
        return bool(dig(project, "hasClaudeMdExternalIncludesApproved", expect=bool))


def _owner(path: Path) -> Path:
    return next((f.parent for f in path.parents if f.name == PROJECT_FOLDER), path.parent)


def _is_claude_file(instruction: Instruction) -> bool:
    return not instruction.imported and instruction.file.path.name in (SHARED_NAME, LOCAL_NAME)
