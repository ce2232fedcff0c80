"""Loaded is not the same as on disk: what a session still holds of each layer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.quick import dataclass
from ...model.snapshot import Entry, Layer
from ..reading import Reading
from .context import Context, Copy, Listed
from .home import Home
from .instructions import Instruction
from .limits import BUILT_IN_SKILLS
from .loading import instructions_text, quoted
from .sessions import Sessions
from .skills import UNTIL_READ
from .strings import trim, without_invisibles

RELOADS = "/compact, /clear or a new session"
_RESUMING = "The last session loaded other text, and resuming it pays for both."


def marked(
    layer: Layer, reading: Reading, home: Home, sessions: Sessions, instructions: list[Instruction]
) -> Layer:
    """The layer with what a running client holds, or with a remark on the last session.

    Of several clients, the one that is behind and holds the most is shown.
    """
    layer = replace(layer, reloads=RELOADS)
    holdings = (
        _Holdings(reading, home, session.context, is_here, instructions)
        for session, is_here in sessions.holders()
    )
    compared = max(
        (replace(layer, held=each.of(layer)) for each in holdings),
        key=lambda each: (each.is_pending, sum(map(len, each.held or ()))),
        default=layer,
    )
    if sessions.client:
        return compared
    if compared.is_pending and any(compared.held or ()) and layer.level is not Level.NETWORK:
        return replace(layer, remark=f"{layer.remark} {_RESUMING}".lstrip())
    return layer


@dataclass(frozen=True)
class _Holdings:
    _reading: Reading
    _home: Home
    _context: Context
    _started_here: bool
    """Whether the session saw the same instructions and skills as we do."""
    _instructions: list[Instruction]

    def of(self, layer: Layer) -> tuple[str, ...] | None:
        files = self._context.files
        match layer.level:
            case Level.PAD if files is not None:
                own = (quoted(without_invisibles(c.text)) for c in files if c.is_auto_memory)
                return (*own, *self._copies(files, of_pads=True))
            case Level.IDENTITY if files is not None:
                return (*self._copies(files, of_pads=False), *self._outdated_nested())
            case Level.LIBRARY if self._started_here:
                return _as_one_text(self._skills(layer.entries), layer)
            case Level.NETWORK if self._started_here:
                return _as_one_text(self._context.agents, layer)
        return None

    def _copies(self, files: Sequence[Copy], of_pads: bool) -> list[str]:
        pads = {i.file.path for i in self._instructions if i.is_pad}
        copies = [c for c in files if not c.is_auto_memory and (c.path in pads) == of_pads]
        if self._started_here:
            return [trim(copy.text) for copy in copies]
        # A session in another folder has other files. Only those that we share can be compared.
        return [
            text
            for i in self._instructions
            if i.sent and i.is_pad == of_pads
            for text in [trim(c.text) for c in copies if c.path == i.file.path] or [i.sent]
        ]

    def _outdated_nested(self) -> Iterable[str]:
        """A file loaded on demand is part of the conversation, and matters here once edited."""
        for copy in self._context.nested:
            file = self._reading.file(copy.path)
            if file is None or file.derive(instructions_text) != trim(copy.text):
                yield trim(copy.text)

    def _skills(self, entries: Sequence[Entry]) -> list[Listed] | None:
        context = self._context
        if context.skills is None:
            return None
        ours = {entry.title for entry in entries}
        on_demand = context.subfolder_skills | {e.title for e in entries if e.remark == UNTIL_READ}
        first = [skill for skill in context.skills if skill.name in ours]
        names = {skill.name for skill in first}
        later = [s for s in context.later_skills if s.name not in on_demand - names]
        listed = [skill for skill in (*first, *later) if skill.name in ours]
        gone = [s for s in (*_before_built_ins(context), *later) if s.name not in ours | on_demand]
        # A name that we don't know is a deleted skill only if something can have been deleted.
        return listed + gone if gone and self._has_changed_since(context.skills_time) else listed

    def _has_changed_since(self, time: float | None) -> bool:
        reading, home = self._reading, self._home
        scopes = (home.config, *home.project_scopes)
        folders = [scope / kind for scope in scopes for kind in ("skills", "commands")]
        folders += [inner for folder in folders for inner in reading.folders(folder)]
        paths: list[Path] = [*folders, *home.project_scopes, home.config / "settings.json"]
        return time is None or max(map(reading.modified, paths)) / 1e9 > time


def built_in_lines(context: Context) -> list[Listed]:
    """The client lists its own skills last, so unknown names among them are its own too."""
    return list((context.skills or ())[len(_before_built_ins(context)) :])


def _before_built_ins(context: Context) -> Sequence[Listed]:
    """A skill of ours can take a built-in's name, so the first must also have its length."""
    skills = context.skills or ()
    known = [place for place, skill in enumerate(skills) if skill.name in BUILT_IN_SKILLS]
    surely = (place for place in known if _has_built_in_length(skills[place]))
    return skills[: next(surely, known[0] if known else None)]


def _has_built_in_length(skill: Listed) -> bool:
    return len(skill.line) == len(f"- {skill.name}: ") + BUILT_IN_SKILLS[skill.name].units


def _as_one_text(listed: Sequence[Listed] | None, layer: Layer) -> tuple[str, ...] | None:
    """The same lines in another order are no change."""
    if listed is None:
        return None
    text = "\n".join(entry.line for entry in listed)
    return layer.sent if sorted(text.split("\n")) == sorted(layer.text.split("\n")) else (text,)
