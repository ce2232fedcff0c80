"""The trim queue: the plan that meets the budgets, and the keys that steer it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...curate.proposal import Proposal
from ...curate.rewriting.submitted import SubmittedIdea
from ...curate.state import MemoryState
from ...curate.trimming.filing import Destination, Move
from ...curate.trimming.steering import Steering
from ...curate.trimming.step import forecast
from ...curate.trimming.tidying import is_blank_lines
from ...model.errors import SevenfoldError, UsageError
from ...model.layers import LOADED_WHOLE, Level
from ...model.paths import slug
from ...model.visible import counted
from ..actions import Action, Scope, action, bindings
from ..desks.trim import TrimDesk
from ..flows.draft import Asking, draft, seen
from ..presenters import trims
from ..presenters.rows import Row
from .dialogs import Sheet
from .review import ReviewScreen
from .trim_dialogs import NamePrompt, SentencesSheet


class TrimScreen(ReviewScreen[TrimDesk]):
    SCOPE = Scope.TRIM
    BINDINGS = bindings(SCOPE)

    def __init__(self, desk: TrimDesk, picked: bool = False) -> None:
        super().__init__(desk, picked)
        self._measured: tuple[list[Proposal], MemoryState | None] = [], None
        """The steps of the plan, and the memory after all of them."""
        self._sheet: SentencesSheet | None = None

    async def action_sentences(self) -> None:
        if not (key := self._steerable()):
            return

        async def toggle(sentence: str) -> None:
            await self._steer(key, lambda steering, _: [steering.toggled(sentence)])

        def closed(_: None) -> None:
            self._sheet = None

        self._sheet = SentencesSheet(toggle)
        await self.app.push_screen(self._sheet, closed)
        self._draw()

    async def action_draft(self) -> None:
        choices: dict[str, Asking] = {}
        if (move := self.desk.move_of(self.list.selected or "")) and move.blocks:
            choices["Condense it in place"] = lambda drafter: drafter.condense(move.blocks)
        otherwise = "Select a step that moves text, or a block on the main screen, to condense."
        await draft(self.sevenfold, choices, otherwise)

    async def action_split(self) -> None:
        if key := self._steerable():
            names = self.desk.names_besides(key)
            await self._steer(key, lambda steering, _: steering.split(names))

    async def action_destination(self) -> None:
        if not (key := self._steerable()) or not (move := self.desk.move_of(key)):
            return
        choices = await asyncio.to_thread(self.desk.steering(move).destinations)

        async def picked(number: str | None) -> None:
            if number is None:
                return
            if (to := choices[int(number)]).is_new:
                self.app.push_screen(NamePrompt(to.title), partial(self._rename, key, to))
            else:
                await self._steer(key, lambda _, move: [replace(move, destination=to)])

        rows = trims.destination_rows(choices, move.destination)
        self.app.push_screen(Sheet("Move it to", rows, "enter pick · esc close"), picked)

    async def action_pin(self) -> None:
        if not (proposal := self._decidable()):
            return
        app, notes = self.sevenfold, proposal.state.snapshot.notes
        blocks = [block for block in proposal.idea.blocks if block.id in notes]
        if is_blank_lines(proposal.idea) or not blocks:
            app.say("This has no text to pin. n rejects it.")
            return
        (key,) = self.desk.keys_of([proposal])
        self._start_deciding()
        if await app.pin(blocks):
            self.desk.decided(key)
            app.say(f"Pinned {counted(len(blocks), 'block')}. u takes that back.")

    async def _rename(self, key: str, new: Destination, title: str | None) -> None:
        names = self.desk.names_besides(key)

        def named(steering: Steering, move: Move) -> list[Move]:
            to = steering.named(new, title or "")
            if slug(to.title) in names:
                raise UsageError("Another step makes an entry of that name. Approve it first.")
            return [replace(move, destination=to)]

        if title is not None:
            await self._steer(key, named)

    def _steerable(self) -> str | None:
        key = self.list.selected
        if key and not self.desk.move_of(key):
            self.sevenfold.say("Nothing to choose: this step moves no text, or only whole entries.")
            return None
        return key

    async def _steer(self, key: str, choice: Callable[[Steering, Move], Sequence[Move]]) -> None:
        desk = self.desk
        if not (move := desk.move_of(key)):
            return

        def work() -> list[Proposal]:
            found = [desk.steering(new).proposal() for new in choice(desk.steering(move), move)]
            _ = [(proposal.id, proposal.receipt) for proposal in found]  # Not on the screen's time.
            return found

        try:
            desk.steer(key, await asyncio.to_thread(work))
        except SevenfoldError as error:
            self.sevenfold.say(error.message)
        self._draw()

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        names = ("sentences", "split", "destination", "pin") if self.desk.move_of(key) else ()
        return [*super()._own_actions(key, shown), *(action(Scope.TRIM, name) for name in names)]

    def _preview_rows(self, key: str, shown: Proposal) -> list[Row]:
        rows = super()._preview_rows(key, shown)
        at = next((number for number, row in enumerate(rows) if row.is_divider), len(rows))
        move = self.desk.move_of(key)
        plan = self._plan_rows(shown.state) if len(self.desk.listed) > 1 else []
        return [*rows[:at], *plan, *(trims.staying_rows(move) if move else ()), *rows[at:]]

    def _draw_selection(self, key: str | None, afresh: bool) -> None:
        super()._draw_selection(key, afresh)
        seen(self.sevenfold, self.shown)
        if self._sheet is None or not self._sheet.is_current:
            return
        if not (key and self.shown and (move := self.desk.move_of(key))):
            self._sheet.dismiss()
            return
        state, receipt = self.shown.state, self.shown.receipt
        level = state.snapshot.level_of(move.document.path) or Level.PAD
        own = trims.meter_row("This one", receipt.before[level], receipt.after[level])
        self._sheet.show([own, *self._plan_rows(state, level)], list(trims.sentence_rows(move)))

    def _plan_rows(self, state: MemoryState, only: Level | None = None) -> list[Row]:
        listed = map(self.desk.shown, self.desk.listed)
        steps = [step for step in listed if not isinstance(step.idea, SubmittedIdea)]
        if steps != self._measured[0]:
            self._measured = steps, None
            self.run_worker(self._measure(steps), group="plan", exclusive=True)
        touched = {state.snapshot.level_of(b.path) for p in steps for b in p.idea.blocks[:1]}
        levels = [only] if only else [level for level in LOADED_WHOLE if level in touched]
        after = self._measured[1]
        return trims.plan_rows(
            [(state.meters[level], after.meters[level] if after else None) for level in levels]
        )

    async def _measure(self, steps: list[Proposal]) -> None:
        def work() -> MemoryState:
            after = forecast(steps[0].state, (step.idea for step in steps if not step.blocked))
            _ = after.meters
            return after

        after = await asyncio.to_thread(work)
        if steps == self._measured[0]:
            self._measured = steps, after
            self._draw()
