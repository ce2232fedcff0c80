"""Keeps annotations with their entries, whatever a change does to those.

OpenClaw finds an entry by the comments directly above it and at the end of its line. Recipes know
nothing of that: they move, cut and join text. So each finished change is gone over once, and every
entry in it is given the annotations of the entries that it came from.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.blocks import Block, Kind, normalise, section_of
from ...model.change import Change, Edit
from ...model.forms import MARKDOWN, Form, Lineage
from ...model.patterns import lazy
from ...model.text.annotations import may_be_annotated
from ...model.text.encodings import is_utf8_text, readable
from ...model.text.removals import Removal
from ...model.text.splice import replace_blocks
from .annotations_text import SECTION, Item, above, read
from .daily import COMMON_NAME, PHASE_MARK, is_report, phase_lines

#: Shorter text may be part of another entry by chance.
_TELLING = 12
_PROJECT = lazy(r"<!--\s*project\s*:", re.IGNORECASE)


class Annotated(Form):
    def attached(self, text: str) -> Mapping[int, str]:
        items = read(text)[1] if "<!--" in text else ()
        return {item.block.line: above(item.comments) for item in items if item.lead}

    def removals(self, edit: Edit) -> list[Removal]:
        """An entry's comments are not listed apart from it, and come back with it."""
        found = _without_renewed(edit, super().removals(edit))
        items = read(readable(edit.before or b""))[1] if found else ()
        leads = {item.block.line: item.lead for item in items if item.lead}
        folded: set[int] = set()
        for number, removal in enumerate(found):
            lines = {n for c in leads.get(removal.line, ()) for n in range(c.line - 1, c.last_line)}
            found[number] = replace(removal, context=removal.context | lines)
            folded |= lines
        return [removal for removal in found if not removal.parts <= folded]

    def carried(self, change: Change, lineage: Lineage) -> Change:
        texts = {edit.path: sides for edit in change.edits if (sides := _texts(edit))}
        earlier = [data.decode() for data in lineage.earlier if is_utf8_text(data)]
        if not any(map(may_be_annotated, (*earlier, *(old for old, _ in texts.values())))):
            return change
        if not earlier and all(_said(old) == _said(new) for old, new in texts.values()):
            return change  # Only comments or blank lines have changed, and that is meant.
        descent = _Descent(texts.values(), earlier, lineage)
        edits = (
            replace(edit, after=descent.mended(*texts[edit.path]).encode())
            if edit.path in texts and edit.after is not None
            else edit
            for edit in change.edits
        )
        return replace(change, edits=tuple(e for e in edits if e.before != e.after))


FORM = Annotated()


def form_for(path: Path) -> Form:
    """A file that other runtimes load too must read the same to all of them."""
    return MARKDOWN if path.name == COMMON_NAME else FORM


class _Descent:
    """Which entries each entry of the changed files came from."""

    def __init__(
        self, files: Iterable[tuple[str, str]], earlier: Sequence[str], lineage: Lineage
    ) -> None:
        self._is_exact, self._successors = lineage.is_exact, lineage.successors
        self._forebears: dict[Item, list[Item]] = defaultdict(list)
        self._gone: list[Item] = []
        self._fresh: list[Item] = []
        self._kept: list[Item] = []
        olds: list[Item] = []
        for old, new in files:
            olds += read(old)[1]
            self._pair(read(old)[1], read(new)[1])
        past = [item for text in earlier for item in read(text)[1]]
        self._known = {text for item in (*olds, *past) for text in item.comments}
        self._trails = {comment.text for item in olds for comment in item.trail}
        self._known |= set() if self._is_exact else self._trails
        self._tails = {" ".join(item.tail) for item in self._gone if item.tail}
        self._trace_copies([*past, *olds, *self._gone])
        if not self._is_exact:
            self._trace_statements(past)
        self._trace_places()

    def mended(self, old: str, new: str) -> str:
        blocks, items = read(new)
        attached = {comment for item in items for comment in item.lead}
        was_attached = {comment for item in read(old)[1] for comment in item.lead}
        loose = {b.text for b in read(old)[0] if b.kind is Kind.COMMENT and b not in was_attached}
        edits = {b: "" for b in blocks if b.text in self._known - loose and b not in attached}
        for item in reversed(items):
            self._mend(item, edits)
        if self._trails and not self._is_exact:
            self._bring_trails(blocks, items, edits)
        text = replace_blocks(new, edits) if edits else new
        return text if self._is_exact else _without_empty_sections(old, text)

    def _pair(self, olds: Sequence[Item], news: Sequence[Item]) -> None:
        """Entries that have not changed. Of several alike, the comments tell which is which."""
        for is_strict in (True, False):
            waiting: dict[object, list[Item]] = defaultdict(list)
            for old in reversed(olds):
                waiting[old.text, old.comments[-1:] * is_strict].append(old)
            for new in news:
                if alike := waiting[new.text, new.comments[-1:] * is_strict]:
                    self._forebears[new] = [alike.pop()]
                    self._kept.append(new)
            left = {old for alike in waiting.values() for old in alike}
            olds = [old for old in olds if old in left]
            news = [new for new in news if new not in self._forebears]
        self._gone += olds
        self._fresh += news

    def _trace_copies(self, sources: Sequence[Item]) -> None:
        by_text = {item.text: item for item in sources}
        for new in self._fresh:
            self._forebears[new] += filter(None, [by_text.get(new.text)])

    def _trace_statements(self, past: Sequence[Item]) -> None:
        """The rule that stays of an entry, an entry that quotes it, or its repeat."""
        fresh = [new for new in self._fresh if not new.is_pointer]
        holders: dict[str, list[Item]] = defaultdict(list)
        for new in fresh:
            for said in new.said:
                holders[said].append(new)
        is_scoped = any(_PROJECT.search(item.text) for item in (*self._gone, *self._kept))
        for old in (*self._gone, *past):
            is_annotated = old.lead or old.tail or old.foot or old.trail
            if not (is_annotated or (is_scoped and old not in past)):
                continue
            heirs = [new for said in old.said for new in holders[said]]
            if not heirs and old not in past:
                heirs = self._holding(old, fresh) or self._holding(old, self._kept)[:1]
            for new in heirs:
                self._forebears[new] += [old] * (old not in self._forebears[new])

    def _holding(self, old: Item, items: Sequence[Item]) -> list[Item]:
        forms = [old.plain, normalise(self._successors.get(old.block.text, ""))]
        return [
            item
            for item in items
            if any(
                form and (form == item.plain or (len(form) >= _TELLING and form in item.plain))
                for form in forms
            )
        ]

    def _trace_places(self) -> None:
        """An entry that was rewritten where it stood still has its comments above it."""
        traced = {old for forebears in self._forebears.values() for old in forebears}
        owners = {old.comments[-1]: old for old in self._gone if old.lead and old not in traced}
        for new in self._fresh:
            is_open = new.lead and not self._forebears[new]
            owner = owners.get(new.comments[-1]) if is_open else None
            if owner and (owner.is_pointer or not new.is_pointer):
                self._forebears[new].append(owner)

    def _mend(self, item: Item, edits: dict[Block, str]) -> None:
        """Items come last first, so the lines of a block above this one are still as they were."""
        forebears, block = self._forebears[item], item.block
        if not self._is_exact and item.is_prose:
            lines = edits.get(block, block.text).split("\n")
            if (text := self._with_tail(item, forebears)) != item.text:
                lines[item.first : item.first + item.text.count("\n") + 1] = [text]
                edits[block] = "\n".join(lines)
        if item.first:
            return
        # Its own come last, since OpenClaw looks at the nearest.
        inherited = (text for old in reversed(forebears) for text in old.comments)
        foreign = (text for text in item.comments if text not in self._known)
        wanted = list(dict.fromkeys([*foreign, *inherited]))
        staying = {comment.text: comment for comment in item.lead if comment.text in wanted}
        if list(staying) != wanted:
            edits[block], staying = above(wanted) + edits.get(block, block.text), {}
        edits |= {comment: "" for comment in item.lead if comment not in staying.values()}

    def _bring_trails(
        self, blocks: Sequence[Block], items: Sequence[Item], edits: dict[Block, str]
    ) -> None:
        """One that must follow its entry is indented, or the next entry would seem to own it."""
        staying = {comment for item in items for comment in item.lead}
        for item in items:
            wanted = {c.text: None for old in self._forebears[item] for c in old.trail}
            there = {comment.text: comment for comment in item.trail if comment.text in wanted}
            staying.update(there.values())
            if missing := "".join(f"\n  {text}" for text in wanted if text not in there):
                edits[item.block] = edits.get(item.block, item.block.text) + missing
        edits |= {b: "" for b in blocks if b.text in self._trails and b not in staying}

    def _with_tail(self, item: Item, forebears: Sequence[Item]) -> str:
        if [old.text for old in forebears] in ([], [item.text]):
            return item.text
        said = item.bare
        for tail in self._tails:  # What was added after an entry's annotations goes before them.
            said = said.replace(f" {tail}", "")
        pieces = list(dict.fromkeys([*item.tail, *(x for old in forebears for x in old.tail)]))
        # What held in every project must not come to hold in one.
        if not all(any(map(_PROJECT.match, old.tail)) for old in forebears):
            pieces = [piece for piece in pieces if not _PROJECT.match(piece)]
        foot = {line.strip(): line for each in (item, *forebears) for line in each.foot}
        if tuple(pieces) == item.tail and len(foot) <= len(item.foot):
            return item.text
        # OpenClaw reads the comments of a line only if it ends in one.
        pieces.sort(key=lambda piece: piece.startswith("<!--"))
        return "\n".join([" ".join([said, *pieces]), *foot.values()])


def _without_renewed(edit: Edit, removals: list[Removal]) -> list[Removal]:
    """A phase writes its report anew on each run. The last run's lines have no place in it."""
    if edit.after and is_report(edit.path):
        return []
    if PHASE_MARK not in (edit.after or b""):
        return removals
    old, new = (readable(side or b"") for side in (edit.before, edit.after))
    renewed = phase_lines(old) if phase_lines(new) else set()
    return [removal for removal in removals if removal.line - 1 not in renewed]


def _said(text: str) -> list[tuple[str, tuple[str, ...]]]:
    return [(item.text, item.block.headings) for item in read(text)[1]]


def _texts(edit: Edit) -> tuple[str, str] | None:
    old, new = edit.before or b"", edit.after or b""
    is_text = edit.path.suffix.lower() == ".md" and is_utf8_text(old) and is_utf8_text(new)
    return (old.decode(), new.decode()) if is_text else None


def _without_empty_sections(old: str, new: str) -> str:
    """Dreaming starts a section each night, and never writes under an old one."""
    were_empty = {heading.text for heading in _empty_sections(old)}
    spare = {b: "" for b in _empty_sections(new) if b.text not in were_empty}
    text = replace_blocks(new, spare) if spare else new
    if spare and read(new)[0][-1] in spare:
        return text[: read(text)[0][-1].end] if read(text)[0] else text
    return text


def _empty_sections(text: str) -> list[Block]:
    blocks = read(text)[0]
    return [
        part
        for number, heading in enumerate(blocks)
        if SECTION.match(heading.text)
        if all(block.depth for block in section_of(heading, blocks[number + 1 :]))
        for part in (heading, *section_of(heading, blocks[number + 1 :]))
    ]
