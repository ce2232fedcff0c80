"""The top line of a screen that the main one opens: whose memory, which screen, and what for."""

from collections.abc import Sequence

from .rows import Row, Span, Tone, elided, width_of


def crumbs(
    whose: str,
    screen: str,
    width: int,
    note: str = "",
    purpose: str = "",
    tail: Sequence[Span] = (),
) -> Row:
    """Where room is short the purpose goes, then the product's name, and then the tail."""
    lead: list[Span] = [
        (f" {elided(whose, max(width // 5, 8))} › ", Tone.QUIET),
        (screen, Tone.HEADING),
        (f" · {note}" * bool(note), Tone.PLAIN),
    ]
    product, said = (" sevenfold ", Tone.ACCENT), (f"   {purpose}", Tone.QUIET)
    for fuller in ([product, *lead, said], [*lead, said], [product, *lead]):
        if width_of([*fuller, *tail]) < width:
            return Row(lead=tuple(fuller), tail=tuple(tail), wrap=False)
    return Row(lead=tuple(lead), tail=tuple(tail) * (width_of([*lead, *tail]) <= width), wrap=False)
