"""Signs that a number or an identifier was changed."""

import re

import numpy as np

from ..quantities import Quantity
from .match import Match, Sign, quoted
from .tokens import Sort, Token


def number_changed(match: Match) -> Sign:
    old, new = match.old, match.new
    kept = [
        token.quantity
        for at, token in enumerate(new.all)
        if token.quantity and match.share[at] > 0.1
    ]
    elsewhere = [*new.every_quantity, *match.setting.every_quantity]
    gone = [t.quantity for t in old.all if t.quantity and not _among(t.quantity, kept)]
    added = [
        (token.quantity, bool(match.rivals[at] < 1))
        for at, token in enumerate(new.all)
        if token.quantity and match.own[at] and not _among(token.quantity, old.every_quantity)
    ]
    absent = [quantity for quantity in gone if quantity.is_sure and not _among(quantity, elsewhere)]
    evidence = dict.fromkeys(("replaced", "by its like", "by another's", "perhaps replaced"), 0.0)
    why, best = f"lost {absent[0].text}" if absent else "", 0.0
    for was in gone:
        for now, is_new in added:
            is_sure = was.is_sure and now.is_sure
            is_like = was.unit == now.unit or was.figure == now.figure
            name = "perhaps replaced" if not is_sure else "replaced" if is_new else "by another's"
            evidence[name] = max(evidence[name], 1.0 if is_like else 0.5 * is_sure)
            evidence["by its like"] = max(evidence["by its like"], float(is_sure and is_like))
            if (rank := 2.0 * is_sure + is_like + is_new) > best:
                why, best = f"{was.text} → {now.text}", rank
    survives = min(2 * match.coverage, 1)
    evidence["absent"] = survives * bool(absent)
    evidence["digits absent"] = survives * any(re.search(r"\d", q.text) for q in absent)
    novel = [now for now, is_new in added if is_new and now.is_sure]
    evidence["added"] = float(bool(novel))
    evidence["same words"] = (1 - match.paraphrase) * bool(gone and added)
    return Sign(evidence, why or (f"{novel[0].text} is new" if novel else "a number differs"))


def _among(quantity: Quantity, others: list[Quantity]) -> bool:
    return any(map(quantity.matches, others))


def identifier_changed(match: Match) -> Sign:
    old, new = match.old, match.new
    names = ("code replaced", "code absent", "name replaced", "name absent", "word replaced")
    evidence = dict.fromkeys(names, 0.0)
    added = [
        token
        for at, token in enumerate(new.all)
        if match.own[at]
        and token.sort is not Sort.QUANTITY
        and match.rivals[at] < 1
        and new.weights[at] > 0.3
        and not _is_in(token, old.text)
        and (token.sort is Sort.CODE or not _abbreviates(match, at))
    ]
    whys = {"": 0.0}
    for at, token in enumerate(old.all):
        if token.sort not in (Sort.CODE, Sort.NAME) or old.weights[at] < 0.3 or _is_kept(match, at):
            continue
        sort = "code" if token.sort is Sort.CODE else "name"
        evidence[f"{sort} absent"] = min(2 * match.coverage, 1)
        whys[f"lost {quoted(token.text)}"] = 0.3
        for other in added:
            strength = (
                1.0
                if other.sort is token.sort
                else 0.6
                if other.is_value or other.text[0].isupper()
                else 0.2
            )
            evidence[f"{sort} replaced"] = max(evidence[f"{sort} replaced"], strength)
            whys[f"{token.text} → {other.text}"] = (
                strength + match.likeness[at, new.all.index(other)] / 10
            )
    for at in np.flatnonzero(match.fresh > 0.4):
        if strength := _stands_in(match, int(at)):
            evidence["word replaced"] = max(evidence["word replaced"], strength[1])
            whys.setdefault(f"{old.all[strength[0]].text} → {new.all[at].text}", strength[1] / 4)
    evidence["code added"] = float(any(token.sort is Sort.CODE for token in added))
    return Sign(evidence, max(whys, key=whys.__getitem__) or "a name differs")


def _abbreviates(match: Match, at: int) -> bool:
    token = match.new.all[at]
    is_short = len(token.text) < 5 or token.sort is Sort.WORD
    return is_short and bool(match.likeness[:, at].max() >= 0.75)


def _is_kept(match: Match, at: int) -> bool:
    token = match.old.all[at]
    if token.sort is Sort.NAME:
        is_there = _is_in(token, f"{match.new.text}\n{match.setting.text}")
        partner = match.new.all[match.partner(at)].key if len(match.new) else ""
        return is_there or (
            token.text.isalpha() and match.present[at] >= 0.7 and partner[:1] == token.key[0]
        )
    # Inside a longer command it is another command, unless the old text had that one too.
    longer = [
        other.text
        for other in match.new.all
        if other.sort is Sort.CODE and other.text.rstrip("/()") != token.text.rstrip("/()")
    ]
    text = f"{match.new.text}\n{match.setting.text}"
    for code in longer:
        text = text.replace(f"`{code}`", " ")
    return _is_in(token, text)


def _is_in(token: Token, text: str) -> bool:
    if token.sort is Sort.CODE:
        core = re.escape(token.text.rstrip("/()") or token.text)
        return bool(re.search(rf"(?a:(?<![\w/.-]){core}(?![./-]?\w))", text))
    return bool(
        re.search(rf"(?a:(?<![a-z]){re.escape(token.key)}(?:e?s)?(?![a-z\d]))", text.lower())
    )


def _stands_in(match: Match, at: int) -> tuple[int, float] | None:
    """The missing old word in whose place a new one stands, and how exactly it does."""
    olds, news = (np.flatnonzero(side.weights > 0.2) for side in (match.old, match.new))
    place = int(np.searchsorted(news, at))
    best = None
    for number, old in enumerate(olds):
        if match.present[old] < 0.6:
            beside = sum(
                float(match.likeness[olds[number + step], news[place + step]])
                for step in (-1, 1)
                if 0 <= number + step < len(olds) and 0 <= place + step < len(news)
            )
            strength = beside / 2 * match.coverage**2 * float(match.fresh[at] / match.fresh.sum())
            if best is None or strength > best[1]:
                best = int(old), strength
    return best
