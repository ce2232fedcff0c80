"""Reading a `[keys]` table, and refusing one that would leave a key with two meanings."""

from collections.abc import Iterator
from difflib import get_close_matches
from string import ascii_letters

from ..model.errors import UsageError
from .action import DIALOGS, TYPING, Scope, live_with
from .parsing import parse_key
from .registry import NAMED, REGISTRY, Rebound, keys_of
from .spelling import is_typed, written

_NO_KEY = ("", "none", "<disabled>", "disabled")
_MOST_KEYS = 8
#: What a key decides, and what answers a dialog, is for the person alone to say.
GUARDED = frozenset(
    row.name for scope, rows in REGISTRY.items() for row in rows if row.decides or scope in DIALOGS
)
#: The palette can't stand in for these.
_NEED_A_KEY = {"palette"} | {
    row.name for scope in (Scope.MOVING, Scope.PALETTE) for row in REGISTRY[scope]
}


def read_keys(table: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(table, dict):
        raise UsageError("keys must be a table.", 'Write [keys], then a line like undo = "z".')
    rebound: dict[str, tuple[str, ...]] = {}
    for spelling, value in table.items():
        if (name := _name(spelling, value)) in rebound:
            raise UsageError(f"keys.{name} is given twice.", "Put its keys in one list.")
        try:
            rebound[name] = _keys(name, value)
        except UsageError as error:
            raise UsageError(f"keys.{name}: {error.message}", error.hint) from None
    return rebound


def check_clashes(rebound: Rebound) -> None:
    for scope in Scope:
        owners: dict[str, str] = {}
        for name, key in _live(scope, rebound):
            if (other := owners.setdefault(key, name)) != name:
                moved, stays = (name, other) if name in rebound else (other, name)
                raise UsageError(
                    f"keys.{moved}: {written(key)} is also the key of {stays}, under “{scope}”.",
                    f'Choose another, or move that one too: {stays} = "{_free(stays, rebound)}".',
                )


def _name(spelling: str, value: object) -> str:
    name = spelling.strip().lower().replace("-", "_").replace(" ", "_")
    if name in NAMED:
        return name
    hint = "`sevenfold keys` lists the names."
    labels = {row.label.lower(): row.name for row in NAMED.values()} | {n: n for n in NAMED}
    if isinstance(value, dict):
        hint = f"A name holds on every screen, so it stands right under [keys]. {hint}"
    elif isinstance(value, str) and value in NAMED:
        hint = f'The name comes first: {value} = "{spelling[:20]}".'
    elif close := get_close_matches(name[:40], labels, 1):
        hint = f"Did you mean {labels[close[0]]}? {hint}"
    raise UsageError(f"keys: there is no action {spelling[:40]!r}.", hint)


def _keys(name: str, value: object) -> tuple[str, ...]:
    if value is False or (isinstance(value, str) and value.lower() in _NO_KEY):
        value = []
    elif isinstance(value, str) and "," in value.strip()[1:-1] and value[0] != "<":
        value = value.split(",")
    given = value if isinstance(value, list) else [value]
    if len(given) > _MOST_KEYS or not all(type(each) in (str, int) for each in given):
        hint = f'Write {name} = "z", or {name} = ["z", "f5"].'
        raise UsageError(f"it must be a key in quotes, or a list of at most {_MOST_KEYS}.", hint)
    keys = tuple(dict.fromkeys(parse_key(str(each)) for each in given))
    if not keys and name in _NEED_A_KEY:
        raise UsageError("it can't be left without a key.", "Give it one, or delete the line.")
    is_in_a_box = any(row.name == name for scope in TYPING for row in REGISTRY[scope])
    if is_in_a_box and (typed := next(filter(is_typed, keys), None)):
        hint = 'Choose a key that types nothing, like "ctrl+g" or "f2".'
        raise UsageError(f"it works in a text box, where {written(typed)} is typed.", hint)
    return keys


def _live(scope: Scope, rebound: Rebound) -> Iterator[tuple[str, str]]:
    for each in live_with(scope):
        for row in REGISTRY[each]:
            yield from ((row.name, key) for key in keys_of(each, row, rebound))


def _free(name: str, rebound: Rebound) -> str:
    """A key that is free wherever `name` is live."""
    homes = {scope for scope, rows in REGISTRY.items() if any(row.name == name for row in rows)}
    places = [scope for scope in Scope if not homes.isdisjoint(live_with(scope))]
    taken = {key for scope in places for _, key in _live(scope, rebound)}
    letters = (name[0], name[0].upper(), *ascii_letters) if TYPING.isdisjoint(homes) else ()
    return next((k for k in (*letters, *(f"f{n}" for n in range(2, 13))) if k not in taken), "f13")
