"""Which notes of a file with no topics could be a skill, and what of them must stay loaded."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...language.rules import is_rule
from ...language.verdicts.belonging import weigh
from ...model.blocks import BULLET, Block, Kind, normalise
from ...model.patterns import lazy
from ...model.snapshot import Document
from ...model.text.statements import sentences, statements
from ..proposal import Verdict
from ..storing.parcel import Parcel, as_written

#: With this many statements, or characters, a text is more than a fact to have at hand.
_REFERENCE_STATEMENTS, _REFERENCE_CHARACTERS = 3, 240
_STEP = lazy(r"(?:^|\s)\(?\d{1,2}[.)]\s|→|->|\bthen\b|\bpoi\b|然后|\d[、．]", re.IGNORECASE)
_OF_THE_PERSON = lazy(
    r"\W*(?:(?:the )?(?:user|owner)(?:['’]s)?[ :]|(?:prefers|likes|dislikes|hates|lives in)\b"
    r"|l['’]utente\b|utente:|preferisce\b|用户(?!表|名|组|数|端|接口|服务|登录))"
    r"(?!(?:table|service|account|input|data|id|agent|auth\w*|session|model)s?\b)",
    re.IGNORECASE,
)
#: A move loses nothing, so a note in doubt goes with the others on its subject.
_MAY_LAST = 0.15
#: A note names its subject within this many characters, if at all.
_OPENING = 30
_LABEL = lazy(r"[^:：\n]{3,60}(?::(?=\s|$)|：)")
_WORD = lazy(r"(?<![A-Za-z0-9/._-])[A-Za-z][A-Za-z0-9_-]+[A-Za-z0-9]")


def parcels(document: Document, notes: Sequence[Block]) -> Iterator[tuple[Parcel, str]]:
    """Each with why it is fit. A section goes whole, and so do notes that open with one name."""
    titles = [block.headings for block in document.blocks if block.depth == 1]
    loose: list[Block] = []
    found: list[Parcel] = []
    for headings, run in groupby(notes, lambda note: note.headings):
        if headings and [headings] != titles:
            own = [*run]
            heading = [b for b in document.blocks if b.depth and b.headings == headings][:1]
            found.append(Parcel(document.path, headings[-1], as_written(own), (*heading, *own)))
        else:
            loose += run
    found += (Parcel(document.path, "", note.text, (note,)) for note in loose)
    yield from ((parcel, why) for parcel in found if (why := _why_a_skill(parcel)))
    for name, own in _by_name(loose):
        why = f"These {len(own)} notes are about {name}, and the agent can open them when needed."
        yield Parcel(document.path, name, as_written(own), (*own,)), why


def is_of_the_person(note: Block) -> bool:
    return bool(_OF_THE_PERSON.match(normalise(note.text)))


def lasts(note: Block) -> float:
    """The chance that it is a rule or knowledge, and no passing remark."""
    chances = weigh(normalise(note.text), (), note.headings).chances
    return chances[Verdict.INVARIANT] + chances[Verdict.TOPIC]


def rules_of(note: Block) -> str:
    """Each on the line and with the marker that it had, under what introduces it.

    With no heading above it, only the note's opening says what a rule applies to, so that stays.
    """
    said = sentences(note.text)
    rules = {each.text for each in said if is_rule(each.text, note.headings)}
    opening = {text for text in rules if text.rstrip("*_ ").endswith((":", "："))}
    staying = rules | {each.text for each in said if each.lead in opening}
    staying |= {each.lead for each in said if each.text in staying}
    source, lines = note.text.split("\n"), []
    if rules and not note.headings and said[0].text not in staying:
        if (label := _LABEL.match(said[0].text)) and note.kind is Kind.PARAGRAPH:
            lines.append(label[0])
        else:
            staying.add(said[0].text)
    if all(each.text in staying for each in said) or (rules and note.kind is Kind.TABLE):
        return note.text
    for number, run in groupby((each for each in said if each.text in staying), lambda s: s.line):
        own = list(run)
        above = (BULLET.match(line) for line in reversed(source[:number]))
        marker = next(filter(None, above), None) if own[0].kind is Kind.BULLET else None
        if own[0].kind is Kind.FENCE:
            lines += source[number - 1 : own[0].last_line]
        else:
            lines.append((marker[0] if marker else "") + " ".join(each.text for each in own))
    return "\n".join(lines)


def _why_a_skill(parcel: Parcel) -> str:
    if is_of_the_person(parcel.notes[0]):
        return ""
    chances = weigh(normalise(parcel.text), (), [parcel.heading] * bool(parcel.heading)).chances
    if chances[Verdict.SESSION_LOG] + chances[Verdict.FORGET] >= 1 / 2:
        return ""
    if "```" in parcel.text or len(_STEP.findall(parcel.text)) > 1:
        return "This is a procedure, which the agent can open when it needs it."
    is_long = len(statements(parcel.text)) >= _REFERENCE_STATEMENTS
    is_long = is_long or len(parcel.text) >= _REFERENCE_CHARACTERS
    is_reference = is_long and chances[Verdict.TOPIC] > chances[Verdict.INVARIANT]
    return "This is reference, which the agent can open when it needs it." * is_reference


def _by_name(notes: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Lasting notes that are more than rules. One that opens with two names is in both groups."""
    named: dict[str, list[Block]] = defaultdict(list)
    for note in notes:
        for name in dict.fromkeys(_names(normalise(note.text))):
            named[name].append(note)
    for name, own in named.items():
        if len(own) > 1 and len(fit := [*filter(_is_knowledge, own)]) > 1:
            yield name, fit


def _is_knowledge(note: Block) -> bool:
    return not is_of_the_person(note) and lasts(note) >= _MAY_LAST and rules_of(note) != note.text


def _names(text: str) -> Iterator[str]:
    """Spelt as no common word is: `AppLoop`, `gauge-api`, or a capital inside a sentence."""
    for found in _WORD.finditer(text, 0, 3 * _OPENING):
        word, before = found[0], text[: found.start()].rstrip()
        is_inside = before[-1:].isalpha()
        is_odd = not word.isalpha() or not (word[1:].islower() or word.isupper())
        if found.start() < _OPENING and (is_odd or (is_inside and word.istitle())):
            yield word
