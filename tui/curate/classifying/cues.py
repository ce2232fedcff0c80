"""What the wording alone settles, in English, Chinese and Italian."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, islice, pairwise

from ...language.words.pieces import HAN, has_han
from ...language.words.terms import terms, words
from ...model.blocks import normalise
from ...model.patterns import lazy

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july"
    r"|august|september|october|november|december|gennaio|febbraio|marzo|aprile|maggio|giugno"
    r"|luglio|agosto|settembre|ottobre|novembre|dicembre)"
)
DATE = lazy(
    rf"\b\d{{4}}[-/]\d\d?[-/]\d\d?|\b\d\d? {_MONTH}\b|\b{_MONTH} \d\d?\b|\d\d? ?月 ?\d\d? ?[日号]",
    re.IGNORECASE,
)
_NEGATION = lazy(
    r"\b(?:not|no|never|non(?: mai)?|mai|(?:do|does|ca|wo)n['’]t)\b|n['’]t\b"
    r"|不要|不得|禁止|不|别|勿",
    re.IGNORECASE,
)
_STRESS = lazy(r"\b(?:always|must|should|sempre)\b|必须|一律|总是", re.IGNORECASE)
_CLAUSE_BREAK = lazy(
    r"[,;:.!?(](?!\w)|[—，；：。！？（]| [-–]{1,2} (?!\d)|\b(?:because|since|p(?:er|oi)ché)\b|因为"
)
_CONTRACTED = lazy(r"\b(do|does|is|are|should|must)n['’]t\b", re.IGNORECASE)
_EXCEPTION = lazy(
    r"\b(?:unless|except|but|only|if|when|until|tranne|salvo|eccetto|ma|solo|se)\b|除非|除了|但|仅|如果",
    re.IGNORECASE,
)
#: Code and flags, in which case and punctuation matter.
_CODE = lazy(r"`[^`]*`|(?<!\S)--?[A-Za-z]\w*")
_NAME = lazy(r"-{0,2}\w(?:[\w./-]{0,200}\w)?", re.ASCII)
_SHAPED = lazy(r"^-+[A-Za-z]|[A-Za-z]\w[_./]\w*[A-Za-z]\w|[a-z]{2}[A-Z][a-z]")
_UNKNOWN = lazy(
    r"[?？]|\b(?:unknown|unclear|unsure|uncertain|un(?:test|verifi|confirm|measur|decid|document)ed"
    r"|(?:not|n['’]t) (?:yet|know|known|sure|clear|been)|no (?:one|idea|data|file)|nobody|tbd"
    r"|find out|open question|missing|whether|non (?:so|sappiamo|si sa|è chiar[oa]|ancora)"
    r"|non ha un file|ignot[oaie]|sconosciut[oaie]|da (?:verificare|capire|chiarire)"
    r"|manca(?:no)?)\b|n['’]t know|不知道|不清楚|不确定|未知|不明"
    r"|尚未|还没|待(?:确认|查|定|验证)|是否|缺少|没有对应",
    re.IGNORECASE,
)
_AFTER_HAN = lazy(rf"(?<=[{HAN}]) +")
_MOST_CLAUSES = 6

Words = tuple[str, ...]


@lru_cache(maxsize=50_000)
def openings(text: str) -> tuple[Words, ...]:
    """Its words up to the end of each of its first clauses, and lastly all of them."""
    plain = _spelled_out(text)
    ends = [found.start() for found in islice(_CLAUSE_BREAK.finditer(plain), _MOST_CLAUSES)]
    # No word runs over a break.
    clauses = (tuple(words(plain[start:end])) for start, end in pairwise([0, *ends, len(plain)]))
    return tuple(dict.fromkeys(accumulate(clauses)))


def repeats(shorter: str, fuller: str) -> bool:
    """Whether `fuller` opens with all that `shorter` says, in the same words, to a clause's end."""
    said = openings(shorter)[-1]
    if not said or openings(fuller)[-1][: len(said)] != said:
        return False
    whole = _spelled_out(fuller)
    if _CODE.findall(normalise(shorter)) != _CODE.findall(whole)[: len(_CODE.findall(shorter))]:
        return False
    ends = [found.start() for found in _CLAUSE_BREAK.finditer(whole)] + [len(whole)]
    last = bisect_right(ends, len(said), key=lambda end: len(words(whole[:end])))
    end = ends[last - 1] if last else 0
    return tuple(words(whole[:end])) == said and not _EXCEPTION.search(whole[end:])


@lru_cache(maxsize=50_000)
def claim(text: str) -> tuple[Words, bool]:
    """What it says apart from any negation, and whether it denies that."""
    plain, negations = _NEGATION.subn(" ", _STRESS.sub("", normalise(text)))
    return tuple(terms(_AFTER_HAN.sub("", plain) if has_han(plain) else plain)), bool(negations)


def negates(first: str, second: str) -> bool:
    said, is_denied = claim(first)
    return bool(said) and claim(second) == (said, not is_denied)


def name_different_things(first: str, second: str) -> bool:
    """Whether each has an identifier that the other lacks, or one word takes another's place."""
    ours, theirs = openings(first)[-1], openings(second)[-1]
    if len(ours) == len(theirs) and sum(a != b for a, b in zip(ours, theirs, strict=True)) == 1:
        return True
    sides = (first, second), (second, first)
    return first != second and all(_has_own_identifier(*pair) for pair in sides)


def _spelled_out(text: str) -> str:
    plain = normalise(text)
    return _CONTRACTED.sub(r"\1 not", plain) if "'" in plain or "’" in plain else plain


def _has_own_identifier(text: str, other: str) -> bool:
    # Case matters in a flag, and a path may be given in part.
    return any(
        name not in other if name[0] == "-" else not _mentions(other, name)
        for name in _identifiers(text)
    )


@lru_cache(maxsize=2_000)
def _identifiers(text: str) -> tuple[str, ...]:
    in_code = _NAME.findall(" ".join(_CODE.findall(text)))
    return tuple(sorted({*in_code, *filter(_SHAPED.search, _NAME.findall(text))})[:100])


def _mentions(text: str, name: str) -> bool:
    if name.lower() not in text.lower():  # To compile a pattern takes far longer.
        return False
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.ASCII | re.IGNORECASE))


def tells_of_a_gap(text: str) -> bool:
    """Whether it asks, or says that something is not known."""
    return bool(_UNKNOWN.search(text))
