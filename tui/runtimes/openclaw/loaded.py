"""The pad and the identity: the workspace's files as each turn's prompt has them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.snapshot import Document, Layer
from ...model.visible import counted
from ..assembly import Assembly, document
from ..files import File
from .annotations import form_for
from .budget import Offer, Share, share_out
from .home import Home
from .settings import Settings
from .sources import Source
from .versions import FILE_UNITS, TOTAL_UNITS, Version


@dataclass(frozen=True)
class _Part:
    source: Source
    file: File | None
    share: Share | None

    @property
    def is_loaded(self) -> bool:
        return self.file is not None and not self.source.obstacle


def loaded_layers(
    assembly: Assembly, home: Home, settings: Settings, version: Version, found: Sequence[Source]
) -> tuple[Layer, Layer]:
    files = {source: _take(assembly, home, source) for source in found}
    offers = [offer for source, file in files.items() if (offer := _offer(source, file))]
    each = settings.limit(home.id, "bootstrapMaxChars", FILE_UNITS)
    total = settings.limit(home.id, "bootstrapTotalMaxChars", TOTAL_UNITS)
    shares = {share.path: share for share in share_out(offers, each, total, version)}
    parts = [_Part(source, file, shares.get(source.path)) for source, file in files.items()]
    counting = frozenset(part.source.path for part in parts if part.is_loaded)
    wanted = sum(share.wanted for share in shares.values())
    limits = [Limit("total limit", wanted, total, Unit.UTF16, paths=counting)] * bool(counting)
    remarks = [version.remark]
    if settings.of_agent(home.id, "contextInjection") == "continuation-skip":
        remarks.append("It is sent only on the first turn of a session, and after a compaction.")
    pad = [part for part in parts if part.source.path == home.pad]
    others = [part for part in parts if part.source.path != home.pad]
    absent = [p.source.path.name for p in others if p.share and not p.file]
    told = f"Missing, as the agent is told: {', '.join(absent)}." * bool(absent)
    private = "Groups, channels, subagents and scheduled runs don't get it." * bool(pad[0].file)
    return (
        _layer(Level.PAD, home, pad, limits, [*remarks, private]),
        _layer(Level.IDENTITY, home, others, limits, [*remarks, told]),
    )


def _take(assembly: Assembly, home: Home, source: Source) -> File | None:
    path = source.path
    file = assembly.take(path, borrowed=path.parent != home.workspace, form=form_for(path))
    if file and source.remedy:
        assembly.reading.unloadable(path, f"not loaded: {source.obstacle}", source.remedy)
    return file


def _offer(source: Source, file: File | None) -> Offer | None:
    if file and not source.obstacle:
        return Offer(source.path, file.text)
    if source.stand_in or source.is_expected:
        return Offer(source.path, source.stand_in or None)
    return None


def _layer(
    level: Level, home: Home, parts: list[_Part], limits: list[Limit], remarks: list[str]
) -> Layer:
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
        remark=" ".join(filter(None, remarks)),
        reloads="its next turn",
    )


def _limit(share: Share, workspace: Path) -> Limit:
    name = share.path.relative_to(workspace) if share.path.is_relative_to(workspace) else share.path
    return Limit(f"{name} limit", share.size, share.cap, Unit.UTF16, paths=frozenset([share.path]))


def _document(part: _Part, file: File) -> Document:
    whole = document(file, form_for(file.path))
    if part.share is None or not part.is_loaded:
        return replace(whole, loaded=False, remark=f"not loaded: {part.source.obstacle}")
    scoped = counted(part.share.scoped, "tagged entry", "tagged entries")
    remark = f"{scoped} sent only in the project named" * bool(part.share.scoped)
    return replace(whole, cut=part.share.cut, remark=remark)
