"""P4: the open gaps, each with a way to close it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...model.blocks import Block, Kind, normalise
from ...model.patterns import lazy
from ...model.protocol import Part
from ...model.receipt import Fate
from ...model.snapshot import Role
from ...model.text.links import is_pointer
from ...model.text.splice import as_bullet
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..accounting.tracing import said_in
from ..classifying.ways import in_turn
from . import decisions as p1
from .finding import Axiom, Cure, Finding, Question
from .phrases import PHRASES, as_sentence, followed_by
from .placeholders import is_placeholder
from .scene import Scene, gist

_CLOSED = lazy(r"\[[xX]\]|[✅✔✓☑]|~~|\W*(?:resolved|closed|risolt[oa]|已解决)\W*[:：]", re.I)


def findings(scene: Scene, decisions: Sequence[p1.Decision]) -> Iterator[Finding]:
    asked = {decision.gap: decision for decision in decisions}
    for note in filter(_says_something, filter(scene.is_gap, scene.notes(scene.pad))):
        text = normalise(note.text)
        found = Finding(
            Axiom.GAPS,
            "gap",
            gist(note),
            f"The memory does not know this yet: {gist(note, 300)}",
            note.path,
            note.line,
            [note],
            Cure("It stays in sight until you or the agent have the answer."),
            Question("What is the answer?", partial(_answered, scene, note)),
        )
        if decision := asked.get(text):
            question = Question(p1.QUESTION, partial(_completed, scene, note, decision))
            yield replace(found, question=question)
        elif _CLOSED.match(text):
            effect = "Moves it word for word to the session log, {destination}."
            yield replace(
                found,
                kind="closed gap",
                cause=f"This gap is marked as closed, and is still paid for: {gist(note, 300)}",
                cure=Cure(effect, moves.shelve(note, Role.SESSION_LOG)),
                question=None,
                is_noise=True,
            )
        else:
            yield found


def _says_something(note: Block) -> bool:
    """Not a line that says there are none, or that introduces them."""
    text = normalise(note.text)
    if note.kind not in (Kind.BULLET, Kind.PARAGRAPH) or is_pointer(note):
        return False
    return not is_placeholder(note) and not text.rstrip("*").endswith((":", "："))


def _answered(scene: Scene, note: Block, words: str) -> Cure:
    say = PHRASES[scene.outline.language]
    text = followed_by(as_bullet(_ticked(note.text)), f"→ {as_sentence(words, say)}", say)

    def recipe(memory: Memory, draft: Draft) -> None:
        draft.replace({note: ""})
        draft.add_under(note.path, Part.STATE, text)
        for old, new in zip(said_in(note.text), said_in(text), strict=False):
            draft.restated[old] = new

    return Cure("Closes the gap: it moves to the current state, with your answer.", recipe)


def _ticked(text: str) -> str:
    return text.replace("[ ] ", "[x] ", 1)


def _completed(scene: Scene, note: Block, decision: p1.Decision, words: str) -> Cure:
    cure = p1.completed(scene, decision, words)
    return Cure(
        f"{cure.effect} The question goes.",
        in_turn(cure.recipe, moves.remove(note)),
        {note.id: Fate.DROPPED},
    )
