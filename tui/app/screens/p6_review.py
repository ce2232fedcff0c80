"""The P6 queue: a verdict for each note."""

import asyncio
from functools import partial
from itertools import groupby

from ...curate.classifying.followable import obstacle
from ...curate.classifying.verdicts import NoteIdea
from ...curate.curator import Curator
from ...curate.proposal import Proposal, Verdict
from ...model.snapshot import Role
from ...model.visible import counted
from ..actions import Action, Scope, action, bindings
from ..desks.p6 import P6Desk, audit
from ..flows.draft import Asking, draft
from ..presenters import notes
from ..presenters.hints import verdict_hints
from ..presenters.rows import Row, Tone, divider, labelled
from .review import ReviewScreen

# With the column that is kept free beside it.
_SCROLLBAR = 3


class P6Screen(ReviewScreen[P6Desk]):
    SCOPE = Scope.P6
    BINDINGS = bindings(SCOPE)

    _is_working = False

    def on_mount(self) -> None:
        self.preview.border_subtitle = "1–6 shows · again approves · ★ suggested"

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def action_audit(self) -> None:
        self.desk.toggle_audit()
        self._draw()

    async def _audit(self, curator: Curator) -> None:
        self.desk.take_audit(curator, await asyncio.to_thread(audit, curator))
        self._is_working = False
        self.redraw()

    async def action_draft(self) -> None:
        key, choices = self.list.selected or "", dict[str, Asking]()
        if self.shown and isinstance(idea := self.shown.idea, NoteIdea):
            choices["A second opinion"] = lambda drafter: drafter.classify(idea.blocks[0])
        heard = partial(self.desk.opinions.__setitem__, key)
        await draft(self.sevenfold, choices, "Select a note for a second opinion.", heard)

    def action_junk(self) -> None:
        if key := self.list.selected:
            self.desk.toggle_junk(key)
            self.list.action_step(1)
            self._draw()

    def action_batch(self) -> None:
        desk = self.desk
        if not (self._decidable() and (key := self.list.selected)):
            return
        keys = desk.batch_with(key) or [key]
        shown = {each: desk.shown(each) for each in keys}
        # Nothing is dropped on a suggestion alone.
        wanted = (p for each, p in shown.items() if desk.is_chosen(each) or not p.needs_a_look)
        if chosen := [proposal for proposal in wanted if not proposal.blocked]:
            title = f"Decide {counted(len(chosen), 'note')} as one operation?"
            self._confirm(title, notes.batch_rows(chosen, len(keys) - len(chosen)), chosen)
        else:
            self.sevenfold.say("Mark the junk with x, or choose verdicts, first.")

    async def action_verdict(self, name: str, way: int | None = None) -> None:
        verdict, key = Verdict(name), self.list.selected
        if key is None or self.shown is None or self._is_deciding:
            return
        if self.shown.idea.verdict is verdict and self.desk.way_number(key) == (way or 0):
            await self.action_approve()
        elif self.desk.ways(key, verdict):
            self.desk.choose(key, verdict, way or 0)
            self._draw()
        elif why := obstacle(self.shown.state.memory, verdict):
            self.sevenfold.say(why)
        else:
            self.sevenfold.say(f"No other note resembles this one, so it is no {verdict.label}.")

    async def action_vault(self) -> None:
        if self.shown and (why := self.shown.state.memory.lacks(Role.VAULT)):
            self.sevenfold.say(why)
        else:
            await self.action_verdict(Verdict.FORGET, way=1)

    def action_other_way(self) -> None:
        if (key := self.list.selected) and self.shown and self.shown.idea.verdict:
            self.desk.choose(key, self.shown.idea.verdict, self.desk.way_number(key) + 1)
            self._draw()

    def _queue_rows(self) -> list[Row]:
        desk, rows = self.desk, []
        runs = [(batch, list(keys)) for batch, keys in groupby(desk.listed, desk.batch_of)]
        for batch, keys in runs:
            if batch or len(runs) > 1:
                rows.append(divider(batch.told(len(keys)) if batch else "others"))
            rows += (notes.queue_row(key, desk.shown(key), desk.is_chosen(key)) for key in keys)
        return rows

    def _preview_rows(self, key: str, shown: Proposal) -> list[Row]:
        ways = len(self.desk.ways(key, shown.idea.verdict))
        way = f" (way {self.desk.way_number(key) + 1} of {ways})" if ways > 1 else ""
        rows = notes.preview(shown, way, self.preview.size.width - _SCROLLBAR)
        if opinion := self.desk.opinions.get(key):
            press = action(Scope.P6, f"verdict('{opinion.verdict}')").key
            said = f"{opinion.by} says {opinion.verdict.label} (key {press}). {opinion.reason}"
            odds = (n + 1 for n, row in enumerate(rows) if row.lead == labelled("Odds", "").lead)
            rows.insert(next(odds, 0), labelled("Model", said, Tone.ACCENT))
        return rows

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        names = ["junk", "batch"] * bool(self.desk.batch_with(key))
        names += ["other_way"] * (len(self.desk.ways(key, shown.idea.verdict)) > 1)
        names += ["vault"] * (not shown.state.memory.lacks(Role.VAULT))
        return [action(Scope.P6, name) for name in (*names, "audit")]

    def _draw_selection(self, key: str | None, afresh: bool) -> None:
        super()._draw_selection(key, afresh)
        if (curator := self.desk.to_audit) and not self._is_working:
            self._is_working = True
            self.run_worker(self._audit(curator))
        state = "auditing…" if self._is_working else "a: end the audit"
        self.list.border_subtitle = state if self.desk.is_auditing else "a: audit older notes"
        self.set_class(self.shown is not None, "-verdicts")
        if key and self.shown and (verdict := self.shown.idea.verdict):
            idea = self.shown.idea
            possible = idea.suggestion.chances if isinstance(idea, NoteIdea) else [verdict]
            suggested = self.desk.listed[key].idea.verdict
            self._verdicts.show(verdict_hints(verdict, suggested, possible))
