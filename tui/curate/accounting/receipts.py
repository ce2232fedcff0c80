"""A receipt, from the memory before a change and the memory after it."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from ...language.rules import POSSIBLE, rule_chance
from ...model.blocks import Block
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.receipt import Fate, Place, Receipt, Statement
from ..state import MemoryState
from .displaced import Headings
from .inventory import Inventory, inventory_of
from .tracing import by_meaning, homes_in, places_in, said_in, with_rules, word_for_word

#: A change that drops more statements than this is no removal of a repeat.
_MOST_REPEATED = 20
#: How many untouched notes a dropped statement is compared with, and how alike they must look.
_NEIGHBOURS, _ALIKE = 3, 50
#: From this score of 100 up, such a note must have every word of the statement.
_NEAR_COPY = 80
_DIGITS = lazy(r"\d+")
_GOES_ON = lazy(r" ?\w")
_OPENS_INSIDE = lazy(r"(?:\w ?|[“\"])\Z")


@dataclass(frozen=True, slots=True, kw_only=True)
class Judged(Block):
    """A statement that an agent has already taken out, with the fate that it met."""

    statement: Statement


def receipt_for(
    before: MemoryState,
    after: MemoryState,
    fates: Mapping[str, Fate],
    relinks: Sequence[Callable[[str], str]],
    incoming: Sequence[Block] = (),
) -> Receipt:
    return Receipt(before.meters, after.meters, accounted(before, after, fates, relinks, incoming))


def accounted(
    before: MemoryState,
    after: MemoryState,
    fates: Mapping[str, Fate],
    relinks: Sequence[Callable[[str], str]],
    incoming: Sequence[Block] = (),
) -> tuple[Statement, ...]:
    """What becomes of each statement that a change touches.

    `incoming` is text that is in no file, and stays out unless the change writes it.
    """
    judged = [block.statement for block in incoming if isinstance(block, Judged)]
    if after is before and len(judged) == len(incoming):
        return tuple(judged)
    old, new = inventory_of(before), inventory_of(after)
    (gone, arrivals), left = old.against(new), _Left(new)
    unfiled = (Place(b.text, False, b, {}) for b in incoming if not isinstance(b, Judged))
    leavers = [*gone, *unfiled]

    exact = with_rules(word_for_word(leavers, arrivals, relinks))
    found = [left.settle(each, fates) for each in paced(exact)]
    homes = homes_in(arrivals)
    past = _with_returns(judged, homes, after)
    # The agent's form of a statement that is put back is not one more loss.
    replaced = {each.becomes for each in judged if each.text in homes}
    found = [each for each in found if not (each.text in replaced or (judged and each.is_intact))]
    found = left.pointed_to(by_meaning(found, leavers, arrivals), fates, arrivals)
    found = left.echoes(found, fates, arrivals)
    final = (left.mark(_as_given(each, fates)) for each in paced(found))
    return (*past, *final)


class _Left:
    """What the memory holds after the change."""

    def __init__(self, places: Inventory) -> None:
        self._places = places

    def settle(self, statement: Statement, fates: Mapping[str, Fate]) -> Statement:
        """A removed repeat counts as kept."""
        origin, given = statement.origin, _given(statement, fates)
        if origin is None or statement.fate is Fate.KEPT:
            return statement
        if given is Fate.KEPT or (given is None and origin in self._places):
            # It binds as it did before, whether or not the other copy is loaded.
            return replace(statement, fate=Fate.KEPT, origin=replace(origin, loaded=False))
        is_there = given is None and replace(origin, loaded=not origin.loaded) in self._places
        if given is None and statement.fate is Fate.DROPPED:
            is_there = is_there or statement.text in self._said
        if is_there:
            return replace(statement, fate=Fate.KEPT, becomes=statement.text)
        return replace(statement, fate=given) if given is Fate.MOVED else statement

    def pointed_to(
        self, found: list[Statement], fates: Mapping[str, Fate], arrivals: Sequence[Place]
    ) -> list[Statement]:
        """A statement is moved if the change lists an entry that already has it word for word."""
        if all(statement.is_intact for statement in found):
            return found
        written = {place.text for place in arrivals if place.loaded and not place.entry}
        homes = homes_in(self._places.listed_by(written))

        def moved(statement: Statement) -> Statement:
            home = homes.get(statement.text)
            if not (home and home.entry) or statement.is_intact or _given(statement, fates):
                return statement
            # The pointer may pass for its new form. Any other line is one, and may differ.
            if statement.becomes and statement.becomes not in home.entry.index_text:
                return statement
            return replace(
                statement, fate=Fate.MOVED, becomes=statement.text, why="", successor=home
            )

        return list(map(moved, found))

    def echoes(
        self, found: list[Statement], fates: Mapping[str, Fate], arrivals: Sequence[Place]
    ) -> list[Statement]:
        """A dropped statement that an untouched note says in other words is only reworded."""
        dropped = [s for s in found if s.fate is Fate.DROPPED and not _given(s, fates)]
        if not dropped or len(dropped) > _MOST_REPEATED:
            return found
        from rapidfuzz import fuzz, process, utils

        written = set(arrivals)
        others = [place for place in self._places if place not in written]
        texts = [utils.default_process(place.text) for place in others]
        echoed = {}
        for statement in paced(dropped):
            query = utils.default_process(statement.text)
            nearest = process.extract(
                query, texts, scorer=fuzz.token_set_ratio, limit=_NEIGHBOURS, score_cutoff=_ALIKE
            )
            near = [others[number] for _, _, number in nearest]
            origin = [*filter(None, [statement.origin])]
            (echo,) = by_meaning([statement], origin, near)
            likeness = (fuzz.ratio(echo.text, said) for p in near for said in said_in(p.text))
            if echo.fate is Fate.REWORDED and max(likeness, default=0) >= _NEAR_COPY:
                # They stood side by side, so one word may be all that tells two facts apart.
                (echo,) = by_meaning([statement], [*origin, *near], near)
            binds_too = not statement.is_rule or rule_chance(echo.becomes) >= POSSIBLE
            is_same = echo.is_intact or echo.fate is Fate.REWORDED
            if is_same and binds_too and not _figures_differ(echo):
                fate = Fate.KEPT if echo.becomes == echo.text else Fate.REWORDED
                echoed[statement.text] = replace(echo, fate=fate, successor=None)
        return [echoed.get(statement.text, statement) for statement in found]

    def mark(self, statement: Statement) -> Statement:
        """Whether it is a rule that leaves the prompt."""
        if not (statement.is_rule and statement.origin and statement.origin.loaded):
            return statement
        if statement.successor and statement.successor.loaded:
            return statement
        # A line that has the rule's very words may only be quoting it.
        is_paraphrase = statement.becomes and statement.text not in statement.becomes
        forms = [statement.text, *([statement.becomes] if is_paraphrase else [])]
        return replace(statement, leaves=not any(map(self._loads, forms)))

    def _loads(self, said: str) -> bool:
        """Alone, or as a clause of a longer line: "use tabs" is not in "do not use tabs"."""
        if said in self._said:
            return True
        text, start = self._loaded, -1
        while (start := text.find(said, start + 1)) >= 0:
            is_cut_short = said[-1].isalnum() and _GOES_ON.match(text, start + len(said))
            if not is_cut_short and not _OPENS_INSIDE.search(text[max(start - 2, 0) : start]):
                return True
        return False

    @cached_property
    def _said(self) -> Collection[str]:
        """The statements that are loaded."""
        return dict.fromkeys(chain.from_iterable(map(said_in, paced(self._places.loaded_texts()))))

    @cached_property
    def _loaded(self) -> str:
        return "\n".join(["", *self._said, ""])


def _figures_differ(echo: Statement) -> bool:
    """Two days of a diary have little in common but the shape of their dates."""
    old, new = (Counter(_DIGITS.findall(text)) for text in (echo.text, echo.becomes))
    return bool(old - new and new - old)


def _given(statement: Statement, fates: Mapping[str, Fate]) -> Fate | None:
    return fates.get(statement.origin.block.id) if statement.origin else None


def _as_given(statement: Statement, fates: Mapping[str, Fate]) -> Statement:
    """The proposer knows better than a comparison that one note overrules another."""
    given = _given(statement, fates)
    is_found = statement.is_intact and statement.becomes in ("", statement.text)
    if given in (None, Fate.KEPT, Fate.MOVED) or is_found:
        return statement
    return replace(statement, fate=given or statement.fate)


def _with_returns(
    judged: Sequence[Statement], written: Container[str], after: MemoryState
) -> list[Statement]:
    """What an agent lost is kept, if the change puts it back."""
    is_any_displaced = any(each.is_displaced for each in judged)
    headings = Headings(places_in(after.snapshot) if is_any_displaced else ())
    return [
        replace(each, fate=Fate.KEPT, becomes=each.text, why="", leaves=False)
        if each.is_lost and (headings.has_back(each) if each.is_displaced else each.text in written)
        else each
        for each in judged
    ]
