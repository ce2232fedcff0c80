"""Where drafts come from, which is the `[drafter]` table of the settings, and what is kept."""

import math
import re
import shlex
from urllib.parse import urlsplit

from .errors import UsageError
from .quick import dataclass
from .snapshot import NewEntry

EXAMPLE = (
    'Under [drafter], give url = "http://localhost:11434/v1" and model = "NAME", '
    'or command = "claude -p --tools=".'
)
LONGEST_WAIT = 3600


@dataclass(frozen=True, slots=True)
class DrafterSettings:
    """Either `url` and `model`, or `command`."""

    url: str = ""
    model: str = ""
    key_env: str = ""
    """The name of the environment variable that holds the key."""
    command: tuple[str, ...] = ()
    timeout: float = 120
    """Seconds, for each whole exchange."""

    @classmethod
    def parse(cls, table: dict[str, object]) -> "DrafterSettings":
        """No message repeats a value: it may be a key that was put in the wrong place."""
        url, model, key_env = (_text(table, key) for key in ("url", "model", "key_env"))
        command, timeout = _words(table.get("command", [])), table.get("timeout", 120)
        if bool(url) == bool(command):
            raise UsageError("drafter needs either a url or a command.", EXAMPLE)
        if url and not _is_address(url):
            raise UsageError(
                "drafter.url must be an http:// or https:// address, without a password.", EXAMPLE
            )
        if url and not model:
            raise UsageError("drafter.model must name the model that the server is to use.")
        if key_env and (command or not re.fullmatch("[A-Z_][A-Z0-9_]*", key_env)):
            raise UsageError(
                "drafter.key_env goes with a url, and names an environment variable in capitals.",
                "The key itself does not belong in this file.",
            )
        seconds = timeout if type(timeout) is int or type(timeout) is float else math.nan
        if not 0 < seconds <= LONGEST_WAIT:
            raise UsageError(f"drafter.timeout must be above 0 and at most {LONGEST_WAIT} seconds.")
        return cls(url, model, key_env, command, seconds)


@dataclass(frozen=True, slots=True)
class Drafted:
    """A merge that a model suggested or wrote. It lapses when one of its entries changes."""

    by: str
    members: tuple[str, ...]
    """The ids of the entries' blocks."""
    entry: NewEntry | None = None
    """None if the model only found the group."""
    remark: str = ""


def _text(table: dict[str, object], key: str) -> str:
    if not isinstance(value := table.get(key, ""), str):
        raise UsageError(f"drafter.{key} must be text in quotes.")
    return value.strip()


def _words(command: object) -> tuple[str, ...]:
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError:
        raise UsageError("drafter.command has a quote that is not closed.") from None
    if not isinstance(words, list) or not all(isinstance(w, str) and "\0" not in w for w in words):
        raise UsageError("drafter.command must be a line in quotes, or a list of its words.")
    return tuple(words)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_whole and "@" not in parts.netloc and bool(re.fullmatch("[!-~]+", url))
