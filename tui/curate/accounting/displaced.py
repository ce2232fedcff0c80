"""Rules that keep their words and lose their heading: from "Never" to "Allowed", say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ...language.headings import CURRENT, FINISHED
from ...language.rules import is_rule
from ...model.progress import paced
from ...model.receipt import Fate, Place, Statement
from ...model.text.statements import Sentence
from .tracing import said_in

#: So many moves of one edit are weighed, and so many copies of each, so recording stays quick.
_MOST_MOVES, _MOST_COPIES = 200, 5


class Headings:
    """Under which headings each loaded statement stands."""

    def __init__(self, places: Iterable[Place]) -> None:
        self.of: dict[str, dict[tuple[str, ...], Place]] = defaultdict(dict)
        for place in paced(places):
            for said in said_in(place.text) if place.loaded and not place.entry else ():
                self.of[said][place.block.headings] = place

    def has_back(self, statement: Statement) -> bool:
        """Whether it stands under its old heading."""
        was = statement.origin.block.headings[-1:] if statement.origin else ()
        return any(now[-1:] == was for now in self.of.get(statement.text, ()))


def displaced(old: Sequence[Place], new: Sequence[Place]) -> Iterator[Statement]:
    before, after = Headings(old), Headings(new)
    moves = (
        (said, place)
        for said, places in before.of.items()
        for headings, place in places.items()
        if said in after.of and headings not in after.of[said] and not _is_of_work(headings)
    )
    for said, origin in paced(islice(moves, _MOST_MOVES)):
        homes = list(islice(after.of[said].values(), _MOST_COPIES))
        whys = [_why(said, origin, home) for home in homes]
        if all(whys) and any(is_rule(said, each.block.headings) for each in (origin, homes[0])):
            heir = next((h for h in homes if h.block.headings not in before.of[said]), None)
            statement = Statement(said, Fate.CHANGED, said, whys[0], origin=origin, successor=heir)
            yield from () if after.has_back(statement) else [statement]


def _is_of_work(headings: Sequence[str]) -> bool:
    """Tasks go from "To do" to "Done" and back."""
    return any(CURRENT.search(title) or FINISHED.search(title) for title in headings[-1:])


def _why(said: str, origin: Place, home: Place) -> str:
    from ...language.fates.frames import reframing  # This loads numpy.

    old, new = (Sentence(said, p.block.kind, 0, 0, p.block.headings) for p in (origin, home))
    return reframing(old, new, said)
