"""Making links follow an entry that was merged into another."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..model.layers import Level
from .draft import Draft


def follow_links(draft: Draft, rewrite_in: Callable[[Path], Callable[[str], str]]) -> None:
    """Apply `rewrite_in(file)` to each Markdown file of the pad, the identity and the codex."""
    for path in _own_markdown(draft):
        file = draft.reading.file(path)
        if file is None or not file.is_utf8:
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
