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


def keys_of(row: Row, rebound: Rebound) -> tuple[str, ...]:
    return rebound[row.name] if row.name in rebound else tuple(row.default.split(","))
