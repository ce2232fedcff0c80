"""Raises an alert, or asks for a review, when an outside operation calls for one."""

from collections.abc import Collection, Iterator
from functools import reduce
from itertools import takewhile

from ..curate.history.departures import Departure, Present, written_by
from ..curate.history.losses import loss_in, may_lose
from ..curate.history.overwrites import reverts
from ..curate.history.reversals import restoring
from ..curate.proposal import Queue
from ..curate.state import MemoryState
from ..model.change import Change, Edit
from ..model.errors import RefusedError
from ..model.history.alert import Alert, AlertKind
from ..model.history.decisions import Overwritten
from ..model.history.operation import RESTORE, UNDO, Author, Operation
from ..model.history.rewrite import Rewrite
from ..model.visible import counted
from ..store.store import Store
from ..store.tables.rewrites import Rewrites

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
        self.rewrites = Rewrites(store.database)

    def examine(self, state: MemoryState, operation: Operation) -> None:
        """An outside operation is complete."""
        change = self._history.change(operation.id)
        self.review(state, operation)
        is_loss = may_lose(change) and self._raise_loss(state, operation, change)
        self._raise_overwrites(state, operation, change, is_loss)
        if may_lose(change):
            self._ask_for_review(state, operation, change)

    def review(self, state: MemoryState, operation: Operation) -> None:
        """Close the alerts that an operation has mended, and say what is left of the others."""
        if undone := operation.description.undoes:
            self._alerts.reopen(undone)
        for alert in self._alerts.open(state.agent.key):
            paths = {path for n in alert.operations for path in self._history.get(n).paths}
            if not paths.isdisjoint(operation.paths) or (undone and undone == alert.overwritten):
                self._review(state, alert, operation)

    def overwritten(self, agent: str) -> tuple[Overwritten, ...]:
        found = ((a, a.overwritten) for a in reversed(self._alerts.open(agent)) if a.agent == agent)
        return tuple(
            Overwritten(alert, self._history.get(number), self._history.change(number))
            for alert, number in found
            if number
        )

    def answered(self, agent: str, decided: Collection[Rewrite]) -> list[Alert]:
        """The open alerts for rewrites that have been decided, if nothing else of theirs waits."""
        subjects = {subject for rewrite in decided for subject in rewrite.alerts}
        own = (alert for alert in self._alerts.open(agent) if alert.subject in subjects)
        return [alert for alert in own if not self.rewrites.gists(alert.operations)]

    def _ask_for_review(self, state: MemoryState, operation: Operation, change: Change) -> None:
        departure, present = Departure.of_each([change], state)[0], Present(state)
        # A change of ours that it overwrote is offered again as it was.
        cases = (c for c in self.overwritten(state.agent.key) if operation.id in c.alert.operations)
        ours = {said for case in cases for said in written_by(case.change)}
        for queue in (Queue.TRIM, Queue.MERGE):
            if gist := departure.gist(queue, present, ours, operation.description.action):
                self.rewrites.add(operation.id, queue, gist)

    def _review(self, state: MemoryState, alert: Alert, operation: Operation) -> None:
        if alert.overwritten:
            if not self._is_reverted(state, alert.overwritten):
                self._alerts.close(alert, operation.id)
            return
        edits = [edit for n in alert.operations for edit in self._history.change(n).edits]
        try:
            left = restoring(state, alert.operations, edits).change.edits
        except RefusedError:
            return
        if not left:
            self._alerts.close(alert, operation.id)
        elif operation.description.action in (RESTORE, UNDO):
            still = f"; {counted(len(left), 'file')} left to restore"
            self._alerts.revise(alert, alert.message.partition("; ")[0] + still)

    def _is_reverted(self, state: MemoryState, number: int) -> bool:
        files, edits = state.snapshot.files, self._history.change(number).edits
        since = ((Edit(own.path, own.after, files.get(own.path)), own) for own in edits)
        return not self._history.get(number).undone and any(reverts(*pair) for pair in since)

    def _raise_overwrites(
        self, state: MemoryState, operation: Operation, change: Change, is_loss: bool
    ) -> None:
        agent, history = state.agent.key, self._history
        known = {alert.overwritten for alert in self._alerts.open(agent)}
        found = {number for edit in change.edits for number in self._reverted_by(edit, is_loss)}
        for number in sorted(found - known):
            action = history.get(number).description.action
            message = f"Your {action}, operation {number}, was overwritten"
            self._alerts.add(agent, AlertKind.OVERWRITE, message, [operation.id], number)
            # The text that is back is not news, and must not flood the P6 queue.
            standings = self._ledger.standings_before(number).items()
            self._ledger.reinstate({n: s for n, s in standings if n in state.snapshot.notes})

    def _reverted_by(self, edit: Edit, is_loss: bool) -> Iterator[int]:
        """Newest first. A change that has since been applied again is told of once."""
        history = self._history
        ours = history.touching(edit.path, Author.SEVENFOLD, most=_REMEMBERED)
        standing = (number for number in ours if not history.get(number).undone)
        told: list[Edit] = []
        for number in standing:
            for own in history.change(number, edit.path).edits:
                if reverts(edit, own, is_loss=is_loss) and not any(reverts(e, own) for e in told):
                    told.append(own.reversed())
                    yield number

    def _raise_loss(self, state: MemoryState, operation: Operation, change: Change) -> bool:
        agent, since = state.agent.key, operation.time - EPISODE_SECONDS
        losses = (a for a in self._alerts.open(agent) if a.kind in _LOSSES and a.agent == agent)
        ongoing = next(losses, None)
        if ongoing and self._history.get(ongoing.operations[-1]).time < since:
            ongoing = None
        episode = self._episode(agent, since, ongoing) if _is_shrinking(change) else {}
        episode[operation.id] = change
        loss = loss_in(reduce(Change.then, episode.values()), state)
        if len(episode) > 1 and (loss is None or loss.kind not in _LOSSES):
            episode, loss = {operation.id: change}, loss_in(change, state)
        if loss and ongoing and set(ongoing.operations) <= episode.keys():
            self._alerts.revise(ongoing, loss.message, episode)
        elif loss:
            self._alerts.add(agent, loss.kind, loss.message, episode)
        return loss is not None

    def _episode(self, agent: str, since: float, ongoing: Alert | None) -> dict[int, Change]:
        """The removals of the last minutes, oldest first, back to a decision of the person's."""
        recent = takewhile(
            lambda older: older.time >= since and older.description.author is Author.OUTSIDE,
            self._history.operations([agent], _EPISODE_OPERATIONS),
        )
        own = set(ongoing.operations if ongoing else ())
        numbers = own | {older.id for older in recent if not self._alerts.covers(older.id)}
        changes = ((number, self._history.change(number)) for number in sorted(numbers))
        return {number: each for number, each in changes if number in own or _is_shrinking(each)}


def _is_shrinking(change: Change) -> bool:
    return any(edit.growth < 0 or edit.after is None for edit in change.edits)
