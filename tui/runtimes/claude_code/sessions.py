"""Which transcripts belong to a memory, which of them is current, and how much of them is read."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...model.context import PACE_DAYS
from ...model.present import is_within
from ...model.quick import dataclass
from ...model.times import DAY
from ..files import dig
from ..logs import RECENT_BYTES
from ..reading import Reading
from .activity import Activity, ActivityDigest, SubagentActivityDigest, combined
from .clients import Client, running_clients, shares_memory
from .home import Home
from .limits import SLUG_CHARACTERS
from .models import Model, chosen_model, model_named
from .projects import checkouts, dashed, slug, started_in, transcripts_in
from .transcript import Session, SessionDigest

MOST_TRANSCRIPTS = 400
MOST_OLD_TRANSCRIPTS = 40
"""Beyond these, only those of the days that set the pace are read."""
MOST_BYTES = 3 * RECENT_BYTES
MOST_RUNS = 100
_SILENT_RUN_SECONDS = 900
"""A run that is cut short is never marked as finished."""


@dataclass(frozen=True, slots=True)
class Run:
    """One task given to a subagent."""

    agent: str
    task: str
    transcript: Path
    time: float
    is_under_way: bool


class Sessions:
    def __init__(self, reading: Reading, home: Home) -> None:
        self._reading = reading
        self._home = home
        self._starts: dict[Path, bool] = {}
        self.clients = running_clients(reading, home)
        numbered = enumerate(islice(self._newest_first(), MOST_TRANSCRIPTS + 1))
        self._transcripts = [
            p for n, p in numbered if n < MOST_OLD_TRANSCRIPTS or self._is_recent(p)
        ]
        self._path, self.client = self._current()
        self.current = reading.follow(self._path, SessionDigest) if self._path else Session()

    def holders(self) -> Iterator[tuple[Session, bool]]:
        """The current session and any other that runs, each with whether it started here."""
        running = {client.session_id for client in self.clients}
        for path in self._transcripts:
            if path == self._path or path.stem in running:
                is_here = started_in(path) in (None, self._home.places.start)
                yield self._reading.follow(path, SessionDigest), is_here

    @property
    def misses_calls(self) -> bool:
        """Whether a limit left any of the last week's transcripts unread, or partly so."""
        recent = list(filter(self._is_recent, self._transcripts))
        is_long = any(self._reading.size(path) > RECENT_BYTES for path in recent)
        return is_long or len(recent) > min(len([*self._within_budget(recent)]), MOST_TRANSCRIPTS)

    @property
    def version(self) -> str:
        clients = [self.client] if self.client else self.clients
        return next((client.version for client in clients if client.version), self.current.version)

    @cached_property
    def model(self) -> Model:
        """That of the current session."""
        session, settings = self.current, self._home.settings
        chosen = chosen_model(settings)
        if name := session.context.model or (chosen if session.model in chosen else ""):
            return model_named(name, settings, session.context_tokens)
        return model_named(session.model, settings, session.context_tokens, is_whole_name=False)

    @cached_property
    def next_model(self) -> Model:
        """That of the next load. A running client keeps its model when it reloads."""
        chosen = chosen_model(self._home.settings)
        return (
            model_named(chosen, self._home.settings) if chosen and not self.client else self.model
        )

    @cached_property
    def activity(self) -> Activity:
        paths = self._within_budget(self._transcripts)
        return combined(tuple(self._reading.follow(path, ActivityDigest) for path in paths))

    def activity_of(self, agent: str) -> Activity:
        paths = self._within_budget(run.transcript for run in self.runs if run.agent == agent)
        return combined(tuple(self._reading.follow(path, SubagentActivityDigest) for path in paths))

    @cached_property
    def runs(self) -> list[Run]:
        """Newest first."""
        runs = (run for path in self._transcripts for run in self._runs_of(path))
        return sorted(islice(runs, MOST_RUNS), key=lambda run: run.time, reverse=True)

    @property
    def has_transcripts(self) -> bool:
        return bool(self._transcripts)

    def _is_recent(self, transcript: Path) -> bool:
        return is_within(PACE_DAYS * DAY, self._reading.modified(transcript) / 1e9)

    def _newest_first(self) -> Iterator[Path]:
        """A folder's name is not enough: `/w/app/ui` and `/w/app-ui` get the same one."""
        reading, home = self._reading, self._home
        paths = [path for folder in self._folders() for path in transcripts_in(reading, folder)]
        for path in sorted(paths, key=reading.modified, reverse=True):
            if path.parent == home.own_folder or self._is_ours(path):
                yield path

    def _folders(self) -> Iterable[Path]:
        reading, home = self._reading, self._home
        if not home.places.git_root or not home.has_project:
            return [home.own_folder]
        roots = (home.places.project, *checkouts(home.repository, reading))
        starts = tuple(f"{dashed(str(root))}-"[:SLUG_CHARACTERS] for root in roots)
        projects = home.own_folder.parent
        names = (name for name in reading.listing(projects) if f"{name}-".startswith(starts))
        return dict.fromkeys([home.own_folder, *(projects / name for name in names)])

    def _is_ours(self, transcript: Path) -> bool:
        home = self._home
        if (start := started_in(transcript)) is None:
            folder = transcript.parent
            return folder == home.own_folder or folder.name in map(slug, home.places.upward)
        if start not in self._starts:
            self._starts[start] = shares_memory(start, home, self._reading)
        return self._starts[start]

    def _current(self) -> tuple[Path | None, Client | None]:
        """A running client's transcript, one started here if possible. Otherwise the newest."""
        start = self._home.places.start
        by_id = {client.session_id: client for client in self.clients}
        if running := [path for path in self._transcripts if path.stem in by_id]:
            path = min(running, key=lambda path: by_id[path.stem].start != start)
            return path, by_id[path.stem]
        # Two projects with one slug share a memory, but not their conversations.
        own = (p for p in self._transcripts if not self._home.has_project or self._is_ours(p))
        return next(own, None), by_id.get("")

    def _within_budget(self, paths: Iterable[Path]) -> Iterator[Path]:
        spent = 0
        for path in paths:
            spent += min(self._reading.size(path), RECENT_BYTES)
            if spent > MOST_BYTES:
                return
            yield path

    def _runs_of(self, session: Path) -> Iterator[Run]:
        reading, folder = self._reading, session.with_suffix("") / "subagents"
        if session.stem not in reading.listing(session.parent):
            return
        is_live = any(client.session_id == session.stem for client in self.clients)
        names = (name for name in reading.listing(folder) if name.endswith(".meta.json"))
        paths = [folder / f"{name.removesuffix('.meta.json')}.jsonl" for name in names]
        for path in sorted(paths, key=reading.modified, reverse=True):
            card = reading.file(path.with_suffix(".meta.json"))
            if card and (agent := dig(card.json, "agentType", expect=str)):
                last = (reading.modified(path) or reading.modified(card.path)) / 1e9
                is_open = is_live and not dig(card.json, "finished", expect=bool)
                task = dig(card.json, "description", expect=str) or ""
                yield Run(agent, task, path, last, is_open and is_within(_SILENT_RUN_SECONDS, last))
