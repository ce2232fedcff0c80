"""An old statement beside the part of the new text that carries it."""

from functools import cached_property

from ...model.patterns import lazy
from ...model.quick import dataclass
from ..arrays import np
from ..words.lexicon import Array
from .alignment import Link, Trace
from .cues import Cue
from .likeness import likeness
from .phrases import Role
from .tokens import Tokens, joined

#: From this share up, a new token belongs to the statement. Two statements can share one.
OWN = 0.3
_MOST_CARRIERS = 4
_CLAUSE = lazy(r"(?:\([^()\n]*\)|（[^（）\n]*）|`[^`\n]*`|, ?\d|[^;；,，\n])+")


@dataclass(frozen=True, slots=True)
class Sign:
    """The evidence for one kind of loss, by name, and what to tell a person if it convinces."""

    evidence: dict[str, float]
    why: str


class Match:
    def __init__(self, old: Tokens, carriers: list[Link], origin: Tokens, setting: Tokens) -> None:
        """`origin` and `setting` are the headings and leads above the old and the new sentence."""
        self.old, self.carriers, self.origin, self.setting = old, carriers, origin, setting
        self.new = joined([link.new for link in carriers])
        self.likeness: Array = np.hstack([link.likeness for link in carriers])
        self.share: Array = np.concatenate([link.share for link in carriers])
        self.rivals: Array = np.concatenate([link.rivals for link in carriers])
        self.own = self.share >= OWN

    @cached_property
    def carried(self) -> Array:
        """How well each old token is found in the statement's own part."""
        found: Array = (self.likeness * (self.share / OWN).clip(0, 1)).max(axis=1, initial=0)
        return found

    @cached_property
    def present(self) -> Array:
        """The same, counting what stands near that part or above it."""
        found = np.maximum(self.carried, 0.7 * self.likeness.max(axis=1, initial=0))
        if len(self.setting) and len(self.old):
            found = np.maximum(found, 0.9 * likeness(self.old, self.setting).max(axis=1))
        return np.asarray(found)

    @cached_property
    def coverage(self) -> float:
        return mean(self.present, self.old.weights)

    @property
    def is_whole(self) -> bool:
        """Whether every word that matters is there, or a synonym of it."""
        return bool((self.carried >= 0.75)[self.old.weights > 0.3].all())

    @cached_property
    def fresh(self) -> Array:
        """The weight of each new token of its own that no old statement accounts for."""
        known = np.maximum(self.likeness.max(axis=0, initial=0), 0.7 * self.rivals)
        if len(self.origin) and len(self.new):
            known = np.maximum(known, likeness(self.origin, self.new).max(axis=0))
        return np.asarray(self.own * self.new.weights * ((0.65 - known) / 0.5).clip(0, 1))

    @cached_property
    def paraphrase(self) -> float:
        """From 0 to 1. New words may say what seems to be missing."""
        return float(np.tanh(self.fresh.sum() / 1.5))

    def new_cues(self, role: Role) -> list[Cue]:
        return [cue for cue in self.new.marked(role) if self.own[self.place_of(cue)]]

    def place_of(self, cue: Cue) -> int:
        return min(self.new.at(cue.start), len(self.new) - 1)

    def partner(self, old: int) -> int:
        """The new token that stands for an old one, if any does."""
        return int((self.likeness[old] * (0.5 + self.share)).argmax())

    @property
    def becomes(self) -> str:
        """Its clauses of the new text, whole."""
        parts = []
        for link in self.carriers:
            is_own = (link.share >= OWN) & (link.new.weights > 0.2)
            starts = [token.start for token, own in zip(link.new.all, is_own, strict=True) if own]
            spans = [
                clause.span()
                for clause in _CLAUSE.finditer(link.new.text)
                if any(clause.start() <= start < clause.end() for start in starts)
            ]
            parts.append(link.new.text[spans[0][0] : spans[-1][1]] if spans else link.new.text)
        return " … ".join(part.strip() for part in parts)


def carriers_of(trace: Trace) -> list[Link]:
    """The new sentences that add to what is found of a statement, in their order."""
    found = {
        link: (link.likeness * (link.share / OWN).clip(0, 1)).max(axis=1) * trace.old.weights
        for link in trace.links
        if link.share.max() >= OWN
    }
    chosen: list[Link] = []
    so_far = np.zeros(len(trace.old), np.float32)
    for link in sorted(found, key=lambda link: -found[link].sum())[:_MOST_CARRIERS]:
        if not chosen or (found[link] - so_far).clip(0).sum() > 0.7:
            chosen.append(link)
            so_far = np.maximum(so_far, found[link])
    return sorted(chosen, key=lambda link: link.sentence)


def mean(values: Array, weights: Array) -> float:
    return float(values @ weights / max(float(weights.sum()), 1e-6))


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 48 else text[:47].rstrip() + '…'}”"
