"""What an axiom finds in a memory, and the remedy that goes with it."""

from collections.abc import Callable, Sequence
from dataclasses import field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from ...model.blocks import Block, digest
from ...model.quick import dataclass
from ...model.receipt import Fate
from ..moves import keep
from ..proposal import Idea, Queue, Recipe

#: What the history calls a remedy.
HEALTH = "health"


class Axiom(StrEnum):
    DIPOLE = "P1"
    ASSONANCE = "P2"
    INDEX = "P3"
    GAPS = "P4"
    TRANSITIONS = "P5"
    LIMIT = "P7"
    FLAT = "flat"

    @property
    def label(self) -> str:
        return "Flat folder" if self is Axiom.FLAT else f"{self} {_AXIOMS[self][0]}"

    @property
    def meaning(self) -> str:
        return _AXIOMS[self][1]


_AXIOMS = {
    Axiom.DIPOLE: ("Decisions", "a decision is kept with the alternative it rejected"),
    Axiom.ASSONANCE: ("By subject", "entries are grouped by subject, not by date"),
    Axiom.INDEX: ("Index", "the index points, and never repeats"),
    Axiom.GAPS: ("Gaps", "what is not known stays in sight"),
    Axiom.TRANSITIONS: ("No diary", "what changed and why, not what happened"),
    Axiom.LIMIT: ("Size", "a full file is compressed, not given more room"),
    Axiom.FLAT: ("", "the memory has no subfolders"),
}


@dataclass(frozen=True)
class Cure:
    """What to do about a finding. With no recipe, only a person can do it."""

    effect: str
    recipe: Recipe = keep
    fates: dict[str, Fate] = field(default_factory=dict)
    cautions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    """For a remedy whose words only a person has."""

    text: str
    cure: Callable[[str], Cure]


@dataclass(frozen=True, eq=False)
class Finding:
    axiom: Axiom
    kind: str
    title: str
    cause: str
    path: Path
    line: int
    notes: Sequence[Block]
    """Those that the remedy needs to be there still. For text in an entry, the entry's own."""
    cure: Cure
    question: Question | None = None
    about: str = ""
    """The text that it is about, where that is not all of `notes`."""
    is_noise: bool = False
    """Whether the notes count against the pad's density."""

    @cached_property
    def subject(self) -> str:
        """What a dismissal is remembered by. It changes when the text does."""
        told = [self.path, self.about] if self.about else [note.id for note in self.notes]
        return digest(HEALTH, self.kind, *told)

    @property
    def is_of_one_block(self) -> bool:
        return self.axiom in (Axiom.DIPOLE, Axiom.GAPS) or (
            self.axiom is Axiom.INDEX and len(self.notes) == 1 and self.kind != "unlisted"
        )

    def idea(self, words: str = "") -> Idea:
        cure = self.question.cure(words) if self.question and words else self.cure
        return Idea(
            Queue.TRIM,
            f"{self.axiom}: {self.title}",
            self.cause,
            tuple(self.notes),
            (self.subject,),
            cure.recipe,
            cure.effect,
            fates=cure.fates,
            cautions=cure.cautions,
            action=HEALTH,
        )
