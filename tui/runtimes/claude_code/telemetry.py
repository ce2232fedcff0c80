"""The client's version, and the fixed cost of each request."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...model.patterns import lazy
from ...model.snapshot import Layer
from ...model.telemetry import Fixed, Telemetry, version_notice
from ...model.visible import excerpt
from . import limits
from .activity import Activity
from .held import built_in_lines
from .home import Home
from .library import built_in_skills
from .sessions import Sessions

_MEMORY_SECTION = lazy(r"\s*# (?:auto )?memory\b", re.IGNORECASE)


def telemetry(
    sessions: Sessions, activity: Activity, layers: Sequence[Layer], fixed: Iterable[Fixed]
) -> Telemetry:
    version = excerpt(sessions.version, 40)
    entries = (entry for layer in layers for entry in layer.entries)
    return Telemetry(
        version,
        version_notice("Claude Code", version, limits.CHECKED_VERSION),
        tuple(part for part in fixed if part.text or part.guessed_tokens),
        sessions.model.window,
        sessions.model.is_assumed,
        activity.reads_of(entries) if sessions.has_transcripts else None,
        activity.calls,
        sessions.misses_calls,
    )


def main_fixed(home: Home, sessions: Sessions, files: int, skills: set[str]) -> Iterator[Fixed]:
    """Each part comes from the transcript, or else is as large as we measured it."""
    context = sessions.current.context
    guess = limits.OLDER_PROMPT_TOKENS if sessions.model.is_older else limits.PROMPT_TOKENS
    memory = [section for section in context.system if _MEMORY_SECTION.match(section)]
    system = [section for section in context.system if section not in memory]
    lacks_memory = context.system or not home.settings.memory_is_on
    yield _part("system prompt", system, guess.system)
    yield _part("tool definitions", [context.tools], guess.tools)
    yield _part("memory instructions", memory, 0 if lacks_memory else guess.memory)
    yield _built_in_skills(home, sessions, skills)
    agents = (agent.line for agent in context.built_in_agents)
    yield _part("built-in agents", agents, limits.BUILT_IN_AGENT_TOKENS)
    yield from _surroundings(sessions, files)


def subagent_fixed(home: Home, sessions: Sessions, files: int, main_pad: str) -> Iterator[Fixed]:
    guess = limits.SUBAGENT_PROMPT_TOKENS
    yield Fixed("system prompt", guessed_tokens=guess.system)
    yield Fixed("tool definitions", guessed_tokens=guess.tools)
    yield Fixed("memory instructions", guessed_tokens=guess.memory * home.settings.memory_is_on)
    yield Fixed("the main agent's pad", main_pad)
    yield _built_in_skills(home, sessions, set())
    yield from _surroundings(sessions, files)


def _built_in_skills(home: Home, sessions: Sessions, own: set[str]) -> Fixed:
    lines = (skill.line for skill in built_in_lines(sessions.current.context))
    guess = sum(skill.tokens for name, skill in built_in_skills(home) if name not in own)
    return _part("built-in skills", lines, guess)


def _surroundings(sessions: Sessions, files: int) -> Iterator[Fixed]:
    context = sessions.current.context
    headers = files and limits.FILES_PREAMBLE_TOKENS + files * limits.FILE_HEADER_TOKENS
    yield _part("file headers", [context.file_headers], headers)
    yield _part("environment", context.reminders.values(), limits.REMINDER_TOKENS)


def _part(name: str, recorded: Iterable[str], guess: int) -> Fixed:
    text = "\n".join(recorded)
    return Fixed(name, text, 0 if text else guess)
