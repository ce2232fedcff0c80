"""The front matter of a skill or a knowledge entry, read as strictly as the kernel reads it."""

import re
from collections.abc import Callable
from functools import lru_cache

from ...model.blocks import BOM
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.visible import excerpt
from .. import front_matter
from ..files import File, UnreadableError
from ..simple_yaml import simple_mapping
from .limits import Release
from .text import NOT_UTF8, STOPS_START, encodable, is_decodable

_HEADER = lazy(r"---(?>\s*\n)(.*?\n)---\s*\n", re.DOTALL)
# As in the kernel, a key with no value takes the whole of the next line.
_FIELD = lazy(r"^(\w[\w-]*+)\s*+:\s*(.+)$", re.MULTILINE)
HALF_A_CHARACTER = f"its front matter spells half a character, {STOPS_START}"


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    description: str
    body: str
    labels: str
    flaw: str = ""
    """Why the kernel leaves it out."""
    breaks_catalog: bool = False
    """The kernel does not expect this flaw, and gives up on the whole catalog."""


class _FlawError(Exception):
    def __init__(self, cause: str, breaks_catalog: bool = False) -> None:
        self.cause, self.breaks_catalog = cause, breaks_catalog


def read_card(file: File, release: Release) -> Card:
    return file.derive(_yaml_card if release.reads_yaml else _line_card)


def _line_card(file: File) -> Card:
    return _card(file, lambda header: {key: text.strip() for key, text in _FIELD.findall(header)})


def _yaml_card(file: File) -> Card:
    return _card(file, _yaml_fields)


def _card(file: File, read_fields: Callable[[str], dict[str, str]]) -> Card:
    loose_header, body = front_matter.split(file.meant.lf_text)
    body, labels = body.strip("\n"), front_matter.labels(loose_header)
    try:
        fields = read_fields(_header(file))
        for key in ("name", "description"):
            if not fields.get(key):
                raise _FlawError(f"its front matter has no {key}")
        name, description = fields["name"], fields["description"]
        if encodable(name + description) != name + description:
            raise _FlawError(HALF_A_CHARACTER)
    except _FlawError as flaw:
        meant = front_matter.fields_of(loose_header)
        return Card(meant.name, meant.description, body, labels, flaw.cause, flaw.breaks_catalog)
    return Card(name, description, body, labels)


def _header(file: File) -> str:
    text = file.lf_text
    if not is_decodable(file):
        raise _FlawError(NOT_UTF8, breaks_catalog=True)
    if found := _HEADER.match(text):
        return found[1]
    if text.startswith(BOM):
        raise _FlawError("a byte-order mark comes before its front matter")
    if text.partition("\n")[0].rstrip() != "---":
        raise _FlawError("front matter must open at its very first byte")
    raise _FlawError("its front matter must close with a --- line that ends in a newline")


@lru_cache(maxsize=256)  # Every agent has its own copy of the same built-in skills.
def _yaml_fields(header: str) -> dict[str, str]:
    if simple := simple_mapping(header):
        return {key: _one_line(value) for key, value in simple.items()}
    import yaml

    from .. import bounded_yaml

    try:
        loaded = bounded_yaml.load(header) or {}
        if not isinstance(loaded, dict):
            raise _FlawError("its front matter is not a list of fields")
        return {str(key): _one_line(value) for key, value in loaded.items()}
    except UnreadableError as error:
        raise _FlawError(front_matter.past_limit(error)) from error
    except yaml.YAMLError as error:
        problem = str(getattr(error, "problem", None) or getattr(error, "reason", "unreadable"))
        if problem.startswith("mapping values"):
            problem = "a value that holds “: ” needs quotes"
        raise _FlawError(f"its front matter is not valid YAML ({excerpt(problem)})") from error
    except ValueError as error:
        cause = f"its front matter has an impossible value ({excerpt(str(error))})"
        raise _FlawError(cause, breaks_catalog=True) from error
    except bounded_yaml.CRASHES as error:
        raise _FlawError(f"its front matter crashes the YAML reader, {STOPS_START}") from error


def _one_line(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
