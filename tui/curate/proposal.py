"""A change with a reason, waiting in a queue."""

from collections import Counter
from collections.abc import Callable
from dataclasses import field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from ..model.blocks import Block, Kind, digest
from ..model.change import Change, Edit
from ..model.errors import RefusedError
from ..model.paths import real_path
from ..model.progress import pulse
from ..model.quick import dataclass
from ..model.receipt import Fate, Receipt, Statement
from ..model.snapshot import Agent, NewEntry
from ..model.text.diff import narrowed, split_lines, unified
from ..runtimes.base import Memory
from ..runtimes.draft import Draft
from .accounting.receipts import accounted, receipt_for
from .fullness import harm
from .state import OUTSIDE, MemoryState

#: Makes a proposal's edits on a draft. It can be run again on a later state of the memory.
Recipe = Callable[[Memory, Draft], None]


class Queue(StrEnum):
    P6 = "p6"
    MERGE = "merge"
    TRIM = "trim"

    @property
    def label(self) -> str:
        return {"p6": "P6 classification", "merge": "Codex merging", "trim": "Pad trimming"}[self]


class Verdict(StrEnum):
    INVARIANT = "invariant"
    TOPIC = "topic"
    SESSION_LOG = "session_log"
    FORGET = "forget"
    UPDATE = "update"
    DUPLICATE = "duplicate"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


@dataclass(frozen=True)
class Idea:
    """What a proposer wants, before it is worked out against the files."""

    queue: Queue
    title: str
    reason: str
    blocks: tuple[Block, ...]
    """The source blocks. In the P6 queue, the first is the note in question."""
    subjects: tuple[str, ...]
    """What a rejection is remembered by. They change when the text does."""
    recipe: Recipe
    effect: str
    """What approving does. `{destination}` stands for where the text went."""
    verdict: Verdict | None = None
    entry: NewEntry | None = None
    """The draft of a merged entry."""
    fates: dict[str, Fate] = field(default_factory=dict)
    """By block id, the fate of statements that are not found again word for word."""
    cautions: tuple[str, ...] = ()
    """What the person must see before approving. With any, it is never approved in bulk."""
    action: str = ""
    """What the history calls it, if not by its queue's name."""

    def details(self) -> dict[str, object]:
        """What a queue adds to a proposal's JSON."""
        return {}

    def own_id(self, change: Change, state: MemoryState) -> str:
        """Its proposal's id, if the usual one would not tell its diffs apart."""
        return ""

    @property
    def paths(self) -> list[Path]:
        """The files that it is about."""
        return list(dict.fromkeys(b.path for b in self.blocks if b.kind is not Kind.PASSAGE))

    @property
    def passages(self) -> list[Block]:
        return [block for block in self.blocks if block.kind is Kind.PASSAGE]


@dataclass(frozen=True, eq=False)
class Proposal:
    idea: Idea
    state: MemoryState
    change: Change
    effect: str
    blocked: str
    """Why it can't be approved just now, or ""."""
    relinks: tuple[Callable[[str], str], ...] = ()

    @cached_property
    def id(self) -> str:
        """Covers the lines removed and added, so an edit elsewhere in a file leaves it as it is."""
        if own := self.idea.own_id(self.change, self.state):
            return own
        sources = (block.id for block in self.idea.blocks)
        edits = (fingerprint(edit, self.state.target(edit.path)) for edit in self.change.edits)
        return digest(self.state.agent.key, self.idea.queue, self.idea.verdict, *sources, *edits)[
            :10
        ]

    @property
    def outside(self) -> list[Path]:
        """The real files that it would write beyond the agent's own. Never approve these unseen."""
        return _outside(self.state, self.change)

    @property
    def shared_with(self) -> list[Agent]:
        """The other open agents that load a file that it is about, or that it changes."""
        return self.state.company.others(*self.idea.paths, *self.change.paths)

    @property
    def sharing(self) -> str:
        """The same in a sentence, or ""."""
        company = self.state.company
        paths = [
            p for p in dict.fromkeys([*self.idea.paths, *self.change.paths]) if company.file(p)
        ]
        if not paths:
            return ""
        what = self.state.agent.label(paths[0]) + " and more" * (len(paths) > 1)
        verb = "are" if len(paths) > 1 else "is"
        return f"{what} {verb} also loaded by {company.also_loaded(*paths)}."

    @property
    def needs_a_look(self) -> bool:
        return bool(self.blocked or self.idea.cautions) or not self.receipt.lossless

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(map(self._source, self.idea.blocks)))

    @cached_property
    def receipt(self) -> Receipt:
        # The later state is not kept: a long queue would hold a copy of the memory for each item.
        return self.receipt_given(self.state.after(self.change))

    def receipt_given(self, after: MemoryState) -> Receipt:
        return receipt_for(self.state, after, self.idea.fates, self.relinks, self.idea.passages)

    def statements_given(self, after: MemoryState) -> tuple[Statement, ...]:
        """Its receipt's, without the cost of counting any tokens."""
        return accounted(self.state, after, self.idea.fates, self.relinks, self.idea.passages)

    @property
    def waits_for(self) -> str:
        return self.state.waits_for(self.change.paths)

    @property
    def edits(self) -> list[Edit]:
        """In reading order: changed files, then new ones, then removed ones."""
        return sorted(self.change.edits, key=lambda edit: (edit.after is None, edit.before is None))

    def label(self, edit: Edit) -> str:
        return self.state.label(edit.path)

    @cached_property
    def diff(self) -> str:
        return "".join(unified(edit, self.label(edit)) for edit in self.edits)

    def _source(self, block: Block) -> str:
        if entry := self.state.snapshot.entry_of(block):
            return entry.key
        return "conversation" if block.kind is Kind.PASSAGE else str(block.path)


def work_out(idea: Idea, state: MemoryState) -> Proposal:
    pulse()
    draft = state.draft()
    try:
        idea.recipe(state.memory, draft)
    except RefusedError as error:
        return Proposal(idea, state, Change(), "", blocked=error.message)
    change = draft.change()
    if cautions := state.cautions(change):
        idea = replace(idea, cautions=tuple(dict.fromkeys((*idea.cautions, *cautions))))
    effect = idea.effect.replace("{destination}", draft.destination)
    if outside := _outside(state, change):
        effect += f" It writes {OUTSIDE}, to {', '.join(map(str, outside))}."
    blocked, (full, fault) = state.refusal(change), harm(state, change)
    if full and draft.restores:
        effect += f" {full}"
    elif full:
        blocked = blocked or f"{full} Make room first."
    if not (blocked or draft.restores):
        blocked = fault
    return Proposal(idea, state, change, effect, blocked, tuple(draft.relinks))


def fingerprint(edit: Edit, target: Path | None = None) -> str:
    """`target` is the real file that was shown. A link that is re-pointed makes another edit."""
    _, middle = narrowed(edit)
    old, new = Counter(split_lines(middle.before)), Counter(split_lines(middle.after))
    gone, came = _surplus(old, new), _surplus(new, old)
    # An append can give the last line its end, or take the place of a blank line that we add.
    said = _filled(gone), _filled(came)
    if said[0] != said[1]:
        gone, came = said[0] - said[1], said[1] - said[0]
    places = dict.fromkeys((edit.path, target or real_path(edit.path)))
    return digest(*places, sorted(gone.items()), sorted(came.items()))


def _surplus(own: Counter[bytes], other: Counter[bytes]) -> Counter[bytes]:
    """`own - other`, with no step in Python for the many lines that the two have alike."""
    return +Counter({line: count - other[line] for line, count in own.items() - other.items()})


def _filled(lines: Counter[bytes]) -> Counter[bytes]:
    return Counter(line.rstrip(b"\r\n") for line in lines.elements() if line.strip())


def _outside(state: MemoryState, change: Change) -> list[Path]:
    return [state.target(path) for path in change.paths if not state.owns(path)]
