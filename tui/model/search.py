"""Finding words in the text of every layer."""

import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from .layers import Level
from .masking.secrets import masked
from .progress import pulse
from .quick import dataclass
from .snapshot import Layer, Snapshot

_BEFORE, _AFTER = 24, 200
_BATCH = 64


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


class _Text(NamedTuple):
    layer: Layer
    text: str
    key: str
    place: str
    path: Path | None = None
    first_line: int | None = None


class Finder:
    """For many searches of one snapshot, by one thread at a time. Each text is folded once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._agent = snapshot.agent.key
        self._unread = _texts(snapshot)
        self._texts: list[_Text] = []
        self._folded: list[str] = []

    def search(self, query: str) -> Iterator[Hit]:
        """Each block, entry and item that holds all the words, in any case. Memory comes first."""
        if not (words := query.split()):
            return
        patterns = [re.compile(re.escape(word), re.IGNORECASE) for word in words]
        phrase = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
        for layer, raw, key, place, path, first_line in self._likely(words):
            pulse()
            # A secret is neither found nor cut into a snippet. Few texts get as far as masking.
            if not _holds(raw, patterns) or not _holds(text := masked(raw), patterns):
                continue
            match = phrase.search(text) or patterns[0].search(text, _best_line(text, patterns))
            assert match
            line = first_line and first_line + text.count("\n", 0, match.start())
            cuts = (doc.cut for doc in layer.documents if doc.path == path and doc.cut)
            yield Hit(
                self._agent,
                layer.level,
                key,
                f"{place}:{line}" if line else place,
                path,
                line,
                _snippet(match),
                is_cut=any(cut.drops(line or 0) for cut in cuts),
            )

    def _likely(self, words: list[str]) -> Iterator[_Text]:
        """A plain search of folded text is many times faster than a pattern that ignores case."""
        wanted = sorted(map(_fold, words), key=len, reverse=True)
        for start in count(0, _BATCH):
            pulse()
            if start == len(self._texts):
                self._texts += islice(self._unread, _BATCH)
                self._folded += (_fold(each.text) for each in self._texts[start:])
            if not (numbers := list(range(start, min(start + _BATCH, len(self._texts))))):
                return
            for word in wanted:
                numbers = [number for number in numbers if word in self._folded[number]]
            yield from (self._texts[number] for number in numbers)


def search(snapshot: Snapshot, query: str) -> Iterator[Hit]:
    return Finder(snapshot).search(query)


def _fold(text: str) -> str:
    """What a pattern takes for one letter is one here too, Turkish i's included."""
    return text.casefold().replace("\u0131", "i").replace("\u0307", "")


def _texts(snapshot: Snapshot) -> Iterator[_Text]:
    for layer in (*snapshot.layers[Level.PAD :], snapshot[Level.CONVERSATION]):
        for document in layer.documents:
            name = snapshot.agent.label(document.path)
            yield from (_Text(layer, b.text, b.id, name, b.path, b.line) for b in document.blocks)
        for entry in layer.entries:
            text = f"{entry.block.text}\n{entry.title}"
            yield _Text(layer, text, entry.key, entry.title, entry.path)
        for item in layer.items:
            yield _Text(layer, f"{item.text}\n{item.label}", item.key, item.kind.value)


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
