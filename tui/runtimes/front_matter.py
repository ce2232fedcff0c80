"""Front matter: read as its writer meant it, and edited without rewriting the rest."""

import json
import re
import reprlib

from ..model.patterns import lazy
from ..model.quick import dataclass
from ..model.text.lines import BOM, to_lf
from ..model.text.splice import in_style_of
from .files import UnreadableError
from .simple_yaml import simple_mapping

_END = r"(?:\r\n?+|\n)"
_HEADER = lazy(rf"\A{BOM}?---[ \t]*+{_END}((?:[^\r\n]*+{_END})*?)---[ \t]*+(?:{_END}|\Z)")
_KEY = r"(?<![^\r\n])([\w-]++)[ \t]*+:"
#: A key, with the rest of its line and the indented lines below it.
_FIELD = lazy(rf"{_KEY}([^\r\n]*+(?:{_END}++[ \t][^\r\n]*+)*+)")
_KEY_VALUE = lazy(r"^(\w[\w-]*+)[ \t]*+:[ \t]*(.+)$", re.MULTILINE)
_PLAIN_SCALAR = lazy(r"[^\W\d_][\w ,.;()/'—–，。、；…-]*[\w.)。…]")
_NOT_STRINGS = {"yes", "no", "true", "false", "on", "off", "null"}
_NOT_LABELS = {"name", "description", "node_type", "originSessionId", "modified", "legacy_id"}


@dataclass(frozen=True, slots=True)
class Fields:
    name: str = ""
    description: str = ""
    excess: str = ""
    """The limit that kept the header from being read as YAML, if any did."""


def split(text: str) -> tuple[str, str]:
    """The header between its fences, and the body."""
    found = _header(text)
    return (found[1], text[found.end() :]) if found else ("", text.removeprefix(BOM))


def key_values(header: str) -> dict[str, str]:
    return {key: value.strip() for key, value in _KEY_VALUE.findall(header)}


def fields_of(header: str) -> Fields:
    """In a header that is not valid YAML, each field is read by itself."""
    header, excess = to_lf(header), ""
    try:
        values = _yaml_values(header) or _one_by_one(header)
    except UnreadableError as error:
        values, excess = key_values(header), past_limit(error)
    return Fields(values.get("name", ""), values.get("description", ""), excess)


def past_limit(error: UnreadableError) -> str:
    return f"its front matter {error}, so is not read"


def labels(header: str) -> str:
    """The fields that a merge would otherwise lose, nested ones too, on one line."""
    fields = key_values(re.sub(r"(?m)^[ \t]++(?=\w[\w-]*+:)", "", header))
    return ", ".join(f"{key}: {value}" for key, value in fields.items() if key not in _NOT_LABELS)


def render(body: str, **fields: str) -> str:
    header = "".join(f"{key}: {_scalar(value)}\n" for key, value in fields.items())
    return f"---\n{header}---\n\n{body.rstrip()}\n"


def rewrite(text: str, body: str, **fields: str) -> str:
    """A new body and new values for the name or the description. The rest keeps its bytes."""
    found = _header(text)
    if found is None:
        mark = BOM if text.startswith(BOM) else ""
        return mark + in_style_of(text, render(body, **fields))
    header, old = found[1], fields_of(found[1])
    for key, value in fields.items():
        if getattr(old, key) == value:
            continue
        line = f"{key}: {_scalar(value)}"
        # Of two fields with one key, the last counts.
        if spans := [field.span() for field in _FIELD.finditer(header) if field[1] == key]:
            header = header[: spans[-1][0]] + line + header[spans[-1][1] :]
        else:
            header += in_style_of(text, f"{line}\n")
    return text[: found.start(1)] + header + in_style_of(text, f"---\n\n{body.rstrip()}\n")


def _header(text: str) -> re.Match[str] | None:
    """Prose between two rules is no header: a merge must not drop it as one."""
    found = _HEADER.match(text)
    return found if found and (not found[1].strip() or re.search(_KEY, found[1])) else None


def _yaml_values(header: str) -> dict[str, str]:
    """Each value on one line. Empty if the header is not a YAML mapping."""
    if not header:
        return {}
    if simple := simple_mapping(header):
        return {key: _one_line(value) for key, value in simple.items()}
    import yaml

    from . import bounded_yaml

    try:
        loaded = bounded_yaml.load(header)
        items = loaded.items() if isinstance(loaded, dict) else ()
        return {str(key): _one_line(value) for key, value in items}
    except (yaml.YAMLError, *bounded_yaml.CRASHES):
        return {}


def _one_by_one(header: str) -> dict[str, str]:
    fields = dict(_FIELD.findall(header))
    return {
        key: _yaml_values(f"{key}: {text.lstrip()}").get(key, " ".join(text.split()))
        for key in ("name", "description")
        if (text := fields.get(key))
    }


def _one_line(value: object) -> str:
    if isinstance(value, list):
        value = ", ".join(v if isinstance(v, str) else reprlib.repr(v) for v in value[:200])
    text = reprlib.repr(value) if isinstance(value, dict) else "" if value is None else str(value)
    # An escape can spell a surrogate, paired or not.
    return " ".join(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())


def _scalar(value: str) -> str:
    value = " ".join(value.split())
    if _PLAIN_SCALAR.fullmatch(value) and value.lower() not in _NOT_STRINGS:
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
