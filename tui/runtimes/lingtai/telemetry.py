"""What the kernel records about itself: the fixed cost, reads of entries, and calls per day."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from ...model.layers import Level
from ...model.snapshot import Layer
from ...model.telemetry import Fixed, Telemetry
from ...places import Places
from ..logs import Digest, moment
from ..reading import Reading
from .activity import context_figure, window
from .events import Events
from .held import Held, catalog_sections
from .layout import Layout
from .limits import in_language
from .profile import Profile
from .prompt import Prompt, heading

#: The ledger also bills the soul, daemons and summaries, which have prompts of their own.
_CONVERSATION = (None, "main", "tc_wake", "heal", "notification_sync", "retroactive_compaction")


class CallDigest(Digest[Mapping[date, int]]):
    landmarks = Digest.marks

    def __init__(self) -> None:
        self._calls: Counter[date] = Counter()

    def add(self, record: dict[str, Any]) -> None:
        is_own = record.get("source") in _CONVERSATION and not record.get("em_id")
        if is_own and (time := moment(record.get("ts"))):
            self._calls[date.fromtimestamp(time)] += 1

    def result(self) -> Mapping[date, int]:
        return dict(self._calls)


def read_telemetry(
    reading: Reading,
    layout: Layout,
    profile: Profile,
    fixed_prompt: Fixed,
    reads: Mapping[str, float],
) -> Telemetry:
    size, is_assumed = window(reading, layout, profile)
    tools = context_figure(reading, layout, "tools_tokens") or profile.release.tool_tokens
    return Telemetry(
        version=profile.kernel.version,
        notice=profile.kernel.notice,
        fixed=(fixed_prompt, Fixed("Tool definitions", guessed_tokens=tools)),
        window=size,
        window_is_assumed=is_assumed,
        reads=reads if reading.exists(layout.events) else None,
        calls=reading.follow(layout.token_ledger, CallDigest),
    )


def fixed_prompt(profile: Profile, prompt: Prompt | None, held: Held) -> Fixed:
    """The prompt less the memory in it. The headings stay, since no layer counts them."""
    name, release = "System prompt", profile.release
    if prompt is None:
        guess = in_language(release.prompt_tokens, profile.settings.language)
        return Fixed(name, guessed_tokens=guess)
    sections = catalog_sections(profile) | {Level.PAD: release.pad_section}
    if not release.identity_in_covenant:
        sections[Level.IDENTITY] = "character"
    text = "\n\n" + prompt.text
    for level, memory in held.items():
        if level in sections:
            before, after = heading(sections[level]), ""
        else:
            before, after = "\n", "\n\n## "
        start, found, rest = text.rpartition(before + memory + after)
        text = start + before + after + rest if found else text
    return Fixed(name, text[2:])


def last_reads(
    layout: Layout, places: Places, events: Events, layers: Iterable[Layer]
) -> dict[str, float]:
    """By each entry's key."""
    opened: dict[str, float] = {}
    for spelt, time in events.opened.items():
        path = os.path.normpath(layout.real_home / places.expand(spelt))
        opened[path] = max(time, opened.get(path, 0))
    reads, codex = {}, layout.codex
    on_record = layers if opened or events.viewed else ()
    for entry in (entry for layer in on_record for entry in layer.entries):
        if entry.path == codex:
            last = events.viewed.get(entry.key)
        else:
            last = opened.get(os.path.normpath(layout.as_sent(entry.path))) if opened else None
        if last:
            reads[entry.key] = last
    return reads
