"""The ways to file a note as a topic, and the name of a new one."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...language.headings import CURRENT, FINISHED, LOG, is_rules_heading
from ...language.words.pieces import is_han
from ...language.words.terms import terms
from ...model.blocks import Block, Kind, normalise
from ...model.patterns import lazy
from ...model.protocol import part_titled
from ...model.snapshot import Entry, NewEntry
from ...model.text.splice import join_blocks
from ...model.visible import counted, excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..proposal import Recipe
from .p6 import Classifier
from .recurrence import Pattern, undated, written_session
from .suggestion import Suggestion
from .ways import Way

_ENTRIES_OFFERED = 2
_NAME_WORDS, _NAME_LENGTH, _HAN_NAME_LENGTH = 4, 40, 12
_NO_SUBJECT = lazy(
    r"\W*(?:notes?|misc\w*|other|general|index|memory|note|appunti|varie|笔记|备忘|其他|索引)\W*$",
    re.I,
)
_LABEL = lazy(r"\*\*([^*]{3,40}?)[:：.]?\*\*|([^:：,，.。`]{3,30})(?:: |：)")
_MARKS = lazy(r"^\[[ xX]\]|[*`~\[\]]|\(\S+\)")
_CLAUSE_END = lazy(r"[,;:.!?](?!\S)|[—(，；：。！？（]")
_HAN_PREDICATE = lazy(r"(?<=.{2})(?:[是在会有要用不只每都可必]|需要|默认|如果)")
_LINKS = frozenset("of di del della dei delle".split())
_ARTICLES = frozenset("a an the il lo la i gli le un una".split())


def topic_ways(classifier: Classifier, suggestion: Suggestion) -> Iterator[Way]:
    note, pattern, memory = suggestion.note, suggestion.pattern, classifier.state.memory
    if note.kind is Kind.ENTRY:
        yield Way("Keeps it in the codex.", moves.keep)
        return
    echoes = tuple(_movable(classifier, note, pattern)) if pattern else ()
    what = f"it and {counted(len(echoes), 'note')} like it" if echoes else "it"
    effect = f"Moves {what} word for word to {{destination}}"
    if memory.shares_readers_with_codex(note.path):
        for entry in classifier.older.entries_on(note, _ENTRIES_OFFERED):
            if classifier.older.may_change(entry.block) and not memory.refusal(entry.path):
                recipe = _gather(note, echoes, pattern, entry) if pattern else None
                yield Way(f"{effect}.", recipe or moves.file_under(note, entry), echoes)
    name = name_for(note)
    recipe = _gather(note, echoes, pattern, name) if pattern else moves.file_note(note, name)
    yield Way(f"{effect}, and leaves a pointer.", recipe, echoes)


def name_for(note: Block) -> str:
    """Its section's heading, so that later notes can join it; or its label; or its subject."""
    heading = note.headings[-1] if len(note.headings) > 1 else ""
    signs = (CURRENT.search, FINISHED.search, LOG.search, _NO_SUBJECT.match, is_rules_heading)
    if (
        heading
        and not part_titled(heading)
        and not (written_session(note) or any(sign(heading) for sign in signs))
    ):
        return excerpt(_MARKS.sub("", heading), _NAME_LENGTH)
    text = excerpt(undated(note.text), 200)
    label = _LABEL.match(text)
    name = (label[1] or label[2]) if label and not _NO_SUBJECT.match(label[0]) else ""
    name = _MARKS.sub("", name) or _subject(text[label.end() :] if label else text)
    is_plain = name.partition(" ")[0].isalpha() and name.partition(" ")[0].islower()
    return (name[:1].upper() + name[1:] if is_plain else name).strip() or "Notes"


def _subject(text: str) -> str:
    """The first run of words that mean something: "Cider press", of "The cider press has…"."""
    clause = _CLAUSE_END.split(_MARKS.sub("", text).strip(), 1)[0]
    if any(map(is_han, clause)):
        units = re.findall(r"[!-~]+ ?|.", _HAN_PREDICATE.split(clause, 1)[0])
        return excerpt("".join(units[:_HAN_NAME_LENGTH]), _NAME_LENGTH)
    said = clause.split()
    said = said[next((at for at, word in enumerate(said) if _names(word)), 0) :]
    run = list(takewhile(lambda word: _names(word) or word in _LINKS, said[:_NAME_WORDS]))
    # What stands between a noun and an article is a verb.
    if len(run) > 1 and (run[-1] in _LINKS or _ARTICLES.intersection(said[len(run) :][:1])):
        run.pop()
    return " ".join(run)[:_NAME_LENGTH]


def _names(word: str) -> bool:
    return bool(terms(word)) and not word[0].isdigit()


def _movable(classifier: Classifier, note: Block, pattern: Pattern) -> Iterator[Block]:
    for other in sorted(pattern.notes, key=lambda other: other.line):
        is_beside = other.path == note.path and classifier.older.may_change(other)
        if is_beside and not classifier.side(other).holds_a_rule:
            yield other


def _gather(note: Block, echoes: Sequence[Block], pattern: Pattern, home: Entry | str) -> Recipe:
    """All of a pattern's notes go to one entry, with the sessions that they came from."""
    ordered = sorted((*echoes, note), key=lambda block: (block.kind is Kind.PASSAGE, block.line))
    texts = {normalise(block.text): block.text for block in ordered}
    text = join_blocks([*texts.values(), f"Seen in {pattern}."])

    def recipe(memory: Memory, draft: Draft) -> None:
        if isinstance(home, Entry):
            line = memory.extend_entry(draft, home, text, note.path)
        else:
            line = memory.add_entry(draft, NewEntry(home, "", text), note.path)
        moves.leave_pointer(draft, note, line, echoes)

    return recipe
