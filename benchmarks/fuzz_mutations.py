"""Ways to damage a file: by its bytes, by its line ends and encoding, and by its JSON values."""

import json
from random import Random
from typing import Any

#: What the parsers look for. The growth probe also repeats these.
TOKENS = (
    *"\n\r\t #-*_`~|:[](){}<>@&!\\/\"',.?=a1记。\0\x1b\x85\u2028\u200d\ufeff😀",
    *("\r\n", "\n\n", "- ", "1. ", "  ", "> ", ": ", "---\n", "```\n", "<!--", "-->", "[[", "]]"),
    *("](", "a.md", "../", "@a", "http://", "name: ", "&a ", "*a", "<<: ", "!!", "? ", "\n## "),
    *("never ", "correction: ", "rules", "2026-13-45", "\\ud800", "\\u0000", "0x", "1e999", "1:"),
)
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030", "big5", "cp932", "cp1252")
_VALUES = (
    *(None, True, 0, -1, 0.5, 10**30, -(10**400), 1e308, float("inf"), float("nan")),
    *("", " ", "\0", "\ud800", "..", "/", "~", "a" * 5000, "../../../x.md", "²", "0001-01-01"),
    *([], {}, [[]], [None], [{}], {"": {}}),
)


def mutate(data: bytes, random: Random) -> bytes:
    for _ in range(random.choice((1, 1, 2, 4))):
        is_json = data[:1] in (b"{", b"[") and random.random() < 0.8
        data = _by_value(data, random) if is_json else _by_bytes(data, random)
    return data


def _by_bytes(data: bytes, random: Random) -> bytes:
    at = random.randint(0, len(data))
    stop = at + random.choice((1, 4, 30, 200))
    match random.randrange(12):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + random.randbytes(random.randint(1, 3)) + data[at:]
        case 2:
            return data[:at] + data[stop:]
        case 3:
            return data[:stop] + data[at:]
        case 4:
            return data.replace(b"\n", random.choice((b"\r", b"\r\n")), random.choice((-1, 3)))
        case 5:
            return data.decode(errors="replace").encode(random.choice(_ENCODINGS), "replace")
        case 6 | 7:
            at = data.rfind(b"\n", 0, at) + 1
    unit = "".join(random.choices(TOKENS, k=random.randint(1, 3))).encode()
    return data[:at] + unit * random.choice((1, 1, 1, 3, 150)) + data[at:]


def _by_value(data: bytes, random: Random) -> bytes:
    """Swaps one value of a JSON file, or of one line of a JSON Lines file."""
    parts = data.split(b"\n") if b"}\n{" in data else [data]
    number = random.randrange(len(parts))
    try:
        parts[number] = json.dumps(swapped(json.loads(parts[number]), random)).encode()
    except (ValueError, RecursionError):
        return _by_bytes(data, random)
    return b"\n".join(parts)


def swapped(value: Any, random: Random) -> Any:
    """A copy in which one value, at any depth, is damaged, missing or of another type."""
    root = [json.loads(json.dumps(value))]
    holder, key = random.choice(list(_slots(root)))
    if isinstance(old := holder[key], str) and random.random() < 0.4:
        holder[key] = _by_bytes(old.encode(errors="replace"), random).decode(errors="replace")
    elif holder is not root and random.random() < 0.1:
        del holder[key]
    else:
        holder[key] = random.choice(_VALUES)
    return root[0]


def _slots(holder: Any) -> Any:
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])
