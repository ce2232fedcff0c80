"""Search results."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from ...model.search import Hit
from ..keyboard.actions import key_of
from .lazy_rows import LazyRows
from .rows import Row, Tone, column

_WIDE = 100


def hit_rows(
    hits: Sequence[Hit], names: Mapping[str, str], width: int, height: int = 50
) -> Sequence[Row]:
    """Each row's key is its hit's number. `names` is empty when only one agent is searched.

    The first screenful sizes the columns, so that they stay still when the rest arrives.
    """
    first = hits[:height]
    agents = min(max((cell_len(names.get(x.agent, "")) for x in first), default=0), width // 5)
    places = min(max((cell_len(hit.place) + 1 for hit in first), default=0), width // 5)
    layers = max((len(hit.level.title) for hit in first), default=0)

    def row(number: int) -> Row:
        hit = hits[number]
        before, match, after = hit.snippet
        own = before.removeprefix("…")
        own = own if width > _WIDE or len(before) < 12 else own[-10:]
        lead = (
            (f"{column(names[hit.agent], agents)}  " if names else "", Tone.STRONG),
            (f"{hit.level.title:{layers}}  ", Tone.HEADING),
            (f"{column(hit.place, places)} ", Tone.QUIET),
            ("…" * (before != own), Tone.QUIET),
            (own, Tone.PLAIN),
            (match, Tone.CHOSEN),
        )
        tail = ((" not loaded" * hit.is_cut, Tone.BAD),)
        return Row(after, key=str(number), lead=lead, tail=tail, wrap=False, is_verbatim=True)

    return LazyRows([str(number) for number in range(len(hits))], row)


def no_hits(has_words: bool, can_widen: bool) -> list[Row]:
    said, advice = "No layer holds all these words.", "Try fewer words, or the start of one."
    if not has_words:
        said = "Every layer is searched."
        advice = "Type words in any order and any case. Each hit holds all of them."
    lines = [advice, *[f"{key_of('widen')} searches every agent."] * can_widen]
    return [Row(), Row(said), *(Row(line, Tone.QUIET) for line in lines)]
