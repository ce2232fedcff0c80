"""Making links follow an entry that was merged into another."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from ..model.layers import Level
from .draft import Draft


def follow_links(
    draft: Draft, might_link: re.Pattern[str], rewrite_in: Callable[[Path], Callable[[str], str]]
) -> None:
    """Apply `rewrite_in(file)` to each of the memory's Markdown files that `might_link` is in."""
    for path in _own_markdown(draft):
        file = draft.reading.file(path)
        if file is None or not file.is_utf8 or not might_link.search(file.text):
            continue
        rewrite = rewrite_in(path)
        if (text := rewrite(file.text)) != file.text:
            draft.write(path, text)
            draft.relinks.append(rewrite)


def _own_markdown(draft: Draft) -> Iterable[Path]:
    snapshot = draft.snapshot
    paths = [document.path for _, document in snapshot.documents() if document.curated]
    paths += (entry.path for entry in snapshot[Level.CODEX].entries if not entry.fixed)
    return dict.fromkeys(path for path in paths if path.suffix.lower() == ".md")
