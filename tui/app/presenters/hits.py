"""Search results."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from ...model.search import Hit
from .rows import Row, Tone, column

_WIDE = 100


def hit_rows(hits: Sequence[Hit], names: Mapping[str, str], width: int) -> list[Row]:
    """Each row's key is its hit's number. `names` is empty when only one agent is searched."""
    agents = min(max(map(cell_len, names.values()), default=0), width // 5)
    places = min(max((cell_len(hit.place) for hit in hits), default=0), width // 5)
    rows = []
    for number, hit in enumerate(hits):
        before, match, after = hit.snippet
        lead = (
            (f"{column(names[hit.agent], agents)} " if names else "", Tone.STRONG),
            (f"{hit.level.title:13}", Tone.HEADING),
            (f"{column(hit.place, places)}  ", Tone.QUIET),
            (before if width > _WIDE or len(before) < 12 else "…" + before[-10:], Tone.PLAIN),
            (match, Tone.CHOSEN),
        )
        tail = ((" not loaded" * hit.is_cut, Tone.BAD),)
        rows.append(Row(after, key=str(number), lead=lead, tail=tail, wrap=False))
    return rows
