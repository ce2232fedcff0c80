"""The agents as they are on disk: found, counted, and followed as they change."""

from __future__ import annotations

import contextlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from . import cache
from .curate.state import MemoryState
from .history.archive import Archive
from .language import sentence_model
from .model import present
from .model.errors import NoMemoryError, RefusedError, UsageError
from .model.heap import Sweeper
from .model.memos import Memos
from .model.meters import Tokenizer
from .model.problem import Problem
from .model.progress import listening
from .places import Places
from .settings import load_settings
from .store.header import database_path, header_flaw
from .store.opened import remember
from .store.writing.pending import is_pending
from .survey import Survey
from .tokens.counter import CounterSource

# The meters need none of these, so each is imported where it is first used.
if TYPE_CHECKING:
    from .tokens.hurried import Hurried
    from .watch.watcher import Listener, Watcher

_ELSEWHERE = "`sevenfold status --all` lists the agents of other folders, which -C opens."


class Agents:
    """Safe to call from any thread. A `name` is an agent's name, and an `agent` its key."""

    def __init__(
        self,
        places: Places,
        *,
        tokenizer: str | None = None,
        budget: int | None = None,
        read_only: bool = False,
        deleted_too: bool = False,
        everywhere: bool = False,
        longest_log: int | None = None,
    ) -> None:
        """With `everywhere`, it also covers the runtimes' own folders and those opened before."""
        self.places = places
        self.read_only = read_only
        self.everywhere = everywhere
        self.settings = settings = load_settings(places)
        sentence_model.choose(settings.model, offline=places.offline)
        self._counters = CounterSource(
            tokenizer or settings.tokenizer,
            places.vocabularies,
            may_download=not places.offline,
            kept=places.cache,
            subject="" if everywhere else str(places.start),
        )
        self._hurried: Hurried | None = None
        self._survey = Survey(places, budget, everywhere, longest_log)
        self._memos, self._sweeper = Memos(), Sweeper()
        self._archive = Archive(places, settings.history, self._survey, read_only)
        self._has_sought_deleted = False
        self._watcher: Watcher | None = None
        self._lock = self._archive.lock
        # A session ends any change that a crash left, and an older history yields its places.
        if everywhere or is_pending(places.state):
            present.unrepeatable()
            with contextlib.suppress(RefusedError), self._archive.session():
                pass
        self.refresh()
        if deleted_too and not self._survey.states and database_path(places.state).exists():
            with contextlib.suppress(RefusedError):
                self.include_deleted()
        if not self._survey.states and everywhere:
            raise NoMemoryError(
                "No agent was found here, in a runtime's own folders, or in a place opened before.",
                "Run `sevenfold` in a project once, and it is listed from then on.",
            )
        if not self._survey.states:
            looked = "\n".join(f"  {place}" for place in dict.fromkeys(self._survey.looked))
            raise NoMemoryError(
                f"No agent memory was found from {places.start}. Sevenfold looked for:\n{looked}",
                "Run it in a project that an agent works in, start a memory with `sevenfold init`, "
                f"or try `sevenfold demo`. {_ELSEWHERE}",
            )
        if any(memory.is_local for memory in self._survey.sites.here.memories):
            remember(places.state, places.start)

    @property
    def tokenizer(self) -> Tokenizer:
        return self._counters.current()

    @property
    def counting_method(self) -> str:
        return self._counters.method()

    @property
    def skipped(self) -> list[Problem]:
        """The known places that could not be searched, and a history that is plainly damaged."""
        found = [Problem(*skipped) for skipped in self._survey.sites.skipped.items()]
        if flaw := header_flaw(self.places.state):
            found.append(
                Problem(database_path(self.places.state), f"the history is unusable: {flaw}")
            )
        return found

    def states(self, name: str | None = None) -> list[MemoryState]:
        """Every agent, the main one first; or only the named one."""
        states = list(self._survey.states.values())
        found = [state for state in states if name in (None, state.agent.name)]
        found = found or [state for state in states if name in state.memory.former_names][:1]
        if not found:
            names = ", ".join(state.agent.name for state in states)
            raise UsageError(
                f"No agent here is called {name!r}.", f"The agents are: {names}. {_ELSEWHERE}"
            )
        return found

    def at_a_glance(self, state: MemoryState) -> MemoryState:
        """The state itself if its figures are at hand, and else a copy with rough ones."""
        from .tokens.hurried import Hurried

        self._counters.spare_other_threads()
        hurried = self._hurried = self._hurried or Hurried(self._counters.current())
        guesses, rough = hurried.guesses, replace(state, tokenizer=hurried)
        return rough if rough.context and hurried.guesses > guesses else state

    def keep_counts(self) -> None:
        """Save the token counts for the next run."""
        self._counters.keep()

    def forget_cache(self) -> None:
        """Remove the counts and answers that were kept, of every project, and keep no more."""
        self._counters.stop_keeping()
        cache.clear(self.places.cache)

    def keys(self, name: str | None = None) -> list[str]:
        return [state.agent.key for state in self.states(name)]

    @property
    def watch_notice(self) -> str:
        """Why edits are noticed late, or ""."""
        return self._watcher.notice if self._watcher else ""

    def watch(self, listener: Listener, *, directly: bool = False) -> None:
        """Tell `listener`, from other threads, what to pass to `refresh`.

        With `directly`, events come from the system itself where they can, not from watchfiles.
        """
        from .watch.inotify import best_source
        from .watch.watcher import Watcher

        self._counters.spare_other_threads()
        with self._lock:
            self._watcher = Watcher(listener, best_source() if directly else None)
            self._follow(anew=True)
            self._watcher.start()
            self._archive.is_watching = True

    def stop_watching(self) -> None:
        if self._watcher is not None:
            self._watcher.stop()
        self._watcher, self._archive.is_watching = None, False

    def refresh(self, suspects: Collection[Path] | None = None) -> None:
        with self._lock:
            if self._survey.refresh(self.tokenizer, suspects):
                self._follow()

    @property
    def unread_agents(self) -> int:
        """With `longest_log`, only the main agent is read at first. Any refresh reads the rest."""
        return self._survey.unread

    def keep_in_view(self, agent: str) -> None:
        """Of this agent, what sends no event is looked for every second."""
        self._survey.in_view = agent

    def refresh_agent(self, agent: str) -> None:
        """Look at all of one agent's files, and at nothing else."""
        with self._lock:
            if agent in self._survey.states:
                self._survey.catch_up(agent)

    def study(self, agent: str) -> bool:
        """Read in full the logs that `longest_log` left in part. False if some still are."""
        studied = self._survey.study(agent)
        with self._lock, listening(None):
            return not self._survey.reread(agent, studied.next(None)).reading.unread_bytes

    def include_deleted(self, *, ever: bool = True) -> None:
        """Also open the agents whose files only the history has. Unless `ever`, those with news."""
        with self._lock:
            self._has_sought_deleted = True
            if keys := self._archive.deleted(ever=ever):
                self._survey.include_deleted(keys)
                self.refresh()

    def tidy(self) -> None:
        """Let go of what is remembered about text that has gone. For after each round of work."""
        self._memos.tidy()
        self.sweep()

    def sweep(self, *, is_busy: bool = False) -> None:
        """Collect garbage, if a process that stays open has made enough."""
        if self._watcher:
            self._sweeper.sweep(is_busy=is_busy)

    def close(self) -> None:
        self.stop_watching()
        self.keep_counts()
        self._archive.close()

    def _follow(self, *, anew: bool = False) -> None:
        if self._watcher and (folders := self._survey.folders(anew=anew)):
            self._watcher.follow(*folders)
