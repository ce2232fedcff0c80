"""The pad and the identity: the workspace's files as each turn's prompt has them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.quick import dataclass
from ...model.snapshot import Document, Layer
from ...model.visible import counted
from ..assembly import Assembly, document
from ..files import File, dig
from .annotations import form_for
from .budget import Offer, Share, share_out
from .home import Home
from .projects import TAG, project_key
from .sessions import Sessions
from .settings import Settings
from .sources import Source
from .versions import FILE_UNITS, MEMORY, TOTAL_UNITS, USER, USER_UNITS, Version

_ONCE = "It is sent only on the first turn of a session, and after a compaction."
_OWN_HARNESS = ("openclaw", "pi")


@dataclass(frozen=True)
class _Part:
    source: Source
    file: File | None
    share: Share | None

    @property
    def is_loaded(self) -> bool:
        return self.file is not None and not self.source.obstacle


def loaded_layers(
    assembly: Assembly,
    home: Home,
    settings: Settings,
    version: Version,
    sessions: Sessions,
    found: Sequence[Source],
) -> tuple[Layer, Layer]:
    files = {source: _take(assembly, home, source) for source in found}
    offers = filter(None, (_offer(*pair, home, settings) for pair in files.items()))
    each = settings.limit(home.id, "bootstrapMaxChars", FILE_UNITS)
    total = settings.limit(home.id, "bootstrapTotalMaxChars", TOTAL_UNITS)
    shares = {share.path: share for share in share_out([*offers], each, total, version)}
    parts = [_Part(source, file, shares.get(source.path)) for source, file in files.items()]
    counting = frozenset(part.source.path for part in parts if part.is_loaded)
    wanted = sum(share.wanted for share in shares.values())
    limits = [Limit("total limit", wanted, total, Unit.UTF16, paths=counting)] * bool(counting)
    is_once = settings.of_agent(home.id, "contextInjection") == "continuation-skip"

    def layer(level: Level) -> Layer:
        own = [part for part in parts if _level_of(part.source.path, home) is level]
        doubts = [*_doubts(own, home, settings, version), *_other_harness(sessions)]
        remark = " ".join([*doubts, *[_ONCE] * is_once])
        return replace(_layer(level, home, own, limits), remark=remark, is_estimate=bool(doubts))

    return layer(Level.PAD), layer(Level.IDENTITY)


def _level_of(path: Path, home: Home) -> Level:
    is_pad = path.parent == home.workspace and path.name.lower() == MEMORY.lower()
    return Level.PAD if is_pad else Level.IDENTITY


def _take(assembly: Assembly, home: Home, source: Source) -> File | None:
    path = source.path
    file = assembly.take(path, borrowed=path.parent != home.workspace, form=form_for(path))
    if file and source.remedy:
        assembly.reading.unloadable(path, f"not loaded: {source.obstacle}", source.remedy)
    if source.trust.warning:
        assembly.reading.report(path, source.trust.warning)
    return file


def _offer(source: Source, file: File | None, home: Home, settings: Settings) -> Offer | None:
    if file and not source.obstacle:
        project = project_key(home, settings) if file.derive(_has_tags) else ""
        return Offer(source.path, file.text, project)
    if source.stand_in or source.is_expected:
        return Offer(source.path, source.stand_in or None)
    return None


def _has_tags(file: File) -> bool:
    return bool(TAG.search(file.text))


def _doubts(parts: list[_Part], home: Home, settings: Settings, version: Version) -> Iterator[str]:
    """What had to be assumed, where it makes a difference to these files."""
    shares = [part.share for part in parts if part.share and part.is_loaded]
    is_capped = any(s.path.name == USER and s.cap == USER_UNITS < s.size for s in shares)
    if version.sign and any(share.path != home.pad for share in shares):
        yield f"No version is on record. With {version.sign} here, it is metered as 2026.7."
    elif is_capped and not version.name:
        yield f"No version is on record. Before 2026.8, {USER} had no limit of its own."
    absent = ", ".join(p.source.path.name for p in parts if p.share and not p.file)
    if absent and settings.of_agent(home.id, "skipBootstrap") is not True:
        yield f"Missing: {absent}. OpenClaw sends a marker, or first writes its template."


def _other_harness(sessions: Sessions) -> Iterator[str]:
    entry = sessions.current.entry if sessions.current else {}
    if (name := dig(entry, "agentHarnessId", expect=str)) and name not in _OWN_HARNESS:
        yield f"Its last session ran in the {name[:30]} harness, which may send other text."


def _layer(level: Level, home: Home, parts: list[_Part], limits: list[Limit]) -> Layer:
    shares = [part.share for part in parts if part.share]
    own = [part.share for part in parts if part.share and part.is_loaded]
    return Layer(
        level,
        "\n\n".join(share.sent for share in own if share.sent),
        wrapped=tuple(f"## {s.path}\n{s.sent}".rstrip("\n") for s in shares if s.sent is not None),
        stored=tuple(part.file.stored_text for part in parts if part.file),
        cut="\n".join(share.cut.dropped for share in own if share.cut),
        documents=tuple(_document(part, part.file) for part in parts if part.file),
        limits=(*(_limit(share, home.workspace) for share in own), *limits),
        reloads="its next turn",
    )


def _limit(share: Share, workspace: Path) -> Limit:
    name = share.path.relative_to(workspace) if share.path.is_relative_to(workspace) else share.path
    return Limit(f"{name} limit", share.size, share.cap, Unit.UTF16, paths=frozenset([share.path]))


def _document(part: _Part, file: File) -> Document:
    whole = document(file, form_for(file.path))
    if part.share is None or not part.is_loaded:
        return replace(whole, loaded=False, remark=f"not loaded: {part.source.obstacle}")
    scoped = counted(part.share.scoped, "entry", "entries")
    remark = f"{scoped} not sent: tagged for another project" * bool(part.share.scoped)
    return replace(whole, cut=part.share.cut, remark=remark, caution=part.source.trust.caution)
