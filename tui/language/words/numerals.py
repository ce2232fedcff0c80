"""The words for numbers, units and days, in English, Chinese and Italian."""

from ...model.patterns import lazy

MINUTE, HOUR, DAY = 60, 3600, 86_400
#: Twelve to the year, so that "18 months" and "1.5 years" are one length.
MONTH = 30 * DAY


def _numbered(*rows: str, first: int = 0, step: int = 1) -> dict[str, float]:
    """Each row counts up from `first`. Slashes part the forms of one word."""
    return {
        form: first + step * place
        for row in rows
        for place, forms in enumerate(row.split())
        for form in forms.split("/")
    }


ENGLISH = (
    _numbered(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen"
    )
    | _numbered("twenty thirty forty fifty sixty seventy eighty ninety hundred", first=20, step=10)
    | {"thousand": 1e3, "million": 1e6, "billion": 1e9}
)
ITALIAN = (
    _numbered(
        "zero uno/una/un due tre/tré quattro cinque sei sette otto nove dieci undici dodici "
        "tredici quattordici quindici sedici diciassette diciotto diciannove"
    )
    | _numbered(
        "venti/vent trenta/trent quaranta/quarant cinquanta/cinquant sessanta/sessant "
        "settanta/settant ottanta/ottant novanta/novant cento",
        first=20,
        step=10,
    )
    | {"mille": 1e3, "mila": 1e3}
)
CHINESE = _numbered("零/〇 一 二/两 三 四 五 六 七 八 九 十") | {
    "百": 100,
    "千": 1e3,
    "万": 1e4,
    "亿": 1e8,
}
MULTIPLES = {
    "k": 1e3,
    "千": 1e3,
    "万": 1e4,
    "亿": 1e8,
    "mila": 1e3,
    "thousand": 1e3,
} | dict.fromkeys(("million", "milione", "milioni", "mln"), 1e6)
COUNTS = {"twice": 2, "thrice": 3, "dozen": 12, "dozzina": 12}
#: These are as often no number at all.
DOUBTFUL_COUNTS = _numbered(
    "first/once/single second/both/double/pair/couple/dual third/triple fourth fifth sixth seventh "
    "eighth ninth tenth",
    "primo/首/单 secondo/seconda/doppio/doppia/entrambi/双 terzo/terza/triplo quarto/quarta "
    "quinto/quinta",
    first=1,
)
WEEKDAYS = _numbered(
    "monday/mondays/mon tuesday/tuesdays/tue/tues wednesday/wednesdays/wed "
    "thursday/thursdays/thu/thur/thurs friday/fridays/fri saturday/saturdays/sat "
    "sunday/sundays/sun",
    "lunedì/lunedi/lun martedì/martedi/mar mercoledì/mercoledi/mer giovedì/giovedi/gio "
    "venerdì/venerdi/ven sabato/sab domenica/dom",
    "一 二 三 四 五 六 日/天",
    first=1,
)
MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug "
    "september/sep/sept october/oct november/nov december/dec",
    "gennaio/gen febbraio marzo aprile maggio/mag giugno/giu luglio/lug agosto/ago settembre/set "
    "ottobre/ott novembre dicembre/dic",
    first=1,
)
#: Names of days and months that are also common words.
HOMONYMS = frozenset("sat sun dom mar may march gen mag giu ago set lug".split())

_UNITS: dict[str, dict[float, str]] = {
    "s": {
        1e-3: "ms millisecond millisecondi 毫秒",
        1: "s sec second secondo secondi 秒 秒钟",
        MINUTE: "min minute minuto minuti 分钟",
        HOUR: "h hr hour ora ore 小时 钟头",
        DAY: "d day giorno giorni gg 天",
        7 * DAY: "wk week settimana settimane sett 周 星期",
        14 * DAY: "fortnight",
        MONTH: "mo month mese mesi 月",
        3 * MONTH: "quarter trimestre trimestri 季度 季",
        12 * MONTH: "y yr year anno anni 年",
    },
    "B": {
        1: "byte 字节",
        2**10: "kb kib ki kilobyte",
        2**20: "mb mib mi megabyte",
        2**30: "gb gib gi gigabyte",
        2**40: "tb tib terabyte",
    },
    "m": {
        1e-3: "mm millimetre millimeter millimetri 毫米",
        1e-2: "cm centimetre centimeter centimetri 厘米",
        1: "metre meter metro metri 米",
        1e3: "km kilometre kilometer chilometri 公里 千米",
        0.0254: "inch inches pollici 英寸",
        0.3048: "ft foot feet 英尺",
        1609.344: "mile miglia 英里",
    },
    "g": {
        1e-6: "mcg µg microgram 微克",
        1e-3: "mg milligram milligrammi 毫克",
        1: "gram grammi 克",
        500: "斤",
        1e3: "kg kilo kilogram chili chilogrammi 公斤 千克",
        1e6: "tonne ton tonnellate 吨",
    },
    "l": {1e-3: "ml millilitre milliliter millilitri 毫升", 1: "l litre liter litro litri 升"},
    "Hz": {1: "hz", 1e3: "khz", 1e6: "mhz", 1e9: "ghz"},
    "%": {1: "% ％ percent per_cent per_cento percento pct", 0.01: "bps basis_point"},
    "°C": {1: "°c ℃ 摄氏度"},
    "°F": {1: "°f ℉"},
    "€": {1: "€ eur euro 欧元"},
    "$": {1: "$ usd dollar dollari 美元"},
    "£": {1: "£ gbp sterline 英镑"},
    "¥": {1: "¥ ￥ cny rmb yuan 元"},
}
#: Each word's base unit, and how many of those it is.
UNITS = {
    word.replace("_", " "): (base, size)
    for base, sizes in _UNITS.items()
    for size, words in sizes.items()
    for word in words.split()
}
#: The stems of words for how often, with the time between.
PERIODS = {
    stem: seconds
    for seconds, stems in {
        HOUR: "hourly",
        DAY: "daily nightly giornalier quotidian 每日 每晚 每早 次日 当天 当日",
        7 * DAY: "weekly settimanal",
        14 * DAY: "fortnightly biweekly quindicinal",
        MONTH: "monthly mensil",
        3 * MONTH: "quarterly trimestral",
        6 * MONTH: "semestral",
        12 * MONTH: "yearly annual",
    }.items()
    for stem in stems.split()
}
_PART = lazy("|".join(sorted(ENGLISH | ITALIAN | CHINESE, key=len, reverse=True)))


def spelt_value(words: str) -> float:
    """Of "two hundred and five", "duecentocinque" or "两百零五"."""
    values = [(ENGLISH | ITALIAN | CHINESE)[part] for part in _PART.findall(words.lower())]
    is_chinese = words[0] in CHINESE
    if is_chinese and len(values) > 2 and values[-1] < 10 and values[-2] >= 100:
        values.append(values[-2] / 10)  # 两千五 is 2,500.
    total = group = digit = 0.0
    for value in values:
        if value >= (1e4 if is_chinese else 1e3):
            total, group, digit = total + (group + digit or 1) * value, 0, 0
        elif value >= (10 if is_chinese else 100):
            group, digit = group + (digit or 1) * value, 0
        else:
            digit = digit * 10 + value if is_chinese else digit + value
    return total + group + digit
