"""The P6 queue: a verdict for each note."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from ....curate.classifying.followable import obstacle
from ....curate.classifying.verdicts import NoteIdea
from ....curate.curator import Curator
from ....curate.proposal import Proposal, Verdict
from ....model.progress import reported
from ....model.snapshot import Role
from ....model.visible import counted
from ...desks.p6 import P6Desk, audit
from ...flows.draft import Asking, draft
from ...keyboard.actions import Action, Scope, action, bindings, key_of, key_range
from ...presenters.hints import verdict_hints
from ...presenters.review import notes
from ...presenters.review.proposals import Page
from ...presenters.rows import Row, Tone, divider, labelled
from ...widgets.key_bar import KeyBar
from ..overlays.waiting import patiently
from .review import MANY, ReviewScreen


class P6Screen(ReviewScreen[P6Desk]):
    SCOPE = Scope.P6
    BINDINGS = bindings(SCOPE)

    def __init__(self, desk: P6Desk, picked: bool = False) -> None:
        super().__init__(desk, picked)
        self._verdicts = KeyBar(id="verdicts")
        self._room = 0
        """The width to which the two notes of a pair have been wrapped."""

    def action_audit(self) -> None:
        self.desk.toggle_audit()
        self._stop("audit")
        self._draw()

    async def action_draft(self) -> None:
        key, choices = self.list.selected or "", dict[str, Asking]()
        if self.shown and isinstance(idea := self.shown.idea, NoteIdea):
            choices["A second opinion"] = lambda drafter: drafter.classify(idea.blocks[0])
        heard = partial(self.desk.opinions.__setitem__, key)
        await draft(self.sevenfold, choices, "Select a note for a second opinion.", heard)

    async def action_junk(self) -> None:
        def mark(key: str, _: object) -> None:
            self.desk.toggle_junk(key)
            self.list.action_step(1)
            self._draw()

        if key := self.list.selected:
            await self._with_ways(key, Verdict.FORGET, partial(mark, key))

    async def action_batch(self) -> None:
        app, desk = self.sevenfold, self.desk
        if not (self._decidable() and (key := self.list.selected)):
            return
        batch = [(desk.shown(each), desk.is_chosen(each)) for each in desk.batch_with(key) or [key]]
        what = "Working out the receipts"

        def work() -> tuple[list[Proposal], Sequence[Row]]:
            # Nothing is dropped on a suggestion alone.
            wanted = (p for p, is_own in reported(what, batch) if is_own or not p.needs_a_look)
            chosen = [proposal for proposal in wanted if not proposal.blocked]
            return chosen, notes.batch_rows(chosen, len(batch) - len(chosen))

        def ask(found: tuple[list[Proposal], Sequence[Row]]) -> None:
            chosen, rows = found
            if chosen:
                title = f"Decide {counted(len(chosen), 'note')} as one operation?"
                self._confirm(title, rows, chosen)
            else:
                app.say(f"Mark the junk with {key_of('junk')}, or choose verdicts, first.")

        await patiently(app, what, work, ask, is_long=len(batch) > MANY)

    async def action_verdict(self, name: str, way: int | None = None) -> None:
        verdict, key, shown = Verdict(name), self.list.selected, self.shown
        if key is None or shown is None or self._is_deciding:
            return

        def show(ways: list[Proposal]) -> None:
            if ways:
                self.desk.choose(key, verdict, way or 0)
                self._draw()
            else:
                lacking = f"No other note resembles this one, so it is no {verdict.label}."
                self.sevenfold.say(obstacle(shown.state.memory, verdict) or lacking)

        if shown.idea.verdict is verdict and self.desk.way_number(key) == (way or 0):
            await self.action_approve()
        else:
            await self._with_ways(key, verdict, show)

    async def action_vault(self) -> None:
        if self.shown and (why := self.shown.state.memory.lacks(Role.VAULT)):
            self.sevenfold.say(why)
        else:
            await self.action_verdict(Verdict.FORGET, way=1)

    async def action_other_way(self) -> None:
        if not (key := self.list.selected) or not (
            verdict := self.shown and self.shown.idea.verdict
        ):
            return

        def show(_: object) -> None:
            self.desk.choose(key, verdict, self.desk.way_number(key) + 1)
            self._draw()

        await self._with_ways(key, verdict, show)

    async def _with_ways(
        self, key: str, verdict: Verdict, then: Callable[[list[Proposal]], None]
    ) -> None:
        work = partial(self.desk.ways, key, verdict)
        await patiently(self.sevenfold, "Working out that verdict", work, then)

    def _bars(self) -> list[KeyBar]:
        return [self._verdicts, self._keys]

    def _queue_rows(self) -> list[Row]:
        desk, rows = self.desk, []
        runs = [(batch, list(keys)) for batch, keys in groupby(desk.listed, desk.batch_of)]
        for batch, keys in runs:
            if batch or len(runs) > 1:
                rows.append(divider(batch.told(len(keys)) if batch else "others"))
            rows += (notes.queue_row(key, desk.shown(key), desk.is_chosen(key)) for key in keys)
        return rows

    def _draw_guide(self) -> None:
        self.guide.border_title = "The six verdicts"
        self.guide.show(*notes.verdict_guide(self.shown))

    def _legend(self) -> str:
        return f"{key_range(*Verdict)} shows a verdict, and again approves it · ★ suggested"

    def _draw_selection(self, *, unasked: bool = False) -> None:
        if (room := self.preview.room or self.app.size.width // 2) != self._room:
            self._room = room
            for each in [*self._pages]:
                if isinstance(each, Proposal) and getattr(each.idea, "pair", None):
                    del self._pages[each]
        super()._draw_selection(unasked=unasked)

    def _page_of(self, key: str, shown: Proposal) -> Page:
        ways = len(self.desk.ways(key, shown.idea.verdict))
        way = f" (way {self.desk.way_number(key) + 1} of {ways})" if ways > 1 else ""
        return notes.note_page(shown, way, self._room)

    def _with_news(self, page: Page) -> Page:
        if not (opinion := self.desk.opinions.get(self._shown_key or "")):
            return page
        rows, press = list(page.summary), key_of(opinion.verdict)
        said = f"{opinion.by} says {opinion.verdict.label} (key {press}). {opinion.reason}"
        odds = (n + 1 for n, row in enumerate(rows) if row.lead == labelled("Odds", "").lead)
        rows.insert(next(odds, 0), labelled("Model", said, Tone.ACCENT))
        return page._replace(summary=rows)

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        names = ["junk", "batch"] * bool(self.desk.batch_with(key))
        names += ["other_way"] * (self.desk.known_ways(key, shown.idea.verdict) > 1)
        return [action(Scope.P6, name) for name in names]

    def _rarer_actions(self, shown: Proposal) -> list[Action]:
        names = ["vault"] * (not shown.state.memory.lacks(Role.VAULT))
        return [action(Scope.P6, name) for name in (*names, "audit")]

    def _selected(self, key: str | None) -> None:
        super()._selected(key)
        self._draw_audit()
        self._draw_guide()
        idea = self.shown and self.shown.idea
        verdict = idea.verdict if idea else None
        self._verdicts.display = verdict is not None
        if key and verdict:
            possible = idea.suggestion.chances if isinstance(idea, NoteIdea) else [verdict]
            suggested = self.desk.listed[key].idea.verdict
            self._verdicts.show(verdict_hints(verdict, suggested, possible))

    def _draw_audit(self) -> None:
        """An audit is let finish, however fast the agent writes, before the next one starts."""

        def audited(curator: Curator, proposals: list[Proposal]) -> None:
            self.desk.take_audit(curator, proposals)
            self.redraw()

        if (curator := self.desk.to_audit) and not self._is_at("audit"):
            self._work("audit", curator, "", partial(audit, curator), partial(audited, curator))
        title, press = self.LIST_TITLE, key_of("audit")
        if self.desk.is_auditing:
            state = "auditing…" if self._is_at("audit") else "with older notes"
            title = f"{title} · {state} · {press} ends it"
        self.list.entitle(title)
