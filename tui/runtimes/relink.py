"""Making links follow an entry that was merged into another, or moved."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ..model.links import LINK, WIKI_LINK, escape_target, target_of
from ..model.paths import real_path, relative, resolve_link
from .draft import Draft
from .pad_links import NAME_END, alias

Rewrite = Callable[[str], str]


def follow_links(
    draft: Draft, might_link: re.Pattern[str], rewrite_in: Callable[[Path], Rewrite]
) -> None:
    """Apply `rewrite_in(file)` to each of the memory's Markdown files that `might_link` is in."""
    for path in _holders(draft, might_link):
        rewrite, old = rewrite_in(path), draft.text(path)
        if (text := rewrite(old)) != old:
            draft.write(path, text)
            draft.relinks.append(rewrite)


def redirect(draft: Draft, gone: Mapping[Path, Sequence[str]], new: Path, name: str = "") -> None:
    """Lead to `new` what led to a file in `gone`, or to one of its names if `new` has a name."""
    agent = draft.snapshot.agent
    aliases = {alias(known) for names in gone.values() for known in names if name} - {""}
    endings = "|".join(sorted({re.escape(path.name) for path in gone}))
    bare = re.compile(rf"(?<![\w./~-])(?:[\w./~-]{{0,300}}/)?(?:{endings}){NAME_END}", re.ASCII)
    # Any part of a name will do, to pass over the files that can't hold it.
    parts = {max(alias(known).split("-"), key=len) for names in gone.values() for known in names}
    hints = "|".join(part if part.isascii() else f"{part}|%" for part in sorted(parts))

    def rewrite_in(holder: Path) -> Rewrite:
        def respelt(target: str) -> str | None:
            """Agents write a path from the file, from the memory's folder or from the project."""
            if target.startswith("~/") and Path(os.path.expanduser(target)) in gone:
                return f"~/{relative(new, Path(os.path.expanduser('~')))}"
            for base in (holder.parent, agent.home, agent.project):
                if (path := resolve_link(base, target)) in gone:
                    return new.as_posix() if Path(target).is_absolute() else relative(new, base)
                if path in draft.snapshot.files:
                    break
            return None

        def link(found: re.Match[str]) -> str:
            if (target := respelt(target_of(found))) is None:
                return found[0]
            _, mark, fragment = (found["spaced"] or found["plain"]).partition("#")
            return f"[{found['label']}]({escape_target(target)}{mark}{fragment})"

        def wiki_link(found: re.Match[str]) -> str:
            is_gone = alias(found["name"]) in aliases
            return f"[[{name}{found['rest'] or ''}]]" if is_gone else found[0]

        def rewrite(text: str) -> str:
            text = bare.sub(lambda found: respelt(found[0]) or found[0], LINK.sub(link, text))
            return WIKI_LINK.sub(wiki_link, text)

        return rewrite

    follow_links(draft, re.compile(hints, re.IGNORECASE), rewrite_in)


def _holders(draft: Draft, might_link: re.Pattern[str]) -> Iterator[Path]:
    """Skills, journals and pinned notes too, but no file that the memory only leads to."""
    snapshot = draft.snapshot
    curated = {document.path for _, document in snapshot.documents() if document.curated}
    for path in dict.fromkeys([*snapshot.files, *draft.reading.written]):
        file = draft.reading.file(path)
        if file is None or not might_link.search(file.text) or path.suffix.lower() != ".md":
            continue
        is_own = not file.is_link and snapshot.bounds.holds(path, real_path(path))
        if file.is_utf8 and (path in curated or (is_own and path.stem.lower() != "readme")):
            yield path
