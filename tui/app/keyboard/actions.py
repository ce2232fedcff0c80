"""The registry's actions with the keys that they have now, for screens and messages."""

from dataclasses import replace

from textual.binding import Binding, BindingType

from ...keys.action import TYPING, Row
from ...keys.action import Scope as Scope
from ...keys.registry import NAMED, REGISTRY, Rebound, keys_of
from ...keys.spelling import ARROWS, is_typed, shown, written
from ...model.quick import dataclass

#: A key that opens a text box has priority, so that the keys typed after it go in the box.
_OPEN_A_BOX = ("search", "comment", "palette")
#: A process has one keyboard, so presenters can name a key without being handed the app.
_rebound: dict[str, tuple[str, ...]] = {}
_spell = shown


@dataclass(frozen=True)
class Action:
    id: str
    """The Textual action that it runs."""
    label: str
    description: str
    scope: Scope
    row: Row
    in_a_box: bool = False
    """Whether it has only those of its keys that type nothing."""

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def binding_id(self) -> str:
        return f"{self.scope.name}.{self.name}{'.box' * self.in_a_box}"

    @property
    def keys(self) -> str:
        """By Textual's names, with commas between."""
        return ",".join(self._keys(_rebound))

    @property
    def key(self) -> str:
        return next(map(_spell, self._keys(_rebound)), "")

    @property
    def all_keys(self) -> str:
        return ", ".join(map(_spell, self._keys(_rebound)))

    def bound_to(self, rebound: Rebound) -> str:
        """Textual has no binding without a key, so such a one gets a key that no keyboard has."""
        return ",".join(self._keys(rebound)) or f"no-key-for-{self.name}"

    def _keys(self, rebound: Rebound) -> list[str]:
        keys = keys_of(self.scope, self.row, rebound)
        return [key for key in keys if not (self.in_a_box and is_typed(key))]


ACTIONS = tuple(
    Action(row.runs or row.name, row.label, row.description, scope, row)
    for scope, rows in REGISTRY.items()
    for row in rows
)
_ANYWHERE = [each for each in ACTIONS if each.scope is Scope.ANYWHERE]
_IN_A_BOX = [replace(each, in_a_box=True) for each in _ANYWHERE]
_FOUND = {(each.scope, word): each for each in reversed(ACTIONS) for word in (each.name, each.id)}
BY_BINDING = {each.binding_id: each for each in (*ACTIONS, *_IN_A_BOX)}


def action(scope: Scope, name: str) -> Action:
    """By its name, or by the Textual action that it runs."""
    if found := _FOUND.get((scope, name)):
        return found
    return replace(_FOUND[Scope.ANYWHERE, name], in_a_box=scope in TYPING)


def key_of(name: str) -> str:
    """The key to name in a message. An action that has none is reached through the palette."""
    first = _rebound[name][:1] if name in _rebound else NAMED[name].default.split(",")[:1]
    return _spell(first[0]) if any(first) else f"{key_of('palette')} {name}"


def key_range(*names: str) -> str:
    """Several actions' keys as one word: `↑↓`, `1–6` or `j/k`."""
    keys = [key_of(name) for name in names]
    if all(key in ARROWS.values() for key in keys):
        return "".join(keys)
    is_run = len(keys) > 2 and "".join(keys) in "0123456789"
    return f"{keys[0]}–{keys[-1]}" if is_run else "/".join(keys)


class Legend(str):
    """Parts with ` · ` between them. Each starts with a key, which a frame picks out."""

    __slots__ = ()

    @classmethod
    def of(cls, *parts: str) -> "Legend":
        return cls(" · ".join(filter(None, parts)))

    def within(self, width: int) -> "Legend":
        """Where room is short, the last parts go."""
        shorter = self.rpartition(" · ")[0]
        return Legend(shorter).within(width) if shorter and len(self) > width else self


def legend(**doings: str) -> Legend:
    """For a frame: `legend(move="scroll", close="back")` is `↑↓ scroll · esc back`.

    `move` stands for up and down. An action whose words are empty is left out.
    """
    keys = (key_range("up", "down") if name == "move" else key_of(name) for name in doings)
    pairs = zip(keys, doings.values(), strict=True)
    return Legend.of(*(f"{key} {words}" for key, words in pairs if words))


def bindings(*scopes: Scope, priority: bool = False) -> list[BindingType]:
    """With the default keys. `rebind` gives Textual the person's own, by each binding's id."""
    own = [each for each in ACTIONS if each.scope in scopes]
    if Scope.MOVING not in scopes:
        own += _ANYWHERE if TYPING.isdisjoint(scopes) else _IN_A_BOX
    return [
        Binding(
            each.bound_to({}),
            each.id,
            each.label,
            show=False,
            priority=priority or each.name in _OPEN_A_BOX,
            id=each.binding_id,
        )
        for each in own
    ]


def spell_arrows(in_words: bool) -> None:
    """In ASCII the arrow keys would read `^v`, or pass for the keys `<` and `>`."""
    global _spell
    _spell = written if in_words else shown


def rebind(rebound: Rebound) -> dict[str, str]:
    """Take these keys from now on. Returns the keymap for Textual."""
    _rebound.clear()
    _rebound.update(rebound)
    return {key: each.bound_to(rebound) for key, each in BY_BINDING.items() if each.name in rebound}
