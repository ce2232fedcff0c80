"""The timeline: its list, one operation in full, and a block's origins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from ...curate.history.origins import Origin
from ...curate.history.routines import in_reading_order, receipt_of
from ...curate.state import MemoryState
from ...model.history.alert import Alert, AlertKind
from ...model.history.operation import Author, Operation
from ...model.snapshot import Agent
from ...model.text.removals import Removal
from ...model.visible import counted
from ...timeline import Happening
from ..background.live import View
from ..keyboard.actions import key_of
from .joined import joined
from .lazy_rows import Lazy
from .panes.feed import action_width, agent_column, alert_row, operation_row
from .review.diffs import Diff, diffs_of
from .review.queue import at_rest
from .review.receipts import brief_rows
from .rows import Row, Tone, divider


@dataclass
class Account:
    """The rows of one happening, and what each key among them stands for."""

    rows: Sequence[Row] = ()
    parts: dict[str, Path | Removal] = field(default_factory=dict)

    def key_for(self, part: Path | Removal) -> str:
        self.parts[key := str(len(self.parts))] = part
        return key


def list_rows(
    view: View,
    alerts: Sequence[Alert],
    operations: Sequence[Operation],
    unseen: set[int],
    has_more: bool,
) -> list[Row]:
    names, width = agent_column(view), action_width(operations)
    rows = [replace(alert_row(alert, names), key=alert.subject) for alert in alerts]
    oldest = min(unseen, default=0)
    overwritten = {alert.overwritten for alert in alerts}
    for operation in operations:
        mark = " overwritten" * (operation.id in overwritten)
        row = operation_row(operation, names, mark, width=width)
        rows.append(replace(row, key=str(operation.id)))
        if operation.id == oldest and not (has_more and operation is operations[-1]):
            rows.append(divider(f"↑ {len(unseen):,} since you last looked"))
    return rows or [Row("No edits yet.", Tone.QUIET)]


def account_of(happening: Happening, alert: Alert | None) -> Account:
    account, summary = Account(), list(heading_rows(happening, alert))
    receipt = receipt_of(happening.operations, happening.edits, happening.state)
    if receipt and receipt.statements:
        summary += brief_rows(receipt, is_done=True, has_sheet=False)
    edits = in_reading_order(happening.operations, happening.edits, happening.state)
    parts = [summary, *(_file_rows(account, happening, diff) for diff in diffs_of(edits))]
    if happening.fleeting:
        fleeting = [_gone(gone.text, account.key_for(gone)) for _, gone in happening.fleeting]
        parts += [divider("written and taken back within it", Tone.HEADING)], fleeting
    if not happening.edits and not happening.fleeting:
        parts.append([Row("It changed no file.", Tone.QUIET)])
    account.rows = joined(*parts)
    return account


def empty_history(state: MemoryState) -> list[Row]:
    said = "Nothing has changed since Sevenfold first saw this memory."
    more = (
        "Each edit will be listed here, the agent's and your own, with its diff. "
        "Any of them can be undone, and whatever it removed can be restored."
    )
    return at_rest(state, said, more, [(key_of("leave"), "goes back to the panes")])


def origin_rows(origins: Sequence[Origin], agent: Agent) -> list[Row]:
    rows = [Row(origins[0].text, Tone.STRONG, is_verbatim=True)]
    for origin in origins:
        rows += [
            Row(),
            Row(origin.told(agent), key=str(origin.operation.id) if origin.operation else ""),
        ]
        rows += map(_gone, origin.replaced)
    return rows


def heading_rows(happening: Happening, alert: Alert | None) -> Iterator[Row]:
    first, last = happening.operations[0], happening.operations[-1]
    told, name = first.description, happening.state.agent.name
    who = f"you, on {name}" if told.author is Author.SEVENFOLD else f"an outside edit to {name}"
    who += f", from the {told.via}" * bool(told.via)
    which = f"#{first.id}" + f" to #{last.id}" * (first is not last)
    facts = f"{which} · {datetime.fromtimestamp(first.time):%a %Y-%m-%d %H:%M:%S} · {who}"
    files = counted(len({edit.path for edit in happening.edits}), "file")
    yield Row(f"{facts} · {files}" + " · undone" * first.undone, Tone.QUIET)
    if alert is None:
        yield Row(told.summary, Tone.STRONG, is_verbatim=True)
        return
    yield Row(f"{alert.message}.", Tone.BAD)
    restore, dismiss = key_of("restore"), key_of("dismiss_alert")
    if alert.overwritten:
        yield Row(
            f"{restore} applies it again, around the agent's other edits; {dismiss} lets it go."
        )
    elif alert.kind is AlertKind.DAMAGE:
        undo = key_of("undo")
        yield Row(f"{undo} brings back its last sound version, and the history keeps this one.")
    else:
        others = f"{key_of('open')} picks a part; {dismiss} accepts"
        yield Row(f"{restore} restores it all and keeps what is new; {others}.")


def _file_rows(account: Account, happening: Happening, diff: Diff) -> Sequence[Row]:
    edit = diff.edit
    gone = happening.state.snapshot.form_of(edit.path).removals(edit)
    header = diff.heading(happening.state)
    if gone or edit.after is None:
        header = replace(header, key=account.key_for(edit.path))
    starts = {removal.line: removal for removal in gone if edit.after is not None}
    keys, number = [], 0
    for line in diff.lines:
        if line[0] == "@":
            number = int(line[4:].partition(",")[0]) - (",0 +" not in line)
        else:
            number += line[0] != "+"
        keys.append(account.key_for(starts[number]) if line[0] == "-" and number in starts else "")
    keys, lines = keys[diff.first :], diff.rows
    records = [_gone(record.text, account.key_for(record)) for record in gone if not record.line]
    return joined(
        [header],
        Lazy(keys, lambda at: replace(lines[at], key=keys[at])),
        [divider("its entries that went", Tone.HEADING), *records] if records else [],
    )


def _gone(text: str, key: str = "") -> Row:
    return Row(text, Tone.REMOVED, key, (("- ", Tone.REMOVED),), is_verbatim=True)
