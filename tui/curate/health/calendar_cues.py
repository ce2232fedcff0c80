"""Which headings, file names and notes go by the calendar, in English, Chinese and Italian."""

import re
from datetime import date

from ...language.verdicts.belonging import weigh
from ...language.words.numerals import MONTHS
from ...model.blocks import normalise
from ...model.patterns import lazy

_MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])\.?"
_WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:lune|marte|mercole|giove|vener)d[ìi]"
    r"|sabato|domenica|(?:周|星期)[一二三四五六日天])"
)
_SHORT_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun|lun|mar|mer|gio|ven|sab|dom)\b"
_YEAR, _DAY = r"(?:19|20)\d\d", r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\d%])"
_MONTH_NUMBER = r"(?:1[0-2]|0[1-9])"
_LABEL_END = r"(?=[*_\]）)]* ?(?:$|[:：—–(（]|- ))"
_DATE = (
    rf"(?:(?:{_WEEKDAY}|{_SHORT_WEEKDAY}),? )?"
    rf"(?:{_YEAR}[-/._ ]\d\d?[-/._ ]\d\d?|{_YEAR}{_MONTH_NUMBER}[0-3]\d(?!\d)"
    rf"|{_YEAR}[-/_ ](?:{_MONTH_NUMBER}|W\d\d)(?!\d)|\d\d?[/.-]\d\d?[/.-]{_YEAR}"
    rf"|(?:\d\d?/\d\d?|{_MONTH_NUMBER}-[0-3]\d){_LABEL_END}"
    rf"|{_DAY}[ -]{_MONTH}(?:,?[ -]{_YEAR})?|{_MONTH}[ -](?:{_YEAR}|{_DAY}(?:,? {_YEAR})?)"
    rf"|(?:{_YEAR} ?年 ?)?\d\d? ?月 ?\d\d? ?[日号]|{_YEAR} ?年 ?\d\d? ?月)"
)
_NUMBERED = (
    rf"(?:(?:session|sessione|week|settimana|day|giorno|会话)[ _-]?#?\d{{1,4}}"
    rf"|第 ?[\d一二三四五六七八九十]{{1,4}} ?(?:次会话|周|天)){_LABEL_END}"
)
_WHEN = lazy(rf"(?:{_DATE}|{_NUMBERED})", re.IGNORECASE)
#: Words that give a date no subject.
_FILLER = lazy(
    r"(?:(?:notes?|logs?|sessions?|daily|weekly|updates?|entry|journal|diary|memory|stand-?up"
    r"|from|of|on|for|week|appunti|sessione|diario|aggiornamento|del|di|am|pm)(?![a-z])"
    rf"|{_WEEKDAY}|笔记|记录|日志|日记|会话|的|[\W\d_])*+",
    re.IGNORECASE,
)
_MARKS = lazy(r"(?:\[[xX]\]|[\W_]|(?i:on|il) ){0,8}")
_RECENTLY = lazy(
    r"(?:today|yesterday|this (?:morning|afternoon|session)|tonight|last (?:night|session)"
    r"|earlier today|oggi|ieri|stamattina|stasera|in questa sessione)\b(?!['’]s)"
    r"|今天|今日|昨天|昨晚|前天|刚才|本次会话"
    rf"|{_WEEKDAY}(?=[:：]| (?:i|we|ho|abbiamo)\b)",
    re.IGNORECASE,
)
#: A diary without dates goes on from one note to the next.
_LATER = lazy(
    r"(?:then|after(?:wards| that| lunch)|later|finally|(?:this|in the) (?:evening|afternoon)"
    r"|poi|dopo(?:diché)?|più tardi|infine|nel pomeriggio|in serata)\b"
    r"|然后|接着|随后|之后|后来|最后|[早晚]上|[上中下]午",
    re.IGNORECASE,
)
_REPORT = lazy(
    r"(?:(?:i|we) )?(?:\w+[^\We]ed|(?:re)?(?:ran|wrote|built|sent|did)|met|made|found|spent|took)\s"
    r"|(?:ho|abbiamo) \w+[ts]o\s|\w{2,}(?:[aiu]t|tt)[oaie] (?:il|l[oae']|gli|i|un[oa]?)\b"
    r"|[^，。]{1,6}了",
    re.IGNORECASE,
)
_CLOCK = lazy(r"[0-2]?\d:[0-5]\d\W+")
_CLOSING_DATE = lazy(
    rf"(?:[(（\[]|[—–,，] ?|\s(?:-|on|il) ){_DATE}(?:,? \d\d?:\d\d)?[\W_]{{0,4}}$", re.IGNORECASE
)
_SOME_TIME = lazy(
    rf"(?<![a-z])(?:{_DATE}|{_WEEKDAY}|(?:in|to|until|by|a|ad|entro) {_MONTH}|the \d\d?[a-z]{{2}}\b"
    rf"|(?:next|last|this) (?:week|month))|[上下本][周月]|\d ?月|{_RECENTLY.pattern}",
    re.IGNORECASE,
)
_AHEAD = lazy(
    r"\b(?:deadlines?|upcoming|calendar|schedule[ds]?|milestones?|roadmap|agenda|planned|will"
    r"|dates|expires?|scadenz[ae]|scade|calendario|prossim[oaie]|previst[oaie])\b"
    r"|日程|截止|计划|到期|将于|安排|里程碑",
    re.IGNORECASE,
)
#: In Italian, "due" is a number.
_DUE = lazy(r"\bdue\b", re.IGNORECASE)
_ITALIAN = lazy(
    r"\b(?:il|l[aeo]|gli|d[ia]|del\w*|con|ho|abbiamo|oggi|ieri|\w{3,}[aiu]t[oi])\b", re.IGNORECASE
)
_ISO = lazy(r"\d{4}-\d\d-\d\d")
_LONGEST = 200


def is_only_a_date(title: str) -> bool:
    """Such as "2026-03-02", "Session 12" or "notes-2026-03"."""
    found = _WHEN.search(title[:_LONGEST])
    return bool(found and _FILLER.fullmatch(f"{title[: found.start()]} {title[found.end() :]}"))


def opens_with_time(text: str) -> bool:
    start = _start(text)
    return bool(_WHEN.match(start) or _RECENTLY.match(start))


def goes_on(text: str) -> bool:
    """Whether it opens as "Then…" does."""
    return bool(_LATER.match(_start(text)))


def closes_with_date(text: str) -> bool:
    return bool(_CLOSING_DATE.search(text.rstrip()[-60:]))


def opens_with_clock(text: str) -> bool:
    return bool(_CLOCK.match(_start(text)))


def reports(text: str) -> bool:
    """Whether it opens with what was done, as "Fixed the gate" does."""
    return bool(_REPORT.match(_CLOCK.sub("", _start(text), count=1)))


def is_event_without_its_time(text: str) -> bool:
    """A state or a timetable has a time too, which sways the belonging test."""
    bare = _CLOCK.sub("", _CLOSING_DATE.sub("", normalise(text[: 2 * _LONGEST])), count=1)
    return reports(text) or weigh(bare).chances["session_log"] >= 0.5


def is_news(text: str) -> bool:
    """An event, or something with its time, unless that is a rule's."""
    if reports(text) or tells_of_a_day(text):
        return True
    plain = normalise(text[: 2 * _LONGEST])
    return bool(_SOME_TIME.search(plain)) and weigh(plain).chances["invariant"] < 0.5


def looks_ahead(text: str, today: date) -> bool:
    """A deadline opens with a date too."""
    day = _ISO.match(_start(text)) or (closes_with_date(text) and _ISO.search(text[-30:]))
    is_due = _DUE.search(text, 0, _LONGEST) and not _ITALIAN.search(text, 0, _LONGEST)
    return bool((day and day[0] > today.isoformat()) or is_due or _AHEAD.search(text, 0, _LONGEST))


def tells_of_a_day(text: str) -> bool:
    """Whether the belonging test takes it for an event, or for true only for the moment."""
    chances = weigh(normalise(text[: 2 * _LONGEST])).chances
    return chances["session_log"] + chances["forget"] >= 0.5


def _start(text: str) -> str:
    plain = normalise(text[:_LONGEST])
    marks = _MARKS.match(plain)
    return plain[marks.end() if marks else 0 :]
