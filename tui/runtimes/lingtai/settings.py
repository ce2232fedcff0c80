"""An agent's settings: those of its next start, and those that it last ran with."""

import re
from pathlib import Path
from typing import Any

from ...model.paths import is_path
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...places import Places
from ..files import File, dig, json_or_none
from ..reading import Reading
from .layout import Layout
from .text import STOPS_START, encodable

Capabilities = dict[str, Any]
_STRING = r'"(?:[^"\\]|\\.)*+(?:"|\Z)'
_COMMENT = lazy(rf"({_STRING})|//[^\n]*", re.DOTALL)
_LAST_COMMA = lazy(r",\s*+(?=[}\]])")


@dataclass(frozen=True)
class Settings:
    launch: object
    """`init.json`. It may hold keys, so only named fields ever leave this class."""
    started: object
    """`.agent.json`, which the kernel writes."""

    @classmethod
    def read(cls, reading: Reading, layout: Layout) -> "Settings":
        launch = reading.file(layout.launch_settings)
        if launch is not None and launch.derive(launch_json) is None:
            reading.report(launch.path, f"not valid JSON ({launch.json_flaw}), {STOPS_START}")
        return cls(launch and launch.derive(launch_json), read_json(reading, layout.manifest))

    def __repr__(self) -> str:
        return "Settings(…)"

    @property
    def running_capabilities(self) -> Capabilities:
        pairs = dig(self.started, "capabilities", expect=list) or []
        return {str(pair[0]): pair[1] for pair in pairs if isinstance(pair, list) and pair[1:]}

    @property
    def next_capabilities(self) -> Capabilities | None:
        """None where the launch settings are not there to say."""
        declared = dig(self.launch, "manifest", "capabilities", expect=dict)
        if dig(self.launch, "manifest", "preset", "active", expect=str):
            return self._under_preset(declared or {}) if self.running_capabilities else None
        if declared is None and dig(self.launch, "manifest", expect=dict) is not None:
            return self.running_capabilities
        return declared

    @property
    def capabilities(self) -> Capabilities:
        declared = dig(self.launch, "manifest", "capabilities", expect=dict)
        known = self.next_capabilities
        return (declared or self.running_capabilities) if known is None else known

    @property
    def disabled(self) -> list[object]:
        return dig(self.launch, "manifest", "disable", expect=list) or []

    @property
    def last_language(self) -> str:
        return dig(self.started, "language", expect=str) or self.language

    @property
    def language(self) -> str:
        if dig(self.launch, "manifest", expect=dict) is None:
            return dig(self.started, "language", expect=str) or "en"
        return dig(self.launch, "manifest", "language", expect=str) or "en"

    @property
    def molts(self) -> int:
        return dig(self.started, "molt_count", expect=int) or 0

    @property
    def window(self) -> int | None:
        last = dig(self.started, "llm", "context_limit", expect=int)
        return last or dig(self.launch, "manifest", "context_limit", expect=int)

    @property
    def molt_pressure(self) -> float | None:
        share = dig(self.launch, "manifest", "molt_pressure", expect=object)
        return share if isinstance(share, int | float) and 0 < share <= 1 else None

    def mentions(self, name: str) -> bool:
        """Whether the launch settings have that text, inline or by path, even an empty one."""
        return isinstance(self.launch, dict) and bool({name, f"{name}_file"} & self.launch.keys())

    def sets(self, name: str) -> bool:
        return any(dig(self.launch, key, expect=str) for key in (name, f"{name}_file"))

    def path(self, name: str, layout: Layout, places: Places) -> Path | None:
        named = dig(self.launch, name, expect=str)
        return layout.home / places.expand(named) if named and is_path(named) else None

    def inline(self, name: str) -> str:
        """As it comes back from the file that the kernel copies it to."""
        text = dig(self.launch, name, expect=str) or ""
        return encodable(text).replace("\r\n", "\n").replace("\r", "\n")

    def _under_preset(self, declared: Capabilities) -> Capabilities:
        """A preset brings capabilities of its own. The last start shows which."""
        merged = declared | self.running_capabilities
        paths = [*skill_paths(self.running_capabilities, "skills")]
        paths += (path for path in skill_paths(declared, "skills") if path not in paths)
        return merged | ({"skills": {"paths": paths}} if paths else {})


def skill_paths(capabilities: Capabilities, name: str) -> list[str]:
    listed = dig(capabilities, name, "paths", expect=list) or []
    return [path for path in listed if isinstance(path, str) and is_path(path)]


def read_json(reading: Reading, path: Path) -> Any:
    file = reading.file(path)
    if file is not None and file.json is None:
        reading.report(path, f"not valid JSON ({file.json_flaw}), so it is ignored")
    return file.json if file else None


def launch_json(file: File) -> object:
    """Later kernels allow `//` comments and a comma after the last item."""
    if file.json is not None:
        return file.json
    bare = _COMMENT.sub(lambda found: found[1] or "", file.text)
    return json_or_none(_LAST_COMMA.sub("", bare))
