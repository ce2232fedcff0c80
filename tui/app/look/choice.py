"""The look that the person asked for. It imports nothing of Textual's."""

import locale
import os
import sys
from typing import NamedTuple


class Look(NamedTuple):
    """None leaves it to the environment, and then to the settings."""

    theme: str | None = None
    ascii: bool | None = None

    def over(self, settings: "Look") -> "Look":
        """These flags, then the environment, then the settings, then the locale."""
        theme = self.theme or os.environ.get("SEVENFOLD_THEME") or settings.theme or "dark"
        wishes = self.ascii, _switch("SEVENFOLD_ASCII"), settings.ascii, _lacks_unicode()
        return Look(theme, next(wish for wish in wishes if wish is not None))


def _switch(name: str) -> bool | None:
    value = os.environ.get(name, "").strip().lower()
    return value not in ("0", "false", "no", "off") if value else None


def _lacks_unicode() -> bool:
    """The console of Windows draws Unicode whatever its code page is."""
    return sys.platform != "win32" and locale.getencoding().lower().replace("-", "") != "utf8"
