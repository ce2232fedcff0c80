"""Sharing out the total among a workspace's files, and the form in which each is then sent."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ...model.cut import Cut
from ...model.patterns import lazy
from ...model.quick import dataclass
from .middle import shorten
from .projects import for_project
from .units import SPACE, first, from_units, to_units
from .versions import MEMORY, USER, USER_UNITS, Version

#: With less than this left of the total, no further file is loaded.
_LEAST_UNITS = 64
# An old template quoted the heartbeat's prompt, which the runtime takes out again.
_HEARTBEAT_PROMPT = lazy(
    r"Default heartbeat prompt:\r?\n`(?:Read HEARTBEAT\.md if it exists|Follow the heartbeat"
    r" monitor scratch)[^`\r\n]*HEARTBEAT_OK\.`"
)


@dataclass(frozen=True, slots=True)
class Offer:
    path: Path
    text: str | None
    """None for a missing file, of which the agent is told."""
    project: str = ""
    """The one whose tagged entries are sent."""


@dataclass(frozen=True, slots=True)
class Share:
    path: Path
    size: int
    """Of the file, in UTF-16 units."""
    cap: int
    wanted: int
    """What it would take of the total, if that had room."""
    sent: str | None
    """None if the prompt has no section for it."""
    cut: Cut | None = None
    scoped: int = 0
    """Entries that count against the limits, but are sent only in another project."""


def share_out(offers: Sequence[Offer], each: int, total: int, version: Version) -> Iterator[Share]:
    left = total
    for offer in offers:
        is_capped = offer.path.name == USER and not version.is_earlier
        cap = min(each, USER_UNITS) if is_capped else each
        share, spent = _share(offer, cap, left, total, version)
        left -= spent
        yield share


@lru_cache(maxsize=32)  # A trim plan reads the same files many times over.
def _share(offer: Offer, cap: int, left: int, total: int, version: Version) -> tuple[Share, int]:
    path, by_total = offer.path, f"{total:,}-unit total for all files"
    if offer.text is None:
        note = to_units(f"[MISSING] Expected at: {path}")
        sent = note if len(note) <= left else first(note, left - (left > 3)) + "…" * (left > 3)
        return Share(path, len(note), len(note), len(note), from_units(sent) or None), len(sent)
    text = offer.text.rstrip(SPACE)
    units = sent = to_units(text)
    if left < _LEAST_UNITS:
        whole = Cut(0, by_total, dropped=text) if text else None
        return Share(path, len(units), cap, min(len(units), cap), None, whole), left
    cut = None
    if len(units) > min(cap, left):
        shortened = shorten(units, path.name, min(cap, left), version.frames_digest)
        sent, cut = shortened.sent, shortened.cut(by_total if left < cap else f"{cap:,}-unit limit")
    wanted = min(len(units), cap) if left < cap else len(sent)
    text, scoped = from_units(sent), 0
    if path.name in (MEMORY, USER) and not version.is_earlier:
        text, scoped = for_project(text, offer.project)
    text = re.sub(r"\n{3,}", "\n\n", _HEARTBEAT_PROMPT.sub("", text))
    # Only now, so a CR counts against the limits. A line end follows the text.
    text = text.removesuffix("\r").replace("\r\n", "\n")
    return Share(path, len(units), cap, wanted, text if sent else None, cut, scoped), len(sent)
