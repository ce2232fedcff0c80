"""One agent's health at one moment: every finding, by axiom, with its remedy worked out."""

from collections.abc import Iterator
from functools import cached_property

from ...model.errors import UsageError
from ...model.history.decisions import Decisions
from ...model.snapshot import Role
from ...model.visible import spelled
from ..proposal import Proposal, work_out
from ..state import MemoryState
from . import dated_topics, dead_links, decisions, diary, folders, gaps, index, size
from .finding import Axiom, Finding
from .scene import Scene

#: For each axiom. The rest come up as these are decided.
LONGEST = 50
LONGEST_WORDS = 1000
_ONLY_SIZE = "This memory does not follow the D-ND protocol, so only its size is checked."
WITHOUT_PROTOCOL = (
    f"{_ONLY_SIZE} `sevenfold init` "
    "starts one that does, with invariants, an index, the current state and gaps. That one is "
    "also checked for one-sided decisions, grouping by date, a dead or wordy index, and diaries."
)


class Checkup:
    def __init__(self, state: MemoryState, known: Decisions) -> None:
        self.state = state
        self._scene = Scene.of(state, known)
        self._known = known
        self._found: dict[Axiom, list[Finding]] = {}
        self._proposals: dict[tuple[Finding, str], Proposal] = {}

    @property
    def follows_protocol(self) -> bool:
        return self._scene is not None

    @property
    def without_protocol(self) -> str:
        """What to say of a memory that does not follow it."""
        if why := self.state.memory.lacks(Role.TOPIC):
            return f"{why} So only the size of this memory is checked."
        memory = self.state.memory
        is_init_futile = memory.succeeds_plain and not memory.fitting(self.state.reading)
        return _ONLY_SIZE if is_init_futile else WITHOUT_PROTOCOL

    @property
    def axioms(self) -> list[Axiom]:
        """Those that apply."""
        return [*Axiom] if self._scene else [Axiom.LIMIT]

    @property
    def findings(self) -> list[Finding]:
        return [finding for axiom in Axiom for finding in self.of(axiom)[:LONGEST]]

    def of(self, axiom: Axiom) -> list[Finding]:
        return [each for each in self._all(axiom) if each.subject not in self._known.rejected]

    @cached_property
    def dismissed(self) -> list[Finding]:
        found = (finding for axiom in Axiom for finding in self._all(axiom))
        return [finding for finding in found if finding.subject in self._known.rejected]

    @cached_property
    def density(self) -> float | None:
        """The share of the pad's tokens in blocks that no finding would move out or drop."""
        if self._scene is None:
            return None
        noisy = (finding for axiom in Axiom for finding in self.of(axiom) if finding.is_noise)
        noise = {note.id for finding in noisy for note in finding.notes}
        tokens = {b.id: self.state.tokenizer.count(b.text) for b in self._scene.pad.blocks}
        return 1 - sum(tokens.get(block, 0) for block in noise) / max(sum(tokens.values()), 1)

    def proposal(self, finding: Finding, words: str = "") -> Proposal:
        """It has no edits where the remedy waits for a person's words, or for a rewrite."""
        if (finding, words) not in self._proposals:
            idea = finding.idea(_as_one_line(words))
            self._proposals[finding, words] = work_out(idea, self.state)
        return self._proposals[finding, words]

    def _all(self, axiom: Axiom) -> list[Finding]:
        """Sought only when asked for: in a large memory, some axioms take seconds."""
        if axiom not in self._found:
            found = [*size.limits(self.state, self._known)] if axiom is Axiom.LIMIT else []
            found += _conventions(self._scene, axiom) if self._scene else ()
            unique: dict[str, Finding] = {}
            for finding in found:
                unique.setdefault(finding.subject, finding)
            self._found[axiom] = [*unique.values()]
        return self._found[axiom]


def remedies(state: MemoryState, known: Decisions) -> list[Proposal]:
    """Those that can be approved as they are."""
    checkup = Checkup(state, known)
    proposals = map(checkup.proposal, checkup.findings)
    return [proposal for proposal in proposals if proposal.change.edits or proposal.blocked]


def _as_one_line(words: str) -> str:
    if len(words) > LONGEST_WORDS:
        raise UsageError(f"That is over {LONGEST_WORDS:,} characters.", "Edit the file instead.")
    return spelled(" ".join(words.split()), lambda _: "")


def _conventions(scene: Scene, axiom: Axiom) -> Iterator[Finding]:
    match axiom:
        case Axiom.DIPOLE:
            yield from decisions.findings(scene, decisions.one_sided(scene))
        case Axiom.ASSONANCE:
            yield from diary.dated_sections(scene)
            yield from dated_topics.findings(scene)
        case Axiom.INDEX:
            yield from dead_links.findings(scene)
            yield from index.findings(scene, dead_links.heirs(scene))
        case Axiom.GAPS:
            yield from gaps.findings(scene, decisions.one_sided(scene))
        case Axiom.TRANSITIONS:
            yield from diary.findings(scene)
        case Axiom.LIMIT:
            yield from size.density(scene)
        case Axiom.FLAT:
            yield from folders.findings(scene)
