"""Layer 0, and what else a project's rollouts tell."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date

from ...model.snapshot import Layer
from ...model.telemetry import Fixed, Telemetry, Visit, version_notice
from .. import turns
from ..reading import Reading
from . import limits, rollouts
from .home import Home
from .transcript import ActivityDigest, Transcript, TranscriptDigest

#: How many of the newest sessions, and how much of them, is read for searches and calls.
_SESSIONS_READ, _BYTES_READ = 30, 32 * 2**20


class Sessions:
    def __init__(self, reading: Reading, home: Home) -> None:
        self._home = home
        self.version = rollouts.last_version(reading, home)
        found = rollouts.of_project(reading, home)
        # A session that is resumed goes on in its old file.
        paths = sorted(found[:_SESSIONS_READ], key=reading.modified, reverse=True)
        self.current = reading.follow(paths[0], TranscriptDigest) if paths else Transcript()
        self.visits: list[Visit] = []
        self._calls: Counter[date] = Counter()
        self._misses_calls, room = len(found) > len(paths), _BYTES_READ
        for path in paths:
            if room <= 0:
                self._misses_calls = True
                break
            room -= reading.size(path)
            activity = reading.follow(path, ActivityDigest)
            self.visits[:0] = activity.visits
            self._calls.update(activity.calls)

    def is_at_most(self, version: tuple[int, int]) -> bool:
        """A build from source calls itself 0.0.0."""
        numbers = tuple(map(int, re.findall(r"\d+", self.version)[:2]))
        return (0, 0) < numbers <= version

    @property
    def whole_window(self) -> int | None:
        """That of the next session's model, if anything says."""
        seen = self.current.window and -(-self.current.window * 100 // limits.USABLE_PERCENT)
        return self._home.settings.get("model_context_window", expect=int) or seen

    def conversation(self) -> Layer:
        session, home = self.current, self._home
        threshold = home.settings.get("model_auto_compact_token_limit", expect=int)
        if session.turns or session.molts:
            remark = "This is the project's latest session."
        else:
            remark = "" if home.root else "Each session belongs to a project. Open one to see it."
        return turns.conversation(
            session.turns,
            session.context_tokens,
            session.window,
            remark,
            session.molts,
            ("auto-compaction", threshold) if threshold else None,
        )

    def telemetry(self, more: Iterable[Fixed]) -> Telemetry:
        session = self.current
        around, mentions = limits.SURROUNDINGS
        start = f" {self._home.chain[-1]}" if self._home.chain else ""
        fixed = (
            Fixed("system prompt", session.system, 0 if session.system else limits.SYSTEM_TOKENS),
            Fixed("tool definitions", guessed_tokens=limits.TOOL_TOKENS),
            Fixed("permissions and environment", start * mentions, around),
            *(part for part in more if part.text or part.guessed_tokens),
        )
        usable = (self.whole_window or limits.WINDOW) * limits.USABLE_PERCENT // 100
        return Telemetry(
            self.version,
            version_notice("Codex CLI", self.version, limits.CHECKED_VERSION),
            fixed,
            session.window or usable,
            self.whole_window is None,
            calls=self._calls,
            misses_calls=self._misses_calls,
        )
