"""Taking back an agent's rewrite, and nothing else that it wrote then or since."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...language.words.terms import terms
from ...model.blocks import Kind, parse
from ...model.change import Change, Edit
from ...model.errors import RefusedError
from ...model.forms import MARKDOWN, Form
from ...model.paths import resolve_link
from ...model.quick import dataclass
from ...model.receipt import Statement
from ...model.text.alignment import bare_lines
from ...model.text.diff import hunks, split_lines
from ...model.text.lines import usual_end
from ...model.text.links import WIKI_LINK, file_targets
from ...model.text.placeholders import is_placeholder
from ...model.text.removals import json_of, list_in, records_of
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..accounting.tracing import said_in
from ..history.departures import Departure
from ..history.reversals import reverted
from ..proposal import Queue, Recipe
from ..records import with_records

#: A new line that has this share of its words from the old text may be a summary of it.
_RELATED = 1 / 3
#: With fewer words, a line is too short to tell.
_TELLING = 3


@dataclass(frozen=True, eq=False)
class Part:
    """What one queue reviews of an operation. Edits made while nobody watched are all one."""

    change: Change
    departure: Departure
    statements: tuple[Statement, ...]

    @classmethod
    def of(cls, change: Change, departure: Departure, queue: Queue) -> "Part":
        own = (each for each in departure.traced if departure.queue_of(each) is queue)
        return cls(change, departure, tuple(own))

    @cached_property
    def forms(self) -> set[str]:
        """What its statements have become."""
        forms = {each.becomes for each in self.statements if each.becomes}
        # A form may be only a clause of the sentence that carries it.
        carriers = (
            said
            for each in self.statements
            if each.successor and not each.is_intact
            for said in said_in(each.successor.text)
            if each.becomes in said
        )
        return forms.union(carriers, *map(said_in, forms))

    @cached_property
    def edits(self) -> list[Edit]:
        """Of the files that text left or went to, and of the index lines that lead to those."""
        found = (
            edit for edit in self.change.edits if edit.path in self._files or self._leads(edit)
        )
        return sorted(found, key=lambda edit: (edit.after is None, edit.before is None))

    def without(self, edit: Edit, form: Form = MARKDOWN) -> bytes | None:
        """The file as the operation would have left it, but for this part."""
        if edit.after is None:
            return edit.before
        if records_of(edit.path, edit.after) is not None:
            return self._records_without(edit)
        if edit.before is None:
            return None
        if not form.takes_markup:
            return self._blocks_without(edit, form)
        old, new = split_lines(edit.before), split_lines(edit.after)
        lines, position = [], 0
        for hunk in hunks(bare_lines(edit.before), bare_lines(edit.after)):
            went, came = old[hunk.start : hunk.stop], new[hunk.new_start : hunk.new_stop]
            lines += [*old[position : hunk.start], *self._instead(edit.path, went, came)]
            position = hunk.stop
        *most, last = [*lines, *old[position:]] or [b""]
        end = usual_end(edit.before.decode()).encode()
        return b"".join(x if x.endswith((b"\n", b"\r")) else x + end for x in most) + last

    @cached_property
    def _departed(self) -> list[Statement]:
        """An entry that only gained some text has lost none."""
        return [
            each
            for each in self.statements
            if each.origin
            and not (
                each.is_intact and each.successor and each.successor.holder == each.origin.holder
            )
        ]

    @cached_property
    def _sources(self) -> set[Path]:
        origins = [each.origin for each in self._departed if each.origin]
        entries = [origin for origin in origins if origin.entry]
        is_codex = any(self.departure.queue_of(each) is Queue.MERGE for each in self.statements[:1])
        return {origin.block.path for origin in (entries or origins if is_codex else origins)}

    @cached_property
    def _files(self) -> set[Path]:
        heirs = (each.successor for each in self._departed)
        stored = {heir.block.path for heir in heirs if heir}
        return self._sources | stored

    @cached_property
    def _words(self) -> set[str]:
        return {term for each in self._departed for term in terms(each.text)}

    @cached_property
    def _other_entries(self) -> frozenset[Path]:
        return self.departure.entry_files - self._files

    def _instead(self, path: Path, went: list[bytes], came: list[bytes]) -> list[bytes]:
        """The lines that stand in the place of one difference."""
        if path in self._sources:
            if not went and self._is_other_news(path, came):
                return came
            others = self._other_entries
            back = [line for line in went if not _links(path, line, others)]
            news = self._news_among(path, came)
            return back + [x for n, x in enumerate(came) if n in news or _links(path, x, others)]
        back = [line for line in went if _links(path, line, self._files)]
        if path in self.departure.entry_files and not self._is_other_news(path, came):
            return went
        return back + [line for line in came if self._is_other_news(path, [line])]

    def _news_among(self, path: Path, lines: list[bytes]) -> set[int]:
        """The numbers of the bullets that have nothing to do with the text that they displaced."""
        found: set[int] = set()
        for block in parse(b"".join(lines).decode()):
            own, words = range(block.line - 1, block.last_line), set(terms(block.text))
            is_apart = len(words & self._words) < _RELATED * len(words) and len(words) >= _TELLING
            is_new = is_apart and self._is_other_news(path, lines[own.start : own.stop])
            found.update(own if is_new and block.kind is Kind.BULLET else ())
        return found

    def _is_other_news(self, path: Path, lines: list[bytes]) -> bool:
        if any(is_placeholder(x.strip()) or _links(path, x, self._files) for x in lines):
            return False
        said = said_in(b"".join(lines).decode())
        return self.forms.isdisjoint(said) and (bool(said) or path not in self._sources)

    def _leads(self, edit: Edit) -> bool:
        if edit.path in self.departure.entry_files or edit.path.suffix == ".json":
            return False
        differing = set(split_lines(edit.before)) ^ set(split_lines(edit.after))
        entries = self._files & self.departure.entry_files
        return any(_links(edit.path, line, entries) for line in differing)

    def _blocks_without(self, edit: Edit, form: Form) -> bytes:
        """For a file whose lines mean nothing apart from its own delimiters."""
        before, after = ((side or b"").decode() for side in (edit.before, edit.after))
        old = {block.text for block in form.parse(before)}
        added = [b for b in form.parse(after) if b.is_note and b.text not in old]
        news = [b for b in added if self._is_other_news(edit.path, [b.text.encode()])]
        if edit.path not in self._sources:
            return form.replace(after, {b: "" for b in added if b not in news}).encode()
        for block in news:
            words = set(terms(block.text))
            if len(words & self._words) <= _RELATED * len(words):
                before = form.append(before, block.text)
        return before.encode()

    def _records_without(self, edit: Edit) -> bytes | None:
        ends = (place for each in self._departed for place in (each.origin, each.successor))
        own = {place.holder for place in ends if place}
        old, new = (_by_id(side) for side in (edit.before, edit.after))
        kept = [old[key] if key in own else new[key] for key in old if key in own or key in new]
        kept += (record for key, record in new.items() if key not in old and key not in own)
        if kept == list(old.values()):
            return edit.before
        return with_records(edit.before or edit.after, kept)


def reverting(parts: Sequence[Part]) -> Recipe:
    def recipe(memory: Memory, draft: Draft) -> None:
        unwritten = dict(layer.unwritten for layer in draft.snapshot.layers if layer.unwritten)
        draft.restores = draft.lineage.is_exact = True
        draft.lineage.earlier += (edit.before or b"" for part in parts for edit in part.edits)
        for part in reversed(parts):
            for edit in part.edits:
                form = draft.form(edit.path)
                undone = replace(edit, before=part.without(edit, form))
                current = draft.text(edit.path).encode() if draft.reading.file(edit.path) else None
                if edit.path in unwritten and current == unwritten[edit.path].encode():
                    current = None  # Only what the runtime would put in the place of a lost file.
                draft.reading.write(edit.path, _taken_back(memory, form, undone, current))
                if edit.before is None and edit.path in part.departure.entry_files:
                    draft.vacated.append(edit.path.parent)  # An entry may have its own folder.

    return recipe


def _taken_back(memory: Memory, form: Form, edit: Edit, current: bytes | None) -> bytes | None:
    """Where the agent has since changed the same lines again, both versions stand."""
    try:
        return reverted(memory, "", edit, current)
    except RefusedError:
        if edit.before is None:
            return current
    if current is not None and edit.after is not None:
        current = memory.merge(edit.path, edit.after, edit.before, current).data
    parts = {part for gone in form.removals(edit) for part in (*gone.parts, *gone.context)}
    return form.restored(edit, current, parts, is_whole=True)


def _links(holder: Path, line: bytes, files: Collection[Path]) -> bool:
    if not files or b"[" not in line:
        return False
    text = line.decode("utf-8", "replace")
    return any(path in files and path != holder for path in _targets(holder, text))


def _targets(holder: Path, text: str) -> Iterator[Path]:
    yield from (resolve_link(holder.parent, target) for target in file_targets(text))
    yield from (holder.parent / f"{found['name']}.md" for found in WIKI_LINK.finditer(text))


def _by_id(data: bytes | None) -> dict[str, object]:
    """A record that has no id of its own is known by all that it says."""
    found: dict[str, object] = {}
    for record in list_in(json_of(data)) or ():
        key = str(record.get("id") or record) if isinstance(record, dict) else str(record)
        found[f"{key}\0{record}" if key in found else key] = record
    return found
