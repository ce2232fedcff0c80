"""What is true of the story's agent just now, as the app has it. The narrator says nothing else."""

from typing import TYPE_CHECKING

from ...curate.merging.merge import Merge
from ...curate.proposal import Proposal, Queue
from ...curate.rewriting.rewrites import RewriteIdea
from ...curate.state import MemoryState
from ...curate.trimming.step import Trim
from ...demo.plot import DROPPED_RULE
from ...model.layers import Level
from ...model.limits import Limit
from ...model.meters import paid_tokens

if TYPE_CHECKING:
    from ..app import SevenfoldApp


class Facts:
    def __init__(self, app: "SevenfoldApp", agent: str) -> None:
        self._app, self.agent = app, agent
        self.most_tokens = self.most_entries = 0
        self.rule_was_lost = False

    @property
    def state(self) -> MemoryState:
        return self._app.view.states.get(self.agent) or self._app.state

    @property
    def are_counted(self) -> bool:
        """Whether the app has made its first record. A figure would hold up the first frame."""
        return self._app.view.revision is not None

    @property
    def tokens(self) -> int:
        """What the agent is sent on each turn."""
        return paid_tokens(self.state.meters)

    @property
    def pad(self) -> Limit:
        return self.state.meters[Level.PAD].limits[-1]

    @property
    def entries(self) -> int:
        return len(self.state.snapshot[Level.CODEX].topics)

    @property
    def has_rule(self) -> bool:
        layers = self.state.snapshot[Level.PAD], self.state.snapshot[Level.IDENTITY]
        return any(DROPPED_RULE in layer.text for layer in layers)

    @property
    def rewrite(self) -> Proposal | None:
        """The agent's rewrite that dropped the rule, while it waits for a decision."""
        return next(filter(drops_the_rule, self._queue(Queue.TRIM)), None)

    def safe_steps(self, queue: Queue) -> list[Proposal]:
        return list(filter(is_safe, self._queue(queue)))

    def observe(self) -> None:
        if not self.are_counted:
            return
        self.most_tokens = max(self.most_tokens, self.tokens)
        self.most_entries = max(self.most_entries, self.entries)
        self.rule_was_lost = self.rule_was_lost or not self.has_rule

    def _queue(self, queue: Queue) -> list[Proposal]:
        queues = self._app.queues
        return queues[queue] if queues and self._app.state.agent.key == self.agent else []


def drops_the_rule(proposal: Proposal) -> bool:
    if not isinstance(proposal.idea, RewriteIdea):
        return False
    return any(each.text == DROPPED_RULE for each in proposal.receipt.numbered.values())


def is_safe(proposal: Proposal) -> bool:
    """The story approves a merge or a trim only if it loses nothing."""
    return isinstance(proposal.idea, Merge | Trim) and not proposal.needs_a_look
