"""P3: an index that repeats its topics, or leaves one out."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ...language.rule_words import has_rule_words
from ...language.words.terms import terms
from ...model.blocks import BULLET, Block, Kind, columns, without_marker
from ...model.paths import resolve_link
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.protocol import Part
from ...model.receipt import Fate
from ...model.snapshot import Entry
from ...model.text.links import LINK, file_targets, is_pointer
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..accounting.tracing import said_in
from ..merging import unlisted
from ..trimming.sentences import taken_apart
from .dead_links import BARE_NAME
from .finding import Axiom, Cure, Finding
from .scene import Scene

#: A hook may be one statement of its topic. From this width on, several are a copy.
_COPY_COLUMNS = 55
#: One sentence is a copy from this many clauses on, if each is a statement of the topic.
_COPY_CLAUSES = 3
_SAME_TERMS, _LEAST_TERMS = 0.75, 3
_CLAUSE_END = lazy(r"[,;] |[，；]| (?:and|e) ")
_SEPARATOR = lazy(r"[*_]*[ \t]*[—–:：→-]?[ \t]*")


def findings(scene: Scene, relinked: Container[str]) -> Iterator[Finding]:
    """`relinked` are the entries that another finding would list."""
    by_path = {entry.path: entry for entry in scene.topics}
    for note in scene.notes(scene.pad):
        target, end = _opening(scene, note)
        entry = by_path.get(resolve_link(note.path.parent, target)) if target else None
        if entry and _retells(_hook(note, end), entry) and (cure := _shortened(note, end, entry)):
            cause = f"This index line retells {entry.path.name}, and is paid for on every turn."
            yield _repeating(entry, [note], cause, cure)
    yield from _copies(scene)
    for idea in unlisted.ideas(scene.state, scene.decisions, relinked):
        if (block := idea.blocks[0]).path not in by_path:
            continue
        cure = Cure(idea.effect, idea.recipe, cautions=idea.cautions)
        title = f"{block.path.name} is not listed"
        yield Finding(
            Axiom.INDEX, "unlisted", title, idea.reason, block.path, 1, [block], cure, about=title
        )


def _opening(scene: Scene, note: Block) -> tuple[str, int]:
    """The one file that an index line opens with, by link or by name, and where that ends."""
    if is_pointer(note) and (link := LINK.search(note.text)):
        targets = set(file_targets(note.text))
        return (targets.pop(), link.end()) if len(targets) == 1 else ("", 0)
    marker = BULLET.match(note.text) if scene.outline.part_of(note) is Part.INDEX else None
    named = marker and BARE_NAME.match(note.text, marker.end())
    return (named["name"], named.end()) if named else ("", 0)


def _repeating(entry: Entry, notes: Sequence[Block], cause: str, cure: Cure) -> Finding:
    first, title = notes[0], f"Repeats {entry.path.name}"
    return Finding(
        Axiom.INDEX, "repeat", title, cause, first.path, first.line, notes, cure, is_noise=True
    )


def _hook(note: Block, end: int) -> Sequence[str]:
    """What an index line says, without the link or the name that it opens with."""
    return said_in(note.text if is_pointer(note) else f"- {note.text[_past_gap(note, end) :]}")


def _past_gap(note: Block, end: int) -> int:
    gap = _SEPARATOR.match(note.text, end)
    return gap.end() if gap else end


def _retells(hook: Sequence[str], entry: Entry) -> bool:
    said = [each for each in hook if each != entry.summary]
    if sum(map(columns, said)) < _COPY_COLUMNS:
        return False
    copied = [each for each in said if _is_in(each, entry.content)]
    if len(copied) > 1:
        return sum(map(columns, copied)) >= _COPY_COLUMNS
    clauses = [clause for each in said for clause in _CLAUSE_END.split(each)]
    repeated = sum(_is_in(clause, entry.content) for clause in clauses)
    return repeated >= max(_COPY_CLAUSES, _SAME_TERMS * len(clauses))


def _is_in(said: str, content: str) -> bool:
    """Whether one statement or clause of the topic has nearly all its words, and little more."""
    own = set(terms(said))
    return len(own) >= _LEAST_TERMS and any(
        len(own & other) >= _SAME_TERMS * len(own) and len(other) <= 2 * len(own)
        for other in _terms_by_statement(content)
    )


@lru_cache(maxsize=1000)
def _terms_by_statement(content: str) -> list[frozenset[str]]:
    parts = (part for said in said_in(content) for part in {said, *_CLAUSE_END.split(said)})
    return [frozenset(terms(part)) for part in parts]


def _shortened(note: Block, end: int, entry: Entry) -> Cure | None:
    """The line keeps its link, its rules, and its first sentence if that is one of several."""
    start, hook = _past_gap(note, end), _hook(note, end)
    body = taken_apart(Block(note.id, note.path, Kind.BULLET, f"- {note.text[start:]}"))
    sentences = [sentence for line in body.lines for sentence in line.sentences]
    rules = [sentence for sentence in sentences if sentence.is_rule]
    if len(rules) >= len(sentences) - 1:  # Then only plain ones stay. The receipt names the rest.
        rules = [sentence for sentence in rules if has_rule_words(sentence.text)]
    keys = {sentence.key for sentence in rules}
    keys.update(body.lines[0].keys[:1] if len(sentences) > 1 else ())
    kept = without_marker(body.only(keys))
    closing = re.match(r"[*_]*", note.text[end:])
    bare = note.text[:end] + (closing[0] if closing else "")
    short = note.text[:start] + kept if kept.strip() else bare
    staying = _hook(replace(note, text=short), end)
    if not (leaving := [said for said in hook if said not in staying]):
        return None
    fresh = [said for said in leaving if said not in said_in(entry.content)]

    def recipe(memory: Memory, draft: Draft) -> None:
        draft.replace({note: short})
        if hook[0] in leaving and (first := said_in(note.text)[0]) != hook[0]:
            draft.restated[first] = hook[0]  # A name is an address, as a link is.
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
    homes = {said: e for e in paced(scene.topics) if e.index_text for said in said_in(e.content)}
    copies: dict[Entry, list[Block]] = defaultdict(list)
    for section in scene.sections(scene.pad) if homes else ():
        held = section.rules | section.anchors
        for note in paced(section.notes):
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
