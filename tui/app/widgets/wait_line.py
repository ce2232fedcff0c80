"""The line that lies over the keys while a write waits."""

from textual.screen import Screen

from ..presenters.rows import Row, Tone
from .lines import Lines


class WaitLine(Lines):
    """Not a toast, since the app's own messages wait behind the key that began the write."""

    @classmethod
    def tell(cls, screen: Screen[object], text: str) -> None:
        """An empty text takes the line away."""
        lines = list(screen.query(cls))
        if text and not lines:
            screen.mount(*(lines := [cls()]))
        for line in lines:
            line.show(Row(f" {text}", Tone.WARNING, wrap=False))
            line.display = bool(text)
