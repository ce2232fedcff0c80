"""One Hermes profile, as seven layers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...model.bounds import Bounds
from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Agent, Item, Layer, Snapshot
from ...model.telemetry import Fixed, Telemetry
from ...places import Places
from ..assembly import Assembly
from ..reading import Reading
from .context_files import ASSUMED_WINDOW, cap_for, read_project, read_soul
from .conversation import conversation_layer, frozen_prompt, is_open
from .filing import Filing
from .frozen import PAD_TITLE, PROFILE_TITLE
from .home import RUNTIME, Home, lock_of
from .install import find_install
from .network import gateway_runs, network_layer
from .records import Records, folder_of, lags, read_records
from .scan import scanner_of
from .scene import Loaded, Scene
from .settings import read_settings
from .skills import SUMMARY_CHARACTERS, library_layer
from .staged import staged_items
from .stores import read_stores

_RELOADS = "its next session, or a compaction"
_NO_CODEX = "Hermes has no topic files. It searches its past sessions, and keeps how-tos as skills."
#: Measured in o200k tokens, from the command line and with no keys set.
_PROMPT_TOKENS, _TOOL_TOKENS, _INDEX_PREAMBLE_TOKENS, _OWN_SOUL_TOKENS = 1900, 10_300, 290, 86
_OWN_SOUL_CHARACTERS = 513


class HermesMemory(Filing):
    hears_of_edits = "Hermes gets an edit when it starts its next session."
    longest_skill_summary = SUMMARY_CHARACTERS

    def __init__(self, home: Home, places: Places, works_in: Path | None, rank: int) -> None:
        """`works_in` is the folder that it would be started in, unless its own was opened."""
        project = places.project if works_in else home.folder
        self.agent = Agent(home.key, home.name, RUNTIME, home.folder, project)
        self.rank, self.pads = rank, (home.pad,)
        self.profile, self.skills = home.profile, home.skills
        self._home, self._places, self._works_in = home, places, works_in
        if home.memories == home.folder:
            self.lacks_skills = "This is a copy of Hermes's memory files, without its skills."

    def locks(self, path: Path) -> Sequence[Path]:
        """Hermes locks beside the name that it knows, even where that is a link."""
        stores = self._home.pad, self._home.profile
        return [lock_of(store) for store in stores if real_path(store) == real_path(path)]

    def is_alive(self) -> bool | None:
        return gateway_runs(self._home)

    def read(self, reading: Reading) -> Snapshot:
        home = self._home
        records = read_records(home, self.agent.project if self._works_in else None, reading)
        scene = self._scene(reading, records)
        model = scene.settings.model or str((records.session or {}).get("model"))
        window = scene.settings.window(model, reading)
        cap = cap_for(scene.settings.file_limit, window)
        folder = self._works_in or scene.settings.working_folder or home.folder
        pad, profile = read_stores(scene)
        soul, project = read_soul(scene, cap), read_project(scene, folder, cap)
        for_pad, for_profile = staged_items(scene)
        layers = [
            _layer(Level.PAD, [pad], for_pad),
            _layer(Level.IDENTITY, [soul, project, profile], for_profile),
            library_layer(scene),
        ]
        if is_open(records) and not lags(home, reading):
            is_here = folder_of(records.session or {}) == folder
            layers = _with_held(layers, scene, soul, None if is_here else project)
        layers += [
            conversation_layer(records, home, reading, window),
            Layer(Level.CODEX, remark=_NO_CODEX, is_absent=True),
            network_layer(scene, records),
        ]
        telemetry = _telemetry(scene, records, layers[2], soul, window)
        visits = records.activity.visits if records.activity else ()
        return scene.assembly.snapshot(layers, visits, self.is_alive(), telemetry)

    def _scene(self, reading: Reading, records: Records) -> Scene:
        home = self._home
        assembly = Assembly(self.agent, reading, lambda _: "Hermes passes over such a file.")
        by_name = frozenset([home.pad, home.profile, home.soul])
        assembly.bounds = Bounds.below(home.folder, home.skills) | Bounds(fixed=by_name)
        settings = read_settings(home, self._places, reading)
        install = find_install(home, self._places, reading)
        scanner = scanner_of(install, reading)
        return Scene(assembly, home, settings, install, scanner, frozen_prompt(records))


def _layer(level: Level, pieces: Sequence[Loaded], staged: Sequence[Item]) -> Layer:
    documents = tuple(document for piece in pieces for document in piece.documents)
    return Layer(
        level,
        "\n\n".join(piece.text for piece in pieces if piece.text),
        wrapped=tuple(piece.sent for piece in pieces if piece.sent),
        stored=tuple(text for piece in pieces for text in piece.stored),
        cut="\n".join(document.cut.dropped for document in documents if document.cut),
        documents=documents,
        items=tuple(staged),
        limits=tuple(limit for piece in pieces for limit in piece.limits),
        remark=" ".join(remark for piece in pieces for remark in piece.remarks),
        is_estimate=any(piece.is_estimate for piece in pieces),
    )


def _with_held(
    layers: list[Layer], scene: Scene, soul: Loaded, other_project: Loaded | None
) -> list[Layer]:
    """A session elsewhere says nothing about this project's file, which is then not pending."""
    if not (frozen := scene.frozen).is_known:
        return layers
    context = other_project.sent if other_project else frozen.context
    held_soul = "" if _is_built_in(scene, soul) else frozen.soul
    held = (
        (frozen.block(PAD_TITLE),),
        (held_soul, context, frozen.block(PROFILE_TITLE)),
        (frozen.index,),
    )
    return [replace(x, held=own, reloads=_RELOADS) for x, own in zip(layers, held, strict=True)]


def _is_built_in(scene: Scene, soul: Loaded) -> bool:
    """Without a SOUL.md, Hermes sends an identity of its own."""
    return not soul.sent and len(scene.frozen.soul) in (0, _OWN_SOUL_CHARACTERS)


def _telemetry(
    scene: Scene, records: Records, library: Layer, soul: Loaded, window: int | None
) -> Telemetry:
    rest, activity = scene.frozen.rest(), records.activity
    guess = _PROMPT_TOKENS + _INDEX_PREAMBLE_TOKENS * bool(library.text)
    fixed = [
        Fixed("system prompt", rest, 0 if rest else guess),
        Fixed("tool definitions", guessed_tokens=_TOOL_TOKENS),
        *[Fixed("built-in identity", guessed_tokens=_OWN_SOUL_TOKENS)] * (not soul.sent),
    ]
    install = scene.install
    known = Telemetry(
        install.version, install.notice, tuple(fixed), window or ASSUMED_WINDOW, not window
    )
    if activity is None:
        return known
    read = activity.skills_read
    times = ((x.key, read.get(x.title) or read.get(x.path.parent.name)) for x in library.entries)
    reads = {key: time for key, time in times if time}
    return replace(known, reads=reads, calls=activity.calls, misses_calls=activity.is_partial)
