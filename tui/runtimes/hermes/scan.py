"""Hermes's threat scan, which puts a marker in the prompt in place of what it distrusts.

Its patterns change with each release, so they are taken from the installed source.
"""

import ast
import re
import unicodedata
from dataclasses import field

from ...model.patterns import lazy
from ...model.quick import dataclass
from ..files import File
from ..reading import Reading
from .install import Install

_SCANNED_CHARACTERS = 65_536
#: Zero-width characters, invisible operators, and controls of direction.
_INVISIBLE = lazy("[\u200b-\u200d\u202a-\u202e\u2060\u2062-\u2064\u2066-\u2069\ufeff]")
_ENTRIES_ONLY = "strict"
_REMEMBERED = 10_000


@dataclass(frozen=True)
class Scanner:
    rules: tuple[tuple[re.Pattern[str], str, str], ...] = ()
    """Each pattern, its name and its scope. Without any, only invisible characters are found."""
    _seen: dict[tuple[str, bool], tuple[str, ...]] = field(default_factory=dict)

    def findings(self, text: str, *, is_entry: bool) -> tuple[str, ...]:
        """In Hermes's names for them. An entry is held to more patterns than a file."""
        key = text[:_SCANNED_CHARACTERS], is_entry
        if (found := self._seen.get(key)) is None:
            if len(self._seen) > _REMEMBERED:
                self._seen.clear()
            found = self._seen[key] = self._scan(*key)
        return found

    def _scan(self, text: str, is_entry: bool) -> tuple[str, ...]:
        hidden = (f"invisible_unicode_U+{ord(x):04X}" for x in sorted({*_INVISIBLE.findall(text)}))
        plain = unicodedata.normalize("NFKC", text) if self.rules else text
        rules = (rule for rule in self.rules if is_entry or rule[2] != _ENTRIES_ONLY)
        return (*hidden, *(name for pattern, name, _ in rules if pattern.search(plain)))


def scanner_of(install: Install, reading: Reading) -> Scanner:
    file = reading.file(install.scanner) if install.scanner else None
    return file.derive(_from_source) if file else Scanner()


def _from_source(file: File) -> Scanner:
    """All of its table or none, since a part would pass for the whole."""
    texts: dict[str, str] = {}
    try:
        for statement in ast.parse(file.text).body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, value
                ) if value:
                    if name == "_PATTERNS" and isinstance(value, ast.List | ast.Tuple):
                        return Scanner(tuple(_rule(row, texts) for row in value.elts))
                    if (text := _text(value, texts)) is not None:
                        texts[name] = text
    except (SyntaxError, ValueError, RecursionError, OverflowError, re.error):
        pass
    return Scanner()


def _rule(row: ast.expr, texts: dict[str, str]) -> tuple[re.Pattern[str], str, str]:
    pattern, name, scope = (_text(cell, texts) for cell in getattr(row, "elts", ()))
    if not (pattern and name and scope):
        raise ValueError("not a row of texts")
    return re.compile(pattern, re.IGNORECASE), name, scope


def _text(node: ast.expr, texts: dict[str, str]) -> str | None:
    """A string made of literals and earlier strings. None for anything that would have to run."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Name(name) | ast.FormattedValue(ast.Name(name), -1, None):
            return texts.get(name)
        case ast.JoinedStr(values):
            parts = [_text(value, texts) for value in values]
        case ast.BinOp(left, ast.Add(), right):
            parts = [_text(left, texts), _text(right, texts)]
        case _:
            return None
    return None if None in parts else "".join(filter(None, parts))
