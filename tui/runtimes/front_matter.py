"""Front matter: read as each runtime reads it, and edited without rewriting the rest."""

import json
import re
import reprlib

from ..model.blocks import BOM
from ..model.splice import in_style_of

_HEADER = re.compile(rf"\A{BOM}?---[ \t]*\r?\n((?:.*?\n)??)---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_KEY_VALUE = re.compile(r"^(\w[\w-]*)[ \t]*:[ \t]*(.+)$", re.MULTILINE)
_PLAIN_SCALAR = re.compile(r"[^\W\d_][\w ,.;()/'—–，。、；…-]*[\w.)。…]")
_NOT_STRINGS = {"yes", "no", "true", "false", "on", "off", "null"}
_NOT_LABELS = {"name", "description", "node_type", "originSessionId", "modified", "legacy_id"}
LONGEST_YAML = 100_000


def split(text: str) -> tuple[str, str]:
    """The header between its fences, and the body."""
    found = _HEADER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text.removeprefix(BOM))


def key_values(header: str) -> dict[str, str]:
    return {key: value.strip() for key, value in _KEY_VALUE.findall(header)}


def yaml_values(header: str) -> dict[str, str] | None:
    """Each value on one line. None if the header is not a YAML mapping."""
    if not header or len(header) > LONGEST_YAML:
        return None
    import yaml

    try:
        loaded = yaml.safe_load(header)
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, KeyError, RecursionError):
        return None
    if not isinstance(loaded, dict):
        return None
    return {str(key): " ".join(_flat(value).split()) for key, value in loaded.items()}


def _flat(value: object) -> str:
    # Aliases can nest a few bytes into billions of items, so containers are cut short.
    if isinstance(value, list):
        return ", ".join(v if isinstance(v, str) else reprlib.repr(v) for v in value[:200])
    if isinstance(value, dict):
        return reprlib.repr(value)
    return "" if value is None else str(value)


def values(header: str) -> dict[str, str]:
    """YAML where it is valid, else `key: value` lines."""
    return yaml_values(header) or key_values(header)


def labels(header: str) -> str:
    """The fields that a merge would otherwise lose, nested ones too, on one line."""
    fields = key_values(re.sub(r"(?m)^[ \t]+(?=\w[\w-]*:)", "", header))
    return ", ".join(f"{key}: {value}" for key, value in fields.items() if key not in _NOT_LABELS)


def render(body: str, **fields: str) -> str:
    header = "".join(f"{key}: {_scalar(value)}\n" for key, value in fields.items())
    return f"---\n{header}---\n\n{body.rstrip()}\n"


def rewrite(text: str, body: str, **fields: str) -> str:
    """A new body and new values for some fields. Other fields keep their bytes."""
    found = _HEADER.match(text)
    if found is None:
        mark = BOM if text.startswith(BOM) else ""
        return mark + in_style_of(text, render(body, **fields))
    header, old = found[1], values(found[1])
    for key, value in fields.items():
        if old.get(key) == value:
            continue
        line = in_style_of(text, f"{key}: {_scalar(value)}\n")
        if lines := re.search(rf"^{key}[ \t]*:.*\n(?:(?:\r?\n)*[ \t].*\n)*", header, re.MULTILINE):
            header = header[: lines.start()] + line + header[lines.end() :]
        else:
            header += line
    return text[: found.start(1)] + header + in_style_of(text, f"---\n\n{body.rstrip()}\n")


def _scalar(value: str) -> str:
    value = " ".join(value.split())
    if _PLAIN_SCALAR.fullmatch(value) and value.lower() not in _NOT_STRINGS:
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
