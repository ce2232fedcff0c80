"""The trim queue, with the moves that the person has steered."""

from ...curate.proposal import Queue
from .base import Desk


class TrimDesk(Desk):
    queue = Queue.TRIM
