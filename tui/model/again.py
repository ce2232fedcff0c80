"""Work on a long sequence is not done twice. After most writes, most of them are as they were."""

from collections.abc import Callable, Sized
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

Items = TypeVar("Items", bound=Sized)
Result = TypeVar("Result")
More = ParamSpec("More")

_LONG = 200
_KEPT = 4


def once(
    work: Callable[Concatenate[Items, More], Result],
) -> Callable[Concatenate[Items, More], Result]:
    """For a pure function, whose first argument may be long and whose result nobody changes.

    Unlike a hash, a comparison costs next to nothing while the items are the same objects.
    """
    latest: list[tuple[object, Result]] = []

    @wraps(work)
    def remembering(items: Items, /, *more: More.args, **named: More.kwargs) -> Result:
        if len(items) < _LONG:
            return work(items, *more, **named)
        asked = items, more, named
        known = next((each for each in latest if each[0] == asked), None)
        known = known or (asked, work(items, *more, **named))
        latest[:] = [known, *(each for each in latest if each is not known)][:_KEPT]
        return known[1]

    return remembering
