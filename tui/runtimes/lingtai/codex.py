"""Layer 3 of the older generation: entries in one `codex.json`, under a cap."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...model.blocks import BOM
from ...model.errors import RefusedError, StaleError
from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.progress import paced
from ...model.snapshot import Entry, Layer, NewEntry
from ...model.text.links import pointer
from ...model.text.pieces import Latest
from ...model.text.splice import join_blocks
from ..assembly import Assembly
from ..files import File
from ..reading import Reading
from .codex_json import EMPTY, CodexText
from .layout import Layout
from .limits import CODEX_OPENING
from .profile import Profile
from .text import NOT_UTF8, STOPS_START, as_harmless, encodable, is_decodable

if TYPE_CHECKING:
    from ..draft import Draft

Record = dict[str, Any]
_STARTS_EMPTY = "The agent starts with no codex at all."
_TEXT_FIELDS = ("summary", "content", "supplementary")
#: By its text, each record of a file's last version as an entry, and its flaw.
_KNOWN: Latest[dict[str, tuple[Entry, str]]] = Latest()


class Codex:
    def __init__(self, layout: Layout) -> None:
        self.path = layout.codex

    def read(self, assembly: Assembly, profile: Profile) -> Layer:
        file = assembly.take(self.path)
        entries, flaws = file.derive(read_entries) if file else ([], [])
        if file and not is_decodable(file):
            assembly.misread(self.path, _STARTS_EMPTY)
            return _undecodable(file, profile)
        footer = profile.release.codex_footer
        is_sent = bool(footer) and profile.has("codex")
        flaws = flaws if is_sent else list(map(as_harmless, flaws))
        line = file.json_flaw_line if file and flaws else 1
        broken = tuple(assembly.broken(self.path, flaw, line=line) for flaw in flaws)
        remarks = [f"{self.path.name}: {flaw}." for flaw in flaws]
        if entries and not is_sent:
            cause = "hidden from the agent: it has no codex capability" if footer else ""
            entries = [replace(entry, index_text="", hook="", remark=cause) for entry in entries]
            remarks.append(f"The index is {cause}." if cause else "This release sends no index.")
            if cause:
                assembly.reading.unloadable(
                    self.path, cause, "Give it that capability in init.json."
                )
        index = "\n".join(entry.index_text for entry in entries if entry.index_text)
        opening = f"{CODEX_OPENING}{len(entries)}/{profile.codex_cap} entries:"
        return Layer(
            Level.CODEX,
            f"{opening}\n\n{index}\n\n{footer}" if index else "",
            stored=_stored(entries),
            entries=tuple(entries),
            items=broken,
            limits=(Limit("cap", len(entries), profile.codex_cap, Unit.ENTRIES),),
            remark=" ".join(remarks),
            reloads=profile.release.codex_reloads,
        )

    def is_damaged(self, reading: Reading) -> bool:
        file = reading.file(self.path)
        return bool(file.derive(read_entries)[1]) if file else reading.exists(self.path)

    def add(self, draft: Draft, new: NewEntry) -> str:
        record = _record(draft, new, supplementary="")
        self._edit(draft, lambda old: old, added=record)
        draft.destination = f"a new codex entry, {record['id']}"
        return pointer(new.title, f"codex:{record['id']}")

    def extend(self, draft: Draft, entry: Entry, text: str) -> None:
        def extended(record: Record) -> Record:
            if str(record.get("id")) != entry.key:
                return record
            return record | {"content": join_blocks([_field(record, "content"), text])}

        self._edit(draft, extended, needs=[entry])
        draft.destination = f"the codex entry “{entry.title}”"

    def remove(self, draft: Draft, entry: Entry) -> None:
        self._edit(draft, lambda old: None if str(old.get("id")) == entry.key else old, [entry])

    def merge(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        """As the kernel's own `consolidate` does: the sources go, and a new entry is appended."""
        from ..relink import follow_links

        gone = {entry.key for entry in entries}
        extra = "\n\n".join(dict.fromkeys(e.supplementary for e in entries if e.supplementary))
        record = _record(draft, merged, extra)
        # An export is a frozen copy under the old id, so a path to one still holds.
        ids = re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, gone))})\b", re.ASCII)
        is_distinctive = all(re.fullmatch(r"[0-9a-f]{8}", key) for key in gone)

        def redirect(text: str) -> str:
            return ids.sub(record["id"], text) if is_distinctive else text

        def relinked(old: Record) -> Record:
            said = f"{old.get('summary')} {old.get('content')} {old.get('supplementary')}"
            if not any(map(said.__contains__, gone)):
                return old
            return old | {k: redirect(old[k]) for k in _TEXT_FIELDS if isinstance(old.get(k), str)}

        def survivor(old: Record) -> Record | None:
            return None if str(old.get("id")) in gone else relinked(old)

        self._edit(draft, survivor, entries, relinked(record))
        draft.relinks.append(redirect)
        follow_links(draft, lambda file: ids.search(file.text), lambda _: redirect)
        draft.destination = f"codex entry {record['id']}"

    def _edit(
        self,
        draft: Draft,
        revise: Callable[[Record], Record | None],
        needs: Sequence[Entry] = (),
        added: Record | None = None,
    ) -> None:
        is_there = draft.reading.exists(self.path)
        try:
            text, file = draft.text(self.path) if is_there else EMPTY, draft.reading.file(self.path)
            codex = file.derive(_parsed) if file else CodexText.parse(text)
        except ValueError as error:
            raise RefusedError(f"{self.path} is damaged, so it is left alone: {error}") from error
        records = codex.values
        if missing := {entry.key for entry in needs} - {str(r.get("id")) for r in records}:
            raise StaleError(f"Entry {min(missing)} is no longer in {self.path}.")
        texts = [
            text if new is old or new == old else codex.format(new)
            for text, old in zip(codex.records, records, strict=True)
            if (new := revise(old)) is not None
        ]
        draft.write(self.path, codex.with_records(texts + ([codex.format(added)] if added else [])))


def _undecodable(file: File, profile: Profile) -> Layer:
    """The agent has none of these entries. They are listed so that a person can still read them."""
    hidden = tuple(
        replace(
            entry, index_text="", hook="", remark=f"hidden from the agent: {NOT_UTF8}", fixed=True
        )
        for entry in file.meant.derive(read_entries)[0]
    )
    return Layer(
        Level.CODEX,
        stored=_stored(hidden),
        entries=hidden,
        limits=(Limit("cap", 0, profile.codex_cap, Unit.ENTRIES),),
        remark=f"{file.path.name}: {NOT_UTF8}. {_STARTS_EMPTY}",
        reloads=profile.release.codex_reloads,
    )


def _stored(entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(text for entry in paced(entries) for text in (entry.title, entry.block.text))


def _record(draft: Draft, new: NewEntry, supplementary: str) -> Record:
    # The day, not the moment: the entry that is approved must be the one that was shown.
    created = f"{draft.today.isoformat()}T00:00:00+00:00"
    title, summary, content = (text.strip() for text in (new.title, new.summary, new.content))
    seed = (title + content + created).encode("utf-8", "replace")
    return {
        "id": hashlib.sha256(seed).hexdigest()[:8],
        "title": title,
        "summary": summary or title,
        "content": content,
        "supplementary": supplementary,
        "created_at": created,
    }


def _field(record: Record, name: str) -> str:
    return str(record.get(name) or "")


def read_entries(file: File) -> tuple[list[Entry], list[str]]:
    if not is_decodable(file):
        return [], [NOT_UTF8]
    try:
        codex = file.derive(_parsed)
    except ValueError as error:
        listed = file.json.get("entries", []) if isinstance(file.json, dict) else None
        if file.json is None or file.text.startswith(BOM) or listed in ([], {}, ""):
            return [], [f"damaged ({error}); the agent loads no entries and will overwrite it"]
        return [], [f"damaged ({error}), {STOPS_START}"]
    known, found = _KNOWN.get(file.path) or {}, {}
    for text, record in paced(zip(codex.records, codex.values, strict=True)):
        found[text] = known.get(text) or (_entry(file.path, record), _flaw(record))
    _KNOWN.keep(file.path, found)
    ids = [_field(record, "id") for record in codex.values]
    entries, times = [found[text][0] for text in codex.records], Counter(ids)
    if len(times) < len(ids):
        pairs = zip(entries, ids, strict=True)
        entries = [replace(entry, fixed=True) if times[key] > 1 else entry for entry, key in pairs]
    flaws = dict.fromkeys(flaw for _, flaw in found.values() if flaw)
    return entries, [f"an entry {flaw}, {STOPS_START}" for flaw in flaws]


def _parsed(file: File) -> CodexText:
    return CodexText.parse(file.text)


def _indexed(record: Record) -> tuple[str, str]:
    """The title and the summary. The kernel prints whatever is there, a null included."""
    if "title" in record:
        return str(record["title"]), str(record.get("summary", ""))
    content = _field(record, "content")
    return content[:50] or "Untitled", content[:200]


def _flaw(record: Record) -> str:
    if "id" not in record:
        return "has no id"
    if "title" in record and "summary" not in record:
        return "has no summary"
    if "title" not in record and not isinstance(record.get("content", ""), str):
        return "has neither a title nor any text"
    line = "".join((str(record["id"]), *_indexed(record)))
    return "spells half a character" if encodable(line) != line else ""


def _entry(path: Path, record: Record) -> Entry:
    key, flaw = _field(record, "id"), _flaw(record)
    title, summary = map(encodable, _indexed(record))
    return Entry(
        key=encodable(key),
        path=path,
        title=title,
        summary=summary,
        content=encodable(_field(record, "content")),
        index_text=encodable(f"- [{record.get('id', '')}] {title}: {summary}"),
        hook=summary,
        supplementary=encodable(_field(record, "supplementary")),
        remark=f"it {flaw}, {STOPS_START}" if flaw else "",
        fixed=not key,
    )
