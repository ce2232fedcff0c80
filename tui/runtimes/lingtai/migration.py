"""The knowledge entries that the next start will make of an older release's JSON store."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...model.blocks import BOM
from ...model.quick import dataclass
from ..files import File, dig
from ..reading import Reading
from .codex_json import NO_ENTRIES, OPENS_WITH_MARK
from .layout import KNOWLEDGE_MARKER, Layout
from .limits import MIGRATED_NAME_LENGTH
from .text import encodable


@dataclass(frozen=True, slots=True)
class _Record:
    legacy_id: str
    title: str
    fields_and_body: str


def stores(layout: Layout) -> tuple[Path, ...]:
    return layout.knowledge / "knowledge.json", layout.codex


def migrated(reading: Reading, layout: Layout, sources: list[File]) -> Iterator[tuple[File, File]]:
    """Each entry's file as it will be written, with the store that it comes from."""
    taken, attempts = set(reading.listing(layout.knowledge)), Counter[str]()
    for store in sources:
        for record in store.derive(_records):
            name = _free_name(record, taken, attempts)
            taken.add(name)
            text = f"---\nname: {json.dumps(name)}\n{record.fields_and_body}"
            yield File(layout.knowledge / name / KNOWLEDGE_MARKER, text.encode()), store


def flaw(store: File) -> str:
    if store.text.startswith(BOM):
        return OPENS_WITH_MARK
    if store.json is None:
        return store.json_flaw
    return NO_ENTRIES if dig(store.json, "entries", expect=list) is None else ""


def _records(store: File) -> list[_Record]:
    listed = None if flaw(store) else dig(store.json, "entries", expect=list)
    return [_record(raw, n) for n, raw in enumerate(listed or [], 1) if isinstance(raw, dict)]


def _record(raw: dict[str, object], number: int) -> _Record:
    content = raw.get("content")
    title = str(raw.get("title") or content or f"Entry {number}").strip()
    summary = str(raw.get("summary") or title or content or "Migrated knowledge entry").strip()
    # The title is in the front matter too, where a character that YAML refuses hides the entry.
    fields = {"description": summary, "title": title}
    header = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items())
    return _Record(str(raw.get("id") or number), title, encodable(f"{header}---\n{content or ''}"))


def _free_name(record: _Record, taken: set[str], attempts: Counter[str]) -> str:
    suffix = _slug(record.legacy_id) or "entry"
    name = _slug(record.title) or suffix
    stem = f"{name}-{suffix}"
    while name in taken:
        attempts[stem] += 1
        name = f"{stem}-{attempts[stem]}" if attempts[stem] > 1 else stem
    return name


def _slug(text: str) -> str:
    dashed = re.sub(r"[^a-z0-9._-]+", "-", text.strip().lower()).strip(".-_")
    return dashed[:MIGRATED_NAME_LENGTH].strip(".-_")
