"""One settings file, as a text in which only our own entries are touched."""

import os
from codecs import BOM_UTF16_LE
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...model.change import Edit
from ...model.errors import RefusedError
from ...model.masking.secrets import MASK
from ...model.text.lines import BOM, usual_end
from .. import json_text
from ..disk import Disk
from ..files import File, dig, parse_json
from ..fitting import SettingsEdit
from ..key_files import withhold_keys
from ..reading import Reading
from .home import PROJECT_FOLDER, Home
from .settings import flaw_in

_ADVICE = "Mend it, and run this again. Nothing was written."
_BLANK = "blank"
_BLANKS = BOM + " \t\r\n"


def local_settings(home: Home) -> Path:
    """At a repository's root, it also holds for a session that starts in a subfolder."""
    places = home.places
    holder = places.project if places.project == home.repository else places.start
    return holder / PROJECT_FOLDER / "settings.local.json"


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._before = _read(path)
        self._codec = (
            ("utf-16-le", "surrogatepass")
            if (self._before or b"").startswith(BOM_UTF16_LE)
            else ("utf-8", "surrogateescape")
        )
        self._hollows: dict[str, str] = {}
        self._is_deleted = False
        try:
            self._text = self._original = (self._before or b"").decode(*self._codec)
            is_object = isinstance(self.values, dict)
        except ValueError as error:
            cause = "it is cut short" if isinstance(error, UnicodeError) else error
            raise RefusedError(f"{path} is not valid JSON: {cause}.", _ADVICE) from error
        if not is_object:
            raise RefusedError(f"{path} is not a JSON object.", _ADVICE)

    @property
    def values(self) -> Any:
        return parse_json(self._text.removeprefix(BOM)) if self._text.strip(_BLANKS) else {}

    @property
    def is_changed(self) -> bool:
        return self._text != self._original

    def append(self, keys: Sequence[str], item: object) -> None:
        self._check_takes(keys)
        if self._text.strip(_BLANKS):
            self._hollows |= json_text.hollow_on(self._text, keys)
        else:
            self._hollows |= {} if self._before is None else {_BLANK: self._text}
            self._text = BOM * self._text.startswith(BOM) + "{}" + usual_end(self._text)
        self._text = json_text.appended(self._text, keys, item)

    def replace(self, keys: json_text.Keys, value: str) -> None:
        self._text = json_text.replaced(self._text, keys, value)

    def remove(self, keys: json_text.Keys, hollows: Mapping[str, str]) -> None:
        self._text = json_text.removed(self._text, keys, hollows)
        if self.values or "/" in hollows:
            return
        if _BLANK in hollows:
            self._text = "".join(char for char in hollows[_BLANK] if char in _BLANKS)
        elif not os.path.islink(self.path):
            self._text, self._is_deleted = "", True

    def edited(self, effect: str, *remarks: str) -> SettingsEdit:
        is_absent = self._is_deleted or (self._before is None and not self.is_changed)
        edit = Edit(self.path, self._before, None if is_absent else self._text.encode(*self._codec))
        old = None if edit.before is None else self._without_keys(self._original)
        new = None if edit.after is None else self._without_keys(self._text)
        return SettingsEdit(edit, Edit(self.path, old, new), effect, remarks, self._hollows)

    def _check_takes(self, keys: Sequence[str]) -> None:
        value = self.values
        if flaw := flaw_in(value):
            raise RefusedError(f"{self.path}: {flaw}, so Claude Code ignores the file.", _ADVICE)
        for depth, key in enumerate(keys, 1):
            kind, name = (list, "a list") if depth == len(keys) else (dict, "an object")
            if not isinstance(value := value.get(key, kind()), kind):
                raise RefusedError(f"{self.path}: {'.'.join(keys[:depth])} is not {name}.", _ADVICE)

    def _without_keys(self, text: str) -> bytes:
        """Any variable may be a key, whatever it looks like. The rest is masked when printed."""
        withhold_keys(File(self.path, text.encode("utf-8", "replace")))
        values = parse_json(text.removeprefix(BOM)) if text.strip(_BLANKS) else {}
        variables = json_text.members(text, ["env"]) if dig(values, "env", expect=dict) else []
        for variable in reversed(variables):
            text = f'{text[: variable.value]}"{MASK}"{text[variable.end :]}'
        return text.encode("utf-8", "replace")


def _read(path: Path) -> bytes | None:
    reading = Reading(Disk())
    if (file := reading.file(path)) is not None:
        return file.data
    if reading.problems or os.path.lexists(path):
        cause = reading.problems[0].message if reading.problems else "it is a link to nothing"
        raise RefusedError(f"{path} can't be read: {cause.removeprefix('skipped: ')}.", _ADVICE)
    return None
