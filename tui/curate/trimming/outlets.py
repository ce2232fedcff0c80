"""Where the text of one loaded file can go, and what a new entry would cost."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...language.similarity.subjects import Described, Subjects
from ...language.words.terms import terms
from ...model.blocks import Kind
from ...model.errors import RefusedError
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.limits import Unit
from ...model.meters import memory_tokens
from ...model.paths import slug
from ...model.protocol import frame_of
from ...model.snapshot import Document, Entry, NewEntry, Role
from ...model.text.links import split_pointer
from ..state import MemoryState
from .filing import Destination, Move
from .selection import Size
from .titles import phrases_for

#: An entry of its own should take this many times what it costs in the prompt.
_PAYBACK = 4
_WORTHWHILE_TOKENS = 10
#: In a codex of more entries than this, only titles and summaries are compared.
_READ_WHOLE = 300
#: Nobody looks for text in the wrong entry, so it joins one only on more than the usual likeness.
_SURE = 1.5


class Outlets:
    def __init__(self, state: MemoryState, document: Document, decisions: Decisions) -> None:
        self._state, self._document, self._decisions = state, document, decisions
        self.say = phrases_for(document.text)
        first = next((block for block in document.blocks if block.kind is Kind.HEADING), None)
        self.title = first.headings[0] if first and first.depth == 1 else ""
        self.frame = frame_of(document.blocks)
        """The protocol's own headings name no subject."""
        self.pointer = Size()
        self.index_tokens = 0
        """What a new entry adds to the prompt besides its pointer."""
        self._listing = 0
        """The same, without what an index costs for having any entry at all."""
        self.room: int | None = None
        """How many new entries the codex's cap allows. None if they don't count against it."""
        self._cap: int | None = None
        self._tried: list[Path] = []
        self._try_an_entry()

    @property
    def least(self) -> int:
        """The tokens from which text is worth an entry."""
        return self.index_tokens + _PAYBACK * (self.pointer.tokens + self._listing) - self._listing

    def pays(self, move: Move) -> bool:
        """Short lines can break a line limit while costing fewer tokens than a pointer."""
        state = self._state
        saving = move.saving(state.tokenizer)
        if not move.destination.key:
            saving = saving.plus(self.pointer, -1)
        index = self.index_tokens * move.destination.is_new
        limits = state.meters[state.snapshot.level_of(self._document.path) or Level.PAD].limits
        is_long = any(limit.unit is Unit.LINES and limit.used > limit.cap for limit in limits)
        return saving.tokens - index >= _WORTHWHILE_TOKENS or (is_long and saving.lines > 0)

    def new(self, title: str, hook: str) -> Destination:
        return Destination(title, hook, cap=self._cap)

    def shelf(self, role: Role) -> Destination:
        say = self.say
        if role is Role.SESSION_LOG:
            return Destination(say.log, say.when_log, role)
        return Destination(say.vault, say.when_vault, role)

    def ranked(self, text: Described, most: int) -> list[Entry]:
        """The entries that could take some text, the nearest first."""
        found = [self._entries[number] for _, number in self._subjects.nearest(text, most)]
        others = (entry for entry in self._entries[: most * 2] if entry not in found)
        return [*found, *others][:most]

    def on_subject(self, text: Described, is_large: bool) -> Entry | None:
        """They must share a word too: in its title, for text that could be an entry by itself."""
        own = set(terms(text.title if is_large else text.text))
        for score, number in self._subjects.nearest(text, 1):
            entry = self._entries[number]
            is_named = not own.isdisjoint(terms(f"{entry.title} {entry.summary}"))
            if score >= _SURE * Subjects.SAME and is_named and self._is_own(entry):
                return entry
        return None

    def called(self, title: str) -> Entry | None:
        return self._by_name.get(slug(title)) if title else None

    @cached_property
    def _entries(self) -> Sequence[Entry]:
        """Those with the file's readers: the codex, or the notes that the file points to."""
        state, document = self._state, self._document
        entries = state.snapshot[Level.CODEX].entries
        pointers = (split_pointer(b.text) for b in document.blocks if b.id in document.anchored)
        targets = {tuple(found[1].split("/")[-2:]) for found in pointers if found}
        found = [e for e in entries if e.role is Role.NOTE and e.path.parts[-2:] in targets]
        if state.memory.shares_readers_with_codex(document.path):
            # A pointer brings a topic file to light. It can't mend an entry that an index omits.
            folders = () if self.index_tokens else [path.parent for path in self._tried]
            topics = [
                e for e in entries if e.curated and (not e.is_hidden or e.path.parent in folders)
            ]
            refused = {path for path in {e.path for e in topics} if state.memory.refusal(path)}
            found += (entry for entry in topics if entry.path not in refused)
        return found

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        named = ((slug(e.path.stem if e.role is Role.NOTE else e.title), e) for e in self._entries)
        return {name: entry for name, entry in named if self._is_own(entry)}

    @cached_property
    def _subjects(self) -> Subjects:
        is_small = len(self._entries) <= _READ_WHOLE
        return Subjects(
            [Described(e.content * is_small, e.title, e.summary or e.hook) for e in self._entries]
        )

    def _is_own(self, entry: Entry) -> bool:
        """A project's document that the pad merely links to is not added to unasked."""
        is_beside = any(
            entry.path.parent == path.parent or entry.path.name == path.name for path in self._tried
        )
        is_pinned = bool(self._decisions.rejected) and self._decisions.is_pinned(entry.block)
        return is_beside and not entry.fixed and not is_pinned

    def _try_an_entry(self) -> None:
        state, say = self._state, self.say
        title, draft = say.pair.format(say.project, say.vault), state.draft()
        topics = say.comma.join([say.finished, say.log, say.vault])
        new = NewEntry(title, say.when.format(topics), title)
        try:
            line = state.memory.add_entry(draft, new, self._document.path)
        except RefusedError:
            return
        self._tried = list((change := draft.change()).paths)
        after = state.after(change)
        self.pointer = Size.of(line + "\n", state.tokenizer)
        self.index_tokens = max(memory_tokens(after.meters) - memory_tokens(state.meters), 0)
        listed = (e for e in after.snapshot[Level.CODEX].entries if e.path in self._tried)
        own = max((state.tokenizer.count(e.index_text) for e in listed), default=0)
        self._listing = min(own, self.index_tokens)
        counts = state.memory.shares_readers_with_codex(self._document.path) and not any(
            entry.role is Role.NOTE and entry.path in self._tried
            for entry in after.snapshot[Level.CODEX].entries
        )
        for limit in state.meters[Level.CODEX].limits:
            if counts and limit.unit is Unit.ENTRIES:
                self._cap, self.room = limit.cap, max(limit.cap - limit.used, 0)
