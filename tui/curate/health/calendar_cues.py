"""Which headings, file names and notes go by the calendar, in English, Chinese and Italian."""

import re
from datetime import date

from ...language.belonging import weigh
from ...language.numerals import MONTHS
from ...model.blocks import normalise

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
_WHEN = re.compile(rf"(?:{_DATE}|{_NUMBERED})", re.IGNORECASE)
#: Words that give a date no subject.
_FILLER = re.compile(
    r"(?:(?:notes?|logs?|sessions?|daily|weekly|updates?|entry|journal|diary|memory|stand-?up"
    r"|from|of|on|for|week|appunti|sessione|diario|aggiornamento|del|di|am|pm)(?![a-z])"
    rf"|{_WEEKDAY}|笔记|记录|日志|日记|会话|的|[\W\d_])*+",
    re.IGNORECASE,
)
_MARKS = re.compile(r"(?:\[[xX]\]|[\W_]|(?i:on|il) ){0,8}")
_RECENTLY = re.compile(
    r"(?:today|yesterday|this (?:morning|afternoon|session)|tonight|last (?:night|session)"
    r"|earlier today|oggi|ieri|stamattina|stasera|in questa sessione)\b(?!['’]s)"
    r"|今天|今日|昨天|昨晚|前天|刚才|本次会话"
    rf"|{_WEEKDAY}(?=[:：]| (?:i|we|ho|abbiamo)\b)",
    re.IGNORECASE,
)
_AHEAD = re.compile(
    r"\b(?:deadlines?|upcoming|calendar|schedule[ds]?|milestones?|roadmap|agenda|planned|due|will"
    r"|dates|expires?|scadenz[ae]|scade|calendario|prossim[oaie]|previst[oaie])\b"
    r"|日程|截止|计划|到期|将于|安排|里程碑",
    re.IGNORECASE,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST = 200


def is_only_a_date(title: str) -> bool:
    """Such as "2026-03-02", "Session 12" or "notes-2026-03"."""
    found = _WHEN.search(title[:_LONGEST])
    return bool(found and _FILLER.fullmatch(f"{title[: found.start()]} {title[found.end() :]}"))


def opens_with_time(text: str) -> bool:
    start = _start(text)
    return bool(_WHEN.match(start) or _RECENTLY.match(start))


def looks_ahead(text: str, today: date) -> bool:
    """A deadline opens with a date too."""
    day = _ISO.match(_start(text))
    return bool(day and day[0] > today.isoformat()) or bool(_AHEAD.search(text, 0, _LONGEST))


def tells_of_a_day(text: str) -> bool:
    """Whether the belonging test takes it for an event, or for true only for the moment."""
    chances = weigh(normalise(text[: 2 * _LONGEST])).chances
    return chances["session_log"] + chances["forget"] >= 0.5


def _start(text: str) -> str:
    plain = normalise(text[:_LONGEST])
    marks = _MARKS.match(plain)
    return plain[marks.end() if marks else 0 :]
