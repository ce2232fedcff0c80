"""The registry's actions with the keys that they have now, for screens and messages."""

from dataclasses import dataclass

from textual.binding import Binding, BindingType

from ..keys.action import Row, Scope
from ..keys.registry import NAMED, REGISTRY, Rebound, keys_of
from ..keys.spelling import ARROWS, shown

__all__ = ["ACTIONS", "Action", "Scope", "action", "bindings", "key_of", "key_range", "legend"]
__all__ += ["rebind"]

#: A key that opens a text box has priority, so that the keys typed after it go in the box.
_OPEN_A_BOX = ("search", "comment", "palette")
#: A process has one keyboard, so presenters can name a key without being handed the app.
_rebound: dict[str, tuple[str, ...]] = {}


@dataclass(frozen=True, slots=True)
class Action:
    id: str
    """The Textual action that it runs."""
    label: str
    description: str
    scope: Scope
    row: Row

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def binding_id(self) -> str:
        return f"{self.scope.name}.{self.name}"

    @property
    def keys(self) -> str:
        return ",".join(keys_of(self.row, _rebound))

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def all_keys(self) -> str:
        return " ".join(map(shown, keys_of(self.row, _rebound)))


ACTIONS = tuple(
    Action(row.runs or row.name, row.label, row.description, scope, row)
    for scope, rows in REGISTRY.items()
    for row in rows
)
_FOUND = {(a.scope, word): a for a in reversed(ACTIONS) for word in (a.name, a.id)}


def action(scope: Scope, name: str) -> Action:
    """By its name, or by the Textual action that it runs."""
    return _FOUND.get((scope, name)) or _FOUND[Scope.ANYWHERE, name]


def key_of(name: str) -> str:
    """The key to name in a message. An action that has none is reached through the palette."""
    keys = keys_of(NAMED[name], _rebound)
    return shown(keys[0]) if keys else f"{key_of('palette')} {name}"


def key_range(*names: str) -> str:
    """Several actions' keys as one word: `↑↓`, `1–6` or `j/k`."""
    keys = [key_of(name) for name in names]
    if all(key in ARROWS.values() for key in keys):
        return "".join(keys)
    is_run = len(keys) > 2 and "".join(keys) in "0123456789"
    return f"{keys[0]}–{keys[-1]}" if is_run else "/".join(keys)


def legend(**doings: str) -> str:
    """For a frame: `legend(move="scroll", close="back")` is `↑↓ scroll · esc back`.

    `move` stands for up and down. An action whose words are empty is left out.
    """
    return " · ".join(
        f"{key_range('up', 'down') if name == 'move' else key_of(name)} {words}"
        for name, words in doings.items()
        if words
    )


def bindings(*scopes: Scope, priority: bool = False) -> list[BindingType]:
    """With the default keys. `rebind` gives Textual the person's own, by each binding's id."""
    own = [found for found in ACTIONS if found.scope in scopes]
    if Scope.MOVING not in scopes:
        own += (found for found in ACTIONS if found.scope is Scope.ANYWHERE)
    return [
        Binding(
            each.row.default,
            each.id,
            each.label,
            show=False,
            priority=priority or each.name in _OPEN_A_BOX,
            id=each.binding_id,
        )
        for each in own
    ]


def rebind(rebound: Rebound) -> dict[str, str]:
    """Take these keys from now on. Returns the keymap for Textual, which can't unbind."""
    _rebound.clear()
    _rebound.update(rebound)
    return {a.binding_id: a.keys or f"no-key-{a.name}" for a in ACTIONS if a.name in rebound}
