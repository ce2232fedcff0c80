"""The title and the summary of a merged entry: the agent's only way to what is in it."""

import re
from collections.abc import Container, Sequence

from ...language.rules import is_rule
from ...language.words.pieces import HAN, is_han
from ...language.words.terms import terms, words
from ...model.patterns import lazy
from ...model.snapshot import Entry
from ...model.text.statements import statements
from ...model.visible import excerpt

_TITLE_LENGTH = 64
_SUMMARY_LENGTH = 180
_SHORTEST_SHARE = 50
_WORD = lazy(rf"[{HAN}]|[^\W_{HAN}]+")
_CLAUSE_END = lazy(r"[,;:] | [—–(]|[，；：（]")
_GAPS = " -_:：—–/,"


def title_of(entries: Sequence[Entry]) -> str:
    """Every title, with the words that open them all said once. If that is long, those words."""
    titles = list(dict.fromkeys(entry.title for entry in entries))
    shared = _shared_opening(titles)
    ends = [[0, *(word.end() for word in _WORD.finditer(title))][shared] for title in titles]
    rests = (title[end:].strip(_GAPS) for title, end in zip(titles[1:], ends[1:], strict=True))
    parts = [titles[0], *filter(None, rests)]
    if all(re.fullmatch(r"[a-z0-9_-]+", title) for title in titles):
        whole = "-".join(parts)
    elif is_han(titles[0][-1:] or " "):
        whole = "、".join(parts)
    else:
        whole = " & ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
    return whole if len(whole) <= _TITLE_LENGTH else titles[0][: ends[0]] or titles[0]


def summary_of(entries: Sequence[Entry], title: str, contested: Container[str]) -> str:
    """Every rule that the index carries now, and a few words for each member that has none.

    A contested statement is left out, since to give one side would settle it.
    """
    share = max(_SUMMARY_LENGTH // len(entries), _SHORTEST_SHARE)
    kept: dict[str, None] = {}
    known: set[str] = set()
    for entry in entries:
        said = statements(entry.hook or entry.summary)
        rules = list(filter(is_rule, said))
        gists = [] if rules else [_shortened(s, share) for s in said if s not in contested][:1]
        gists = [gist for gist in gists if not known.issuperset(terms(gist))]
        covered = set(words(" ".join((title, *kept, *rules, *gists))))
        name = [] if covered.issuperset(words(entry.title)) else [excerpt(entry.title, share)]
        own = [*filter(None, [": ".join(name + gists)]), *rules]
        kept.update(dict.fromkeys(own))
        known.update(term for statement in own for term in terms(statement))
    *most, last = kept or [title]
    return "".join(map(_ended, most)) + last


def _ended(statement: str) -> str:
    """So that another can follow it."""
    if statement[-1] in "。！？；":
        return statement
    return statement + (" " if statement[-1] in ".!?;" else "；" if is_han(statement[-1]) else "; ")


def _shared_opening(titles: Sequence[str]) -> int:
    """In words. A letter or a date alone names no subject."""
    shared = []
    for column in zip(*(_WORD.findall(title) for title in titles), strict=False):
        if len({word.lower() for word in column}) > 1 or column[0].isdigit():
            break
        shared.append(column[0])
    return len(shared) if len("".join(shared).encode()) > 3 else 0


def _shortened(statement: str, length: int) -> str:
    """To the end of a clause if one is near, else of a word. A Han character counts double."""
    length = length // 2 if is_han(statement[0]) else length
    text = excerpt(statement, length)
    if not text.endswith("…") or text == statement:
        return text
    ends = [found.start() for found in _CLAUSE_END.finditer(text) if found.start() > length // 2]
    end = ends[-1] if ends else text.rfind(" ")
    text = text[:end] if end > length // 2 else text[:-1]
    return (text.rpartition("`")[0].rstrip() or text if text.count("`") % 2 else text) + "…"
