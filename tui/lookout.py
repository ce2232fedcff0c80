"""Raises an alert when an outside operation calls for one, and closes it once it is mended."""

from functools import reduce
from itertools import takewhile

from .curate.losses import is_shrinking, loss_in, reverts
from .curate.reversals import replayed, restoring
from .curate.state import MemoryState
from .model.alert import Alert, AlertKind
from .model.change import Change
from .model.decisions import Overwritten
from .model.errors import RefusedError
from .model.operation import RESTORE, UNDO, Author, Operation
from .model.visible import counted
from .store.store import Store

#: Removals this close to the latest are one clean-up, so they share one alert.
EPISODE_SECONDS = 600
_EPISODE_OPERATIONS = 200
#: How many of our latest operations on a file are looked for in an outside edit.
_REMEMBERED = 20
_LOSSES = (AlertKind.COLLAPSE, AlertKind.DELETION)


class Lookout:
    """Every method expects the database's lock to be held."""

    def __init__(self, store: Store) -> None:
        self._history, self._ledger, self._alerts = store.history, store.ledger, store.alerts

    def examine(self, state: MemoryState, operation: Operation) -> None:
        """An outside operation is complete."""
        change = self._history.change(operation.id)
        self.review(state, operation)
        is_loss = is_shrinking(change) and self._raise_loss(state, operation, change)
        self._raise_overwrites(state, operation, change, is_loss)

    def review(self, state: MemoryState, operation: Operation) -> None:
        """Close the alerts that an operation has mended, and say what is left of the others."""
        if undone := operation.description.undoes:
            self._alerts.reopen(undone)
        for alert in self._alerts.open(state.agent.key):
            paths = {path for n in alert.operations for path in self._history.get(n).paths}
            if not paths.isdisjoint(operation.paths) or (undone and undone == alert.overwritten):
                self._review(state, alert, operation)

    def overwritten(self, agent: str) -> tuple[Overwritten, ...]:
        found = ((alert, alert.overwritten) for alert in reversed(self._alerts.open(agent)))
        return tuple(
            Overwritten(alert, self._history.get(number), self._history.change(number))
            for alert, number in found
            if number
        )

    def _review(self, state: MemoryState, alert: Alert, operation: Operation) -> None:
        try:
            if alert.overwritten:
                is_moot = self._history.get(alert.overwritten).undone
                left = (
                    ()
                    if is_moot
                    else replayed(self._history.change(alert.overwritten), state).edits
                )
            else:
                edits = [e for n in alert.operations for e in self._history.change(n).edits]
                left = restoring(state, alert.operations, edits).change.edits
        except RefusedError:
            return
        if not left:
            self._alerts.close(alert, operation.id)
        elif not alert.overwritten and operation.description.action in (RESTORE, UNDO):
            still = f"; {counted(len(left), 'file')} left to restore"
            self._alerts.revise(alert, alert.message.partition("; ")[0] + still)

    def _raise_overwrites(
        self, state: MemoryState, operation: Operation, change: Change, is_loss: bool
    ) -> None:
        agent = state.agent.key
        known = {alert.overwritten for alert in self._alerts.open(agent)}
        found: dict[int, Operation] = {}
        for edit in change.edits:
            for number in self._history.touching(edit.path, Author.SEVENFOLD, most=_REMEMBERED):
                ours = self._history.get(number)
                done = self._history.change(number, edit.path).edits if not ours.undone else ()
                if number not in known and any(reverts(edit, own, is_loss=is_loss) for own in done):
                    found[number] = ours
        for number, ours in sorted(found.items()):
            action = ours.description.action
            message = f"Your {action}, operation {number}, was overwritten"
            self._alerts.add(agent, AlertKind.OVERWRITE, message, [operation.id], number)
            # The text that is back is not news, and must not flood the P6 queue.
            standings = self._ledger.standings_before(number)
            self._ledger.reinstate(
                {n: s for n, s in standings.items() if n in state.snapshot.notes}
            )

    def _raise_loss(self, state: MemoryState, operation: Operation, change: Change) -> bool:
        agent = state.agent.key
        since = operation.time - EPISODE_SECONDS
        ongoing = next((a for a in self._alerts.open(agent) if a.kind in _LOSSES), None)
        if ongoing and self._history.get(ongoing.operations[-1]).time < since:
            ongoing = None
        recent = takewhile(
            lambda older: older.time >= since and older.description.author is Author.OUTSIDE,
            self._history.operations([agent], _EPISODE_OPERATIONS),
        )
        numbers = {older.id for older in recent if not self._alerts.covers(older.id)}
        numbers |= {operation.id, *(ongoing.operations if ongoing else ())}
        changes = {number: self._history.change(number) for number in sorted(numbers)}
        episode = {number: each for number, each in changes.items() if is_shrinking(each)}
        loss = loss_in(reduce(Change.then, episode.values()), state)
        if loss is None and len(episode) > 1:
            episode, loss = {operation.id: change}, loss_in(change, state)
        if loss and ongoing:
            self._alerts.revise(ongoing, loss.message, episode)
        elif loss:
            self._alerts.add(agent, loss.kind, loss.message, episode)
        return loss is not None
