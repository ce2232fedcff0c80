"""Removing a text from everything that the state folder holds."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..model.errors import UsageError
from ..model.history.traces import MARK, Traces
from ..model.masking.known import is_plain_word
from ..model.masking.secrets import secrets_in, unescaped
from ..model.text.charsets import CHARSETS
from ..model.text.encodings import readable
from .database import Database
from .tables.blobs import Blobs
from .tables.drafts import discard_merges
from .tables.sightings import Sightings
from .tables.submissions import Submissions

_SHORTEST = 4
# A summary quotes only part of a text. This much of it in common gives it away.
_TELLING = 8
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", *CHARSETS)
# Chinese and Japanese can be wrapped at any character.
_WORD = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]|[^\s\u2e80-\u9fff\uff00-\uffef]+")
#: The tables and columns that hold free text.
_WORDS = (("passages", "text"), ("submissions", "reason"), ("submissions", "comment"))


class _Spellings:
    """A text as any file could hold it: in any encoding, wrapped anywhere, or inside JSON."""

    def __init__(self, text: str, as_lines: bool = False) -> None:
        """With `as_lines`, only where it has its lines to itself."""
        self.as_lines = as_lines
        words = _WORD.findall(text)
        if len("".join(words)) < _SHORTEST or text.strip() in MARK:
            raise UsageError(f"A text to purge needs {_SHORTEST} characters or more.")
        self.text = " ".join(text.split())
        self._patterns: dict[re.Pattern[bytes], bytes] = {}
        self._probes: set[bytes] = set()
        for encoding in _ENCODINGS:
            with contextlib.suppress(UnicodeError):
                self._add(words, encoding)
        for is_ascii in (True, False):
            with contextlib.suppress(UnicodeError):
                self._add([json.dumps(w, ensure_ascii=is_ascii)[1:-1] for w in words], "utf-8")

    def may_be_in(self, piece: bytes) -> bool:
        return any(probe in piece for probe in self._probes)

    def removed_from(self, data: bytes) -> bytes:
        for pattern, mark in self._patterns.items():
            data = pattern.sub(mark, data)
        return data

    def is_quoted_in(self, summary: str) -> bool:
        size = min(_TELLING, len(self.text))
        return any(summary[at : at + size] in self.text for at in range(len(summary) - size + 1))

    def _add(self, words: Sequence[str], encoding: str) -> None:
        blanks = (">", " ", "\t", "\r", "\n", "\\n", "\\r", "\\t")
        gap = b"(?:%b)*" % b"|".join(re.escape(blank.encode(encoding)) for blank in blanks)
        encoded = [word.encode(encoding) for word in words]
        pattern = gap.join(map(re.escape, encoded))
        if self.as_lines:
            pattern = rb"(?<![^\r\n\0\xbf])[ \t]*%b(?=[ \t]*(?:[\r\n\0]|\Z))" % pattern
        self._patterns[re.compile(pattern)] = MARK.encode(encoding)
        self._probes.add(max(encoded, key=len))


class Purger:
    """Expects the history to be up to date, and its lock to be held."""

    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, database.sql
        self._blobs = Blobs(database)

    def secrets(self) -> list[str]:
        """Every likely secret that is stored, but for plain words, which any text may use."""
        keys = self._sql.execute("SELECT hash FROM blobs").fetchall()
        seen: set[str] = set()
        found = [s for *_, text in self._words() for s in secrets_in(text)]
        for (key,) in keys:
            # Most of a version is in the one before, and paragraphs are searched once.
            paragraphs = unescaped(readable(self._blobs.get(key) or b"")).split("\n\n")
            found += secrets_in("\n\n".join(p for p in paragraphs if p not in seen))
            seen.update(paragraphs)
        return [s for s in dict.fromkeys(found) if not is_plain_word(s)]

    def find(self, text: str, as_lines: bool = False) -> Traces:
        spellings, sightings = _Spellings(text, as_lines), Sightings(self._database)
        keys = [key for key, _ in self._versions(spellings)]
        paths = (path for key in keys for path in sightings.paths_with(key))
        operations = self._operations(keys)
        others = (
            *self._summaries(spellings, operations),
            *self._quoting_words(spellings),
            *self._rescued(spellings),
        )
        live = tuple(path for path in paths if _cleaned(path, spellings) is not None)
        return Traces(text, operations, len(keys) + len(others), live, as_lines)

    def purge(self, found: Sequence[Traces]) -> None:
        for spellings in (_Spellings(traces.text, traces.as_lines) for traces in found):
            keys = [key for key, _ in self._versions(spellings)]
            for number in list(self._summaries(spellings, self._operations(keys))):
                self._sql.execute("UPDATE operations SET summary = ? WHERE id = ?", (MARK, number))
            Submissions(self._database).drop_texts(keys)
            for key, cleaned in self._versions(spellings):
                self._blobs.replace(key, cleaned)
            for table, column, *row in list(self._quoting_words(spellings)):
                query = f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?"
                self._sql.execute(query, row)
            for path, cleaned in self._rescued(spellings):
                path.write_bytes(cleaned)
            self._blobs.drop_unused()
        discard_merges(self._database.folder)
        self._database.compact()

    def _versions(self, spellings: _Spellings) -> Iterator[tuple[str, bytes]]:
        for key in self._blobs.holding(spellings.may_be_in):
            data = self._blobs.get(key) or b""
            if (cleaned := spellings.removed_from(data)) != data:
                yield key, cleaned

    def _operations(self, keys: Sequence[str]) -> tuple[int, ...]:
        query = (
            "SELECT DISTINCT operation FROM edits WHERE before IN (SELECT value FROM json_each(?1))"
            " OR after IN (SELECT value FROM json_each(?1)) ORDER BY operation"
        )
        return tuple(number for (number,) in self._sql.execute(query, (json.dumps(keys),)))

    def _summaries(self, spellings: _Spellings, operations: Sequence[int]) -> Iterator[int]:
        holding = set(operations)
        for number, summary, edits in self._sql.execute(
            "SELECT id, summary, (SELECT count(*) FROM edits WHERE operation = id) FROM operations"
        ):
            # A verdict that writes nothing still quotes its note.
            may_quote = number in holding or not (edits or spellings.as_lines)
            is_in = spellings.text in summary and not spellings.as_lines
            if is_in or (may_quote and spellings.is_quoted_in(summary)):
                yield number

    def _words(self) -> Iterator[tuple[str, str, int, str]]:
        for table, column in _WORDS:
            rows = self._sql.execute(f"SELECT rowid, {column} FROM {table}").fetchall()
            yield from ((table, column, number, text) for number, text in rows)

    def _quoting_words(self, spellings: _Spellings) -> Iterator[tuple[str, str, str, int]]:
        for table, column, number, text in self._words():
            if (cleaned := spellings.removed_from(text.encode()).decode(errors="replace")) != text:
                yield table, column, cleaned, number

    def _rescued(self, spellings: _Spellings) -> Iterator[tuple[Path, bytes]]:
        """Formats 1 and 2 kept an agent's displaced versions in a folder."""
        for path in self._database.folder.glob("rescued/*"):
            if (cleaned := _cleaned(path, spellings)) is not None:
                yield path, cleaned


def _cleaned(path: Path, spellings: _Spellings) -> bytes | None:
    """A file's content without the text. None if it does not hold it."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return None
    return cleaned if (cleaned := spellings.removed_from(data)) != data else None
