"""From a key as a person spells it to Textual's name for it."""

import re
from difflib import get_close_matches

from ..model.errors import UsageError
from .spelling import ARROWS, PUNCTUATION

NAMED_KEYS = (
    *("enter", "space", "tab", "escape", "backspace", "delete", "insert"),
    *("home", "end", "pageup", "pagedown", *ARROWS),
)
_FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 21))
_ALIASES = {
    **{name.replace("_", ""): name for name in PUNCTUATION.values()},
    **{name: name for name in (*NAMED_KEYS, *_FUNCTION_KEYS)},
    **{alias: name for name in ARROWS for alias in (f"arrow{name}", f"{name}arrow", ARROWS[name])},
    "return": "enter", "ret": "enter", "cr": "enter", "esc": "escape", "spacebar": "space",
    "spc": "space", "bs": "backspace", "del": "delete", "ins": "insert", "pgup": "pageup",
    "pgdn": "pagedown", "pgdown": "pagedown", "period": "full_stop", "dot": "full_stop",
    "dash": "minus", "hyphen": "minus", "equals": "equals_sign", "pipe": "vertical_line",
    "backtick": "grave_accent", "backtab": "shift+tab",
}  # fmt: skip
_MODIFIERS = {
    "control": "ctrl", "ctrl": "ctrl", "ctl": "ctrl", "c": "ctrl", "^": "ctrl",
    "option": "alt", "meta": "alt", "alt": "alt", "opt": "alt", "m": "alt", "a": "alt",
    "shift": "shift", "s": "shift",
}  # fmt: skip
_HELD = re.compile(r"(?:(\^)|([a-z]+)(?: *[-+] *| +))(?=.)", re.IGNORECASE)
#: What a terminal sends for the first can't be told from the second.
_SENT_AS = {
    "ctrl+h": "backspace", "ctrl+i": "tab", "ctrl+m": "enter",
    "alt+b": "ctrl+left", "alt+f": "ctrl+right",
}  # fmt: skip
_QUITTING = ("ctrl+c", "ctrl+q")
_UNMODIFIED = ("enter", "space", "tab", "escape", "backspace")
_EXAMPLES = 'Write a key like "y", "Y", "?", "enter", "f5", "ctrl+y" or "alt+y".'


def parse_key(spelling: str) -> str:
    """`Ctrl-Y`, `^y`, `C-y` and `<c-y>` are all `ctrl+y`."""
    rest = spelling.strip() or ("space" if spelling else "")
    if len(rest) > 2 and rest[0] + rest[-1] == "<>":
        rest = rest[1:-1]
    held = set()
    while (found := _HELD.match(rest)) and (name := (found[1] or found[2]).lower()) in _MODIFIERS:
        held.add(_MODIFIERS[name])
        rest = rest[found.end() :]
    key = _combined(held, _bare(rest, spelling), spelling)
    if key in _QUITTING:
        raise UsageError(f"{key} always quits.", "Choose another key.")
    if key in _SENT_AS:
        hint = f'Write "{_SENT_AS[key]}", or choose another key.'
        raise UsageError(f"terminals send {key} as {_SENT_AS[key]}.", hint)
    return key


def _bare(text: str, spelling: str) -> str:
    if len(text) == 1 and (text.isalnum() or text in PUNCTUATION):
        return PUNCTUATION.get(text, text)
    if (word := re.sub("[-_ ]", "", text.lower())) in _ALIASES:
        return _ALIASES[word]
    close = get_close_matches(word, _ALIASES, 1, 0.7)
    hint = f'Did you mean "{_ALIASES[close[0]]}"?' if close else _EXAMPLES
    raise UsageError(f"{spelling[:40]!r} is no key.", hint)


def _combined(held: set[str], key: str, spelling: str) -> str:
    is_letter = len(key) == 1 and key.isascii() and key.isalpha()
    if held == {"shift"} and is_letter:
        return key.upper()
    takes_modifiers = key in (*NAMED_KEYS, *_FUNCTION_KEYS) and key not in _UNMODIFIED
    is_sent = takes_modifiers or (is_letter and held in ({"ctrl"}, {"alt"}, {"alt", "shift"}))
    if held and not is_sent and (held, key) != ({"shift"}, "tab"):
        hint = "ctrl and alt go with a letter, an arrow or a function key. For shift+1, write !."
        raise UsageError(f"most terminals can't send {spelling[:40]!r}.", hint)
    return "+".join([*sorted(held), key.lower()]) if held else key
