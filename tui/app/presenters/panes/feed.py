"""The activity feed: one line for each operation, newest first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from heapq import merge
from operator import attrgetter
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from ....model.history.operation import Author, Operation
from ....model.layers import Level
from ....model.meters import memory_tokens, paid_tokens, signed
from ....model.times import ago
from ...keyboard.actions import key_of
from ..lazy_rows import Lazy
from ..rows import Row, Span, Tone
from .sight import is_measured

if TYPE_CHECKING:
    from ....curate.state import MemoryState
    from ....model.delivery import Delivery
    from ....model.history.alert import Alert
    from ...background.live import Queues, View

#: Of a change in tokens, with the space after it.
_CHANGE_WIDTH = 9


def feed_rows(
    view: "View",
    is_wide: bool,
    deliveries: "Sequence[Delivery]" = (),
    queues: "Queues | None" = None,
) -> Sequence[Row]:
    if not (view.operations or view.waiting or deliveries):
        return [Row(view.trouble, Tone.BAD)] if view.trouble else _nothing_yet()
    names = agent_column(view)
    marks: dict[int, str] = {}
    for state in view.states.values():
        if is_measured(state) and state.is_pending:
            mark = " ↻ asked" if _asked(state, deliveries) else " ↻" + " not yet loaded" * is_wide
            marks |= dict.fromkeys(_unloaded(state, view.operations), mark)
    more = f" and {len(view.alerts) - 1} more" * (len(view.alerts) > 1)
    mend = f"{more} · {key_of('history')} to mend"
    pinned = [alert_row(alert, names, mend) for alert in view.alerts[:1]]
    pinned += [Row(f"Not recording. {view.trouble}", Tone.BAD, wrap=False)] * bool(view.trouble)
    width = action_width(view.operations)
    if view.waiting:
        from ..review.submissions import (
            waiting_rows,  # It needs the queues, which no first frame has.
        )

        pinned += waiting_rows(view, names, width + _CHANGE_WIDTH)
    losses = _losses(queues) if queues else {}
    events: Sequence[Operation | Delivery] = view.operations
    if deliveries:
        events = list(merge(events, reversed(deliveries), key=attrgetter("time"), reverse=True))

    def row(number: int) -> Row:
        if number < len(pinned):
            return pinned[number]
        if isinstance(event := events[number - len(pinned)], Operation):
            return operation_row(
                event, names, marks.get(event.id, ""), losses.get(event.id, ""), width
            )
        return _delivery_row(event, names, width + _CHANGE_WIDTH)

    return Lazy((), row, len(pinned) + len(events))


def _losses(queues: "Queues") -> dict[int, str]:
    """By operation, what an agent's own rewrite lost, while that waits to be reviewed."""
    from ....curate.proposal import Queue
    from ....curate.rewriting.rewrites import RewriteIdea

    return {
        max(rewrite.operation for rewrite in idea.rewrites): f"{idea.tally} · {key} to review"
        for queue, key in ((Queue.MERGE, key_of("merge_queue")), (Queue.TRIM, key_of("trim_queue")))
        for idea in (proposal.idea for proposal in queues[queue])
        if isinstance(idea, RewriteIdea) and idea.rewrites and idea.blocks
    }


def _nothing_yet() -> list[Row]:
    cost = "Each comes with its cost in tokens, and what it dropped."
    return [
        Row("Watching. An agent's edits appear here as they happen.", wrap=False),
        Row(f"{cost} {key_of('history')} can undo it.", Tone.QUIET),
    ]


def agent_column(view: "View") -> dict[str, str]:
    """By key, each agent's name at one width. An unknown key has a blank one."""
    names = {key: state.agent.name for key, state in view.states.items()}
    width = min(max(map(cell_len, names.values())), 14)
    fitted = {key: set_cell_size(name, width) for key, name in names.items()}
    return defaultdict(lambda: " " * width, fitted)


def alert_row(alert: "Alert", names: Mapping[str, str], tail: str = "") -> Row:
    lead = (_moment(alert.time), (f"{names[alert.agent]} ", Tone.STRONG), ("⚠ ", Tone.BAD))
    return Row(alert.message, Tone.BAD, lead=lead, tail=((tail, Tone.BAD),), wrap=False)


def pending_note(state: "MemoryState", level: Level, deliveries: "Sequence[Delivery]" = ()) -> str:
    """What will make the agent reload: this layer if it is pending, else the first that is."""
    if asked := _asked(state, deliveries):
        if asked.is_overdue:
            return f"↻ asked {ago(asked.time)}, and still not loaded · {key_of('tell')} asks again"
        return "↻ asked to reload · not loaded yet"
    layers = (state.snapshot[level], *state.snapshot.layers)
    return next((f"↻ not loaded until {each.reloads}" for each in layers if each.is_pending), "")


def _asked(state: "MemoryState", deliveries: "Sequence[Delivery]") -> "Delivery | None":
    if not (deliveries and state.is_pending):
        return None
    from ....model.delivery import open_reload

    return open_reload(deliveries, state.agent.key)


def _delivery_row(delivery: "Delivery", names: Mapping[str, str], width: int) -> Row:
    from ....model.delivery import Stage

    letter, stage = delivery.letter, delivery.stage
    lead = (
        _moment(delivery.time),
        (f"{names[letter.to.key]} ", Tone.STRONG),
        (f"{'you: ' + ('mail' if letter.subject else 'tell'):{width}}", Tone.ACCENT),
    )
    if stage.is_success:
        tail = f" ✓ {stage}", Tone.GOOD
    elif stage.is_open and not delivery.is_overdue:
        tail = f" ↻ {'sent' if letter.subject else 'asked'}", Tone.WARNING
    else:
        tail = f" ⚠ {'not done' if stage is Stage.ASKED else stage}", Tone.WARNING
    return Row(letter.subject or delivery.request, lead=lead, tail=(tail,), wrap=False)


def _unloaded(state: "MemoryState", operations: Sequence[Operation]) -> Iterator[int]:
    """The latest operations on a pending layer, as far back as it takes to explain the gap."""
    pending = [layer for layer in state.snapshot.layers if layer.is_pending]
    paths = {holder.path for layer in pending for holder in layer.holders}
    gap = memory_tokens(state.meters) - paid_tokens(state.meters)
    for operation in operations if paths else ():
        if not paths.isdisjoint(operation.paths):
            yield operation.id
            if not (gap := gap - operation.description.prompt_delta):
                return


def operation_row(
    operation: Operation,
    names: Mapping[str, str],
    mark: str = "",
    loss: str = "",
    width: int = 12,
) -> Row:
    told = operation.description
    is_ours = told.author is Author.SEVENFOLD
    change, summary = told.token_change, told.summary
    tone = Tone.WARNING if told.prompt_delta > 0 else Tone.GOOD
    if not told.prompt_delta and told.stored_delta and not is_ours:
        change, summary, tone = (
            signed(told.stored_delta, told.exact),
            f"(not sent) {summary}",
            Tone.QUIET,
        )
    lead = (
        _moment(operation.time),
        (f"{names[told.agent]} ", Tone.STRONG),
        (f"{_action(operation):{width}}", Tone.ACCENT if is_ours else Tone.HEADING),
        (f"{change:>7}  ", tone),
    )
    lost = "".join(f" ⚠ {warning}" for warning in operation.warnings[:1]), Tone.WARNING
    if loss:
        return Row(f"⚠ {loss} · {summary}", Tone.BAD, lead=lead, wrap=False)
    tail = (" undone" if operation.undone else mark, Tone.QUIET), lost
    return Row(
        summary, Tone.QUIET if operation.undone else Tone.PLAIN, lead=lead, tail=tail, wrap=False
    )


def action_width(operations: Sequence[Operation]) -> int:
    return max((len(_action(operation)) for operation in operations), default=1)


def _action(operation: Operation) -> str:
    told = operation.description
    return "you: " * (told.author is Author.SEVENFOLD) + told.action


def _moment(time: float) -> Span:
    when = datetime.fromtimestamp(time)
    return f"{when:%H:%M} " if when.date() == date.today() else f"{when:%m-%d} ", Tone.QUIET
