"""Search results."""

from rich.cells import set_cell_size

from ...model.search import Hit
from ...model.visible import excerpt, visible
from .rows import Row, Tone


def hit_row(key: str, hit: Hit, agent: str, width: int) -> Row:
    """`agent` is empty when only one is searched."""
    room = min(width // 5, 28)
    place = visible(" ".join(hit.place.split()))
    place = place if len(place) < room else "…" + place[2 - room :]
    before, match, after = hit.snippet
    lead = (
        (set_cell_size(visible(excerpt(agent, 13)), 14) if agent else "", Tone.STRONG),
        (f"{hit.level.title:13}", Tone.HEADING),
        (set_cell_size(place, room), Tone.QUIET),
        (before if width > 100 or len(before) < 12 else "…" + before[-10:], Tone.PLAIN),
        (match, Tone.CHOSEN),
    )
    return Row(
        after, key=key, lead=lead, tail=((" not loaded" * hit.is_cut, Tone.BAD),), wrap=False
    )
