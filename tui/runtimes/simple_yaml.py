"""The YAML that nearly all front matter is, read without PyYAML, which is 50 times slower."""

from datetime import date, datetime
from typing import Any

from ..model.patterns import lazy
from . import ceilings

_LINE = lazy(r"( *)([A-Za-z][A-Za-z0-9_-]{0,80}):(?: +(.*))?")
_QUOTED = lazy(r""""([^"\\]*)"|'([^']*)'""")
_NUMBER = lazy(r"0|[1-9][0-9]{0,14}")
_ID = lazy(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TIME = lazy(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-2][0-9]:[0-9]{2}:[0-9]{2}(?:\.[0-9]{3})?Z)?")
_NOT_STRINGS = {"yes", "no", "true", "false", "on", "off", "null"}
_MOST_CHARACTERS = ceilings.YAML_CHARACTERS // 10


def simple_mapping(source: str) -> dict[str, Any] | None:
    """What PyYAML makes of one-line fields, at most two deep. None for anything else."""
    if len(source) > _MOST_CHARACTERS:
        return None
    fields: dict[str, Any] = {}
    holder, depth = "", 0
    for line in filter(None, source.split("\n")):
        if not line.isprintable() or not (found := _LINE.fullmatch(line.rstrip(" "))):
            return None
        indent, key = len(found[1]), found[2]
        if key.lower() in _NOT_STRINGS:
            return None
        try:
            value = _scalar(found[3]) if found[3] else None
        except ValueError:
            return None
        if not indent:
            fields[key], holder, depth = value, key if value is None else "", 0
        elif holder and depth in (0, indent):
            if not depth:
                fields[holder], depth = {}, indent
            fields[holder][key] = value
        else:
            return None
    return fields or None


def _scalar(text: str) -> object:
    """Raises ValueError if it takes PyYAML to tell."""
    if text in ("true", "false"):
        return text == "true"
    if text[0].isalpha():
        has_syntax = ": " in text or " #" in text or text.endswith(":")
        if not has_syntax and text.lower() not in _NOT_STRINGS:
            return text
    elif _QUOTED.fullmatch(text):
        return text[1:-1]
    elif _NUMBER.fullmatch(text):
        return int(text)
    elif _ID.fullmatch(text):
        return text
    elif (time := _TIME.fullmatch(text)) and "T24" not in text:
        return (datetime if time[1] else date).fromisoformat(text)
    raise ValueError(text)
