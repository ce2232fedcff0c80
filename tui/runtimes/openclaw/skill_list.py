"""The list of skills in the prompt, and how it is made to fit. All text is in units."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence

from ...model.patterns import lazy
from ...model.quick import dataclass
from .units import SPACE, first, one_line

MOST_SKILLS = 150
LIST_UNITS = 18_000
_SHORTEST, _SHORT, _LONGEST = 4, 64, 220
#: The runtime's own words around the list, and its warnings above it, as measured.
_FRAME, _EARLIER_FRAME = 370, 459
_FRAME_WITH_SHORTENED, _FRAME_WITH_NONE = 8, -7
_TRUNCATED_NOTE, _TRUNCATED_HOW, _COMPACT_NOTE, _SHORTENED_WORD = 74, 39, 101, 2
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_BLOCK = lazy(r"<skill>(.*?)</skill>", re.DOTALL)
_FIELD = lazy(r"<(\w+)>([^<]*+)</\1>")


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    description: str
    location: str
    version: str = ""

    def block(self, most: int | None = None) -> str:
        fields = {"name": self.name, "description": self.told(most), "location": self.location}
        fields["version"] = self.version
        lines = (f"    <{tag}>{_escaped(text)}</{tag}>\n" for tag, text in fields.items() if text)
        return f"  <skill>\n{''.join(lines)}  </skill>"

    def told(self, most: int | None) -> str:
        """The description, in at most so many units."""
        if most is None:
            return self.description
        if len(text := one_line(self.description)) <= most:
            return text
        return first(text, most - 3).rstrip(SPACE) + "..." if most else ""


@dataclass(frozen=True, slots=True)
class Fit:
    count: int
    """So many are listed, from the first."""
    most: int | None = None
    """Units for each description. None if they are whole."""


def in_order(name: str) -> tuple[object, ...]:
    """As English sorts: signs, digits and letters, with accents and case only as tie-breaks."""
    bare = (c for c in unicodedata.normalize("NFD", name.lower()) if not unicodedata.combining(c))
    ranks = [_PUNCTUATION.index(c) - 99 if c in _PUNCTUATION else ord(c) for c in bare]
    return ranks, name.lower(), name.swapcase()


def parse(prompt: str) -> list[Listed]:
    found = (dict(_FIELD.findall(block)) for block in _BLOCK.findall(prompt[: 10 * LIST_UNITS]))
    tags = ("name", "description", "location", "version")
    return [Listed(*(html.unescape(fields.get(tag, "")) for tag in tags)) for fields in found]


def size(skills: Sequence[Listed], fit: Fit, is_earlier: bool, is_warned: bool = True) -> int:
    shortened = _SHORTENED_WORD * bool(fit.most)
    if fit.count < len(skills):
        note = _TRUNCATED_NOTE + len(f"{fit.count}{len(skills)}")
        note += 0 if fit.most is None else _TRUNCATED_HOW + shortened
    else:
        note = 0 if fit.most is None else _COMPACT_NOTE + shortened
    if not fit.count:
        return max(note - 1, 0) * is_warned
    frame = _EARLIER_FRAME if is_earlier else _FRAME
    frame += 0 if fit.most is None else _FRAME_WITH_SHORTENED if fit.most else _FRAME_WITH_NONE
    return note * is_warned + frame + sum(len(s.block(fit.most)) + 1 for s in skills[: fit.count])


def fit_list(skills: Sequence[Listed], most_skills: int, room: int, is_earlier: bool) -> Fit:
    """Descriptions are shortened first, then left out, and only then are skills."""

    def fits(count: int, most: int | None, is_warned: bool = True) -> bool:
        return size(skills, Fit(count, most), is_earlier, is_warned) <= room

    offered = min(len(skills), most_skills)
    if fits(offered, None):
        return Fit(offered)
    count = _largest(1, offered, lambda count: fits(count, 0)) if not fits(offered, 0) else offered
    if not count and fits(offered, None, False):
        return Fit(offered)
    count = count or _largest(1, offered, lambda count: fits(count, 0, False))
    if is_earlier:
        return Fit(count, 0)
    is_warned = fits(count, 0)
    return Fit(count, _largest(_SHORTEST, _LONGEST, lambda most: fits(count, most, is_warned)))


def fit_window(skills: Sequence[Listed], fit: Fit, window: int) -> Fit:
    """A list that has more units than a fifth of the window has tokens is shortened again."""
    whole = size(skills, fit, False) - 2 * (fit.most is None and fit.count == len(skills))

    def size_at(most: int) -> int:
        shown = skills[: fit.count]
        return whole - sum(len(s.block(fit.most)) - len(s.block(most)) for s in shown)

    longest = _LONGEST if fit.most is None else fit.most
    if whole <= window // 5 or longest <= _SHORT:
        return fit
    most = _largest(_SHORT, longest, lambda most: size_at(most) <= window // 5) or _SHORT
    return Fit(fit.count, most) if size_at(most) < whole else fit


def _largest(least: int, most: int, fits: Callable[[int], bool]) -> int:
    """0 if none fits."""
    fitting = bisect_right(range(least, most + 1), False, key=lambda number: not fits(number))
    return least + fitting - 1 if fitting else 0


def _escaped(text: str) -> str:
    return html.escape(text).replace("&#x27;", "&apos;")
