"""The lines that show a layer's meter: alone, or as the top of its pane's frame."""

from typing import TYPE_CHECKING, NamedTuple

from ....model.layers import Level
from ...glossary import LAYERS
from ...keyboard.actions import key_of
from ..rows import Span, Tone, width_of
from .meters import full_gauge, gauge, reading

if TYPE_CHECKING:
    from ....curate.state import MemoryState

_NAME_WIDTH, _FIGURE_WIDTH, _LEAST_GAUGE = 15, 8, 11
#: A tall sparkline on a frame would touch the pane above.
_LOWER = str.maketrans("▁▂▃▄▅▆▇█", "▁▂▂▃▃▄▅▅")


class Frame(NamedTuple):
    corners: str
    """Top left, top right, bottom left, bottom right."""
    rule: str
    side: str
    tone: Tone


RESTING = Frame("╭╮╰╯", "─", "│", Tone.FRAME)
READ = RESTING._replace(tone=Tone.QUIET)
FOCUSED = RESTING._replace(tone=Tone.FOCUS)
FOCUSED_WITHOUT_COLOUR = Frame("╔╗╚╝", "═", "║", Tone.FOCUS)


def meter_line(
    state: "MemoryState", level: Level, width: int, frame: Frame | None = None
) -> tuple[Span, ...]:
    """The name, the gauge and the figure. With a frame, it is the top of the current pane."""
    left, right, tone = (*frame.corners[:2], frame.tone) if frame else (" ", " ", Tone.FRAME)
    figures = reading(state.meters[level])
    room = width - 4 - _NAME_WIDTH - max(width_of(figures) + 1, _FIGURE_WIDTH)
    spans = [(f"{left} ", tone), *_name(level, bool(frame))]
    spare = _NAME_WIDTH + 1 - width_of(spans)
    # A long figure takes its room from the space after the name, so that the gauge stays.
    taken = min(max(_LEAST_GAUGE - room, 0), spare)
    spans.append((" " * (spare + 1 - taken), tone))
    spans += gauge(state, level, room + taken)
    gap = " " * (width - 2 - width_of([*spans, *figures]))
    return *spans, (gap, tone), *figures, (f" {right}", tone)


def top_line(
    state: "MemoryState", level: Level, width: int, frame: Frame, sparkline: str
) -> tuple[Span, ...]:
    """The name and the figure. The gauge has a line of its own."""
    tone = frame.tone
    start = ((f"{frame.corners[0]} ", tone), *_name(level, frame is not RESTING), (" ", tone))
    end = [(" ", tone), *reading(state.meters[level]), (f" {frame.corners[1]}", tone)]
    sparkline = sparkline.translate(_LOWER)
    for at, extra in ((-1, (" tok/turn", Tone.QUIET)), (0, (f" {sparkline}", Tone.ACCENT))):
        if extra[0].strip() and width_of([*start, *end, extra]) < width:
            end.insert(at, extra)
    return *start, (frame.rule * (width - width_of([*start, *end])), tone), *end


def gauge_line(state: "MemoryState", level: Level, width: int) -> tuple[Span, ...]:
    return (" ", Tone.PLAIN), *full_gauge(state, level, width - 2)


def bottom_line(level: Level, width: int, frame: Frame) -> tuple[Span, ...]:
    """It says what the layer is."""
    phrase = f" {LAYERS[level].phrase} "
    phrase = phrase if len(phrase) + 3 <= width else ""
    rule = frame.rule * (width - 2 - len(phrase))
    return (
        (frame.corners[2] + rule, frame.tone),
        (phrase, Tone.QUIET),
        (frame.corners[3], frame.tone),
    )


def phrase_line(level: Level) -> tuple[Span, ...]:
    return ((f"    {LAYERS[level].phrase}", Tone.QUIET),)


def _name(level: Level, is_current: bool) -> tuple[Span, ...]:
    key = key_of(f"layer_{level.value}")
    number = key if len(key) == 1 else str(level.value)
    tones = (Tone.HEADING,) * 2 if is_current else (Tone.ACCENT, Tone.PLAIN)
    return (f"{number} ", tones[0]), (level.title, tones[1])
