"""P1: a decision that is kept without the alternative it rejected."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache, partial

from ...model.blocks import Block, Kind
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.text.links import is_pointer
from ...model.visible import excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..accounting.tracing import said_in
from ..classifying.recurrence import undated
from . import decision_cues as cues
from .calendar_cues import is_news
from .finding import Axiom, Cure, Finding, Question
from .phrases import PHRASES, as_sentence, followed_by
from .placeholders import open_gap
from .scene import Scene, carries, gist

_PROSE = (Kind.BULLET, Kind.PARAGRAPH)
#: How many blocks on a line such as "Rejected: …" still belongs to a decision.
_NEAR = 3
_FIELD = lazy(r"\W*(?:why|reason|rationale|date|status|perché|motivo|原因|理由)\W*[:：]", re.I)
_QUOTED = 60
QUESTION = "Which alternative was rejected, and why?"


@dataclass(frozen=True)
class Decision:
    block: Block
    said: str
    holder: Block
    """The block itself, or the entry that it is in."""
    gap: str
    """The question that stands for it among the gaps, once it has been asked."""


def one_sided(scene: Scene) -> list[Decision]:
    say = PHRASES[scene.outline.language]
    own = {note.id for note in scene.notes(scene.pad) if not scene.is_gap(note)}
    found = [(block, said, block) for block, said in _in_file(scene.pad.blocks, own)]
    for entry in paced(scene.topics):
        blocks = scene.files.blocks(entry.path)
        found += ((block, said, entry.block) for block, said in _in_file(blocks, None))
    return [
        Decision(block, said, holder, say.what_was_rejected.format(_quoted(said)))
        for block, said, holder in found
    ]


def findings(scene: Scene, decisions: Sequence[Decision]) -> Iterator[Finding]:
    for decision in decisions:
        if decision.gap in scene.pad.text:
            continue
        block = decision.block
        yield Finding(
            Axiom.DIPOLE,
            "decision",
            gist(block),
            f"“{excerpt(decision.said, 120)}” records a decision without the alternative that it "
            "rejected, so the agent may propose that one again.",
            block.path,
            block.line,
            [decision.holder],
            Cure(
                "Asks for the rejected alternative under the gaps, where the agent will see it.",
                partial(_ask, scene, decision),
            ),
            Question(QUESTION, partial(completed, scene, decision)),
            about=block.text,
        )


def completed(scene: Scene, decision: Decision, words: str) -> Cure:
    say, block = PHRASES[scene.outline.language], decision.block
    text = followed_by(block.text, as_sentence(say.rejected.format(words), say), say)

    def recipe(memory: Memory, draft: Draft) -> None:
        draft.replace({block: text})
        carries(draft, block.text, text)

    return Cure("Writes the rejected alternative beside the decision, in your words.", recipe)


def _ask(scene: Scene, decision: Decision, memory: Memory, draft: Draft) -> None:
    open_gap(scene, draft, f"- {decision.gap}")


def _quoted(said: str) -> str:
    """Brackets would make the question a link, and a stop would make it two statements."""
    return excerpt(re.sub(r"[*\[\]“”]", "", said), _QUOTED).rstrip(".!。！")


def _in_file(blocks: Sequence[Block], among: Container[str] | None) -> Iterator[tuple[Block, str]]:
    # A record of one decision has its alternatives under a heading of their own.
    is_record = any(b.depth and cues.labels_alternative(b.headings[-1]) for b in blocks)
    for place, block in paced(enumerate(blocks)):
        if block.kind not in _PROSE or (among is not None and block.id not in among):
            continue
        if among is None and is_record:
            return
        before = blocks[place - 1] if place else block
        is_listed = bool(block.headings) and cues.heads_decisions(block.headings[-1])
        is_listed = is_listed and (block.kind is Kind.BULLET or before.kind is Kind.HEADING)
        if is_pointer(block) or not (said := _decided(block.text, is_listed)):
            continue
        if not _is_answered_near(block, before, blocks[place + 1 : place + 1 + _NEAR]):
            yield block, said


@lru_cache(maxsize=50_000)
def _decided(text: str, is_listed: bool) -> str:
    """The statement that decides, unless the block names an alternative."""
    said = said_in(text)
    found = next(filter(cues.decides, said), "".join(said[:1]) * cues.opens_with_switch(text))
    if not found and is_listed and said and not _FIELD.match(text):
        # A list of decisions gathers news too.
        is_other = said[0].rstrip("*_ ").endswith((":", "：", "?", "？")) or is_news(undated(text))
        found = "" if is_other else said[0]
    return "" if found and cues.names_alternative(text) else found


def _is_answered_near(block: Block, before: Block, after: Sequence[Block]) -> bool:
    """Prose is read with its neighbours. A bullet stands alone, but for a labelled one after it."""
    if block.headings and cues.names_alternative(block.headings[-1]):
        return True
    for other in after:
        if cues.labels_alternative(other.text):
            return True
        if other.depth or _decided(other.text, False):
            break
        is_sequel = block.kind is Kind.PARAGRAPH or _FIELD.match(other.text)
        if is_sequel and cues.names_alternative(other.text):
            return True
    is_prose = block.kind is before.kind is Kind.PARAGRAPH
    return is_prose and cues.names_alternative(before.text)
