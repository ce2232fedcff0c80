"""A proposal with some of what it would lose left in place."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ...language.words.terms import terms
from ...model.blocks import Block, Kind, without_marker
from ...model.errors import RefusedError
from ...model.paths import resolve_link
from ...model.receipt import Place, Statement
from ...model.text.alignment import blocks_of
from ...model.text.links import split_pointer
from ...model.text.removals import json_of, list_in
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..history.departures import indexed_by
from ..proposal import Proposal, work_out
from ..records import with_records
from ..rewriting.rewrites import RewriteIdea
from .placing import Wish, with_blocks, with_statements
from .tracing import said_in

#: A new form that is much longer than the old says something more, and stays beside it.
_LONGER, _SLACK = 1.3, 15
#: One that shares fewer words with the old may be another note, so it neither goes nor leads.
_SHARED = 1 / 3


def with_put_back(proposal: Proposal, texts: Collection[str]) -> Proposal:
    """`texts` are lost statements of its receipt. Any other is passed over."""
    known, idea = proposal.receipt.statements, proposal.idea
    if not (wanted := [each for each in known if each.is_lost and each.text in texts]):
        return proposal

    def recipe(memory: Memory, draft: Draft) -> None:
        idea.recipe(memory, draft)
        draft.restores = True
        origins = (each.origin for each in wanted if each.origin)
        draft.lineage.earlier += dict.fromkeys(o.files.get(o.block.path, b"") for o in origins)
        _Restorer(memory, draft, known, is_merge=idea.entry is not None).put_back(wanted)

    back = f"{counted(len(wanted), 'statement')} back, word for word"
    if isinstance(idea, RewriteIdea):
        effect, outcome = f"Puts {back}, and accepts the rest.", "restored in part"
        return work_out(
            replace(idea, recipe=recipe, effect=effect, outcome=outcome), proposal.state
        )
    amended = replace(idea, recipe=recipe, effect=f"{idea.effect} Puts {back}.")
    return work_out(amended, proposal.state)


class _Restorer:
    def __init__(
        self, memory: Memory, draft: Draft, known: Sequence[Statement], *, is_merge: bool
    ) -> None:
        self._memory, self._draft, self._is_merge = memory, draft, is_merge
        self._forms = {each.text: each.becomes for each in known if _is_alike(each)}
        self._claims = Counter(each.becomes for each in known)
        self._heirs: dict[str, Counter[tuple[Path, str]]] = defaultdict(Counter)
        for each in known:
            if each.origin and (home := each.successor):
                path = home.block.path if home.entry else indexed_by(home)
                if path and self._exists(path):
                    self._heirs["" if is_merge else each.origin.holder][path, home.holder] += 1
        self._revived: dict[Path, Place] = {}

    def put_back(self, wanted: Sequence[Statement]) -> None:
        groups: dict[str, list[tuple[Place, Statement]]] = defaultdict(list)
        self._return_displaced([statement for statement in wanted if statement.is_displaced])
        for statement in wanted:
            if statement.origin and not statement.is_displaced:
                groups[statement.origin.holder].append((statement.origin, statement))
        # Entries first: an index line can come back only if it leads somewhere.
        for group in sorted(groups.values(), key=lambda group: not group[0][0].entry):
            # Of several rewrites in a row, each statement knows the version that it was in.
            for _, run in groupby(group, lambda pair: id(pair[0].files)):
                origins, own = zip(*run, strict=True)
                origin, path = origins[0], origins[0].block.path
                if origin.entry is None:
                    self._in_document(origin, own)
                elif path.suffix == ".json":
                    self._in_record(origin, own)
                else:
                    self._in_entry_file(path, origin, own)
        self._index_revived()

    def _return_displaced(self, wanted: Sequence[Statement]) -> None:
        """Each goes back with its whole block, which leaves the place that it was moved to."""
        draft = self._draft
        blocks: dict[tuple[Path, bytes], dict[Block, None]] = defaultdict(dict)
        moved: dict[Path, set[tuple[str, tuple[str, ...]]]] = defaultdict(set)
        for origin, heir in ((each.origin, each.successor) for each in wanted):
            if origin:
                blocks[origin.block.path, origin.files[origin.block.path]][origin.block] = None
            if origin and heir and said_in(heir.text) == said_in(origin.text):
                moved[heir.block.path].add((heir.text, heir.block.headings))
        for path, own in moved.items():
            gone = (block for block in draft.blocks(path) if (block.text, block.headings) in own)
            draft.write(path, draft.form(path).replace(draft.text(path), dict.fromkeys(gone, "")))
        for (path, old), own_blocks in blocks.items():
            in_order = sorted(own_blocks, key=lambda block: block.line)
            form = draft.form(path)
            draft.write(path, with_blocks(draft.text(path), old.decode(), in_order, form))

    def _in_document(self, origin: Place, wanted: Sequence[Statement]) -> None:
        path, own = origin.block.path, []
        old = origin.files.get(path, b"").decode()
        for statement in wanted:
            place = statement.origin or origin
            target = indexed_by(place)
            if target is None or target not in origin.files or self._exists(target):
                own.append(statement)
            elif statement.leaves and self._heir(str(target)):
                # Its entry was merged away, so the rule stands without the link.
                pointer = without_marker(place.text).partition("\n")[0]
                old = old.replace(pointer, " ".join(said_in(pointer)), 1)
                own.append(statement)
            else:
                self._in_entry_file(target, origin, [statement])
        self._index_revived()
        self._amend(path, old, own)

    def _in_entry_file(self, path: Path, origin: Place, own: Sequence[Statement]) -> None:
        old = origin.files.get(path, b"").decode()
        if self._exists(path):
            self._amend(path, old, own)
        elif heir := self._heir(origin.holder if origin.entry else str(path)):
            self._amend(heir[0], old, own, is_same_file=False)
        else:
            self._revive(path, origin, {statement.text for statement in own})

    def _revive(self, path: Path, origin: Place, wanted: set[str]) -> None:
        """A deleted file comes back with its front matter and its title."""
        old, blocks = origin.files[path].decode(), blocks_of(origin.files[path])
        said = {each for block in blocks if block.is_note for each in said_in(block.text)}
        if not wanted >= said:
            head = [b for b in blocks[:2] if b.kind is Kind.FRONT_MATTER or b.depth == 1]
            frame = old[: head[-1].end] if head else ""
            old = with_statements(frame, old, Wish(wanted & said, {}, ()))
        self._draft.write(path, old)
        self._revived[path] = origin

    def _index_revived(self) -> None:
        revived, self._revived = self._revived, {}
        for pad in self._memory.pads:
            for old in dict.fromkeys(o.files[pad] for o in revived.values() if pad in o.files):
                pointers = ((block, split_pointer(block.text)) for block in blocks_of(old))
                own = [b for b, to in pointers if to and resolve_link(pad.parent, to[1]) in revived]
                self._draft.write(pad, with_blocks(self._draft.text(pad), old.decode(), own))

    def _in_record(self, origin: Place, own: Sequence[Statement]) -> None:
        path, draft = origin.block.path, self._draft
        now = draft.text(path).encode() or with_records(origin.files[path], [])
        if (records := list_in(json_of(now))) is None:
            raise RefusedError(f"{path} is damaged, so it is left alone.")
        was = _record(list_in(json_of(origin.files[path])) or [], origin.holder)
        heir = self._heir(origin.holder)
        record = _record(records, origin.holder) or _record(records, heir[1] if heir else "")
        if was is None:
            return
        if record is None:
            records.append(
                record := was | {k: "" for k in ("content", "supplementary") if k in was}
            )
        self._amend_record(record, was, own)
        draft.reading.write(
            path, self._memory.merge(path, now, with_records(now, records), now).data
        )

    def _amend_record(
        self, record: dict[str, Any], was: dict[str, Any], own: Sequence[Statement]
    ) -> None:
        """A summary is one loaded line, so it takes in only what replaces or must be loaded."""
        is_same = record.get("id") == was.get("id")
        for name in ("summary", "supplementary", "content"):
            old, text = str(was.get(name) or ""), str(record.get(name) or "")
            here = own if name == "content" else [s for s in own if s.text in said_in(old)]
            if name == "summary":
                said, wish = said_in(text), self._wish(here)
                swaps = {s for s in wish.replaceable if wish.forms[s] in said}
                here = [s for s in here if s.leaves or s.text in said or s.text in swaps]
            own = [statement for statement in own if statement not in here]
            if not text and {statement.text for statement in here} >= set(said_in(old)):
                text = old
            if here:
                new = with_statements(text, old, self._wish(here), is_same_file=is_same)
                record[name] = " ".join(new.split()) if name == "summary" else new.rstrip("\n")

    def _amend(
        self, path: Path, old: str, own: Sequence[Statement], *, is_same_file: bool = True
    ) -> None:
        wish, form = self._wish(own), self._draft.form(path)
        new = with_statements(
            self._draft.text(path), old, wish, is_same_file=is_same_file, form=form
        )
        if own:
            self._draft.write(path, new)

    def _wish(self, own: Sequence[Statement]) -> Wish:
        replaceable = {statement.text for statement in own if self._gives_way(statement)}
        return Wish(dict.fromkeys(statement.text for statement in own), self._forms, replaceable)

    def _gives_way(self, statement: Statement) -> bool:
        """Whether its new form stands for it alone."""
        form = statement.becomes
        is_own = self._claims[form] == 1 and statement.successor is not None
        is_brief = len(form) <= _LONGER * len(statement.text) + _SLACK
        return is_own and is_brief and statement.text in self._forms and not statement.is_intact

    def _heir(self, holder: str) -> tuple[Path, str] | None:
        """The file and the key of the entry that most of another one's text went to."""
        heirs = self._heirs["" if self._is_merge else holder]
        return max(heirs, key=heirs.__getitem__, default=None)

    def _exists(self, path: Path) -> bool:
        return self._draft.reading.file(path) is not None


def _is_alike(statement: Statement) -> bool:
    if statement.becomes in ("", statement.text):
        return bool(statement.becomes)
    old, new = set(terms(statement.text)), set(terms(statement.becomes))
    return len(old & new) >= _SHARED * min(len(old), len(new))


def _record(records: Sequence[Any], key: str) -> dict[str, Any] | None:
    return next((r for r in records if isinstance(r, dict) and str(r.get("id")) == key), None)
