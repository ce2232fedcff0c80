"""Layer 0: the conversation, its size by the provider's count, and the molts behind it."""

import re
from dataclasses import replace
from functools import partial

from ...model.patterns import lazy
from ...model.present import json_field, resting_on
from ...model.snapshot import Item, Layer
from ...model.visible import counted
from .. import front_matter, turns
from ..files import File, dig
from ..logs import moment
from ..reading import Reading
from .chat import read_chat
from .events import KEPT_MOLTS, Events, Molt
from .layout import Layout
from .profile import Profile

_SUMMARY_NAME = lazy(r"molt_(\d{1,9})_\d+\.md")
_CONTEXT_FIGURES = ("total_tokens", "window_size", "tools_tokens")


def conversation_layer(reading: Reading, layout: Layout, profile: Profile, events: Events) -> Layer:
    file = reading.file(layout.chat, tail=True)
    chat = file.derive(read_chat) if file else None
    is_estimate = _usage(reading, layout).get("estimated")
    size, is_assumed = window(reading, layout, profile)
    release, own = profile.release, profile.settings.molt_pressure
    share = own if own and release.molt_pressure_can_be_set else release.molt_pressure
    molts = _molts(reading, layout, profile, events, chat.carried_summary if chat else "")
    return turns.conversation(
        chat.turns if chat else [],
        reported=None if is_estimate else context_figure(reading, layout, "total_tokens"),
        window=size,
        remark=f"{counted(max(profile.settings.molts, len(molts)), 'molt')} so far.",
        molts=molts,
        threshold=("molt", round(size * share)),
        is_assumed=is_assumed,
    )


def context_figure(reading: Reading, layout: Layout, name: str) -> int | None:
    return turns.token_count(_usage(reading, layout).get(name))


def window(reading: Reading, layout: Layout, profile: Profile) -> tuple[int, bool]:
    """Its size, and whether that is only the kernel's default."""
    known = context_figure(reading, layout, "window_size") or turns.token_count(
        profile.settings.window
    )
    return known or profile.release.default_window, known is None


def _usage(reading: Reading, layout: Layout) -> dict[str, object]:
    tokens = partial(json_field, str(layout.status), "tokens")
    return resting_on(tokens, lambda: reading.fact(layout.status, _figures)) or {}


def _figures(status: File) -> dict[str, object]:
    """A running kernel rewrites the file every second, with a new uptime."""
    tokens = dig(status.json, "tokens", expect=dict) or {}
    context = dig(tokens, "context", expect=dict) or {}
    figures = {name: context.get(name) for name in _CONTEXT_FIGURES}
    return figures | {"estimated": tokens.get("estimated") is True}


def _molts(
    reading: Reading, layout: Layout, profile: Profile, events: Events, carried: str
) -> list[Item]:
    """The log, the saved summaries and the conversation's opening each know a part."""
    molts = dict(events.molts)
    names = filter(None, map(_SUMMARY_NAME.fullmatch, reading.listing(layout.molt_summaries)))
    for number, name in sorted((int(found[1]), found[0]) for found in names)[-KEPT_MOLTS:]:
        if file := reading.file(layout.molt_summaries / name):
            saved = file.derive(_saved_molt)
            molts[number] = replace(molts.get(number, saved), summary=saved.summary)
    if carried:
        last = max(profile.settings.molts, *molts, 1)
        molts[last] = replace(molts.get(last, Molt()), summary=carried)
    return [
        turns.molt(f"molt {number}", molt.summary, molt.time, molt.before, molt.after)
        for number, molt in sorted(molts.items())
    ]


def _saved_molt(file: File) -> Molt:
    header, summary = front_matter.split(file.meant.lf_text)
    fields = front_matter.key_values(header)
    counts = (fields.get(f"{end}_tokens", "") for end in ("before", "after"))
    before, after = (int(text) if re.fullmatch(r"\d{1,12}", text) else None for text in counts)
    return Molt(moment(fields.get("created_at")), before, after, summary)
