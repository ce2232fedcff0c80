"""Layer 6: what was searched for, read and cited. Nothing here is ever fetched."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..model.layers import Level
from ..model.masking.secrets import masked
from ..model.snapshot import Item, ItemKind, Layer
from ..model.telemetry import Visit
from ..model.text.links import urls
from ..model.text.pieces import by_line
from ..model.visible import counted
from .files import File

Citations = dict[str, list[tuple[Path, int]]]


def world_layer(visits: Sequence[Visit], memory: Iterable[File]) -> Layer:
    """`visits` come oldest first. Repeats become one item, and the newest are listed first."""
    citations: Citations = defaultdict(list)
    spelled: dict[str, str] = {}
    for file in memory:
        for url, line in file.derive(_cited):
            citations[_page(url)].append((file.path, line))
            spelled.setdefault(_page(url), url)
    repeats: dict[tuple[str, str], list[Visit]] = defaultdict(list)
    for visit in reversed(visits):
        repeats[visit.query, _page(visit.url)].append(visit)
    items = [_visited(alike, citations) for alike in repeats.values()]
    items += (
        Item(url, _label(url), url, kind=ItemKind.LINK, cited_by=tuple(citations[page]))
        for page, url in spelled.items()
        if ("", page) not in repeats
    )
    return Layer(Level.WORLD, stored=tuple(item.text for item in items), items=tuple(items))


def cites(file: File) -> bool:
    return bool(file.derive(_cited))


def _visited(newest_first: list[Visit], citations: Citations) -> Item:
    """A search counts as cited where one of its hits is."""
    last = newest_first[0]
    pages = dict.fromkeys(map(_page, urls(last.result) if last.query else [last.url]))
    cited_by = tuple(place for page in pages for place in citations.get(page, ()))
    times = f" ({counted(len(newest_first), 'time')})" if len(newest_first) > 1 else ""
    if last.query:
        kind, label, said = ItemKind.SEARCH, last.query, f"Searched for: {last.query}"
    else:
        kind, label, said = ItemKind.PAGE, _label(masked(last.url)), f"Read {last.url}"
    text = f"{said}{times}\n\n{last.result}".strip()
    key = f"{kind}:{last.query or last.url}"
    return Item(key, label, text, kind=kind, time=last.time, cited_by=cited_by)


def _label(url: str) -> str:
    return url.partition("://")[2] or url


def _page(url: str) -> str:
    """The same for two spellings of one page."""
    host, _, rest = _label(url).partition("#")[0].partition("/")
    return f"{host.lower().removeprefix('www.')}/{rest.rstrip('/')}"


def _cited(file: File) -> list[tuple[str, int]]:
    return by_line(file.path, file.stored_text, _urls) if "://" in file.meant.text else []


def _urls(line: str) -> Iterable[str]:
    return urls(_unescaped(line)) if "://" in line else ()


def _unescaped(line: str) -> str:
    """In a JSON file a link can end in an escaped newline or quote."""
    return line.replace("\\", " ")
