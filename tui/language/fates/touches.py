"""A sentence that was only touched: there, a word of logic or a number never changes by chance."""

from rapidfuzz.distance import Indel

from ..words.quantities import Quantity
from .cues import Cue
from .match import quoted
from .phrases import Role
from .tokens import Tokens

#: The share of both sentences' tokens that stand in the same order.
_NEARLY_ALL = 0.8
_LIMITS = Role.ONLY | Role.IF | Role.WHEN | Role.EXCEPT
_TURNS = [
    (Role.MUST, Role.MAY | Role.SHOULD | Role.WISH),
    (Role.BEFORE, Role.AFTER),
    (Role.AFTER, Role.BEFORE),
]


def touch(old: Tokens, new: Tokens) -> str:
    """What was changed in a near copy; or "" if nothing that matters was, or it is no copy."""
    if Indel.normalized_similarity(old.keys, new.keys) < _NEARLY_ALL:
        return ""
    if (gone := _odd_quantity(old, new)) and (added := _odd_quantity(new, old)):
        return f"{gone.text} → {added.text}"
    for was, now in _TURNS:
        lost, gained = _surplus(old, new, was), _surplus(new, old, now)
        if lost and gained and _neighbours(old, lost) == _neighbours(new, gained):
            return f"{lost.text} → {gained.text}".lower()
    if not _surplus(new, old, Role.NOT | _LIMITS) and (lost := _surplus(old, new, _LIMITS)):
        return f"lost {quoted(lost.text)}"
    return ""


def _odd_quantity(text: Tokens, other: Tokens) -> Quantity | None:
    """The first for which the other has no match left."""
    left = [token.quantity for token in other.all if token.quantity and token.is_value]
    for token in text.all:
        if token.quantity and token.is_value:
            match = next(filter(token.quantity.matches, left), None)
            if match is None:
                return token.quantity
            left.remove(match)
    return None


def _surplus(text: Tokens, other: Tokens, role: Role) -> Cue | None:
    """If the text has more cues of a role than the other: one that the other lacks."""
    own, others = text.marked(role), other.marked(role)
    if len(own) <= len(others):
        return None
    places = [_neighbours(other, cue) for cue in others]
    return next((cue for cue in own if _neighbours(text, cue) not in places), own[0])


def _neighbours(text: Tokens, cue: Cue) -> list[str]:
    first, stop = text.at(cue.start), text.at(cue.end)
    return text.keys[max(first - 1, 0) : first] + text.keys[stop : stop + 1]
