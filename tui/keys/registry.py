"""Every action, defined once. Bindings, footer, help, palette and key reference come from here."""

from collections.abc import Mapping

from . import dialogs, queues, screens
from .action import Row, Scope

#: By name, the keys of the actions that the person has rebound.
Rebound = Mapping[str, tuple[str, ...]]

_TABLES = screens.TABLE | queues.TABLE | dialogs.TABLE
REGISTRY: dict[Scope, tuple[Row, ...]] = {scope: _TABLES[scope] for scope in Scope}
#: Each name's first row. All the rows of a name have the same first key.
NAMED: dict[str, Row] = {row.name: row for rows in reversed(REGISTRY.values()) for row in rows}


def keys_of(scope: Scope, row: Row, rebound: Rebound) -> tuple[str, ...]:
    if row.name not in rebound:
        return _defaults(row)
    # `leave` has esc everywhere but in the history, where `back` has it. So it stays if rebound.
    alike = (each for rows in REGISTRY.values() for each in rows if each.name == row.name)
    others = (each for each in REGISTRY[scope] if each.name not in rebound)
    ceded = {k for each in alike for k in _defaults(each)} & {
        key for each in others for key in _defaults(each)
    }
    first, rest = rebound[row.name][:1], rebound[row.name][1:]
    return (*first, *(key for key in rest if key not in ceded))


def _defaults(row: Row) -> tuple[str, ...]:
    return tuple(row.default.split(",")) if row.default else ()
