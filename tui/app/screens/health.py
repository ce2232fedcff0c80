"""The memory's health, by axiom."""

from .base import LiveScreen


class HealthScreen(LiveScreen):
    def redraw(self) -> None:
        raise NotImplementedError
