"""Which keys the footer offers, the most useful first."""

from collections.abc import Container
from dataclasses import replace
from typing import TYPE_CHECKING

from ...keys.queues import VERDICTS
from ...model.layers import LOADED_WHOLE, Level
from ...model.quick import dataclass
from ..keyboard.actions import ACTIONS, Action, Scope, action
from .rows import Span, Tone, width_of

if TYPE_CHECKING:  # The first frame has a footer, and can't wait for these.
    from ...curate.proposal import Queue, Verdict
    from ..background.live import Queues, View

_QUEUES = ("p6", "merge", "trim")
_IN_FULL = {"p6_queue": "Classify P6", "approve_all": "Approve all"}


@dataclass(frozen=True)
class Hint:
    action: Action
    note: str = ""
    tone: Tone = Tone.PLAIN

    @property
    def spans(self) -> tuple[Span, ...]:
        key_tone = Tone.CHOSEN if self.tone is Tone.CHOSEN else Tone.ACCENT
        return (f" {self.action.key} ", key_tone), (f"{self.action.label}{self.note} ", self.tone)

    @property
    def width(self) -> int:
        return width_of(self.spans)

    @property
    def in_full(self) -> "Hint":
        """For a wide footer."""
        label = _IN_FULL.get(self.action.name)
        return replace(self, action=replace(self.action, label=label)) if label else self


def main_hints(queues: "Queues | None", view: "View", level: Level, is_reading: bool) -> list[Hint]:
    ids = ["tell"] if queues and queues.curator.state.awaits_telling else []
    ids += ["mark"] * (level is Level.CODEX and not is_reading)
    drafts = ["draft"] * (level is Level.CODEX)
    ids += ["classify"] * (level is Level.CONVERSATION)
    if is_reading and level in (*LOADED_WHOLE, Level.CODEX):
        ids += ["edit_block", "classify", "store", "pin", "origin"]
        drafts = ["draft"]
    ids += ["back" if is_reading else "open", "undo", *["agents"] * (len(view.states) > 1)]
    ids += ["search", "app.quit", "health", "context", "growth", *drafts, "sort", "edit_file"]
    ids += ["next_pane"]
    waiting = [*(_queue_hint(queues, queue) for queue in _QUEUES), _history_hint(view)]
    return waiting + [Hint(action(Scope.MAIN, name)) for name in ids]


def timeline_hints(is_picking: bool, is_alert: bool, is_ours: bool, agents: int) -> list[Hint]:
    if is_picking:
        ids = ["restore", "purge", "back"]
    else:
        ids = ["restore", "open", *["accept"] * is_alert, "undo", *["redo"] * is_ours, "dismiss"]
    ids += ["read(1)", *["narrow"] * (agents > 1)]
    return [Hint(action(Scope.TIMELINE, name)) for name in ids]


def review_hints(
    queue: "Queue", own: list[Action] | None, is_lossy: bool = False, tells: bool = False
) -> list[Hint]:
    """`own` are the keys for the selected proposal, and None if there is none.

    With `tells`, the next step is the running agent's: to reload, or to consolidate.
    """
    found, ids = [], [*["tell"] * tells, "undo", "leave"]
    if own is not None:
        # A trim is a plan, which is usually taken whole.
        is_plan = queue == "trim" and not is_lossy
        first = ("approve", "reject", *["receipt"] * is_lossy, *["approve_all"] * is_plan)
        found += [*(action(Scope.REVIEW, name) for name in first), *own]
        ids += ["read(1)", *["receipt"] * (not is_lossy), *["approve_all"] * (not is_plan)]
        ids += ["draft"]
    ids += [f"{other}_queue" for other in _QUEUES if other != queue]
    found += (action(Scope.REVIEW, name) for name in ids)
    return [Hint(each) for each in found]


def rewrite_hints(puts_back: bool) -> list[Hint]:
    """An agent's rewrite is on disk already, so the usual keys are named for what they do to it."""
    labels = {"approve": "Restore" if puts_back else "Accept", "reject": "Ignore"}
    ids = ("approve", "receipt", "revert", "reject", "undo", "leave", "read(1)")
    found = (action(Scope.REVIEW, name) for name in ids)
    return [Hint(replace(each, label=labels.get(each.id, each.label))) for each in found]


def submitted_hints(can_approve: bool, is_draft: bool) -> list[Hint]:
    ids = [*["approve"] * can_approve, "reject", *["comment"] * (not is_draft)]
    ids += [*["receipt"] * can_approve, "read(1)", "undo", "leave"]
    return [Hint(action(Scope.REVIEW, name)) for name in ids]


def hints_of(scope: Scope) -> list[Hint]:
    return [Hint(each) for each in ACTIONS if each.scope is scope]


def search_hints(everyone: bool, agents: int) -> list[Hint]:
    widen = replace(action(Scope.SEARCH, "widen"), label="This agent" if everyone else "All agents")
    own = [action(Scope.SEARCH, name) for name in ("submit", "cancel")]
    return [Hint(each) for each in (*own, *[widen] * (agents > 1))]


def verdict_hints(
    shown: "Verdict | None", suggested: "Verdict | None", possible: Container[str]
) -> list[Hint]:
    return [
        Hint(
            action(Scope.P6, verdict),
            " ★" if verdict == suggested else "",
            Tone.CHOSEN if verdict == shown else Tone.PLAIN if verdict in possible else Tone.FRAME,
        )
        for verdict in VERDICTS
    ]


def without_writing(hints: list[Hint]) -> list[Hint]:
    return [hint for hint in hints if not hint.action.row.decides]


def _queue_hint(queues: "Queues | None", name: str) -> Hint:
    own = action(Scope.MAIN, f"{name}_queue")
    if queues is None:
        return Hint(own)
    from ...curate.curator import LONGEST
    from ...curate.proposal import Queue
    from .review.queue import leaves_out_rewrites

    if not (waiting := queues[queue := Queue(name)]):
        return Hint(own)
    has_more = len(waiting) >= LONGEST[queue] or leaves_out_rewrites(queues.curator, queue)
    return Hint(own, f" ({len(waiting)}{'+' * has_more})", Tone.WARNING)


def _history_hint(view: "View") -> Hint:
    own, unseen = action(Scope.MAIN, "history"), sum(map(view.is_unseen, view.operations))
    if view.alerts:
        return Hint(own, " ⚠", Tone.BAD)
    if not unseen:
        return Hint(own)
    from ..background.live import FEED_LENGTH

    return Hint(own, f" ({unseen}{'+' * (unseen == FEED_LENGTH)})")
