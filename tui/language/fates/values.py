"""Signs that a number or an identifier was changed."""

import re
from itertools import pairwise, product

from ..arrays import np
from ..words.quantities import Quantity
from .match import Match, Sign, quoted
from .tokens import Sort, Token

#: A value this little in a statement's part may still be its own, shared with a neighbour.
_NEAR = 0.1
_IN_CODE, _CODE_GOES_ON = re.compile(r"[\w/.-]", re.ASCII), re.compile(r"[./-]?\w", re.ASCII)
_IN_WORD, _WORD_GOES_ON = re.compile("[a-z]"), re.compile(r"(?!e?s\b)[a-z\d]", re.ASCII)


def number_changed(match: Match) -> Sign:
    old, new = match.old, match.new
    placed = [(at, token.quantity) for at, token in enumerate(new.all) if token.quantity]
    near = [quantity for at, quantity in placed if match.share[at] > _NEAR]
    gone = [t.quantity for t in old.all if t.quantity and not _is_among(t.quantity, near)]
    added = {
        quantity: bool(match.rivals[at] < 1)
        for at, quantity in placed
        if match.own[at] and not _is_among(quantity, old.every_quantity)
    }
    elsewhere = [*new.every_quantity, *match.setting.every_quantity]
    absent = [was for was in gone if was.is_sure and not _is_among(was, elsewhere)]
    novel = [now for now, is_new in added.items() if is_new and now.is_sure]
    evidence = dict.fromkeys(("replaced", "by its like", "by another's", "perhaps replaced"), 0.0)
    whys = {f"lost {quoted(was.text)}": 2.0 for was in absent}
    whys |= {f"{quoted(now.text)} is new": 0.0 for now in novel}
    for was, now in product(gone, added):
        is_like = was.unit == now.unit or was.figure == now.figure
        if was.is_sure and now.is_sure:
            name = "replaced" if added[now] else "by another's"
            evidence[name] = max(evidence[name], 1.0 if is_like else 0.5)
            evidence["by its like"] = max(evidence["by its like"], float(is_like))
            whys[f"{was.text} → {now.text}"] = 3.0 + is_like + added[now] + (was in absent)
        elif is_like and 1 not in (was.value, now.value):
            evidence["perhaps replaced"] = 1.0
            whys[f"{was.text} → {now.text}"] = 2.5
    survives = min(2 * match.coverage, 1)
    evidence["absent"] = survives * bool(absent)
    evidence["digits absent"] = survives * any(re.search(r"\d", was.text) for was in absent)
    evidence["added"] = float(bool(novel))
    return Sign(evidence, max(whys, key=whys.__getitem__, default=""))


def _is_among(quantity: Quantity, others: list[Quantity]) -> bool:
    return any(map(quantity.matches, others))


def identifier_changed(match: Match) -> Sign:
    old, new = match.old, match.new
    added = [at for at in map(int, np.flatnonzero(match.own)) if _is_novel(match, at)]
    evidence = dict.fromkeys(
        ("code replaced", "code absent", "name replaced", "name absent", "word replaced"), 0.0
    )
    whys = {"": 0.0}
    for at, token in enumerate(old.all):
        if token.sort in (Sort.CODE, Sort.NAME) and not _is_kept(match, at):
            sort = token.sort.name.lower()
            # API, URL and HTML mostly go without saying.
            loss = min(2 * match.coverage, 1) * (
                0.5 if sort == "name" and token.text.isupper() else 1
            )
            evidence[f"{sort} absent"] = max(evidence[f"{sort} absent"], loss)
            whys[f"lost {quoted(token.text)}"] = 0.5
            for place in added:
                other = new.all[place]
                is_name = other.is_value or other.text[0].isupper()
                strength = 1.0 if other.sort is token.sort else 0.6 if is_name else 0.2
                evidence[f"{sort} replaced"] = max(evidence[f"{sort} replaced"], strength)
                whys[f"{token.text} → {other.text}"] = strength + match.likeness[at, place] / 10
    for place in map(int, np.flatnonzero(match.fresh > 0.4)):
        strength, at = _stands_in(match, place)
        evidence["word replaced"] = max(evidence["word replaced"], strength)
        whys.setdefault(f"{old.all[at].text} → {new.all[place].text}", strength / 2)
    code = [new.all[at] for at in added if new.all[at].sort is Sort.CODE and match.rivals[at] < 1]
    evidence["code added"] = float(bool(code))
    whys |= {f"{quoted(token.text)} is new": 0.1 for token in code}
    return Sign(evidence, max(whys, key=whys.__getitem__))


def _is_novel(match: Match, at: int) -> bool:
    token = match.new.all[at]
    if token.sort is Sort.QUANTITY or match.new.weights[at] < 0.3 or _is_in(token, match.old.text):
        return False
    may_be_short_form = token.sort is Sort.WORD or (token.text.isalpha() and len(token.text) < 5)
    is_short_form = may_be_short_form and match.likeness[:, at].max() >= 0.75
    return token.sort is Sort.CODE or bool(match.rivals[at] < 1 and not is_short_form)


def _is_kept(match: Match, at: int) -> bool:
    token, text = match.old.all[at], f"{match.new.text}\n{match.setting.text}"
    if token.sort is Sort.NAME:
        is_clipped = token.text.isalpha() and match.present[at] >= 0.7 and len(match.new) > 0
        is_clipped = is_clipped and match.new.keys[match.partner(at)][0] == token.key[0]
        return bool(match.old.weights[at] < 0.3 or is_clipped or _is_in(token, text))
    # A command with more arguments is another command.
    for other in match.new.all:
        if other.sort is Sort.CODE and other.text.startswith(f"{token.text} "):
            text = text.replace(other.text, " ")
    return _is_in(token, text)


def _is_in(token: Token, text: str) -> bool:
    """Whole, and not as a part of a longer word or path."""
    if token.sort is Sort.CODE:
        core, before, after = token.text.rstrip("/()") or token.text, _IN_CODE, _CODE_GOES_ON
    else:
        core, before, after = token.key.removesuffix("s") or "s", _IN_WORD, _WORD_GOES_ON
        text = text.lower()
    return any(
        not before.match(left[-1:]) and not after.match(right)
        for left, right in pairwise(text.split(core))
    )


def _stands_in(match: Match, at: int) -> tuple[float, int]:
    """How exactly a new word stands in the place of a missing one, and of which."""
    olds, news = (np.flatnonzero(side.weights > 0.2) for side in (match.old, match.new))
    place = int(np.searchsorted(news, at))
    found = [(0.0, 0)]
    for number, old in enumerate(map(int, olds)):
        if match.present[old] < 0.6:
            beside = sum(
                float(match.likeness[olds[number + step], news[place + step]])
                for step in (-1, 1)
                if 0 <= number + step < len(olds) and 0 <= place + step < len(news)
            )
            alone = float(match.fresh[at] / match.fresh.sum())
            found.append((beside / 2 * match.coverage**2 * alone, old))
    return max(found)
