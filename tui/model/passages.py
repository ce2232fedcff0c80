"""Passages of the conversation that a person sends to the P6 queue, to outlive a molt."""

from collections.abc import Iterator
from pathlib import Path

from .blocks import Block, Kind, digest, normalise, parse, unwrapped
from .errors import UsageError
from .patterns import lazy
from .snapshot import Item, ItemKind, Layer
from .text.lines import to_lf

LONGEST_PASSAGE = 10_000
_SPEAKER = lazy(r"\w+: ")


def spoken(item: Item) -> str:
    """A turn's text without its speaker."""
    speaker = _SPEAKER.match(item.text) if item.kind is ItemKind.TURN else None
    return item.text[speaker.end() :] if speaker else item.text


def passage(text: str, pad: Path) -> Block:
    text = to_lf(text).strip().encode("utf-8", "replace").decode()
    if not 0 < len(text) <= LONGEST_PASSAGE or "\0" in text:
        raise UsageError(
            f"A passage must be text of 1 to {LONGEST_PASSAGE:,} characters.", "Pick a part of it."
        )
    block_id = digest(Kind.PASSAGE, pad, unwrapped(text))
    return Block(block_id, pad, Kind.PASSAGE, text, headings=("From the conversation",))


def paragraphs_with(conversation: Layer, words: str) -> Iterator[str]:
    """The newest first."""
    wanted = normalise(words).casefold()
    for item in conversation.items:
        if wanted and wanted in normalise(item.text).casefold():
            blocks = parse(spoken(item))
            yield from (b.text for b in blocks if wanted in normalise(b.text).casefold())
