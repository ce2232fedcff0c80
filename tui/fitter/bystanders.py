"""The agents here that can be neither set up nor given the hook, and what to say of them."""

from ..model.errors import RefusedError, UsageError
from ..model.paths import shown
from ..places import Places
from ..runtimes.base import Memory, Search
from ..runtimes.disk import Disk
from ..runtimes.reading import Reading
from ..runtimes.registry import discover, refusal_for
from .seeding import Seeding


class Bystanders:
    def __init__(self, places: Places) -> None:
        reading = Reading(Disk())
        found = [m for m in discover(Search(places, reading)) if not m.is_last_resort]
        # Those that keep a memory of their own kind, and have no way to load another.
        self._memories = [m for m in found if m.succeeds_plain and not m.fitting(reading)]
        self._main = found[0] if found and found[0] in self._memories else None

    def check_init(self, seeding: Seeding, name: str | None) -> None:
        """Raises if `init` was meant for one of them, by its name or by its folder."""
        if named := self._called(name):
            raise UsageError(_cannot_load([named]), "Its own memory needs no set-up.")
        if seeding.exists:
            return
        if refusal := refusal_for([seeding.pad]):
            raise RefusedError(refusal, "Run this in another folder.")
        if not name and self._main and seeding.pad.is_relative_to(self._main.agent.home):
            agent, pad = self._main.agent, shown(self._main.pads[0], seeding.places.start)
            raise RefusedError(
                f"This is {agent.name}'s own folder, and its memory is {pad}. "
                f"{_cannot_load([self._main])}",
                "Run this in a project, or name the agent that it is for with --agent.",
            )

    @property
    def init_remark(self) -> str:
        return _cannot_load(self._memories) if self._memories else ""

    def hook_remarks(self, name: str | None) -> list[str]:
        """Raises if the hook was asked for by the name of one of them."""
        if named := self._called(name):
            raise UsageError(_no_hook(named), named.hears_of_edits)
        return [f"{_no_hook(self._main)} {self._main.hears_of_edits}"] if self._main else []

    def _called(self, name: str | None) -> Memory | None:
        return next((memory for memory in self._memories if memory.agent.name == name), None)


def _cannot_load(memories: list[Memory]) -> str:
    names = ", ".join(memory.agent.name for memory in memories)
    why = "each loads" if len(memories) > 1 else "it loads"
    return f"A D-ND memory can't be set up for {names}: {why} only its runtime's own files."


def _no_hook(memory: Memory) -> str:
    return f"The hook is Claude Code's, so {memory.agent.name} will not run it."
