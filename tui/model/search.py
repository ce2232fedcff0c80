"""Finding words in the text of every layer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .layers import Level
from .masking.secrets import masked
from .snapshot import Layer, Snapshot

_BEFORE, _AFTER = 24, 200


@dataclass(frozen=True, slots=True)
class Hit:
    agent: str
    """The agent's key."""
    level: Level
    key: str
    """The id of the block, or the key of the entry or the item."""
    place: str
    path: Path | None
    line: int | None
    snippet: tuple[str, str, str]
    """The first match, between what comes before and after it."""
    is_cut: bool = False


def search(snapshot: Snapshot, query: str) -> Iterator[Hit]:
    """Each block, entry and item that holds all the words, in any case. Memory comes first."""
    words = query.split()
    patterns = [re.compile(re.escape(word), re.IGNORECASE) for word in words]
    phrase = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
    for layer in (*snapshot.layers[Level.PAD :], snapshot[Level.CONVERSATION]) if words else ():
        for text, key, place, path, first_line in _texts(snapshot, layer):
            # A secret is neither found nor cut into a snippet. Few texts get as far as masking.
            if not _holds(text, patterns) or not _holds(text := masked(text), patterns):
                continue
            match = phrase.search(text) or patterns[0].search(text, _best_line(text, patterns))
            assert match
            line = first_line and first_line + text.count("\n", 0, match.start())
            cuts = (doc.cut for doc in layer.documents if doc.path == path and doc.cut)
            yield Hit(
                snapshot.agent.key,
                layer.level,
                key,
                f"{place}:{line}" if line else place,
                path,
                line,
                _snippet(match),
                is_cut=any(cut.drops(line or 0) for cut in cuts),
            )


def _texts(
    snapshot: Snapshot, layer: Layer
) -> Iterator[tuple[str, str, str, Path | None, int | None]]:
    for document in layer.documents:
        name = snapshot.agent.label(document.path)
        yield from ((b.text, b.id, name, b.path, b.line) for b in document.blocks)
    for entry in layer.entries:
        yield f"{entry.block.text}\n{entry.title}", entry.key, entry.title, entry.path, None
    for item in layer.items:
        yield f"{item.text}\n{item.label}", item.key, item.kind.value, None, None


def _holds(text: str, patterns: list[re.Pattern[str]]) -> bool:
    return all(pattern.search(text) for pattern in patterns)


def _best_line(text: str, patterns: list[re.Pattern[str]]) -> int:
    """Where the first line that holds every word starts, or 0."""
    lines = (line for line in re.finditer(".+", text) if _holds(line[0], patterns))
    return next((line.start() for line in lines), 0)


def _snippet(match: re.Match[str]) -> tuple[str, str, str]:
    text, (start, end) = match.string, match.span()
    line_start = text.rfind("\n", 0, start) + 1
    before = text[max(line_start, start - _BEFORE) : start].lstrip()
    after = text[end : end + _AFTER].partition("\n")[0]
    return "…" * (start - line_start > _BEFORE) + before, " ".join(match[0].split()), after
