"""The key reference: as data for `sevenfold keys`, and as the page docs/keys.md."""

from collections.abc import Iterator
from typing import NamedTuple

from .action import Scope
from .parsing import NAMED_KEYS
from .registry import REGISTRY, Rebound, keys_of
from .remap import GUARDED
from .spelling import written

_PREFACE = """\
# Keys

`?` lists the keys that apply where you are, and `:` or `ctrl+p` finds any action by name.
`sevenfold keys` prints the tables below with your own keys, and takes `--json`.
`ctrl+c` quits. This page is the output of `sevenfold keys --markdown`.

## Remapping

Give an action one key or a list of keys, by its name, in your own `sevenfold.toml`
(see [settings](settings.md)). They replace its default keys on every screen that has the name.
The footer, the help and every message then name the first.

```toml
[keys]
undo = "z"
approve = ["Y", "ctrl+y"]
next_match = ["down", "ctrl+n"]
approve_all = []  # no key, so only the palette runs it
```

| Key | Spelling |
|---|---|
| A character | `y`, `Y` or `shift+y`, `?`, `1` |
| A named key | {named}, `f1` to `f20`; also `esc`, `return`, `PgUp` and the like |
| With ctrl or alt | `ctrl+y`, `Ctrl-Y`, `C-y`, `^y`, `<c-y>`; `alt+y`, `M-y`; `ctrl+shift+up` |

Sevenfold does not start, and names the file and the cause, if:

- a name or a key is unknown, or the key is one that terminals can't send;
- two actions that are live on one screen would share a key;
- an action that works in a text box is given a key that types a character;
- moving, the palette or one of the palette's own actions is left without a key;
- a project's `sevenfold.toml` rebinds an action marked † below. An agent can write that file,
  and could otherwise put `approve` on the key that you scroll with.

If your own file lies inside the project and rebinds such an action, all its keys are ignored.
In a text box, help and the palette open only on keys that type nothing, and `enter` always
submits a one-line box.
"""


class Line(NamedTuple):
    name: str
    scope: Scope
    keys: list[str]
    default_keys: list[str]
    label: str
    description: str
    guarded: bool
    """Whether only the user's own settings may rebind it."""


def reference(rebound: Rebound) -> Iterator[Line]:
    for scope, rows in REGISTRY.items():
        for row in rows:
            now, default = (list(map(written, keys_of(scope, row, r))) for r in (rebound, {}))
            guarded = row.name in GUARDED
            yield Line(row.name, scope, now, default, row.label, row.description, guarded)


def page() -> str:
    lines = [_PREFACE.format(named=", ".join(f"`{key}`" for key in NAMED_KEYS)).rstrip()]
    scope = None
    for line in reference({}):
        if line.scope is not scope:
            scope = line.scope
            lines += ["", f"## {scope}", "", "| Keys | Name | What it does |", "|---|---|---|"]
        keys = " ".join(f"`{key}`" for key in line.keys) or "none"
        lines.append(f"| {keys} | `{line.name}`{' †' * line.guarded} | {line.description} |")
    return "\n".join(lines)
