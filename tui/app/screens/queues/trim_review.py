"""The trim queue: the plan that meets the budgets, and the keys that steer it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ....curate.proposal import Proposal
from ....curate.rewriting.rewrites import RewriteIdea
from ....curate.rewriting.submitted import SubmittedIdea
from ....curate.state import MemoryState
from ....curate.trimming.filing import Destination, Move
from ....curate.trimming.steering import Steering
from ....curate.trimming.step import Trim, forecast
from ....curate.trimming.tidying import is_blank_lines
from ....model.errors import UsageError
from ....model.layers import LOADED_WHOLE, Level
from ....model.paths import slug
from ....model.visible import counted
from ...desks.trim import TrimDesk
from ...flows.draft import Asking, draft, seen
from ...keyboard.actions import Action, Scope, action, bindings, key_of, legend
from ...presenters.review import trims
from ...presenters.review.proposals import Page
from ...presenters.rows import Row
from ..overlays.dialogs import Sheet
from ..overlays.prompt import Prompt
from ..overlays.waiting import patiently
from .review import ReviewScreen
from .trim_dialogs import SentencesSheet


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

        async def picked(choices: list[Destination], number: str | None) -> None:
            if number is None:
                return
            if (to := choices[int(number)]).is_new:
                prompt = Prompt("Name of the new entry", to.title, replaces=True)
                self.app.push_screen(prompt, partial(self._rename, key, to))
            else:
                await self._steer(key, lambda _, move: [replace(move, destination=to)])

        def ask(choices: list[Destination]) -> None:
            rows = trims.destination_rows(choices, move.destination)
            keys = legend(move="choose", pick="pick", close="cancel")
            sheet = Sheet("Move it to", rows, keys)
            self.app.push_screen(sheet, partial(picked, choices))

        find = self.desk.steering(move).destinations
        await patiently(self.sevenfold, "Finding where it could go", find, ask)

    async def action_pin(self) -> None:
        if not (proposal := self._decidable()):
            return
        app, notes = self.sevenfold, proposal.state.snapshot.notes
        blocks = [block for block in proposal.idea.blocks if block.id in notes]
        if is_blank_lines(proposal.idea) or not blocks:
            app.say(f"This has no text to pin. {key_of('reject')} rejects it.")
            return
        (key,) = self.desk.keys_of([proposal])
        self._start_deciding()
        if await app.pin(blocks):
            self.desk.decided(key)
            app.say(f"Pinned {counted(len(blocks), 'block')}. {key_of('undo')} takes that back.")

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

        def steered(found: list[Proposal]) -> None:
            desk.steer(key, found)
            self._draw()

        await patiently(self.sevenfold, "Working out the move", work, steered)

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        names = ("sentences", "split", "destination", "pin") if self.desk.move_of(key) else ()
        return [*super()._own_actions(key, shown), *(action(Scope.TRIM, name) for name in names)]

    def _page_of(self, key: str, shown: Proposal) -> Page:
        page = super()._page_of(key, shown)
        stays = trims.staying_rows(shown.idea.move) if isinstance(shown.idea, Trim) else []
        return page._replace(remarks=[*stays, *page.remarks])

    def _with_news(self, page: Page) -> Page:
        shown = self.shown
        if not shown or isinstance(shown.idea, RewriteIdea | SubmittedIdea):
            return page
        plan = self._plan_rows(shown.state) if len(self.desk.listed) > 1 else []
        return page._replace(summary=[*page.summary, *plan])

    def _selected(self, key: str | None) -> None:
        super()._selected(key)
        seen(self.sevenfold, self.shown)
        if self._sheet is None or not self._sheet.is_current:
            return
        if not (key and self.shown and (move := self.desk.move_of(key))):
            if self._sheet.is_active:
                self._sheet.dismiss()
            return
        state, receipt = self.shown.state, self.shown.receipt
        level = state.snapshot.level_of(move.document.path) or Level.PAD
        own = trims.meter_row("This one", receipt.before[level], receipt.after[level])
        self._sheet.show([own, *self._plan_rows(state, level)], trims.sentence_rows(move))

    def _plan_rows(self, state: MemoryState, only: Level | None = None) -> list[Row]:
        listed = map(self.desk.shown, self.desk.listed)
        steps = [step for step in listed if not isinstance(step.idea, SubmittedIdea)]
        if steps != self._measured[0]:
            self._measured = steps, None
            self._measure(steps)
        touched = {state.snapshot.level_of(b.path) for p in steps for b in p.idea.blocks[:1]}
        levels = [only] if only else [level for level in LOADED_WHOLE if level in touched]
        after = self._measured[1]
        return trims.plan_rows(
            [(state.meters[level], after.meters[level] if after else None) for level in levels]
        )

    def _measure(self, steps: list[Proposal]) -> None:
        def work() -> MemoryState:
            after = forecast(steps[0].state, (step.idea for step in steps if not step.blocked))
            _ = after.meters
            return after

        def measured(after: MemoryState) -> None:
            self._measured = steps, after
            self._follow()

        self._work("plan", steps, "", work, measured)
