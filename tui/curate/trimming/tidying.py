"""The steps of a trim that move nothing: dropping blank lines, and dropping exact repeats."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise, zip_longest

from ...language.headings import is_rules_heading
from ...model.blocks import Block, Kind, digest, parse, without_marker
from ...model.history.decisions import Decisions
from ...model.limits import Limit
from ...model.progress import paced
from ...model.protocol import frame_of
from ...model.receipt import Fate
from ...model.snapshot import Document
from ...model.text.annotations import unannotated
from ...model.text.splice import marker_of
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..proposal import Idea, Queue
from .sections import numbers_mark_steps

BLANK_LINES = "Blank lines"


def is_blank_lines(idea: Idea) -> bool:
    return idea.subjects[0].startswith(BLANK_LINES)


def blank_lines(
    document: Document, limit: Limit, decisions: Decisions, is_last: bool = False
) -> Idea | None:
    """None unless that alone meets the line limit, or it `is_last` after steps that move text."""
    notes = [block for block in document.blocks if block.is_note and not decisions.is_pinned(block)]
    blanks = sum(after.line - before.last_line - 1 for before, after in pairwise(document.blocks))
    subject = f"{BLANK_LINES} {digest(document.path, blanks)}"
    excess = 1 if is_last else limit.used - limit.cap
    if not notes or blanks < excess or subject in decisions.rejected:
        return None
    # Rendered Markdown needs some gaps that the agent does not. Those go only if they must.
    for is_thorough in (False, True):
        if (spare := sum(lines for *_, lines in _gaps(document.blocks, is_thorough))) >= excess:
            break
    else:
        return None

    def recipe(memory: Memory, draft: Draft) -> None:
        text, gaps = draft.text(document.path), _gaps(draft.blocks(document.path), is_thorough)
        edges = [0, *(edge for start, end, _ in gaps for edge in (start, end)), len(text)]
        kept = zip(edges[::2], edges[1::2], strict=True)
        draft.write(document.path, "".join(text[start:end] for start, end in kept))

    gain = "loads all of it" if document.cut else "meets the limit"
    return Idea(
        Queue.TRIM,
        BLANK_LINES,
        f"{document.path.name} is over its {limit.name} ({limit}), and blank lines count. "
        f"{'After the steps above, dropping' if is_last else 'Dropping'} them {gain}, at no loss.",
        (notes[0],),
        (subject,),
        recipe,
        f"Removes {counted(spare, 'blank line')}. No text changes.",
    )


def subject_of_repeat(block: Block) -> str:
    return digest("repeat", block.id)


def repeats(document: Document, decisions: Decisions) -> Idea | None:
    staying = document.anchored | frame_of(document.blocks)
    spare = [b for b in _repeated(document.blocks, staying) if not decisions.is_pinned(b)]
    subjects = {block: subject_of_repeat(block) for block in spare}
    if not (spare := [block for block in spare if subjects[block] not in decisions.rejected]):
        return None
    return Idea(
        Queue.TRIM,
        "Repeats",
        f"{document.path.name} says these more than once, and each copy is paid for.",
        tuple(spare),
        tuple(subjects[block] for block in spare),
        moves.rewrite(dict.fromkeys(spare, "")),
        f"Removes {counted(len(spare), 'repeat')}. The first copy of each stays.",
        fates=dict.fromkeys((block.id for block in spare), Fate.KEPT),
    )


def _gaps(blocks: Sequence[Block], is_thorough: bool) -> Iterator[tuple[int, int, int]]:
    """The start, the end and the lines of each gap without which the blocks are the same."""
    for before, after in paced(pairwise(blocks)):
        if not (lines := after.line - before.last_line - 1):
            continue
        kinds = before.kind, after.kind
        if is_thorough or Kind.HEADING in kinds or after.kind is Kind.BULLET:
            joined = parse(f"{before.text}\n{after.text}")
            if [block.text for block in joined] == [before.text, after.text]:
                yield before.end, after.start, lines


def _repeated(blocks: Sequence[Block], anchored: Container[str]) -> Iterator[Block]:
    """The same line under "Staging" and again under "Production" is meant twice."""
    seen: dict[str, set[tuple[str, ...]]] = {}
    introduction, marks_steps = "", numbers_mark_steps(blocks)
    for block, after in paced(zip_longest(blocks, blocks[1:])):
        is_numbered = marker_of(block)[:1].isdigit()
        is_step = is_numbered and marks_steps
        opens = block.text.rstrip("* ").endswith((":", "："))
        if block.kind is not Kind.BULLET:
            introduction = block.id * (block.kind is Kind.PARAGRAPH)
        if block.kind not in (Kind.BULLET, Kind.PARAGRAPH) or is_step or opens:
            continue
        if block.id in anchored or (after and after.kind is Kind.FENCE):
            continue
        place = (
            *block.headings,
            *[introduction] * (block.kind is Kind.BULLET and bool(introduction)),
        )
        said = unannotated(block.text)
        places = seen.setdefault(without_marker(said) if is_numbered else said, set())
        if any(place[:depth] in places for depth in range(len(place) + 1)):
            yield block
        else:
            is_general = place == block.headings and any(map(is_rules_heading, place[-1:]))
            places.add(place[:-1] if is_general else place)
