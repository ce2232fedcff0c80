"""A letter that was sent, and what has come of it."""

from collections.abc import Sequence
from dataclasses import field
from enum import StrEnum
from itertools import chain

from .layers import Level
from .quick import dataclass
from .snapshot import Layer, Snapshot
from .telling import Errand, Letter, layers_in_words


class Stage(StrEnum):
    UNREAD = "unread"
    ASKED = "asked"
    """The runtime has taken the message, and the agent has not acted on it."""
    LOADED = "loaded"
    MERGED = "merged"
    RECEIVED = "received"
    UNCONFIRMED = "unconfirmed"
    """The message was taken, and no record of the prompt can tell what came of it."""
    REVERTED = "reverted"
    """The file has its old text again, so the edit never reached the agent."""
    STOPPED = "stopped"

    @property
    def is_open(self) -> bool:
        return self in (Stage.UNREAD, Stage.ASKED)

    @property
    def is_success(self) -> bool:
        return self in (Stage.LOADED, Stage.MERGED, Stage.RECEIVED)


@dataclass(frozen=True)
class Delivery:
    letter: Letter
    time: float
    before: Snapshot = field(compare=False, repr=False)
    """The agent when it was told."""
    is_new: bool = True
    """False if the very same message was still waiting, so that none was written."""
    is_taken: bool = False
    stage: Stage = Stage.UNREAD
    is_overdue: bool = False

    @property
    def request(self) -> str:
        letter = self.letter
        if letter.errand is Errand.RELOAD:
            return f"reload its {layers_in_words(letter.levels)}"
        return f"merge {len(letter.entries)} entries" if letter.entries else "read the mail"

    @property
    def announcement(self) -> str:
        name = self.letter.to.name
        if self.letter.errand is Errand.MAIL:
            return f"Mailed to {name}. The text also stays where it is."
        if self.is_new:
            return f"Asked {name} to {self.request}."
        return f"{name} has been asked to {self.request} already, and has not read that yet."

    @property
    def outcome(self) -> str:
        """How things stand, for a person who has waited."""
        letter, name = self.letter, self.letter.to.name
        waits = f"The message is still in {letter.to.label(letter.path)}"
        match self.stage:
            case Stage.UNREAD:
                return f"{name} has not taken the message. {waits}."
            case Stage.ASKED:
                return f"{name} was asked to {self.request}, and has not. It may be busy."
            case Stage.LOADED:
                return f"{name} has loaded its {layers_in_words(letter.levels)}."
            case Stage.MERGED:
                return f"{name} has merged the entries. The merge queue lists anything it dropped."
            case Stage.RECEIVED:
                return f"{name} has received the mail."
            case Stage.UNCONFIRMED:
                return f"{name} has the message, but keeps no record of what it has loaded."
            case Stage.REVERTED:
                return f"{name} did not load the edit: its old text is back on disk."
        if not self.is_taken:
            return f"{name} is not running. {waits}, for its next start."
        return f"{name} stopped before it could {self.request}."

    def stage_given(self, now: Snapshot, is_taken: bool) -> Stage:
        letter = self.letter
        if letter.errand is Errand.MAIL and is_taken:
            return Stage.RECEIVED
        if letter.entries and self._is_merged(now):
            return Stage.MERGED
        if not now.alive:
            return Stage.STOPPED
        stages = {_reload_stage(self.before[level], now[level]) for level in letter.levels}
        if stages == {Stage.LOADED}:
            return Stage.LOADED
        if not is_taken:
            return Stage.UNREAD
        worst_first = Stage.REVERTED, Stage.ASKED, Stage.UNCONFIRMED
        return next((stage for stage in worst_first if stage in stages), Stage.ASKED)

    def _is_merged(self, now: Snapshot) -> bool:
        """A codex that is damaged or deleted also lacks the entries, but has no new one."""
        old, new = ({entry.key for entry in s[Level.CODEX].topics} for s in (self.before, now))
        return new.isdisjoint(self.letter.entries) and bool(new - old)


def open_reload(deliveries: Sequence[Delivery], agent: str) -> Delivery | None:
    """The latest request to reload that this agent has yet to act on."""
    own = (d for d in reversed(deliveries) if d.letter.to.key == agent and d.stage.is_open)
    return next((d for d in own if d.letter.errand is Errand.RELOAD), None)


def _reload_stage(before: Layer, now: Layer) -> Stage:
    """The agent goes on writing, so it is the edited lines that count, not the whole text."""
    if now.held is None:
        return Stage.UNCONFIRMED if before.held is None else Stage.ASKED
    if now.held == before.sent:
        return Stage.LOADED
    old, wanted, held = _lines(before.held or ()), _lines(before.sent), _lines(now.held)
    removed, added = old - wanted, wanted - old
    if now.is_pending:
        has_edit = (removed or added) and held.isdisjoint(removed) and added <= held
        return Stage.LOADED if has_edit else Stage.ASKED
    is_as_before = before.held is not None and removed <= held and held.isdisjoint(added)
    return Stage.REVERTED if is_as_before and (removed or added) else Stage.LOADED


def _lines(pieces: tuple[str, ...]) -> set[str]:
    return set(filter(None, map(str.strip, chain.from_iterable(map(str.splitlines, pieces)))))
