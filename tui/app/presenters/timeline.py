"""The timeline: its list, one operation in full, and a block's origins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from ...curate.history.origins import Origin
from ...curate.history.routines import in_reading_order, receipt_of
from ...model.change import Edit
from ...model.history.alert import Alert, AlertKind
from ...model.history.operation import Author, Operation
from ...model.snapshot import Agent
from ...model.text.diff import diff_lines
from ...model.text.removals import Removal
from ...model.visible import counted
from ...timeline import Happening
from ..live import View
from .feed import agent_column, alert_row, operation_row
from .proposals import DIFF_TONES, file_divider
from .receipts import brief_rows
from .rows import Row, Tone, divider

_MOST_ROWS = 20_000


@dataclass
class Account:
    """The rows of one happening, and what each key among them stands for."""

    rows: list[Row] = field(default_factory=list)
    parts: dict[str, Path | Removal] = field(default_factory=dict)

    def offer(self, row: Row, part: Path | Removal) -> Row:
        self.parts[key := str(len(self.parts))] = part
        return replace(row, key=key)


def list_rows(
    view: View,
    alerts: Sequence[Alert],
    operations: Sequence[Operation],
    unseen: set[int],
    has_more: bool,
) -> list[Row]:
    names = agent_column(view)
    rows = [replace(alert_row(alert, names), key=alert.subject) for alert in alerts]
    oldest = min(unseen, default=0)
    overwritten = {alert.overwritten for alert in alerts}
    for operation in operations:
        row = operation_row(operation, names, " overwritten" * (operation.id in overwritten))
        rows.append(replace(row, key=str(operation.id)))
        if operation.id == oldest and not (has_more and operation is operations[-1]):
            rows.append(divider(f"↑ {len(unseen):,} since you last looked"))
    return rows


def account_of(happening: Happening, alert: Alert | None) -> Account:
    account = Account(list(_heading(happening, alert)))
    receipt = receipt_of(happening.operations, happening.edits, happening.state)
    if receipt and receipt.statements:
        account.rows += brief_rows(receipt, is_done=True)
    edits = in_reading_order(happening.operations, happening.edits, happening.state)
    rows = (row for edit in edits for row in _file_rows(account, happening, edit))
    account.rows += islice(rows, _MOST_ROWS)
    if next(rows, None):
        account.rows.append(Row("`sevenfold log` with its number prints the rest.", Tone.WARNING))
    if happening.fleeting:
        account.rows.append(divider("written and taken back within it", Tone.HEADING))
        account.rows += [account.offer(_gone(gone.text), gone) for _, gone in happening.fleeting]
    if not happening.edits and not happening.fleeting:
        account.rows.append(Row("It changed no file.", Tone.QUIET))
    return account


def origin_rows(origins: Sequence[Origin], agent: Agent) -> list[Row]:
    rows = [Row(origins[0].text, Tone.STRONG)]
    for origin in origins:
        rows += [
            Row(),
            Row(origin.told(agent), key=str(origin.operation.id) if origin.operation else ""),
        ]
        rows += map(_gone, origin.replaced)
    return rows


def _heading(happening: Happening, alert: Alert | None) -> Iterator[Row]:
    first, last = happening.operations[0], happening.operations[-1]
    told, name = first.description, happening.state.agent.name
    who = f"you, on {name}" if told.author is Author.SEVENFOLD else f"an outside edit to {name}"
    who += f", from the {told.via}" * bool(told.via)
    which = f"#{first.id}" + f" to #{last.id}" * (first is not last)
    facts = f"{which} · {datetime.fromtimestamp(first.time):%a %Y-%m-%d %H:%M:%S} · {who}"
    files = counted(len({edit.path for edit in happening.edits}), "file")
    yield Row(f"{facts} · {files}" + " · undone" * first.undone, Tone.QUIET)
    if alert is None:
        yield Row(told.summary, Tone.STRONG)
        return
    yield Row(f"{alert.message}.", Tone.BAD)
    if alert.overwritten:
        yield Row("r applies it again, around the agent's other edits; d lets it go.")
    elif alert.kind is AlertKind.DAMAGE:
        yield Row("u brings back its last sound version, and the history keeps this one.")
    else:
        yield Row("r restores it all and keeps what is new; enter picks a part; d accepts.")


def _file_rows(account: Account, happening: Happening, edit: Edit) -> Iterator[Row]:
    gone = happening.state.snapshot.form_of(edit.path).removals(edit)
    header = file_divider(edit, happening.state)
    yield account.offer(header, edit.path) if gone or edit.after is None else header
    starts = {removal.line: removal for removal in gone if edit.after is not None}
    number = 0
    for position, line in enumerate(diff_lines(edit)):
        if line[0] == "@":
            number = int(line[4:].partition(",")[0]) - (",0 +" not in line)
            yield from [Row("  ⋯", Tone.FRAME)] * bool(position)
            continue
        number += line[0] != "+"
        row = Row(line[1:], DIFF_TONES[line[0]], lead=((line[0] + " ", DIFF_TONES[line[0]]),))
        yield account.offer(row, starts[number]) if line[0] == "-" and number in starts else row
    if records := [removal for removal in gone if not removal.line]:
        yield divider("its entries that went", Tone.HEADING)
        yield from (account.offer(_gone(record.text), record) for record in records)


def _gone(text: str) -> Row:
    return Row(text, Tone.BAD, lead=(("- ", Tone.BAD),))
