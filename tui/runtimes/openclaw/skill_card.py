"""What OpenClaw makes of one SKILL.md."""

import json
import re
from dataclasses import field
from typing import Any

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.lines import BOM
from .. import front_matter
from ..files import File, UnreadableError, dig, json_or_none
from ..simple_yaml import simple_mapping
from .config_file import parse_json5
from .units import SPACE, from_units

_HEADER = lazy(r"\A---[^\S\n]*+\n(?:(.*?)\n)??---[^\S\n]*+(?:\n|\Z)", re.DOTALL)
_PROSE_FIELD = lazy(r"^(description|summary|read_when):[ \t]*+(?![|>])(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Card:
    name: str
    description: str = ""
    body: str = ""
    is_manual: bool = False
    """Only a person can call it."""
    gates: dict[str, Any] = field(default_factory=dict)
    flaw: str = ""


def read_card(file: File) -> Card:
    text, folder = file.lf_text.removeprefix(BOM), file.path.parent.name
    found = _HEADER.match(text)
    try:
        values = _values(found[1] or "") if found else {}
    except UnreadableError as error:
        return Card(folder, flaw=front_matter.past_limit(error))
    if values is None:
        return Card(folder, flaw="its front matter is not valid YAML")
    if not (description := _text(values.get("description"))):
        return Card(folder, flaw="its front matter has no description")
    is_manual = _text(values.get("disable-model-invocation")).lower() in ("true", "yes", "on", "1")
    body = text[found.end() if found else 0 :].strip("\n")
    name = _text(values.get("name")) or folder
    return Card(name, description, body, is_manual, _gates(values.get("metadata")))


def _values(header: str) -> dict[Any, Any] | None:
    """Prose that YAML trips over, as at a colon, is taken as it stands."""
    if simple := simple_mapping(header):
        return simple
    import yaml

    from .. import bounded_yaml

    for source in (header, _PROSE_FIELD.sub(_quoted, header)):
        try:
            values = bounded_yaml.load(source)
        except (yaml.YAMLError, *bounded_yaml.CRASHES):
            continue
        return values if isinstance(values, dict) else None if header else {}
    return None


def _quoted(found: re.Match[str]) -> str:
    value = found[2].strip()
    is_quoted = value[:1] in ("'", '"') and value[-1] == value[0]
    return f"{found[1]}: {json.dumps(value[1:-1] if is_quoted else value, ensure_ascii=False)}"


def _text(value: object) -> str:
    if isinstance(value, list | dict | bool):
        try:
            value = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
        except (TypeError, ValueError):
            return ""
    return "" if value is None else from_units(str(value)).strip(SPACE)


def _gates(metadata: object) -> dict[str, Any]:
    if isinstance(metadata, str):
        try:
            metadata = json_or_none(metadata) or parse_json5(metadata)
        except ValueError:
            return {}
    return dig(metadata, "openclaw", expect=dict) or dig(metadata, "clawdbot", expect=dict) or {}
