"""Text as JavaScript holds it, so that lengths and offsets are the runtime's own."""

import re

from ...model.patterns import lazy

#: What JavaScript's `trim` and `\s` take for white space. The BOM is one.
SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
_SPACES = lazy(f"[{SPACE}]+")
_WIDE = lazy("[\U00010000-\U0010ffff]")


def to_units(text: str) -> str:
    """One character for each UTF-16 unit."""
    return text if text.isascii() else _WIDE.sub(_pair, text)


def from_units(units: str) -> str:
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def first(units: str, count: int) -> str:
    """At most so many units, and never half of a character."""
    start = units[: max(count, 0)]
    return start[:-1] if "\ud800" <= start[-1:] <= "\udbff" else start


def last(units: str, count: int) -> str:
    end = units[-count:] if count > 0 else ""
    return end[1:] if "\udc00" <= end[:1] <= "\udfff" else end


def one_line(text: str) -> str:
    return _SPACES.sub(" ", text).strip(" ")


def _pair(found: re.Match[str]) -> str:
    high, low = divmod(ord(found[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
