"""What a heading or a lead does to the statements under it.

"Push to main" says one thing under "Never" and another under "Workflow".
"""

import re
from functools import lru_cache

from ...model.blocks import Kind
from ...model.patterns import lazy
from ...model.text.statements import Sentence
from ..words.lexicon import are_opposite
from .likeness import likeness
from .match import mean, quoted
from .phrases import Role
from .tokens import Tokens, tokenise

_FORBIDS = lazy(
    r"[\W\d_]*(?:(?:things |what |you |we )?(?:(?:must |should |to )?never|not to|to avoid)"
    r"|(?:you |we )?(?:must|should|do) not|don['’]?ts?|avoid|forbidden|prohibited|banned"
    r"|not allowed|anti-?patterns?|mai|non fare|(?:cose |errori )?da (?:non fare|evitare)|vietato"
    r"|divieti|禁止|严禁|不要|禁忌|避免)"
    r"(?: (?:do|use|ever|th\w+|any|of|following|\w+s)|事项|行为|操作|做|的事情?|以下){0,5}[\W_]*$",
    re.IGNORECASE,
)
#: Of each set, a statement under one member is not meant for another.
_ALTERNATIVES = [
    [re.compile(rf"(?<![a-z])(?:{member})(?![a-z])", re.IGNORECASE) for member in members.split()]
    for members in (
        "prod(?:uction|uzione)?|生产|线上 staging|collaudo|预发 dev|local(?:ly|e)?|本地",
        "windows mac(?:os)? linux ios android",
        "done|completed|fatto|completat.|已完成 to.?do|planned|pending|da.fare|待办",
        "deprecated|obsolete|rejected|废弃 current|approved|当前",
    )
]
_LONGEST_TITLE = 200


def setting(sentence: Sentence) -> Tokens:
    return _read(
        "; ".join(part[:_LONGEST_TITLE] for part in (*sentence.headings[-2:], sentence.lead))
    )


@lru_cache(maxsize=256)
def _read(text: str) -> Tokens:
    return tokenise(text)


def _frame(sentence: Sentence) -> tuple[str, ...]:
    """Innermost first. A parent bullet frames its children only if it is no statement itself."""
    opens = sentence.lead.rstrip("*_ ").endswith((":", "：")) or len(sentence.lead) < 20
    parts = [sentence.lead] * (opens and sentence.kind is not Kind.TABLE) + [
        *reversed(sentence.headings)
    ]
    return tuple(part[:_LONGEST_TITLE] for part in parts if part)


def prohibition(sentence: Sentence) -> str:
    """The heading or lead that forbids what the sentence names, or ""."""
    return next(filter(_FORBIDS.match, _frame(sentence)[:2]), "")


def reframing(old: Sentence, new: Sentence, becomes: str) -> str:
    """Why the statement means something else where it now stands, or ""."""
    was, now = _frame(old), _frame(new)
    if was == now:
        return ""
    if bool(prohibition(old)) != bool(prohibition(new)):
        bare = becomes if prohibition(old) else old.text
        if not _read(bare).marked(Role.NOT | Role.AGAINST):
            title = prohibition(old) or prohibition(new)
            return f"{'no longer' if prohibition(old) else 'now'} under {quoted(title)}"
    for title in was:
        if title not in now and (why := _lost_title(title, now, becomes)):
            return why
    gained = (title for title in now if title not in was and _read(title).cues)
    narrowing = next((title for title in gained if _is_lost_condition(title, (*was, old.text))), "")
    return narrowing and f"now under {quoted(narrowing)}"


def _lost_title(title: str, now: tuple[str, ...], becomes: str) -> str:
    around = " ; ".join((*now, becomes))
    for other in now:
        if _contrast(title, other, around):
            return f"was under {quoted(title)}, now under {quoted(other)}"
    return f"no longer under {quoted(title)}" if _is_lost_condition(title, (around,)) else ""


@lru_cache(maxsize=1024)
def _contrast(title: str, other: str, around: str) -> bool:
    for members in _ALTERNATIVES:
        named = [member for member in members if member.search(title)]
        is_gone = len(named) == 1 and not named[0].search(around)
        if is_gone and any(member.search(other) for member in members):
            return True
    was, now = _read(title), _read(other)
    gone, added = ({*a.keys} - {*b.keys} for a, b in ((was, now), (now, was)))
    if len(gone) != 1 or len(added) != 1 or next(iter(gone)) in _read(around).keys:
        return False
    first, second = was.all[was.keys.index(gone.pop())], now.all[now.keys.index(added.pop())]
    if first.quantity and second.quantity:
        return not first.quantity.matches(second.quantity)
    is_numbered = all(token.key[-1].isdigit() for token in (first, second))
    return is_numbered or are_opposite(first.key, second.key)


def _is_lost_condition(title: str, others: tuple[str, ...]) -> bool:
    said = _read(title)
    limits = said.marked(Role.IF | Role.WHEN | Role.EXCEPT | Role.ONLY)
    if not any(said.at(cue.start) == 0 or said.at(cue.end) == len(said) for cue in limits):
        return False
    other = _read(" ; ".join(others))
    return not len(other) or mean(likeness(said, other).max(axis=1), said.weights) < 0.3
