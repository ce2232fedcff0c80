"""Making links follow an entry that was merged into another, or moved."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from ..model.paths import real_path, relative, resolve_link
from ..model.patterns import lazy
from ..model.progress import paced
from ..model.text.links import LINK, WIKI_LINK, escape_target, target_of
from .draft import Draft
from .files import File
from .pad_links import NAME_END, alias

Rewrite = Callable[[str], str]
_ANY_LINK = lazy(r"\.[mM][dD]|\[\[")


def follow_links(
    draft: Draft, might_link: Callable[[File], object], rewrite_in: Callable[[Path], Rewrite]
) -> None:
    """Apply `rewrite_in(file)` to each of the memory's Markdown files that `might_link`."""
    for path in _holders(draft, might_link):
        rewrite, old = rewrite_in(path), draft.text(path)
        if (text := rewrite(old)) != old:
            draft.write(path, text)
            draft.relinks.append(rewrite)


def redirect(draft: Draft, gone: Mapping[Path, Sequence[str]], new: Path, name: str = "") -> None:
    """Lead to `new` what led to a file in `gone`, or to one of its names if `new` has a name."""
    agent, files = draft.snapshot.agent, draft.snapshot.files
    aliases = {alias(known) for own in gone.values() for known in own if name} - {""}
    endings = "|".join(sorted({re.escape(path.name) for path in gone}))
    bare = re.compile(rf"(?<![\w./~-])(?:[\w./~-]{{0,300}}/)?(?:{endings}){NAME_END}", re.ASCII)
    names = re.compile(endings)
    hints = {alias(known) for own in gone.values() for known in own}
    file_names = {path.name for path in gone}

    def might_link(file: File) -> bool:
        if file.path in draft.reading.written:  # To rewrite it costs less than to fold it anew.
            return bool(_ANY_LINK.search(file.text))
        return bool(folded := file.derive(_folded)) and any(hint in folded for hint in hints)

    def rewrite_in(holder: Path) -> Rewrite:
        def respelt(target: str) -> str | None:
            """Agents write a path from the file, from the memory's folder or from the project."""
            if target.rpartition("/")[2] not in file_names:
                return None
            if target.startswith("~/") and Path(os.path.expanduser(target)) in gone:
                return f"~/{relative(new, Path(os.path.expanduser('~')))}"
            for base in (holder.parent, agent.home, agent.project):
                if (path := resolve_link(base, target)) in gone:
                    return new.as_posix() if Path(target).is_absolute() else relative(new, base)
                if path in files:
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

        def rewrite_line(line: str) -> str:
            if not (names.search(line) or "[[" in line or "%" in line):
                return line
            line = bare.sub(lambda found: respelt(found[0]) or found[0], LINK.sub(link, line))
            return WIKI_LINK.sub(wiki_link, line)

        def rewrite(text: str) -> str:
            """No link runs over a line's end, and few lines of an index name these files."""
            return "\n".join(map(rewrite_line, text.split("\n")))

        return rewrite

    follow_links(draft, might_link, rewrite_in)


def _folded(file: File) -> str:
    """Its text as names are compared, if it has any link."""
    return alias(unquote(file.text)) if _ANY_LINK.search(file.text) else ""


def _holders(draft: Draft, might_link: Callable[[File], object]) -> Iterator[Path]:
    """Skills, journals and pinned notes too, but no file that the memory only leads to."""
    snapshot = draft.snapshot
    curated = {document.path for _, document in snapshot.documents() if document.curated}
    new = [path for path in draft.reading.written if path not in snapshot.files]
    for path in paced([*snapshot.files, *new]):
        file = draft.reading.file(path) if str(path)[-3:].lower() == ".md" else None
        if file is None or not might_link(file) or path.suffix.lower() != ".md":
            continue
        is_own = not file.is_link and snapshot.bounds.holds(path, real_path(path))
        if file.is_utf8 and (path in curated or (is_own and path.stem.lower() != "readme")):
            yield path
