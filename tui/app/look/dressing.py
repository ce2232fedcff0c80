"""A row of memory text, once it is wrapped: its changed words picked out, and the rest as it is."""

from collections import deque
from collections.abc import Sequence

from rich.cells import cell_len

from ...model.visible import visible
from ..presenters.rows import Row, Span, Tone
from .glyphs import Verbatim

Line = tuple[Span, ...]
_MARKS = {Tone.ADDED: Tone.ADDED_WORD, Tone.REMOVED: Tone.REMOVED_WORD}
_SIDES = (Tone.ADDED, Tone.REMOVED, Tone.MOVED)


def dressed(row: Row, text: str, lines: Sequence[Line], width: int) -> list[Line]:
    """`text` is the row's, masked and made printable, and `lines` are what it was cut into."""
    if not (row.text or row.tail or row.tone in _SIDES):  # Its words are all in its lead.
        return [tuple((Verbatim(part), tone) for part, tone in line) for line in lines]
    marker = _Marker(row, text)
    result = []
    for number, line in enumerate(lines):
        at = 1 if number else len(row.lead)
        lead, own, tail = line[:at], line[at][0], line[at + 1 :]
        if number and row.tone in _SIDES:
            # Without colour, only its sign says which side a line is on.
            lead = _only_sign(lines[0][: len(row.lead)], row.tone)
            own += " " * (width - cell_len(line[0][0]) - cell_len(own))
        lead = tuple((_as_quoted(part, tone), tone) for part, tone in lead)
        words = own if row.wrap or text.endswith("…") else own.removesuffix("…")
        result.append((*lead, *marker.spans(words), *[("…", row.tone)] * (words != own), *tail))
    return result


def _as_quoted(part: str, tone: Tone) -> str:
    """A lead can quote the memory too, as a search hit's does. Our own marks have other tones."""
    return Verbatim(part) if tone in (Tone.PLAIN, Tone.CHOSEN) and "…" not in part else part


def _only_sign(lead: Line, own: Tone) -> Line:
    return tuple((text if tone is own else " " * cell_len(text), tone) for text, tone in lead)


class _Marker:
    """Takes a text's lines in order. It counts letters, since wrapping adds and drops spaces."""

    def __init__(self, row: Row, text: str) -> None:
        self._tone, self._mark = row.tone, _MARKS.get(row.tone, Tone.STRONG)
        self._passed = 0
        self._ahead: deque[tuple[int, int]] = deque()
        done = count = 0
        for start, stop in _changed_in(row, text) if row.against else ():
            first = count + _letters(text[done:start])
            done, count = stop, first + _letters(text[start:stop])
            self._ahead.append((first, count))

    def spans(self, line: str) -> list[Span]:
        before, self._passed = self._passed, self._passed + _letters(line)
        spans: list[Span] = []
        done = 0
        if self._ahead and self._ahead[0][0] < self._passed > before:
            places = [place for place, letter in enumerate(line) if letter != " "]
            while self._ahead and self._ahead[0][0] < self._passed:
                first, last = self._ahead.popleft()
                if last > self._passed:
                    self._ahead.appendleft((self._passed, last))
                if first < last:
                    start, stop = (
                        places[first - before],
                        places[min(last, self._passed) - before - 1],
                    )
                    spans += (line[done:start], self._tone), (line[start : stop + 1], self._mark)
                    done = stop + 1
        spans.append((line[done:], self._tone))
        return [(Verbatim(part), tone) for part, tone in spans if part]


def _changed_in(row: Row, text: str) -> Sequence[tuple[int, int]]:
    from ...model.text.changed_words import changed  # The first frame has no need of it.

    other = visible(row.against).expandtabs(4)
    return changed(text, other)[0] if row.tone is Tone.REMOVED else changed(other, text)[1]


def _letters(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n")
