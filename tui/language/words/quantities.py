"""The numbers, lengths of time, clock times and days in a text, however they are written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from math import isclose

from ...model.patterns import lazy
from ...model.quick import dataclass
from . import numerals
from .numerals import CHINESE, COUNTS, DOUBTFUL_COUNTS, MONTHS, MULTIPLES, PERIODS, UNITS, WEEKDAYS

CLOCK, WEEKDAY, MONTH = "o'clock", "weekday", "month"


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    """In `unit`: 3600 for "1 h" and for "60 min", 16.5 for "4:30 pm", 5 for Friday."""
    unit: str
    """A base unit such as "s" or "%", CLOCK, WEEKDAY or MONTH; or "" if none is known."""
    text: str
    figure: float
    """The number as written, apart from its unit."""
    start: int = 0
    is_sure: bool = True
    """False for "one", "first", "daily" or "may", which are often no quantity at all."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def matches(self, other: "Quantity") -> bool:
        """Whether both can say the same. A short form may leave out its unit, or its "pm"."""
        if self.unit == other.unit == CLOCK and self.figure == other.figure:
            return self.value == other.value or not (_has_half_day(self) and _has_half_day(other))
        if self.unit == other.unit:
            return isclose(
                self.value,
                other.value,
            )
        if self.unit and other.unit:
            return _is_read_two_ways(self, other) or _is_read_two_ways(other, self)
        bare, full = (other, self) if self.unit else (self, other)
        if full.unit == WEEKDAY or (full.unit == MONTH and not bare.is_sure):
            return False
        if full.unit == "%" and isclose(bare.value * 100, full.value):
            return True
        return isclose(bare.value, full.figure) or isclose(bare.value, full.value)


def _is_read_two_ways(length: Quantity, point: Quantity) -> bool:
    """Such as "1 月", a month or January, and "22h" a length of time or a time of day."""
    size = {MONTH: numerals.MONTH, CLOCK: numerals.HOUR}.get(point.unit)
    return (
        size is not None
        and length.is_sure
        and (length.unit, length.value) == ("s", size * point.value)
    )


def _any(words: Iterable[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


# A word in Latin script must be whole. Chinese has no such edges.
_START, _END = r"(?<![a-zà-ù])", r"(?:(?<![a-zà-ù])|(?![a-zà-ù]))"
_EDGE = rf"(?:{_START}|(?![a-zà-ù]))"
_ENGLISH, _HAN = _any(numerals.ENGLISH), f"[{''.join(CHINESE)}]"
_TENTHS = "点[零一二三四五六七八九](?![十点刻])"
_SPELT = (
    rf"{_START}(?:{_ENGLISH}(?:(?:[ -]|(?<=[dn]) and ){_ENGLISH}){{0,8}}"
    rf"|{_any(numerals.ITALIAN)}{{1,8}}){_END}|{_HAN}{{1,12}}(?:{_TENTHS})?"
)
_DIGITS = r"\d{1,3}(?:[,.]\d{3}){1,5}(?!\d)(?:[.,]\d{1,2}(?!\d))?|\d{1,30}(?:[.,]\d{1,30})?"
_NUMBER = rf"(?:{_DIGITS})(?:e[-+]?\d{{1,2}}(?![\da-z]))?|{_SPELT}"
_UNIT = rf"{_any(UNITS)}(?:(?<=[a-z]{{2}})s)?{_END}"
_MORNING = r"a\.?m\b|in the morning|del mattino|di mattina|早上|上午|凌晨|早|晨"
_EVENING = r"p\.?m\b|in the (?:afternoon|evening)|at night|di sera|del pomeriggio|下午|晚上|傍晚|晚"
_HALF_DAY = lazy(f"(?P<early>{_MORNING})|{_EVENING}", re.IGNORECASE)
_AM_PM = rf" ?(?=[a-z])(?:{_MORNING}|{_EVENING})"
_HAN_DAY = r"(?:周|星期|礼拜)(?:[一二三四五六](?![次个天篇])|[日天])"
_SHAPES = {
    "version": r"(?!\d{1,3}(?:\.\d{3})+(?![.\d]))\d{1,9}(?:\.\d{1,9}){2,5}",
    "iso": r"\d{4}-\d\d-\d\d",
    "clock": (
        rf"(?:(?![a-z])(?:{_MORNING}|{_EVENING}) ?)?(?P<hour>\d\d?|{_SPELT})"
        rf"(?::(?P<minute>[0-5]\d)(?!\d)| ?(?!{_TENTHS})点[半钟]?"
        rf"| o'clock|(?={_AM_PM}))(?:{_AM_PM})?"
    ),
    "noon": rf"{_EDGE}(?:noon|midday|mezzogiorno|midnight|mezzanotte|正午|午夜){_END}",
    "days": rf"{_HAN_DAY}(?:[、/和至到~–-]?[一二三四五六日](?![次个天点十])){{0,6}}",
    "month": rf"(?:\d\d?|{_HAN}{{1,2}}) ?月份?",
    "share": rf"百分之(?:{_NUMBER})",
    "part": (
        rf"{_EDGE}(?:half(?: an?)?|mezz[oa']|半|(?:a )?quarter of an|(?:un )?quarto d')"
        rf"[ -]?个?(?P<whole>{_UNIT})"
    ),
    "half": rf"{_EDGE}(?:half|metà|一半){_END}",
    "amount": (
        rf"(?P<sign>(?<![^\s(=:])[-−](?=\d))?(?P<currency>[$€£¥￥] ?)?(?P<number>{_NUMBER})"
        rf"(?:(?:(?<!{_HAN}) )?(?P<multiple>{_any(MULTIPLES)}){_END})?"
        r"(?P<more> and a half|个半)?"
        r"(?:[ '-]?(?![$€£¥]\d)个?(?:(?:working|business|calendar|full) |工作|自然)?"
        rf"(?!{_HAN_DAY})(?P<unit>{_UNIT}|(?<=[作然])日))?"
        r"(?P<and_half> and a half| e mezz[oa]|(?<=[年天])半)?"
    ),
    "count": rf"{_EDGE}{_any(COUNTS | DOUBTFUL_COUNTS)}{_END}",
    "name": rf"{_START}{_any(name for name in WEEKDAYS | MONTHS if name[0] < 'z')}{_END}",
    "period": rf"{_EDGE}(?P<stem>{_any(PERIODS)})[a-z]*",
    "each": (
        rf"(?:{_START}(?:every|each|per|an?|ogni|al) |[每按/]个?)"
        rf"(?!{_HAN_DAY})(?P<per>{_UNIT})"
    ),
}
_ALSO_WORDS = frozenset(
    "one un uno una sei zero 一 零 十 百 千 万 千万 万一 一一 vent trent".split()
)
_ENGLISH_DUE = lazy(r"due\b(?! [a-z]+[ie]\b)|due (?:the|date|time|before)\b", re.IGNORECASE)


@cache
def _pattern() -> re.Pattern[str]:
    """Too slow to compile for a command that reads no quantity."""
    shapes = (f"(?P<{name}>{shape})" for name, shape in _SHAPES.items())
    # None opens at a blank or inside a word, and to say so spares trying each of them there.
    return re.compile(f"(?! ){_EDGE}(?:{'|'.join(shapes)})", re.IGNORECASE)


def quantities(text: str) -> list[Quantity]:
    """Those that surely are some, in their order."""
    return [quantity for quantity in possible_quantities(text) if quantity.is_sure]


def possible_quantities(text: str) -> list[Quantity]:
    return [quantity for found in _pattern().finditer(text) for quantity in _read(found)]


def _read(found: re.Match[str]) -> Iterator[Quantity]:
    said = found[0].lower()

    def quantity(value: float, unit: str = "", *, is_sure: bool = True) -> Quantity:
        return Quantity(value, unit, found[0], value, found.start(), is_sure)

    def measure(figure: float, word: str, *, is_sure: bool = True) -> Quantity:
        unit, size = UNITS.get(word.lower()) or UNITS.get(word.lower()[:-1]) or UNITS["day"]
        return replace(quantity(figure * size, unit, is_sure=is_sure), figure=figure)

    match found.lastgroup:
        case "version":
            yield from (quantity(int(part)) for part in said.split("."))
        case "iso":
            year, month, day = map(int, said.split("-"))
            yield from (quantity(year), quantity(month, MONTH), quantity(day))
        case "clock":
            hour = _value(found["hour"]) + int(found["minute"] or 0) / 60 + 0.5 * ("半" in said)
            half_day = _HALF_DAY.search(said)
            value = hour % 12 + 12 * (not half_day["early"]) if half_day else hour
            yield replace(quantity(value, CLOCK, is_sure=said != "一点"), figure=hour % 12)
        case "noon":
            is_night = said.endswith(("night", "notte", "夜"))
            yield replace(quantity(0 if is_night else 12, CLOCK), figure=0)
        case "days":
            yield from (quantity(WEEKDAYS[day], WEEKDAY) for day in said if day in WEEKDAYS)
        case "month":
            yield quantity(_value(said.rstrip(" 月份")), MONTH)
        case "share":
            yield quantity(_value(said[3:]), "%")
        case "part":
            yield measure(0.25 if "quart" in said[:7] else 0.5, found["whole"])
        case "half":
            yield quantity(50, "%", is_sure=False)
        case "count":
            yield quantity((COUNTS | DOUBTFUL_COUNTS).get(said, 1), is_sure=said in COUNTS)
        case "name":
            is_sure = said not in numerals.HOMONYMS or found[0] in ("March", "Sat", "Sun")
            for unit, names in ((WEEKDAY, WEEKDAYS), (MONTH, MONTHS)):
                if said in names:
                    yield quantity(names[said], unit, is_sure=is_sure)
        case "period":
            seconds = PERIODS.get(found["stem"].lower(), numerals.DAY)
            yield replace(quantity(seconds, "s", is_sure=False), figure=1)
        case "each":
            yield measure(1, found["per"], is_sure=False)
        case _:
            figure = _value(found["number"]) + 0.5 * bool(found["more"] or found["and_half"])
            figure *= MULTIPLES.get((found["multiple"] or "").lower(), 1)
            figure *= -1 if found["sign"] else 1
            if word := found["unit"] or found["currency"]:
                yield measure(figure, word.strip())
            else:
                is_word = said in _ALSO_WORDS or _ENGLISH_DUE.match(found.string, found.start())
                yield quantity(figure, is_sure=not is_word)


def _value(number: str) -> float:
    if not number[0].isdigit():
        whole, _, tenths = number.partition("点")
        return numerals.spelt_value(whole) + CHINESE.get(tenths, 0) / 10
    # A mark before exactly three digits groups them, in English and in Italian alike.
    if grouped := re.fullmatch(r"([1-9]\d{0,2}(?:[,.]\d{3})+)(?:[.,](\d\d?))?", number):
        return float(f"{re.sub('[,.]', '', grouped[1])}.{grouped[2] or 0}")
    whole, _, fraction = number.replace(",", ".").rpartition(".")
    return float(f"{whole.replace('.', '')}.{fraction}" if whole else fraction)


def _has_half_day(time: Quantity) -> bool:
    return ":" in time.text or time.value >= 13 or bool(_HALF_DAY.search(time.text))
