"""Which statements of a merge's members another member already makes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import field
from itertools import count

from ...language.headings import binds
from ...language.words.terms import words
from ...model.blocks import BULLET, Kind, parse
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.statements import Sentence, sentences
from ..classifying import cues

#: Headings that sort statements, and change the meaning of none.
_PLAIN_HEADINGS = frozenset(
    "notes note facts details overview summary general background context misc other more key "
    "about info information reference rules dettagli generale sintesi contesto fatti regole "
    "备 注 笔 记 概 述 说 明 要 点 背 景 其 他 规 则".split()
)
#: A pronoun further into a sentence mostly has its noun in the same sentence.
_POINTS_BACK = lazy(
    r"\W*(?:(?:that|then|so|otherwise|instead|altrimenti|quindi|poi)\b|该|此|这|否则|然后|所以"
    r"|(?:\S+ ){0,3}(?:its?|this|these|those|they|them|their|s?he|quest[oaie]|ess[oaie])\b"
    r"|.{0,6}它)",
    re.IGNORECASE,
)
_FEWEST_WORDS = 3
_MOST_RIVALS = 12


@dataclass(eq=False)
class Said:
    """One member's statement."""

    member: int
    sentence: Sentence
    item: int
    """The sentences of one bullet or paragraph share this."""
    form: str
    """What it is compared by."""
    setting: tuple[object, ...]
    """All outside it that bears on its meaning. Empty if it stands by itself."""
    is_gist: bool
    """Whether it is from the summary or the index line, which the content may repeat."""
    is_step: bool
    dependents: list["Said"] = field(default_factory=list)
    made_by: "Said | None" = None
    """The statement that stands for it, if it is left out."""

    @property
    def is_needed(self) -> bool:
        return self.is_step or any(said.made_by is None for said in self.dependents)

    @property
    def keeper(self) -> "Said":
        return self.made_by.keeper if self.made_by else self


@dataclass(frozen=True)
class Member:
    heading: str
    text: str
    gist_lines: int
    """How many of its first lines are its summary and its index line."""


def said_by(number: int, member: Member, subject: set[str]) -> list[Said]:
    """`subject` holds the words of every member's title, which add nothing in a heading."""
    # A title names a subject, unless it is one such as "Forbidden".
    text, above = member.text, [member.heading] * binds(member.heading)
    lines, starts = text.split("\n"), {block.line for block in parse(text)}
    found: list[Said] = []
    by_text: dict[str, Said] = {}
    items, item, is_step = count(), -1, False
    for sentence in sentences(text):
        last, opening = found[-1] if found else None, lines[sentence.line - 1]
        bullet = BULLET.match(opening)
        opens = bullet or sentence.line in starts or sentence.kind is Kind.TABLE
        if last is None or (opens and sentence.line > last.sentence.last_line):
            item, is_step = next(items), bool(bullet and bullet[0].strip()[0].isdigit())
        is_fence = sentence.kind is Kind.FENCE
        form = "\n".join(lines[sentence.line - 1 : sentence.last_line]) if is_fence else ""
        is_gist = sentence.line <= member.gist_lines
        leans = last and last.is_gist == is_gist and _leans(sentence, last, last.item == item)
        lead = "" if sentence.is_header else sentence.lead
        heading = set(words(" ".join([*above, *sentence.headings]))) - subject - _PLAIN_HEADINGS
        setting = (
            frozenset(heading.difference(words(sentence.text)) if heading else ()),
            _form(lead),
            last.form if last and leans else "",
        )
        said = Said(
            number,
            sentence,
            item,
            form or _form(sentence.text),
            setting if any(setting) else (),
            is_gist,
            is_step or (not is_fence and "```" in sentence.text),
        )
        for support in filter(None, (by_text.get(lead), last if leans else None)):
            support.dependents.append(said)
        by_text[sentence.text] = said
        found.append(said)
    return found


def leave_out_repeats(everything: Sequence[Said]) -> None:
    """From the end, so that the first copy stays and a list is decided before its opening line."""
    by_setting: dict[object, list[tuple[str, int]]] = defaultdict(list)
    for number, said in enumerate(everything):
        by_setting[said.setting] += ((clause, number) for clause in _clauses(said))
    for forms in by_setting.values():
        forms.sort()
    for said in reversed(everything):
        if said.is_needed:
            continue
        forms = by_setting[said.setting]
        first = bisect_left(forms, (said.form, 0))
        for form, number in forms[first : first + _MOST_RIVALS]:
            other = everything[number]
            may_stand_in = other.member != said.member or said.is_gist
            if other.keeper is not said and may_stand_in and _makes(form, said):
                said.made_by = other.keeper
                break


def _leans(sentence: Sentence, last: Said, is_same_item: bool) -> bool:
    """Whether it makes sense only after the statement before it."""
    if sentence.headings != last.sentence.headings or sentence.kind is Kind.TABLE:
        return False
    is_fragment = is_same_item and len(words(sentence.text)) < _FEWEST_WORDS
    return (
        sentence.kind is Kind.FENCE or is_fragment or bool(_POINTS_BACK.match(sentence.text[:200]))
    )


def _form(text: str) -> str:
    """Signs and the case of names count. Emphasis, 的 and the last full stop don't."""
    plain = text.replace("**", "").replace("的", "").rstrip(".!。！;； ")
    return plain[:1].lower() + plain[1:]


def _clauses(said: Said) -> Iterator[str]:
    """The statement, and its rest after each semicolon unless something before limits that."""
    yield said.form
    if said.sentence.kind in (Kind.BULLET, Kind.PARAGRAPH):
        for found in re.finditer(r"; |；", said.form[:500]):
            if not re.search(r"[,:，：`(（]", said.form[: found.start()]):
                yield _form(said.form[found.end() :])


def _makes(form: str, said: Said) -> bool:
    if form == said.form:
        return True
    is_prose = said.sentence.kind in (Kind.BULLET, Kind.PARAGRAPH)
    return is_prose and form.startswith(said.form) and cues.repeats(said.form, form)
