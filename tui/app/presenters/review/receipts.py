"""A receipt: in brief beside its diff, and in full on its own sheet."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ....model.receipt import Receipt, Statement, fate_tally
from ...glossary import FATES
from ...keyboard.actions import key_of
from ..joined import joined
from ..lazy_rows import Lazy
from ..rows import Row, Span, Tone, divider, labelled
from .before_after import meter_rows

_LISTED_LOSSES, _LISTED_REWORDINGS = 8, 2
_INDENT = " " * 4


def tone_of(receipt: Receipt) -> Tone:
    lost = [statement for statement in receipt.statements if statement.is_lost]
    if not lost:
        return Tone.GOOD
    return Tone.PLAIN if all(statement.is_only_reworded for statement in lost) else Tone.WARNING


def brief_rows(receipt: Receipt, *, is_done: bool = False, has_sheet: bool = True) -> Iterator[Row]:
    """With `is_done`, the losses are an agent's and have happened."""
    tally, tone = fate_tally(receipt.statements), tone_of(receipt)
    said = [] if is_done and receipt.before == receipt.after else [f"{receipt}.".capitalize()]
    said += [f"Statements: {tally}."] * bool(tally)
    yield labelled("Receipt", " ".join(said), tone)
    lost = list(receipt.numbered.values())
    listed = [statement for statement in lost if not statement.is_only_reworded][:_LISTED_LOSSES]
    listed += [statement for statement in lost if statement.is_only_reworded][:_LISTED_REWORDINGS]
    for statement in listed:
        yield from _brief_loss(statement, is_done)
    if more := len(lost) - len(listed):
        where = f": {key_of('receipt')} lists them" if has_sheet else ", in the diff below"
        yield labelled("", f"and {more:,} more{where}", tone)
    yield from meter_rows(receipt)


def sheet_rows(receipt: Receipt, still_lost: Container[str]) -> Sequence[Row]:
    """In the order of the proposal as it came, so that nothing moves when one is put back."""
    if not receipt.statements:
        return [Row("It takes no statement out, and changes none.", Tone.QUIET)]
    parts: list[Sequence[Row]] = []
    passed = 0
    for title, run in groupby(receipt.ranked, _section):
        own = list(run)
        parts.append([divider(f"{title} · {len(own):,}", Tone.HEADING)])
        parts.append(_lost_rows(own, passed + 1, still_lost) if own[0].is_lost else _intact(own))
        passed += len(own)
    return joined(*parts)


def intact_rows(receipt: Receipt) -> Sequence[Row]:
    """Only to be read: the statements that stay word for word."""
    own = [statement for statement in receipt.statements if not statement.is_lost]
    rows, title = _intact(own), divider(f"Word for word · {len(own):,}", Tone.HEADING)
    return (
        joined([Row(), title], Lazy((), lambda n: replace(rows[n], key=""), len(own)))
        if own
        else ()
    )


def _brief_loss(statement: Statement, is_done: bool) -> Iterator[Row]:
    tone = Tone.QUIET if statement.is_only_reworded else Tone.BAD
    new = "" if statement.is_intact or statement.is_displaced else statement.becomes
    if statement.leaves:
        how = "no longer loaded" if is_done else "would no longer be loaded"
        before = f"{how}: "
        yield _old(statement, ("rule     ", tone), new and before + new, before)
    else:
        yield _old(statement, (f"{statement.fate:9}", tone), new)
    if statement.is_displaced:
        yield labelled("      →", statement.why, Tone.QUIET)
    elif new:
        yield _new(statement, "      →  ")


def _old(statement: Statement, label: Span, new: str, before: str = "") -> Row:
    tone = Tone.QUIET if statement.is_only_reworded else Tone.REMOVED
    return Row(before + statement.text, tone, lead=(label,), is_verbatim=True, against=new)


def _new(statement: Statement, label: str) -> Row:
    tone = Tone.PLAIN if statement.is_only_reworded else Tone.ADDED
    lead = ((label, Tone.QUIET),)
    return Row(statement.becomes, tone, lead=lead, is_verbatim=True, against=statement.text)


def _section(statement: Statement) -> str:
    if not statement.is_lost:
        return "Word for word"
    if statement.is_only_reworded:
        return "Said in other words"
    return "Rules lost" if statement.is_rule else "Other losses"


def _intact(statements: Sequence[Statement]) -> Sequence[Row]:
    def make(number: int) -> Row:
        statement = statements[number]
        lead = ((f"{_INDENT}{statement.fate:6}", Tone.GOOD),)
        tail = ((" rule", Tone.ACCENT),) * statement.is_rule
        return Row(statement.text, key=statement.text, lead=lead, tail=tail, is_verbatim=True)

    return Lazy([statement.text for statement in statements], make)


def _lost_rows(lost: Sequence[Statement], first: int, still_lost: Container[str]) -> Sequence[Row]:
    """For each, what happened to it, what it was and, if it has one, its new form."""
    places = [(n, part) for n, each in enumerate(lost) for part in range(2 + bool(_now(each)))]

    def make(number: int) -> Row:
        at, part = places[number]
        statement = lost[at]
        if part == 0:
            return _fate_row(first + at, statement, statement.text not in still_lost)
        if part == 1:
            return _old(statement, (f"{_INDENT}was ", Tone.QUIET), _now(statement))
        return _new(statement, f"{_INDENT}now ")

    return Lazy(["" if part else lost[at].text for at, part in places], make)


def _now(statement: Statement) -> str:
    return "" if statement.becomes == statement.text else statement.becomes


def _fate_row(number: int, statement: Statement, is_back: bool) -> Row:
    tone = Tone.GOOD if is_back else Tone.PLAIN if statement.is_only_reworded else Tone.BAD
    meaning = "the agent must look it up" if statement.is_intact else FATES[statement.fate].phrase
    tail = (" ✓ put back", Tone.GOOD) if is_back else (f" {meaning}", Tone.QUIET)
    lead = ((f"{number:<3} ", Tone.QUIET),)
    return Row(statement.told, tone, key=statement.text, lead=lead, tail=(tail,))
