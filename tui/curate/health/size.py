"""P7: a layer that is over a limit, in any memory; and under the protocol, what is not dense."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from ...model.blocks import Block
from ...model.history.decisions import Decisions
from ...model.layers import LOADED_WHOLE, Level
from ...model.progress import paced
from ...model.receipt import Fate
from ...model.snapshot import Document
from ...model.text.lines import line_count
from ...model.visible import counted
from ..classifying.ways import in_turn
from ..merging import merge
from ..proposal import Idea
from ..sharing import turns
from ..state import MemoryState
from ..trimming import tidying, trim
from .failures import Failure, oversize
from .finding import Axiom, Cure, Finding
from .scene import Scene

#: The protocol's limit for the pad. A topic is read whole too.
TOPIC_LINES = 200
_ONE_BY_ONE = "Nothing can be moved. The trim queue lists what could be forgotten, one by one."
_COMPRESS = "Only a rewrite can shorten it: edit it, or ask the agent for `sevenfold propose`."


def limits(state: MemoryState, decisions: Decisions) -> Iterator[Finding]:
    by_level: dict[Level, list[Failure]] = {}
    for failure in oversize(state):
        if failure.level is not None:
            by_level.setdefault(failure.level, []).append(failure)
    plan = cache(lambda: trim.plan(turns.as_proposer(state), decisions))
    for level, own in by_level.items():
        first, snapshot = own[0], state.snapshot
        if level in LOADED_WHOLE:
            steps = [idea for idea in plan() if snapshot.level_of(idea.blocks[0].path) is level]
            # What loses text is decided one step at a time.
            is_lossy, steps = bool(steps), [idea for idea in steps if not idea.cautions]
            rest = _ONE_BY_ONE if is_lossy else trim.shortfall(state)
            cure = _together(steps) if steps else Cure(rest)
        else:
            groups = merge.suggested(state, decisions) if level is Level.CODEX else ()
            steps = [*islice((idea for idea in groups if idea.entry), 1)]
            cure = _merged(steps[0]) if steps else Cure(first.remedy)
        notes = [block for idea in steps for block in idea.blocks] or [
            note for note in snapshot.notes.values() if note.path == first.path
        ][:1]
        cause = " ".join(f"{each.cause[0].upper()}{each.cause[1:]}." for each in own)
        title = f"The {level.title.lower()} is {'cut off' if snapshot[level].cut else 'too large'}"
        # A dismissal lasts until the file has changed.
        about = f"{level} {cause}"
        yield Finding(
            Axiom.LIMIT, first.kind, title, cause, first.path, first.line, notes, cure, about=about
        )


def density(scene: Scene) -> Iterator[Finding]:
    if idea := tidying.repeats(scene.pad, scene.decisions):
        yield _repeats(idea, idea.blocks, is_noise=True)
    for entry in paced(scene.topics):
        if (lines := line_count(entry.content)) <= TOPIC_LINES:
            continue
        document = Document(entry.path, entry.content, scene.files.blocks(entry.path))
        if idea := tidying.repeats(document, scene.decisions):
            yield _repeats(idea, [entry.block], is_noise=False)
            continue
        yield Finding(
            Axiom.LIMIT,
            "long topic",
            f"{entry.path.name} is long",
            f"This topic has {lines:,} lines, which the agent reads whole. "
            f"Past {TOPIC_LINES}, a file is due to be compressed.",
            entry.path,
            TOPIC_LINES + 1,
            [entry.block],
            Cure(_COMPRESS),
            about=str(lines // TOPIC_LINES),
        )


def _repeats(idea: Idea, notes: Sequence[Block], *, is_noise: bool) -> Finding:
    first = idea.blocks[0]
    return Finding(
        Axiom.LIMIT,
        "repeats",
        f"Repeats in {first.path.name}",
        f"{first.path.name} says {counted(len(idea.blocks), 'note')} more than once.",
        first.path,
        first.line,
        notes,
        Cure(idea.effect, idea.recipe, idea.fates if is_noise else {notes[0].id: Fate.KEPT}),
        is_noise=is_noise,
    )


def _together(steps: Sequence[Idea]) -> Cure:
    titles = ", ".join(idea.title for idea in steps)
    return Cure(
        f"Takes the trim plan whole, in {counted(len(steps), 'step')}: {titles}. Text moves word "
        "for word and rules stay loaded. The trim queue has the steps one by one.",
        in_turn(*(idea.recipe for idea in steps)),
        {block: fate for idea in steps for block, fate in idea.fates.items()},
    )


def _merged(idea: Idea) -> Cure:
    effect = f"{idea.title}. {idea.effect} The merge queue has any other groups."
    return Cure(effect, idea.recipe, idea.fates, idea.cautions)
