"""What a model's draft says that its source does not. A receipt lists only losses."""

import re

from ...language.fates.compare import compare
from ...model.patterns import lazy
from ...model.receipt import Fate
from ...model.visible import counted, excerpt

_NUMBER = lazy(r"\d+(?:[.:]\d+)*")
_MOST_QUOTED = 2


def invented(draft: str, source: str, labels: str = "") -> str:
    """A sentence or two for the person, or "". Of the draft's `labels`, only numbers count."""
    known = set(_numbers(source))
    numbers = dict.fromkeys(n for n in _numbers(f"{labels}\n{draft}") if n not in known)
    # Read backwards, a statement with no source is one that was dropped.
    added = [each.text for each in compare(draft, source) if each.fate is Fate.DROPPED]
    told = []
    if numbers:
        told.append(f"It has numbers that the original lacks: {excerpt(', '.join(numbers), 60)}.")
    if added:
        quotes = " ".join(f"‘{excerpt(text, 70)}’" for text in added[:_MOST_QUOTED])
        more = " …" * (len(added) > _MOST_QUOTED)
        told.append(f"No source was found for {counted(len(added), 'statement')}: {quotes}{more}")
    return " ".join(told)


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(re.sub(r"(?m)^ *\d+[.)] |⟦[^⟧]*⟧|(?<=\d),(?=\d{3})", "", text))
