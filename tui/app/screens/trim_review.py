"""The trim queue: the plan that meets the budgets, and the keys that steer it."""

from ..actions import Scope, bindings
from ..desks.trim import TrimDesk
from .review import ReviewScreen


class TrimScreen(ReviewScreen[TrimDesk]):
    SCOPE = Scope.TRIM
    BINDINGS = bindings(SCOPE)
