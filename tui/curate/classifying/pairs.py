"""Two notes side by side: where each is, whether the agent loads it, and how they differ."""

from collections.abc import Iterator
from itertools import groupby

from ...language.rules import is_rule
from ...language.words.pieces import HAN
from ...model.blocks import Block, Kind, normalise, without_marker
from ...model.layers import Level
from ...model.masking.secrets import masked
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.diff import hunks
from ...model.text.statements import statements
from ...model.visible import excerpt
from ..state import MemoryState

_TOKEN = lazy(rf"[{HAN}]|[^\W{HAN}]+(?:[.'’:][^\W{HAN}]+)*|\s+|.")
_LONGEST_COMPARED, _LONGEST_NAMED = 600, 120
#: A text in runs, each with whether the other text lacks it.
Marked = list[tuple[str, bool]]


@dataclass(frozen=True)
class Side:
    note: Block
    state: MemoryState

    @property
    def is_saved(self) -> bool:
        return self.note.id in self.state.snapshot.notes

    @property
    def is_whole(self) -> bool:
        return self.state.snapshot.notes.get(self.note.id, self.note).text == self.note.text

    @property
    def is_identity(self) -> bool:
        documents = self.state.snapshot[Level.IDENTITY].documents
        return self.is_saved and any(document.path == self.note.path for document in documents)

    @property
    def readers(self) -> frozenset[str]:
        return self.state.readers_of(self.note)

    @property
    def holds_a_rule(self) -> bool:
        return any(is_rule(said, self.note.headings) for said in statements(self.note.text))

    @property
    def where(self) -> str:
        if self.note.kind is Kind.ENTRY:
            return f"the entry “{excerpt(self.note.headings[-1], 60)}”"
        if not self.is_saved:
            return "the conversation"
        return f"{self.state.agent.label(self.note.path)}:{self.note.line}"

    @property
    def unloaded(self) -> str:
        """Why the agent does not have it on every turn, or "" if it does."""
        snapshot = self.state.snapshot
        if not self.is_saved:
            return "in no file yet"
        if entry := snapshot.entry_of(self.note):
            is_sent = normalise(self.note.text) in normalise(entry.index_text)
            return "" if is_sent else entry.remark if entry.is_hidden else "opened on demand"
        if (document := snapshot.document_of(self.note)) is None or document.loads(self.note):
            return ""
        if reason := document.withheld.get(self.note.id):
            return reason
        if document.loaded and document.cut:
            return f"past the {document.cut.reason}"
        return document.remark or "not in every prompt"

    @property
    def is_loaded(self) -> bool:
        return not self.unloaded

    def details(self) -> dict[str, object]:
        note = self.note
        return {
            "path": str(note.path),
            "text": without_marker(note.text),
            "line": None if note.kind is Kind.ENTRY else note.line,
            "entry": note.headings[-1] if note.kind is Kind.ENTRY else None,
            "loaded": self.is_loaded,
        }


def loading(new: Side, old: Side, *, is_repeat: bool, quotes: bool) -> str:
    """Which of the two the agent loads, and what a repeat costs, as a sentence to follow others."""
    if not new.is_saved:
        return f" That one is not loaded: it is {old.unloaded}." * (not old.is_loaded)
    if new.is_loaded and old.is_loaded:
        if not is_repeat:
            return " The agent loads both."
        state = new.state
        costs = [state.figure(state.tokenizer.count(side.note.text)) for side in (old, new)]
        return f" The agent loads both, and pays twice: {costs[0]} + {costs[1]} tokens a turn."
    if old.is_loaded:
        quote = f": “{excerpt(normalise(new.note.text), 60)}” is in {new.where}, {new.unloaded}"
        return f" Only the old one is loaded{quote * quotes}."
    if new.is_loaded:
        return f" Only this one is loaded{f': the old one is {old.unloaded}' * quotes}."
    return " The agent loads neither."


def marked(first: str, second: str) -> tuple[Marked, Marked]:
    """Secrets are masked first, since a piece of one would not be recognised."""
    texts = (masked(normalise(text)[: 4 * _LONGEST_COMPARED]) for text in (first, second))
    ours, theirs = (_TOKEN.findall(_shortened(text)) for text in texts)
    places = [[n for n, token in enumerate(side) if token.strip()] for side in (ours, theirs)]
    found = hunks(
        [ours[n].casefold() for n in places[0]], [theirs[n].casefold() for n in places[1]]
    )
    return (
        _runs(ours, (places[0][hunk.start : hunk.stop] for hunk in found)),
        _runs(theirs, (places[1][hunk.new_start : hunk.new_stop] for hunk in found)),
    )


def word_diff(new: Side, old: Side) -> tuple[str, str]:
    """Both texts, marked as `git diff --word-diff` would."""
    ours, theirs = marked(new.note.text, old.note.text)
    return (
        "".join(f"{{+{run}+}}" if differs else run for run, differs in ours),
        "".join(f"[-{run}-]" if differs else run for run, differs in theirs),
    )


def differing_words(new: Side, old: Side) -> str:
    """As a sentence to follow others, or "" where they are too many to name."""
    runs = (
        [f"“{run.rstrip('.。')}”" for run, differs in side if differs]
        for side in marked(new.note.text, old.note.text)
    )
    ours, theirs = map(", ".join, runs)
    if not (ours or theirs) or len(ours + theirs) > _LONGEST_NAMED:
        return ""
    said = [f"this one has {ours}"] * bool(ours) + [f"the other has {theirs}"] * bool(theirs)
    return f" Only {', and only '.join(said)}."


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_COMPARED else text[:_LONGEST_COMPARED] + "…"


def _runs(tokens: list[str], stretches: Iterator[list[int]]) -> Marked:
    worded = (s for s in stretches if any(tokens[n][0].isalnum() or tokens[n] in "<>-" for n in s))
    differing = {n for stretch in worded for n in range(stretch[0], stretch[-1] + 1)}
    runs = groupby(range(len(tokens)), differing.__contains__)
    return [("".join(tokens[n] for n in run), differs) for differs, run in runs]
