"""P3: an index that repeats its topics, or leaves one out."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from ...language.rule_words import has_rule_words
from ...language.terms import terms
from ...model.blocks import Block, Kind, columns, without_marker
from ...model.links import LINK, file_targets, is_pointer
from ...model.paths import resolve_link
from ...model.receipt import Fate
from ...model.snapshot import Entry
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves, unlisted
from ..sentences import taken_apart
from ..tracing import said_in
from .finding import Axiom, Cure, Finding
from .scene import Scene

#: A hook may be one statement of its topic. From this width on, several are a copy.
_COPY_COLUMNS = 55
#: One sentence is a copy from this many clauses on, if each is a statement of the topic.
_COPY_CLAUSES = 3
_SAME_TERMS, _LEAST_TERMS = 0.75, 3
_CLAUSE_END = re.compile(r"[,;] |[，；]")
_SEPARATOR = re.compile(r"[*_]*[ \t]*[—–:：-]?[ \t]*")


def findings(scene: Scene, relinked: Container[str]) -> Iterator[Finding]:
    """`relinked` are the entries that another finding would list."""
    by_path = {entry.path: entry for entry in scene.topics}
    for note in filter(is_pointer, scene.notes(scene.pad)):
        paths = {resolve_link(note.path.parent, target) for target in file_targets(note.text)}
        entry = by_path.get(paths.pop()) if len(paths) == 1 else None
        if entry and _retells(note, entry) and (cure := _shortened(note, entry)):
            cause = f"This index line retells {entry.path.name}, and is paid for on every turn."
            yield _repeating(entry, [note], cause, cure)
    yield from _copies(scene)
    for idea in unlisted.ideas(scene.state, scene.decisions, relinked):
        block = idea.blocks[0]
        cure = Cure(idea.effect, idea.recipe, cautions=idea.cautions)
        title = f"{block.path.name} is not listed"
        yield Finding(
            Axiom.INDEX, "unlisted", title, idea.reason, block.path, 1, [block], cure, about=title
        )


def _repeating(entry: Entry, notes: Sequence[Block], cause: str, cure: Cure) -> Finding:
    first, title = notes[0], f"Repeats {entry.path.name}"
    return Finding(
        Axiom.INDEX, "repeat", title, cause, first.path, first.line, notes, cure, is_noise=True
    )


def _retells(note: Block, entry: Entry) -> bool:
    said = [each for each in said_in(note.text) if each != entry.summary]
    if sum(map(columns, said)) < _COPY_COLUMNS:
        return False
    copied = [each for each in said if _is_in(each, entry.content)]
    if len(copied) > 1:
        return sum(map(columns, copied)) >= _COPY_COLUMNS
    clauses = [clause for each in said for clause in _CLAUSE_END.split(each)]
    repeated = sum(_is_in(clause, entry.content) for clause in clauses)
    return repeated >= max(_COPY_CLAUSES, _SAME_TERMS * len(clauses))


def _is_in(said: str, content: str) -> bool:
    """Whether one statement of the topic has nearly all its words, and little more."""
    own = set(terms(said))
    return len(own) >= _LEAST_TERMS and any(
        len(own & other) >= _SAME_TERMS * len(own) and len(other) <= 2 * len(own)
        for other in _terms_by_statement(content)
    )


@lru_cache(maxsize=1000)
def _terms_by_statement(content: str) -> list[frozenset[str]]:
    return [frozenset(terms(said)) for said in said_in(content)]


def _shortened(note: Block, entry: Entry) -> Cure | None:
    """The line keeps its link, its rules, and its first sentence if that is one of several."""
    link = LINK.search(note.text)
    assert link
    gap = _SEPARATOR.match(note.text, link.end())
    start = gap.end() if gap else link.end()
    body = taken_apart(Block(note.id, note.path, Kind.BULLET, f"- {note.text[start:]}"))
    sentences = [sentence for line in body.lines for sentence in line.sentences]
    rules = [sentence for sentence in sentences if sentence.is_rule]
    if len(rules) >= len(sentences) - 1:  # Then only plain ones stay. The receipt names the rest.
        rules = [sentence for sentence in rules if has_rule_words(sentence.text)]
    keys = {sentence.key for sentence in rules}
    keys.update(body.lines[0].keys[:1] if len(sentences) > 1 else ())
    kept = without_marker(body.only(keys))
    closing = re.match(r"[*_]*", note.text[link.end() :])
    bare = note.text[: link.end()] + (closing[0] if closing else "")
    short = note.text[:start] + kept if kept.strip() else bare
    if not (leaving := [said for said in said_in(note.text) if said not in said_in(short)]):
        return None
    fresh = [said for said in leaving if said not in said_in(entry.content)]

    def recipe(memory: Memory, draft: Draft) -> None:
        draft.replace({note: short})
        if fresh:
            draft.append(entry.path, "\n".join(f"- {said}" for said in fresh))

    effect = "Shortens the line. " + (
        f"What {entry.path.name} lacks word for word moves there."
        if fresh
        else f"{entry.path.name} has the rest, word for word."
    )
    return Cure(effect, recipe, {note.id: Fate.MOVED})


def _copies(scene: Scene) -> Iterator[Finding]:
    """Notes that a listed topic has word for word. A rule is copied to the pad on purpose."""
    homes = {said: e for e in scene.topics if e.index_text for said in said_in(e.content)}
    copies: dict[Entry, list[Block]] = defaultdict(list)
    for section in scene.sections(scene.pad) if homes else ():
        held = section.rules | section.anchors
        for note in section.notes:
            block, said = note.block, said_in(note.block.text)
            owners = {homes.get(each) for each in said}
            is_free = held.isdisjoint(note.keys) and note.lines[0] not in section.children
            is_free = is_free and not scene.is_gap(block)
            if is_free and len(owners) == 1 and (entry := owners.pop()):
                copies[entry].append(block)
    for entry, notes in copies.items():
        said = tuple(each for note in notes for each in said_in(note.text))
        if len(said) > 1 and sum(map(columns, said)) >= _COPY_COLUMNS:
            name = entry.path.name
            cause = f"The pad has {counted(len(said), 'statement')} of {name}, word for word."
            effect = f"Removes the copies. {name} has them, and the index points to it."
            fates = dict.fromkeys((note.id for note in notes), Fate.MOVED)
            cure = Cure(effect, moves.rewrite(dict.fromkeys(notes, "")), fates)
            yield _repeating(entry, notes, cause, cure)
