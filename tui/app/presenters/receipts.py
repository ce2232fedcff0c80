"""A receipt: in brief beside its diff, and in full on its own sheet."""

from collections.abc import Container, Iterator
from itertools import groupby

from ...curate.classifying.pairs import marked
from ...model.receipt import Receipt, Statement, fate_tally
from .marks import marked_rows
from .meters import transition
from .rows import Row, Tone, divider, labelled

_LISTED_LOSSES, _LISTED_REWORDINGS = 8, 2
#: A longer statement is shown whole, without its words marked.
_LONGEST_MARKED = 600
_INDENT = " " * 4


def tone_of(receipt: Receipt) -> Tone:
    if receipt.lossless:
        return Tone.GOOD
    is_calm = all(statement.is_only_reworded for statement in receipt.numbered.values())
    return Tone.PLAIN if is_calm else Tone.WARNING


def brief_rows(receipt: Receipt, *, is_done: bool = False) -> Iterator[Row]:
    """With `is_done`, the losses are an agent's and have happened."""
    tally = fate_tally(receipt.statements)
    said = [] if is_done and receipt.before == receipt.after else [f"{receipt}.".capitalize()]
    said += [f"Statements: {tally}."] * bool(tally)
    yield labelled("Receipt", " ".join(said), tone_of(receipt))
    lost = list(receipt.numbered.values())
    listed = [statement for statement in lost if not statement.is_only_reworded][:_LISTED_LOSSES]
    listed += [statement for statement in lost if statement.is_only_reworded][:_LISTED_REWORDINGS]
    for statement in listed:
        tone = Tone.QUIET if statement.is_only_reworded else Tone.BAD
        if statement.leaves:
            how = "no longer loaded" if is_done else "would no longer be loaded"
            yield Row(f"{how}: {statement.text}", tone, lead=(("rule     ", tone),))
        else:
            yield Row(statement.text, tone, lead=((f"{statement.fate:9}", tone),))
        if statement.becomes and not statement.is_intact:
            now = statement.why if statement.is_displaced else statement.becomes
            yield labelled("      →", now, Tone.QUIET)
    if len(lost) > len(listed):
        yield labelled("", f"and {len(lost) - len(listed):,} more: r lists them", tone_of(receipt))
    yield from meter_rows(receipt)


def meter_rows(receipt: Receipt) -> Iterator[Row]:
    for before, after in zip(receipt.before, receipt.after, strict=True):
        if (before.prompt_tokens, before.limits) != (after.prompt_tokens, after.limits):
            yield transition(before, after)


def sheet_rows(receipt: Receipt, still_lost: Container[str], width: int) -> Iterator[Row]:
    """In the order of the proposal as it came, so that nothing moves when one is put back."""
    if not receipt.statements:
        yield Row("It takes no statement out, and changes none.", Tone.QUIET)
    for title, run in groupby(enumerate(receipt.ranked, 1), lambda pair: _section(pair[1])):
        own = list(run)
        yield divider(f"{title} · {len(own):,}", Tone.HEADING)
        for number, statement in own:
            if statement.is_lost:
                yield from _loss_rows(number, statement, statement.text not in still_lost, width)
            else:
                lead = (f"{_INDENT}{statement.fate:6}", Tone.QUIET)
                tail = ((" rule", Tone.ACCENT),) * statement.is_rule
                yield Row(statement.text, key=statement.text, lead=(lead,), tail=tail)


def _section(statement: Statement) -> str:
    if not statement.is_lost:
        return "Word for word"
    if statement.is_only_reworded:
        return "Said in other words"
    return "Rules lost" if statement.is_rule else "Other losses"


def _loss_rows(number: int, statement: Statement, is_back: bool, width: int) -> Iterator[Row]:
    tone = Tone.GOOD if is_back else Tone.QUIET if statement.is_only_reworded else Tone.BAD
    tail = ((" ✓ put back", Tone.GOOD),) * is_back
    lead = ((f"{number:<3} ", Tone.QUIET),)
    yield Row(statement.told, tone, key=statement.text, lead=lead, tail=tail)
    old, new = statement.text, statement.becomes * (statement.becomes != statement.text)
    labels = f"{_INDENT}was ", f"{_INDENT}now "
    if new and max(len(old), len(new)) <= _LONGEST_MARKED:
        mark = Tone.STRONG if statement.is_only_reworded else Tone.CHOSEN
        for label, text in zip(labels, marked(old, new), strict=True):
            yield from marked_rows(label, text, width, Tone.PLAIN, mark)
    else:
        yield labelled(labels[0], old, width=0)
        yield from [labelled(labels[1], new, width=0)] if new else ()
