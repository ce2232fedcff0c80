"""Codex merging: entries on one subject, and a draft that keeps every statement of each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from ..language.terms import terms
from ..model.blocks import Kind, digest, normalise, parse
from ..model.decisions import Decisions
from ..model.layers import Level
from ..model.secrets import secrets_in
from ..model.snapshot import Entry, NewEntry
from ..model.splice import join_blocks
from ..model.statements import looks_like_rule, statements
from . import moves
from .grouping import Grouping
from .p6 import entry_terms
from .proposal import Idea, Queue
from .state import MemoryState

_SUMMARY_LENGTH = 160
_WORD = re.compile(r"[^\W_]+")


def suggested(state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    entries = [entry for entry in state.snapshot[Level.CODEX].entries if entry.curated]
    groups = Grouping(entries).groups(
        state.meters[Level.CODEX].pressure, lambda *pair: _subject(*pair) in decisions.rejected
    )
    for members in groups:
        yield idea_for(members, f"They share {', '.join(_shared_words(members))}.")


def idea_for(entries: Sequence[Entry], reason: str, merged: NewEntry | None = None) -> Idea:
    merged = merged or draft_entry(entries)
    return Idea(
        Queue.MERGE,
        " + ".join(entry.title for entry in entries),
        reason,
        tuple(entry.block for entry in entries),
        tuple(_subject(*pair) for pair in combinations(entries, 2)),
        moves.merge(entries, merged),
        f"Merges {len(entries)} entries into {{destination}}. The index and links follow.",
        entry=merged,
    )


def draft_entry(entries: Sequence[Entry]) -> NewEntry:
    """Each entry under its title, word for word. Only a repeated opening paragraph is left out."""
    seen: set[str] = set()
    parts = []
    for entry in entries:
        texts = dict.fromkeys((entry.summary, entry.hook, entry.content))
        blocks = [block for text in texts for block in parse(text)]
        titled = [b for b in blocks if b.kind is Kind.HEADING and b.headings == (entry.title,)]
        parts.append(titled[0].text if titled else f"## {entry.title}")
        if entry.labels not in ("", entries[0].labels):
            parts.append(f"({entry.labels})")
        # Under a heading or in a list, the same words can mean something else.
        opening = [b for b in blocks if b.kind is Kind.PARAGRAPH and not b.headings]
        left_out = {*titled[:1], *(block for block in opening if normalise(block.text) in seen)}
        parts += (block.text for block in blocks if block not in left_out)
        seen.update(normalise(b.text) for b in opening if not b.text.endswith(":"))
    return NewEntry(_title(entries), _summary(entries), join_blocks(parts))


def _subject(*pair: Entry) -> str:
    return digest("merge", *sorted(entry.block.id for entry in pair))


def _title(entries: Sequence[Entry]) -> str:
    """The words that open every title, else the first title."""
    first = entries[0].title
    others = [_WORD.findall(entry.title.lower()) for entry in entries[1:]]
    end = 0
    for place, word in enumerate(_WORD.finditer(first)):
        if any(other[place : place + 1] != [word[0].lower()] for other in others):
            break
        end = word.end()
    return first[:end] if end > 3 else first


def _summary(entries: Sequence[Entry]) -> str:
    """Every rule that the index carries now, and as much of the rest as is short and new."""
    kept: list[str] = []
    length = -1
    known: set[str] = set()
    for statement in dict.fromkeys(s for e in entries for s in statements(e.hook or e.summary)):
        is_new = not known.issuperset(terms(statement))
        fits = not kept or length + 1 + len(statement) <= _SUMMARY_LENGTH
        if looks_like_rule(statement) or (is_new and fits):
            kept.append(statement)
            length += 1 + len(statement)
            known.update(terms(statement))
    said = set(terms(_title(entries))) | known
    # The index is the agent's only way to an entry, so no subject may drop out of it.
    if unsaid := [
        entry.title
        for entry in entries
        if not said.issuperset(terms(entry.hook or entry.summary or entry.title))
    ]:
        kept.append(("Also " if kept else "") + ", ".join(unsaid))
    ended = [s if s[-1] in ".!?。！？" else s + ";" for s in kept[:-1]] + kept[-1:]
    return " ".join(ended) or _title(entries)


def _shared_words(entries: Sequence[Entry]) -> list[str]:
    counts = [Counter(entry_terms(entry)) for entry in entries]
    holders = Counter(term for count in counts for term in count)
    secret = {term for e in entries for found in secrets_in(e.block.text) for term in terms(found)}
    shared = [term for term, number in holders.items() if number > 1 and term not in secret]
    shared.sort(key=lambda term: (-holders[term], -sum(count[term] for count in counts)))
    text = f"{entries[0].title} {entries[0].block.text} {entries[1].block.text}"
    spelled = {
        found[0]: word for word in _WORD.findall(text[:8000]) if len(found := terms(word)) == 1
    }
    return [f"“{spelled.get(term, term)}”" for term in shared[:3]]
