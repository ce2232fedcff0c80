"""The wording that hints at a verdict, in English, Chinese and Italian."""

import re
from bisect import bisect_right

from ..language.terms import terms, words
from ..model.blocks import normalise
from ..model.statements import looks_like_rule, statements

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july"
    r"|august|september|october|november|december|gennaio|febbraio|marzo|aprile|maggio|giugno"
    r"|luglio|agosto|settembre|ottobre|novembre|dicembre)"
)
DATE = re.compile(
    rf"\b\d{{4}}[-/]\d\d?[-/]\d\d?|\b\d\d? {_MONTH}\b|\b{_MONTH} \d\d?\b|\d\d? ?月 ?\d\d? ?[日号]",
    re.IGNORECASE,
)
EVENT = re.compile(
    r"^\W*(?:\[x\]|(?:[a-z]{2,}[^e\W]ed|ran|made|found|built|sent|wrote|took|done|rebuilt|reran"
    r"|[a-z]{3,}(?:at|it)[oaie] (?:il|lo|la|i|gli|le))\b)"
    r"|\b(?:today|yesterday|this (?:session|morning|afternoon)|last night|oggi|ieri|stamattina)\b"
    r"|今天|昨天|本次|这次|已经|已完成|修好|上线了",
    re.IGNORECASE,
)
PASSING = re.compile(
    r"\b(?:right now|for now|at the moment|currently (?:running|waiting|looking|reading)|brb"
    r"|still (?:running|waiting|loading)|waiting (?:for|on)|let me|about to|one sec\w*|hold on"
    r"|in a (?:minute|moment|second)|sto \w+ndo|un attimo|in attesa)\b"
    r"|^\W*(?:ok|okay|thanks|hmm+|grazie|retrying|checking|looking)\b|正在|稍等|等一下|好的|马上",
    re.IGNORECASE,
)
CORRECTION = re.compile(
    r"\b(?:correction|actually|no longer|instead of|changed to|switched to|moved to|(?:is|are) now"
    r"|now uses?|correzione|non più|invece di|ora è)\b|更正|改为|改成|改用|不再|现在是",
    re.IGNORECASE,
)
#: These two are for headings.
FINISHED = re.compile(
    r"\b(?:done|log|history|archive|completed?|fatt[oe]|diario)\b|完成|记录|日志|历史",
    re.IGNORECASE,
)
CURRENT = re.compile(
    r"\b(?:now|current|to ?do|next|open|gaps?|corrente|lacune)\b|当前|待办|现在", re.IGNORECASE
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|non|mai)\b|n['’]t\b|不要|不得|禁止|不|别|勿", re.IGNORECASE
)
_CLAUSE_BREAK = re.compile(r"[,;:.!?—(](?!\w)|[，；：。！？（]|\b(?:because|since|perché)\b")
_EXCEPTION = re.compile(
    r"\b(?:unless|except|but|only|if|when|until|tranne|salvo|eccetto|ma|solo|se)\b|除非|除了|但|仅|如果",
    re.IGNORECASE,
)
#: Code and flags, in which case and punctuation matter.
_CODE = re.compile(r"`[^`]*`|(?<!\S)--?[A-Za-z]\w*")


def is_rule(text: str) -> bool:
    return any(map(looks_like_rule, statements(text)))


def repeats(shorter: str, fuller: str) -> bool:
    """Whether `fuller` opens with all that `shorter` says, in the same words, to a clause's end."""
    said, whole = words(normalise(shorter)), normalise(fuller)
    if not said or words(whole)[: len(said)] != said:
        return False
    if _CODE.findall(normalise(shorter)) != _CODE.findall(whole)[: len(_CODE.findall(shorter))]:
        return False
    ends = [found.start() for found in _CLAUSE_BREAK.finditer(whole)] + [len(whole)]
    last = bisect_right(ends, len(said), key=lambda end: len(words(whole[:end])))
    end = ends[last - 1] if last else 0
    return words(whole[:end]) == said and not _EXCEPTION.search(whole[end:])


def contradiction(newer: str, older: str, *, strict: bool) -> str:
    """Why the two can't both hold, or "". With `strict`, differing numbers are not enough."""
    new, old = (set(terms(_NEGATION.sub(" ", normalise(text)))) for text in (newer, older))
    if not new or not old:
        return ""
    if new == old and bool(_NEGATION.search(newer)) != bool(_NEGATION.search(older)):
        return "says the opposite of"
    overlap = len(new & old) / min(len(new), len(old))
    if CORRECTION.search(newer) and overlap >= (0.8 if strict else 0.4):
        return "reads as a correction of"
    only_numbers = all(term[0].isdigit() for term in new ^ old) and new - old and old - new
    if (
        only_numbers
        and not strict
        and not (DATE.search(newer) or EVENT.search(normalise(newer)))
        and len(new & old) >= 2
    ):
        return "gives another figure than"
    return ""
