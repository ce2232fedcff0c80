"""The history as a person uses it: what happened, what was lost, and the ways back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .curate.history import reversals
from .curate.history.origins import Origin, origins
from .curate.remedy import Remedy
from .curate.state import MemoryState
from .history.archive import Archive, Opened
from .model.blocks import Block
from .model.change import Change, Edit
from .model.errors import RefusedError, UsageError
from .model.forms import MARKDOWN
from .model.history.alert import Alert
from .model.history.bursts import fleeting
from .model.history.operation import Author, Operation
from .model.history.traces import Traces
from .model.masking.known import is_plain_word
from .model.masking.secrets import remember_secrets, secrets_in, unescaped
from .model.snapshot import Entry
from .model.text.encodings import readable
from .model.text.removals import Removal
from .survey import Survey


@dataclass(frozen=True)
class Happening:
    """One operation in full, or the several of an alert."""

    state: MemoryState
    operations: tuple[Operation, ...]
    edits: tuple[Edit, ...]
    fleeting: tuple[tuple[Edit, Removal], ...]
    """What a burst wrote and then took back."""

    @property
    def removals(self) -> list[Removal]:
        form_of = self.state.snapshot.form_of
        lasting = (each for edit in self.edits for each in form_of(edit.path).removals(edit))
        return [*lasting, *(removal for _, removal in self.fleeting)]


class Timeline:
    def __init__(self, archive: Archive, survey: Survey) -> None:
        self._archive, self._survey = archive, survey

    def operations(
        self, agents: Collection[str], most: int | None = None, after: int = 0
    ) -> list[Operation]:
        """As far as they have been recorded, newest first.

        An agent's rewrite that waits for a review has what it lost among its `warnings`.
        """
        with self._archive.session() as opened:
            found = opened.store.history.operations(agents, most, after)
            gists = opened.recorder.lookout.rewrites.gists(op.id for op in found)
        return [replace(op, warnings=tuple(gists[op.id])) if op.id in gists else op for op in found]

    def latest_decision(self, agents: Sequence[str]) -> int:
        """That of the first agent that has one, or whose files one of its partners changed."""
        with self._archive.session() as opened:
            for agent in agents:
                partners = self._survey.states[agent].company.partners()
                if number := opened.store.history.latest_decision(agent, partners):
                    return number
        raise RefusedError("There is nothing of Sevenfold's to undo.")

    def alert(self, number: int, agents: Collection[str]) -> Alert:
        if found := [alert for alert in self.alerts(agents) if alert.id == number]:
            return found[0]
        raise UsageError(f"This memory has no open alert {number}.", "`sevenfold log` lists them.")

    def alerts(self, agents: Collection[str]) -> list[Alert]:
        with self._archive.session() as opened:
            alerts = opened.store.alerts
            asked = agents if alerts.is_any_open() else ()
            found = {alert for agent in asked for alert in alerts.open(agent)}
        return sorted(found, key=lambda alert: -alert.id)

    def dismiss(self, alert: Alert) -> None:
        self._archive.check_writable()
        with self._archive.session() as opened:
            opened.store.ledger.reject(alert.agent, "alert", [alert.subject])

    def looked(self) -> dict[str, int]:
        with self._archive.session() as opened:
            return opened.store.sightings.looked()

    def look(self, agents: Collection[str], operation: int) -> None:
        with self._archive.session() as opened:
            for agent in agents:
                opened.store.sightings.look(agent, operation)

    def happening(self, numbers: Sequence[int], agents: Collection[str]) -> Happening:
        """`agents` are those whose operations may be meant."""
        with self._archive.session() as opened:
            history = opened.store.history
            operations, owners = [], []
            for number in sorted(set(numbers)):
                if not (owner := history.owner(number, agents)):
                    hint = "`sevenfold log` lists them."
                    raise UsageError(f"This memory has no operation {number}.", hint)
                operations.append(history.get(number))
                # The agent that made it knows its files best, even if another was named.
                maker = operations[-1].description.agent
                owners.append(maker if maker in self._survey.states else owner)
            state = self._survey.states[owners[0]]
            if not {owners[0], *state.company.partners()}.issuperset(owners):
                raise UsageError("These operations are of several agents.", "Take one agent's.")
            changes = [
                (
                    _as_named(opened, state, Change(tuple(history.edits(op.id)))).edits,
                    _as_named(opened, state, history.change(op.id)),
                )
                for op in operations
            ]
        edits = tuple(edit for _, net in changes for edit in net.edits)
        # A diff shows a line without its context, and these texts may be in no file any more.
        every = [write for writes, _ in changes for write in writes]
        for data in {side for write in every for side in (write.before, write.after) if side}:
            remember_secrets(unescaped(readable(data)))
        passing = tuple(pair for writes, net in changes for pair in fleeting(writes, net))
        return Happening(state, tuple(operations), edits, passing)

    def undoing(self, happening: Happening) -> Remedy:
        if len(happening.operations) > 1:
            raise RefusedError("Undo these operations one at a time, or restore what they removed.")
        operation = happening.operations[0]
        return reversals.undoing(
            happening.state, operation, self._change(happening.state, operation.id)
        )

    def redoing(self, happening: Happening) -> Remedy:
        operation = happening.operations[0]
        if operation.description.author is Author.OUTSIDE:
            raise RefusedError("Only a change that you approved can be applied again.")
        remedy = reversals.redoing(happening.state, operation, Change(happening.edits))
        return _unless_empty(remedy, f"Operation {operation.id} is in force.")

    def restoring(
        self, happening: Happening, files: Collection[Path] = (), blocks: Collection[Removal] = ()
    ) -> Remedy:
        numbers = [operation.id for operation in happening.operations]
        passing = dict.fromkeys(write for write, gone in happening.fleeting if gone in blocks)
        edits = [*passing, *happening.edits]
        remedy = reversals.restoring(happening.state, numbers, edits, files, blocks)
        return _unless_empty(
            remedy,
            "There is nothing to restore: none of that is missing.",
            "Undo reverts a rewording.",
        )

    def elsewhere(self, happening: Happening, remedy: Remedy) -> list[Path]:
        """The files of a remedy that must not be written unless their real place has been shown."""
        with self._archive.session() as opened:
            recorded = opened.store.history.targets(happening.operations[0].id)
            for later in happening.operations[1:]:
                recorded = opened.store.history.targets(later.id) | recorded
        state = remedy.state
        home = state.target(state.agent.home)

        def has_strayed(path: Path) -> bool:
            real = state.target(path)
            return real not in (path, recorded.get(path, real)) and not real.is_relative_to(home)

        paths = remedy.change.paths
        # Our own operation showed its targets when it was approved.
        is_ours = all(op.description.author is Author.SEVENFOLD for op in happening.operations)
        # A deleted file beside the pad may have been what made the folder its runtime's.
        made = {edit.path for edit in remedy.change.edits if edit.before is None}
        marks = {p for p in made if p.parent == state.agent.home and p.suffix == ".md"}
        foreign = [] if is_ours else [p for p in paths if not (state.owns(p) or p in marks)]
        after = state.after(remedy.change) if foreign else state
        return [*filter(has_strayed, paths), *(path for path in foreign if not after.owns(path))]

    def origins(self, block: Block, entry: Entry | None = None) -> list[Origin]:
        states = list(self._survey.states.values())
        forms = {path: form for state in states for path, form in state.snapshot.forms.items()}
        holder = next((s for s in states if block.path in s.snapshot.files), states[0])
        change_of = partial(self._change, holder)
        return origins(block, entry, self._edits_to, change_of, forms.get(block.path, MARKDOWN))

    def traces(self, texts: Sequence[str] | None) -> list[Traces]:
        """Where the history holds each text, or with None each likely secret."""
        from .store.purge import Purger

        with self._archive.session() as opened:
            purger = Purger(opened.store.database)
            return list(map(purger.find, purger.secrets() if texts is None else texts))

    def traces_of(self, block: Removal) -> list[Traces]:
        """A removed block, and any secret in it, which other wordings may hold too."""
        from .store.purge import Purger

        secrets = [secret for secret in secrets_in(block.text) if not is_plain_word(secret)]
        with self._archive.session() as opened:
            return [Purger(opened.store.database).find(block.text, True), *self.traces(secrets)]

    def purge(self, found: Sequence[Traces]) -> None:
        from .store.purge import Purger

        self._archive.check_writable()
        with self._archive.session() as opened:
            opened.store.writer.drop_displaced()
            purger = Purger(opened.store.database)
            if live := [path for t in found for path in purger.find(t.text, t.as_lines).live]:
                raise RefusedError(
                    f"The text is still in {live[0]}, and would come straight back from there.",
                    "Remove it from the memory first.",
                )
            purger.purge(found)

    def _change(self, state: MemoryState, number: int) -> Change:
        with self._archive.session() as opened:
            return _as_named(opened, state, opened.store.history.change(number))

    def _edits_to(self, path: Path, before: int) -> Iterator[tuple[Operation, Edit]]:
        """A session for each, so that a long walk keeps no other Sevenfold waiting."""
        with self._archive.session() as opened:
            numbers = opened.store.history.touching(path, before=before)
        for number in numbers:
            with self._archive.session() as opened:
                history = opened.store.history
                found = [(history.get(number), edit) for edit in history.change(number, path).edits]
            yield from found


def _as_named(opened: Opened, state: MemoryState, change: Change) -> Change:
    """A file that another agent edited through a link, under this agent's name for it."""
    files, edits = state.snapshot.files, []
    for edit in change.edits:
        is_own = edit.path in files or None in (edit.before, edit.after)
        names = () if is_own else opened.store.sightings.other_names(edit.path)
        own = (name for name in names if name in files and name not in change.paths)
        edits.append(replace(edit, path=next(own, edit.path)))
    return replace(change, edits=tuple(edits))


def _unless_empty(remedy: Remedy, message: str, hint: str = "") -> Remedy:
    if not remedy.change.edits:
        raise RefusedError(message, hint)
    return remedy
