"""Front matter as the client reads it: fences found loosely, then YAML 1.2 with one repair."""

import json
import re
from typing import Any

from ...model.blocks import BOM
from ...model.patterns import lazy
from ...model.quick import dataclass
from ..files import File, UnreadableError
from ..front_matter import past_limit
from ..simple_yaml import simple_mapping
from .strings import SPACE, trim

#: What a field can hold. A mapping is of no use to any field read here, so it counts as absent.
Value = str | bool | float | list[str] | None

_OPENING = lazy(f"{BOM}?---[{SPACE}]*\n")
_FIELD = lazy(r"([a-zA-Z_-]+):\s++([^\u2028\u2029]+)")
_NEEDS_QUOTES = lazy(r"[{}\[\]*&#!|>%@`]|: ")
_MIGHT_BE_SYNTAX = lazy(r"""^[&"'!|>#]|[ \t]#|^\[.*[^\]]$""")
_NUMBER = lazy(r"[-+]?(?:\.[0-9]+|[0-9]++(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_WORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# PyYAML refuses these or ends a line at them, so they pass through it as private characters.
_AWKWARD = lazy("[\x01-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_SPACING_TABS = lazy(r"(?m)^([\w-]+:)[ \t]+|(?<![ \t])[ \t]++(?=\r?$)")
_DISGUISED = lazy("[\U000f0000-\U000fffff]")
_DISGUISE = 0xF0000


@dataclass(frozen=True)
class Header:
    fields: dict[str, Value]
    body: str
    is_broken: bool = False
    excess: str = ""
    """The limit of ours that kept it from being read, if any did."""

    def string(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    def text(self, name: str) -> str:
        """Any value, as JavaScript would print it."""
        match value := self.fields.get(name):
            case bool():
                return str(value).lower()
            case float():
                return repr(value).removesuffix(".0")
            case list():
                return ",".join(value)
        return value or ""

    def strings(self, name: str) -> list[str]:
        value = self.fields.get(name)
        return value if isinstance(value, list) else [value] if isinstance(value, str) else []

    def is_on(self, name: str) -> bool:
        return trim(self.text(name)).lower() in ("true", "yes", "on", "1")

    @property
    def is_conditional(self) -> bool:
        """Whether `paths` names some files, and not simply all."""
        parts = (part for text in self.strings("paths") for part in text.split(","))
        return any(trim(part).removesuffix("/**") not in ("", "**") for part in parts)


def split(text: str) -> tuple[str, str]:
    """The header and the body. Any three dashes close the header, even inside a line."""
    opening = _OPENING.match(text)
    end = text.find("---", opening.end()) if opening else -1
    if opening is None or end < 0:
        return "", text
    return text[opening.end() : end], text[end + 3 :].lstrip(SPACE)


def read_header(file: File) -> Header:
    source, body = split(file.text)
    try:
        fields = _fields(source) if source else {}
        if fields is None:
            fields = _fields(_repaired(source))
    except UnreadableError as error:
        return Header({}, body, is_broken=True, excess=past_limit(error))
    return Header(fields or {}, body, is_broken=fields is None)


def _repaired(source: str) -> str:
    """Quote the values that YAML would take for syntax. With CRLF, only if none is in doubt."""
    lines = []
    for line in source.split("\n"):
        field = _FIELD.fullmatch(line.removesuffix("\r"))
        if field and _NEEDS_QUOTES.search(value := field[2]):
            is_quoted = value[0] in "'\"" and value[-1] == value[0]
            is_list = value[0] == "[" and _fields(line) is not None
            if not is_quoted and not is_list:
                if line.endswith("\r") and _MIGHT_BE_SYNTAX.search(value):
                    return source
                line = f"{field[1]}: {json.dumps(value, ensure_ascii=False)}"
        lines.append(line)
    return "\n".join(lines)


def _fields(source: str) -> dict[str, Value] | None:
    """None if it is not YAML. Only nodes are built, so that tags and aliases can do no harm."""
    simple = simple_mapping(source) or {}
    if simple and all(isinstance(value, str | bool | dict | None) for value in simple.values()):
        return {key: None if isinstance(value, dict) else value for key, value in simple.items()}
    import yaml

    from .. import bounded_yaml

    if "\t" in source:
        if re.search(r"(?m)^\t++\S", source):
            return None
        source = _SPACING_TABS.sub(r"\1 ", source)
    disguised = _AWKWARD.sub(lambda found: chr(_DISGUISE + ord(found[0])), source)
    try:
        root = bounded_yaml.compose(disguised)
    except (yaml.YAMLError, *bounded_yaml.CRASHES):
        return None
    if not isinstance(root, yaml.MappingNode):
        return {}
    return {key.value: _value(node) for key, node in root.value if key.id == "scalar"}


def _value(node: Any) -> Value:
    if node.id == "sequence":
        return [item for child in node.value if isinstance(item := _scalar(child), str)]
    return _scalar(node)


def _scalar(node: Any) -> Value:
    if node.id != "scalar":
        return None
    text = _DISGUISED.sub(lambda found: chr(ord(found[0]) - _DISGUISE), node.value)
    if node.style:
        # An escape can spell a surrogate, paired or not.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return float(text) if _NUMBER.fullmatch(text) else _WORDS.get(text, text)
