"""The two lines above every screen: where the story is, which key it presses, and why."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from textual.strip import Strip

from ..keyboard.actions import key_of
from ..presenters.rows import Row, Span, Tone, width_of
from ..widgets.layout import lay_out
from ..widgets.toned import Toned
from .transport import Mode

_BADGES = {
    Mode.PLAYING: "▶ Demo",
    Mode.STEPPING: "▶ Demo",
    Mode.PAUSED: "■ Paused",
    Mode.TAKEN_OVER: "● Your turn",
    Mode.ENDED: "✓ The end",
}


@dataclass(frozen=True)
class Caption:
    mode: Mode
    position: str
    title: str
    line: str
    key: str = ""
    doing: str = ""
    """What `key` does."""
    is_pressed: bool = False


class Narrator(Toned):
    # A split takes its rows from the screen, so it covers nothing.
    DEFAULT_CSS = "Narrator { split: top; height: 2; background: $panel; }"

    def __init__(self, caption: Callable[[], Caption]) -> None:
        super().__init__()
        self._caption = caption

    def render_line(self, y: int) -> Strip:
        caption, width = self._caption(), self.size.width
        line = Row(caption.line, Tone.STRONG, lead=((" ", Tone.PLAIN),), wrap=False)
        return self.paint(lay_out(line if y else _heading(caption, width), width)[0], width)


def _heading(caption: Caption, width: int) -> Row:
    """Where room is short, the later controls go, and then the title."""
    controls = list(_controls(caption.mode))
    badge = (f" {_BADGES[caption.mode]} ", Tone.CHOSEN), (f" {caption.position} ", Tone.QUIET)
    title: tuple[Span, ...] = ((f"{caption.title}  ", Tone.HEADING),) * bool(caption.title)
    press: tuple[Span, ...] = ()
    if caption.key:
        cap = f"[{caption.key}]", Tone.ACCENT if caption.is_pressed else Tone.CHOSEN
        press = cap, (f" {caption.doing} ", Tone.QUIET if caption.is_pressed else Tone.PLAIN)

    def overflows() -> bool:
        return width_of([*badge, *title, *press, *sum(controls, ())]) >= width

    while overflows() and len(controls) > 1:
        controls.pop()
    if overflows():
        title = ()
    return Row(lead=(*badge, *title, *press), tail=sum(controls, ()), wrap=False)


def _controls(mode: Mode) -> Iterator[tuple[Span, ...]]:
    if mode is Mode.TAKEN_OVER:
        named = [(key_of("demo_resume"), "goes on with the story")]
    elif mode is Mode.ENDED:
        named = [(key_of("quit"), "quit"), (key_of("help"), "keys to try")]
    else:
        pause = key_of("demo_pause"), "resume" if mode is Mode.PAUSED else "pause"
        named = [pause, (key_of("demo_step"), "step"), ("other keys", "take over")]
    for key, words in named:
        yield (f" {key}", Tone.ACCENT), (f" {words} ", Tone.QUIET)
