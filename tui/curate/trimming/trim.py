"""Pad trimming: a plan that brings the pad and the identity within their limits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...model.history.decisions import Decisions
from ...model.layers import LOADED_WHOLE, Level
from ...model.limits import Pressure, Unit
from ...model.meters import Meter
from ...model.progress import paced, report
from ...model.snapshot import Document, Role
from ..proposal import Idea
from ..state import MemoryState
from . import shedding, tidying
from .bundles import Bundler
from .caps import HEADROOM, broken_caps, is_cap, must_leave
from .outlets import Outlets
from .sections import Filed, sections_of
from .selection import Selector, Size
from .stages import Stage
from .step import Trim, forecast, idea_for, is_past_the_cut

#: How many new pointers a plan may leave. It takes the most that cost little in rules.
_POINTERS = (8, 6, 4, 3, 2, 1)
#: The rules that finer entries may put at risk, for each 1,000 tokens of the budget.
_TOLERANCE = 0.15
#: A budget that would still be missed by this share is not worth giving up a possible rule for.
_HOPELESS = 0.2
#: How far a plan may overshoot in order to move a section whole: in tokens, or of the budget.
_SLACK_TOKENS, _SLACK_SHARE = 20, 0.03
_NEGLIGIBLE = 0.02
_ROUNDS = 6


def plan(state: MemoryState, decisions: Decisions) -> list[Idea]:
    if state.memory.lacks(Role.TOPIC):
        return shedding.plan(state, decisions)
    report("Planning trims")
    capped = {state.snapshot.level_of(path) for cap in broken_caps(state) for path in cap.paths}
    planners = [
        _Planner(state, level, decisions)
        for level in LOADED_WHOLE
        if state.meters[level].pressure is Pressure.OVER or level in capped
    ]

    def without(leaving: frozenset[str]) -> MemoryState:
        return forecast(state, (i for p in planners for i in p.steps(leaving, _POINTERS[0])))

    sections = [section for planner in planners for section in planner.sections]
    forced = must_leave(state, sections, without)
    ideas: list[Idea] = []
    for planner in planners:
        ideas += planner.ideas(forced, ideas)
    return ideas


def alternatives(state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    """Steps that an earlier listing had. Rejecting or pinning one changes what the rest take."""
    if decisions.rejected:
        for idea in plan(state, replace(decisions, rejected=frozenset())):
            is_pinned = any(map(decisions.is_pinned, idea.blocks))
            if not is_pinned and decisions.rejected.isdisjoint(idea.subjects):
                yield idea


def shortfall(state: MemoryState) -> str:
    """What to tell someone whose memory is over a limit when no trim is left. Else ""."""
    if state.memory.lacks(Role.TOPIC):
        return shedding.shortfall(state)
    broken = [
        f"the {level.title.lower()} is at {limit}"
        for level in LOADED_WHOLE
        for limit in state.meters[level].limits
        if limit.pressure is Pressure.OVER
    ]
    if not broken:
        return ""
    return (
        f"Still over a limit: {', and '.join(broken)}. What is left is rules, index lines, "
        "quoted files, text that you chose to keep, or too little to pay for a pointer. "
        "Merge entries, edit the text, or raise the budget in sevenfold.toml."
    )


class _Planner:
    """For one layer. Sizes are estimated line by line, and the whole plan is then measured."""

    def __init__(self, state: MemoryState, level: Level, decisions: Decisions) -> None:
        self._state, self._level = state, level
        self._budget = state.budgets.tokens_for(level)
        documents = _documents(state, level)
        first, last = _blank_lines(state, level, documents, decisions)
        repeats = (tidying.repeats(document, decisions) for document in documents)
        self._opening, self._closing = [*first, *filter(None, repeats)], last
        self._tidying = [*self._opening, *self._closing]
        gone = {block_id for idea in self._tidying for block_id in idea.fates}
        filed = Filed(state.snapshot[Level.CODEX].entries)
        self._files = [
            (Outlets(state, document, decisions), sections)
            for document in documents
            if (sections := sections_of(document, decisions, filed, gone))
        ]
        self.sections = [section for _, own in self._files for section in own]
        self._made = 0
        self._forced: frozenset[str] = frozenset()

    def ideas(self, forced: frozenset[str], earlier: Sequence[Idea]) -> list[Idea]:
        """`forced` are the sentences that leave whatever the layer's own limits ask."""
        report("Planning trims")
        self._forced = forced
        self._made = sum(isinstance(i, Trim) and i.move.destination.is_new for i in earlier)
        least = self.steps(forced, _POINTERS[0]) if forced else self._tidying
        tidied = self._measured(least)
        if tidied.pressure is not Pressure.OVER or not self._files:
            return least
        tidied = self._measured(self._tidying) if forced else tidied
        need, sections = _excess(tidied, HEADROOM), self.sections
        lines = sum(len(section.lines) for section in sections)
        line_tokens = (tidied.prompt_tokens + tidied.cut_tokens) // lines if need.lines > 0 else 0
        selector = Selector(sections, self._state.tokenizer, line_tokens)
        pointer = self._files[0][0].pointer
        missed = need.tokens + pointer.tokens - selector.most.tokens
        if missed > _HOPELESS * self._budget:
            safest = selector.safest()
            if safest.size.covers(need.plus(pointer, _POINTERS[0])._replace(tokens=0)):
                return self.steps(safest.leaving, _POINTERS[0])
            need = need._replace(tokens=safest.size.tokens)
        return self._fitted(selector, need, pointer)

    def _fitted(self, selector: Selector, need: Size, pointer: Size) -> list[Idea]:
        """Each round corrects what is wanted by what the last one was measured to save."""
        slack = max(_SLACK_TOKENS, round(_SLACK_SHARE * self._budget))
        most = self._affordable(selector, need, pointer)
        wanted, met, ideas = need.plus(pointer), None, self._tidying
        tried: set[tuple[frozenset[str], int]] = set()
        for _ in range(_ROUNDS):
            choice = selector.choose(wanted, slack)
            if (choice.leaving, most) in tried:
                if met or not most:
                    break
                most //= 2
            tried.add((choice.leaving, most))
            ideas = self.steps(choice.leaving, most)
            if len(ideas) == len(self._tidying):  # Too little to pay for a pointer.
                wanted = wanted._replace(tokens=choice.size.tokens + self._files[0][0].least)
                continue
            if not selector.most.covers(need):
                break
            after = self._measured(ideas)
            excess = _excess(after, 0)
            if after.pressure is not Pressure.OVER:
                met = ideas
                if -excess.tokens <= slack // 2 or need.lines > 0 or need.characters > 0:
                    break
            wanted = Size(
                choice.size.tokens + excess.tokens,
                choice.size.lines + excess.lines if excess.lines > 0 else wanted.lines,
                choice.size.characters + excess.characters
                if excess.characters > 0
                else wanted.characters,
            )
        return met or ideas

    def _affordable(self, selector: Selector, need: Size, pointer: Size) -> int:
        """How many pointers there is room for."""
        allowed = selector.choose(need.plus(pointer), 0).risk
        allowed += _TOLERANCE * max(self._budget, 500) / 1000
        for most in _POINTERS:
            wanted = need.plus(pointer, most)
            if selector.most.covers(wanted) and selector.choose(wanted, 0).risk <= allowed:
                return most
        # The limits are out of reach. Subjects stay apart where that makes little difference.
        spare = _NEGLIGIBLE * selector.most.tokens
        return next((most for most in _POINTERS if most * pointer.tokens <= spare), 0)

    def _measured(self, ideas: Iterable[Idea]) -> Meter:
        meter = forecast(self._state, ideas).meters[self._level]
        return replace(meter, limits=tuple(x for x in meter.limits if not is_cap(x)))

    def steps(self, chosen: frozenset[str], most: int) -> list[Idea]:
        state, made, moves, chosen = self._state, self._made, [], chosen | self._forced
        for outlets, sections in self._files:
            leaving = frozenset(key for s in paced(sections) for key in s.leaving(chosen))
            bundler = Bundler(outlets, state.tokenizer, leaving)
            found = [m for m in bundler.moves(sections, most, made) if outlets.pays(m)]
            made += sum(move.destination.is_new for move in found) * (outlets.room is not None)
            moves += found
        moves.sort(key=lambda move: -move.saving(state.tokenizer).tokens)
        moves.sort(key=lambda move: (not is_past_the_cut(move), [*Stage].index(move.stage)))
        return [*self._opening, *(idea_for(move, state) for move in moves), *self._closing]


def _blank_lines(
    state: MemoryState, level: Level, documents: Sequence[Document], decisions: Decisions
) -> tuple[list[Idea], list[Idea]]:
    """First if that ends the cut. Else last, if text would have to go for its lines alone."""
    meter = state.meters[level]
    limit = next((x for x in meter.limits if x.unit is Unit.LINES and x.used > x.cap), None)
    pad = next((doc for doc in documents if doc.path == state.memory.pads[0]), None)
    if limit is None or pad is None:
        return [], []
    if idea := tidying.blank_lines(pad, limit, decisions):
        return [idea], []
    fill = (meter.prompt_tokens + meter.cut_tokens) / state.budgets.tokens_for(level)
    idea = tidying.blank_lines(pad, limit, decisions, is_last=True) if limit.fill > fill else None
    return [], [idea] if idea else []


def _documents(state: MemoryState, level: Level) -> list[Document]:
    """One that can't be written just now is planned for only if there is no other."""
    found = [doc for doc in state.snapshot[level].documents if doc.curated and doc.loaded]
    return [doc for doc in found if not state.memory.refusal(doc.path)] or found


def _excess(meter: Meter, headroom: float) -> Size:
    """Less than nothing where a limit has room."""
    over = {Unit.LINES: -(10**9), Unit.UTF16: -(10**9)}
    for limit in meter.limits:
        is_broken = limit.unit is not Unit.TOKENS and limit.pressure is Pressure.OVER
        over[limit.unit] = limit.used - limit.cap + round(limit.cap * headroom) * is_broken
    return Size(over[Unit.TOKENS] + meter.cut_tokens, over[Unit.LINES], over[Unit.UTF16])
