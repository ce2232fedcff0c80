"""An agent's own rewrite, merge or deletion, put up for review with its receipt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from ...model.blocks import Block, Kind, digest
from ...model.change import Edit
from ...model.history.decisions import Decisions
from ...model.history.rewrite import Rewrite
from ...model.masking.secrets import remember_secrets, unescaped
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.receipt import Fate, Statement, loss_tally
from ...model.text.diff import unified
from ...model.text.encodings import readable
from ...model.times import clock
from ...model.visible import counted, excerpt
from ..accounting.receipts import Judged
from ..accounting.tracing import said_in
from ..history.departures import Departure, Present
from ..moves import keep
from ..proposal import Idea, Queue
from ..state import MemoryState
from .reverts import Part, reverting

REVERTED = "reverted"
_ON_DISK = "It is on disk already, and rejecting it does not revert it."
_BY_HARM = (Fate.KEPT, Fate.MOVED, Fate.REWORDED, Fate.CHANGED, Fate.DROPPED)
_departures: WeakKeyDictionary[Rewrite, Departure] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class RewriteIdea(Idea):
    """Approving it as it stands writes nothing. Its blocks are the statements that are lost."""

    rewrites: tuple[Rewrite, ...]
    parts: tuple[Part, ...]
    judged: tuple[Judged, ...]
    names: dict[Path, str]
    """Its files, as they are shown."""
    outcome: str = "accepted"
    """What the history will say was done with it."""

    @property
    def paths(self) -> list[Path]:
        return list(self.names)

    @property
    def passages(self) -> list[Block]:
        return list(self.judged)

    @cached_property
    def edits(self) -> list[Edit]:
        """What the agent did, oldest first. Edits of one file that follow on are one."""
        found: list[Edit] = []
        latest: dict[Path, int] = {}
        for edit in (edit for part in self.parts for edit in part.edits):
            at = latest.get(edit.path)
            # Text that came with the first edit and went with the second must stay in view.
            if at is not None and found[at].after == edit.before and not self._passed(found[at]):
                found[at] = replace(found[at], after=edit.after)
            else:
                latest[edit.path] = len(found)
                found.append(edit)
        return [edit for edit in found if edit.before != edit.after]

    @property
    def diff(self) -> str:
        return "".join(unified(edit, self.names[edit.path]) for edit in self.edits)

    @property
    def new_notes(self) -> set[str]:
        """The texts of the blocks and entries in which old statements live on."""
        forms = {form for part in self.parts for form in part.forms}
        arrivals = (place for part in self.parts for place in part.departure.arrivals)
        return {place.text for place in arrivals if not forms.isdisjoint(said_in(place.text))}

    @property
    def as_decided(self) -> Idea:
        return replace(self, title=f"{self.outcome}: {self.title}")

    @property
    def tally(self) -> str:
        """In the place of a receipt's figures, which tell only what approving would save."""
        return loss_tally(block.statement for block in self.judged)

    def reverted(self) -> "RewriteIdea":
        effect = "Takes the agent's change back, and keeps what else it has written."
        recipe = reverting(self.parts)
        return replace(self, recipe=recipe, effect=effect, cautions=(), outcome=REVERTED)

    def details(self) -> dict[str, object]:
        told = {
            "operations": [str(rewrite.operation) for rewrite in self.rewrites],
            "tokens_saved": sum(rewrite.tokens_saved for rewrite in self.rewrites),
            "diff": self.diff,
        }
        origins = (block.statement.origin for block in self.judged if block.statement.is_lost)
        sources = dict.fromkeys(origin.holder for origin in origins if origin)
        return {"sources": list(sources), "rewrite": told}

    def _passed(self, edit: Edit) -> bool:
        origins = (block.statement.origin for block in self.judged if block.statement.is_lost)
        texts = {o.text for o in origins if o and o.files.get(edit.path) == edit.after}
        before = (edit.before or b"").decode("utf-8", "replace")
        return any(text.partition("\n")[0] not in before for text in texts)


def ideas(queue: Queue, state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    own = [rewrite for rewrite in decisions.rewrites if rewrite.queue == queue]
    present = Present(state)
    for group in _grouped(unmended(own, state, present), present):
        yield _idea(queue, group, state, present)


def unmended(rewrites: Sequence[Rewrite], state: MemoryState, present: Present) -> list[Rewrite]:
    """One is mended once so much has come back that the rest would not call for a review."""
    if fresh := [rewrite for rewrite in rewrites if rewrite not in _departures]:
        changes = [rewrite.change for rewrite in fresh]
        # A receipt shows a statement without its context, and these texts may be in no file now.
        for data in {edit.before for change in changes for edit in change.edits}:
            remember_secrets(unescaped(readable(data or b"")))
        _departures.update(zip(fresh, Departure.of_each(changes, state), strict=True))
    return [r for r in rewrites if _departures[r].gist(Queue(r.queue), present, action=r.action)]


def _gone(rewrite: Rewrite) -> Iterator[Statement]:
    departure = _departures[rewrite]
    own = (each for each in departure.exact if departure.queue_of(each) == rewrite.queue)
    return (statement for statement in own if not statement.is_intact)


def _grouped(rewrites: Sequence[Rewrite], present: Present) -> list[list[Rewrite]]:
    """Those that lost text of one file, or that share an alert. Each group is oldest first."""
    groups: list[tuple[set[object], list[Rewrite]]] = []
    for rewrite in paced(rewrites):
        origins = [each.origin for each in _gone(rewrite) if each.origin]
        # Every deleted entry takes its line out of one index, which does not make them one matter.
        own = [o for o in origins if o.entry] if rewrite.queue == Queue.MERGE else origins
        ties: set[object] = {*rewrite.alerts, *(origin.block.path for origin in own or origins)}
        # A night of the runtime's routine is decided apart from the agent's own edits.
        ties = {(tie, present.is_routine(rewrite.action) and rewrite.operation) for tie in ties}
        joined = [group for group in groups if not ties.isdisjoint(group[0])]
        members = [member for _, members in joined for member in members]
        groups = [group for group in groups if ties.isdisjoint(group[0])]
        groups.append((ties.union(*(group[0] for group in joined)), [*members, rewrite]))
    ordered = [sorted(members, key=lambda each: each.operation) for _, members in groups]
    return sorted(ordered, key=lambda members: members[0].operation)


def _idea(queue: Queue, group: list[Rewrite], state: MemoryState, present: Present) -> RewriteIdea:
    parts = tuple(Part.of(each.change, _departures[each], queue) for each in group)
    found = [_as_of_now(each, present) for each in _in_sequence(parts)]
    judged = tuple(
        Judged(
            digest(group[0].mark, each.text, each.fate, each.becomes, each.leaves),
            each.origin.block.path,
            Kind.PARAGRAPH,
            each.text,
            statement=each,
        )
        for each in found
        if each.origin
    )
    lost = tuple(block for block in judged if block.statement.is_lost)
    routine = state.memory.routine * all(present.is_routine(each.action) for each in group)
    deed = _deed(parts, [block.statement for block in lost], state)
    return RewriteIdea(
        queue,
        f"{routine.capitalize() or 'Agent'} {deed}",
        _reason(group, routine, state),
        lost or judged,
        tuple(rewrite.mark for rewrite in group),
        keep,
        "Accepts it as it is. No file changes.",
        cautions=(_ON_DISK,),
        rewrites=tuple(group),
        parts=parts,
        judged=judged,
        names={edit.path: state.label(edit.path) for part in parts for edit in part.edits},
    )


def _in_sequence(parts: Sequence[Part]) -> list[Statement]:
    """A statement that was rewritten twice is shown once, from its first form to its last."""
    found: dict[str, Statement] = {}
    for part in paced(parts):
        forebears: dict[str, list[Statement]] = {}
        for earlier in found.values():
            forebears.setdefault(earlier.becomes, []).append(earlier)
        for later in part.statements:
            for earlier in forebears.get(later.text, ()):
                fate = max(earlier.fate, later.fate, key=_BY_HARM.index)
                why = "; ".join(dict.fromkeys(filter(None, (earlier.why, later.why))))
                found[earlier.text] = replace(
                    later if earlier.text == later.text else earlier,
                    fate=fate,
                    becomes=later.becomes,
                    why=why if later.becomes else "",
                    successor=later.successor,
                )
            if later.text not in forebears:
                found[later.text] = later
    return list(found.values())


def _as_of_now(statement: Statement, present: Present) -> Statement:
    """What has come back since is not lost. A rule that the agent moved whole is not either."""
    if statement.is_intact or (statement.is_displaced and not present.has(statement)):
        return statement
    if home := present.homes.get(statement.text):
        fate = Fate.KEPT if home.loaded else Fate.MOVED
        leaves = not present.has(statement)
        return replace(statement, fate=fate, becomes=statement.text, why="", leaves=leaves)
    was_loaded = bool(statement.origin and statement.origin.loaded)
    is_loaded = bool(statement.successor and statement.successor.loaded)
    return replace(statement, leaves=statement.is_rule and was_loaded and not is_loaded)


def _deed(parts: Sequence[Part], lost: Sequence[Statement], state: MemoryState) -> str:
    deleted = {key for part in parts for key in part.departure.deleted}
    origins = [statement.origin for statement in lost if statement.origin]
    origins = [origin for origin in origins if origin.entry] or origins
    names = {
        each.holder: excerpt(each.entry.title, 60)
        if each.entry
        else state.agent.label(each.block.path)
        for each in origins
    }
    heirs = {
        statement.successor.holder
        for part in parts
        for statement in part.statements
        if statement.successor and statement.origin and statement.origin.holder in deleted
    }
    what = ", ".join(names.values()) or "its memory"
    if len(names) > 2:
        what = counted(len(names), *(("entry", "entries") if origins[0].entry else ("file", "")))
    if heirs and not deleted.isdisjoint(names):
        return f"merged {what}"
    return f"{'deleted' if names and deleted.issuperset(names) else 'rewrote'} {what}"


def _reason(group: Sequence[Rewrite], routine: str, state: MemoryState) -> str:
    first, last = group[0], group[-1]
    where = f"operation {first.operation}"
    if len(group) > 1:
        where = f"{len(group)} operations from {first.operation} to {last.operation}"
    saved = sum(rewrite.tokens_saved for rewrite in group)
    saving = f", which saved {state.figure(saved)} tokens a turn in all" * (saved > 0)
    who = f"Its {routine} did this" if routine else "The agent did this itself"
    return f"{who}, in {where} ({clock(last.time)}){saving}."
