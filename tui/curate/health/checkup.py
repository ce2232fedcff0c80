"""One agent's health at one moment: every finding, by axiom, with its remedy worked out."""

from collections.abc import Iterator
from functools import cached_property

from ...model.decisions import Decisions
from ...model.errors import UsageError
from ...model.visible import spelled
from ..proposal import Proposal, work_out
from ..state import MemoryState
from . import dated_topics, dead_links, decisions, diary, folders, gaps, index, size
from .finding import Axiom, Finding
from .scene import Scene

#: For each axiom. The rest come up as these are decided.
LONGEST = 50
LONGEST_WORDS = 1000
WITHOUT_PROTOCOL = (
    "This memory does not follow the D-ND protocol, so only its size is checked. `sevenfold init` "
    "starts one that does, with invariants, an index, the current state and gaps. That one is "
    "also checked for one-sided decisions, grouping by date, a dead or wordy index, and diaries."
)


class Checkup:
    def __init__(self, state: MemoryState, known: Decisions) -> None:
        self.state = state
        self._scene = Scene.of(state, known)
        found = [*size.limits(state, known), *(_conventions(self._scene) if self._scene else ())]
        unique: dict[str, Finding] = {}
        for finding in found:
            unique.setdefault(finding.subject, finding)
        self.dismissed = [each for subject, each in unique.items() if subject in known.rejected]
        self._open = [each for subject, each in unique.items() if subject not in known.rejected]
        self._proposals: dict[tuple[Finding, str], Proposal] = {}

    @property
    def follows_protocol(self) -> bool:
        return self._scene is not None

    @property
    def axioms(self) -> list[Axiom]:
        """Those that apply."""
        return [*Axiom] if self._scene else [Axiom.LIMIT]

    @property
    def findings(self) -> list[Finding]:
        return [finding for axiom in Axiom for finding in self.of(axiom)[:LONGEST]]

    def of(self, axiom: Axiom) -> list[Finding]:
        return [finding for finding in self._open if finding.axiom is axiom]

    @cached_property
    def density(self) -> float | None:
        """The share of the pad's tokens in blocks that no finding would move out or drop."""
        if self._scene is None:
            return None
        noise = {note.id for finding in self._open if finding.is_noise for note in finding.notes}
        tokens = {b.id: self.state.tokenizer.count(b.text) for b in self._scene.pad.blocks}
        return 1 - sum(tokens.get(block, 0) for block in noise) / max(sum(tokens.values()), 1)

    def proposal(self, finding: Finding, words: str = "") -> Proposal:
        """It has no edits where the remedy waits for a person's words, or for a rewrite."""
        if (finding, words) not in self._proposals:
            idea = finding.idea(_as_one_line(words))
            self._proposals[finding, words] = work_out(idea, self.state)
        return self._proposals[finding, words]


def remedies(state: MemoryState, known: Decisions) -> list[Proposal]:
    """Those that can be approved as they are."""
    checkup = Checkup(state, known)
    proposals = map(checkup.proposal, checkup.findings)
    return [proposal for proposal in proposals if proposal.change.edits or proposal.blocked]


def _as_one_line(words: str) -> str:
    if len(words) > LONGEST_WORDS:
        raise UsageError(f"That is over {LONGEST_WORDS:,} characters.", "Edit the file instead.")
    return spelled(" ".join(words.split()), lambda _: "")


def _conventions(scene: Scene) -> Iterator[Finding]:
    one_sided = decisions.one_sided(scene)
    yield from decisions.findings(scene, one_sided)
    yield from diary.findings(scene)
    yield from dated_topics.findings(scene)
    yield from dead_links.findings(scene)
    yield from index.findings(scene, dead_links.heirs(scene))
    yield from gaps.findings(scene, one_sided)
    yield from size.density(scene)
    yield from folders.findings(scene)
