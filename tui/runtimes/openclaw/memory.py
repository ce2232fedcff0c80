"""One OpenClaw agent: its workspace, read as seven layers."""

from collections.abc import Sequence
from pathlib import Path

from ...model.bounds import Bounds
from ...model.layers import Level
from ...model.snapshot import Agent, Item, ItemKind, Layer, Snapshot
from ...places import Places
from ..assembly import Assembly
from ..base import Rank
from ..reading import Reading
from . import activity, daily
from .filing import Filing
from .home import RUNTIME, Home
from .library import library_layer
from .loaded import loaded_layers
from .notes import Notes, notes_layer
from .records import read_records, version_of
from .sessions import read_sessions
from .settings import MAIN, Settings
from .skills import roots
from .sources import sources
from .versions import EARLIER, SOUL, USER, Version

_MISREADS = "OpenClaw sends it garbled."


class OpenClawMemory(Filing):
    rank: int = Rank.RESIDENT
    hears_of_edits = "It reads its workspace's files again on every turn."

    def __init__(self, home: Home, places: Places, is_guest: bool = False) -> None:
        """A guest has the workspace of an agent that is listed before it."""
        self.home, self._places = home, places
        key = f"{RUNTIME}{f'/{home.id}' * is_guest}:{home.workspace}"
        name = RUNTIME if home.id == MAIN else home.id
        self.agent = Agent(key, name, RUNTIME, home.workspace, home.workspace)
        self.shares_pad = is_guest
        self.pads = (home.pad,)
        self.profile = home.workspace / USER
        self._notes = Notes(home.pad, dedicated=False)
        self.folders = (self._notes,)
        self.peers: Sequence[OpenClawMemory] = (self,)
        """The agents of its installation, itself included."""

    def read(self, reading: Reading) -> Snapshot:
        home, assembly = self.home, Assembly(self.agent, reading, lambda _: _MISREADS)
        settings = Settings.read(home.config, self._places, reading)
        records, sessions = read_records(home, reading), read_sessions(home, reading)
        version = version_of(home, settings, records)
        window = activity.window_of(home, settings, sessions)
        found = list(sources(home, settings, version, records))
        pad, identity = loaded_layers(assembly, home, settings, version, sessions, found)
        beside = dict.fromkeys(self.notes_of(document.path) for document in identity.documents)
        pad, codex = notes_layer(assembly, self._notes, pad, beside)
        library, built_in = library_layer(assembly, home, settings, version, sessions, window)
        assembly.bounds = self._bounds(settings, [source.path for source in found])
        assembly.bounds |= self._notes.bounds(codex.entries) | Bounds.below(home.workspace, *beside)
        entries = (*codex.entries, *library.entries)
        conversation = activity.conversation_layer(sessions, window)
        return assembly.snapshot(
            [conversation, pad, identity, codex, library, self._network()],
            activity.visits(sessions),
            telemetry=activity.telemetry(home, settings, version, sessions, entries, built_in),
        )

    def first_identity(self) -> Path | None:
        return self.home.workspace / SOUL

    def _bounds(self, settings: Settings, loaded: list[Path]) -> Bounds:
        workspace = self.home.workspace
        named = [workspace / name for name in (*Version(EARLIER).files, *daily.DIARY_NAMES)]
        skills = [root.folder for root in roots(self.home, settings)]
        own = (path for path in (*named, *loaded, *skills) if path.is_relative_to(workspace))
        bounds = Bounds.below(workspace, *own) | Bounds(fixed=frozenset(named))
        state = self.home.state
        return bounds | Bounds.below(state, state / "skills") if state else bounds

    def _network(self) -> Layer:
        items = (
            Item(
                peer.agent.key,
                peer.agent.name,
                f"The agent {peer.home.id}, whose workspace is {peer.home.workspace}.",
                peer.agent.key,
                ItemKind.AGENT,
            )
            for peer in self.peers
        )
        return Layer(
            Level.NETWORK, items=tuple(items), remark="Other agents are not in the prompt."
        )
