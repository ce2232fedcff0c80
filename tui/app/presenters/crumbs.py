"""The top line of a screen that the main one opens: whose memory, which screen, and what for."""

from collections.abc import Sequence

from .rows import Row, Span, Tone, elided, width_of

#: From this width, a top line starts with the product's name.
WIDE = 110


def crumbs(
    whose: str,
    screen: str,
    width: int,
    note: str = "",
    purpose: str = "",
    tail: Sequence[Span] = (),
) -> Row:
    """Where room is short the purpose goes, then the middle of the name, and then the tail."""
    product = (" sevenfold " * (width >= WIDE), Tone.ACCENT)
    place = (screen, Tone.HEADING), (f" · {note}" * bool(note), Tone.PLAIN)
    room = width - width_of([product, *place, *tail]) - len("  ›  ")
    lead = product, (f" {elided(whose, min(max(room, 8), 40))} › ", Tone.QUIET), *place
    said = f"   {purpose}", Tone.QUIET
    if width_of([*lead, said, *tail]) < width:
        return Row(lead=(*lead, said), tail=tuple(tail), wrap=False)
    return Row(lead=lead, tail=tuple(tail) * (width_of([*lead, *tail]) <= width), wrap=False)
