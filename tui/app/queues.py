"""Each queue's desk and screen."""

from typing import Any

from ..curate.proposal import Queue
from .desks.base import Desk
from .desks.merge import MergeDesk
from .desks.p6 import P6Desk
from .desks.trim import TrimDesk
from .screens.queues.merge_review import MergeScreen
from .screens.queues.p6_review import P6Screen
from .screens.queues.review import ReviewScreen
from .screens.queues.trim_review import TrimScreen

DESKS: dict[Queue, type[Desk]] = {Queue.P6: P6Desk, Queue.MERGE: MergeDesk, Queue.TRIM: TrimDesk}
SCREENS: dict[Queue, type[ReviewScreen[Any]]] = {
    Queue.P6: P6Screen,
    Queue.MERGE: MergeScreen,
    Queue.TRIM: TrimScreen,
}
