"""Text for a form: safe to draw, and the same as before once it is saved."""

import re

from ..errors import UsageError
from ..patterns import lazy
from ..visible import spelled
from .secrets import hidden_spans, replaced

_BRACKET = lazy("[⟦⟧]")
_STAND_IN = lazy("⟦[^⟦⟧]*⟧")


class Veil:
    """Each secret and each invisible run gets a stand-in, which can be moved or deleted whole."""

    def __init__(self) -> None:
        self._real: dict[str, str] = {}
        self._secrets: dict[str, int] = {}

    def cover(self, text: str) -> str:
        return replaced(text, hidden_spans(text), self._secret, self._between)

    def uncover(self, text: str) -> str:
        def restore(found: re.Match[str]) -> str:
            return self._real[found[0]]

        unknown = any(found not in self._real for found in _STAND_IN.findall(text))
        if unknown or _BRACKET.search(_STAND_IN.sub("", text)):
            raise UsageError(
                "A ⟦…⟧ stands for hidden text. Keep it as it was, or delete all of it."
            )
        return _STAND_IN.sub(restore, text)

    def _secret(self, secret: str) -> str:
        number = self._secrets.setdefault(secret, len(self._secrets) + 1)
        return self._stand_in(f"secret {number}", secret)

    def _between(self, text: str) -> str:
        return spelled(_BRACKET.sub(lambda found: self._escape(found[0]), text), self._escape)

    def _escape(self, run: str) -> str:
        return self._stand_in(ascii(run)[1:-1], run)

    def _stand_in(self, name: str, real: str) -> str:
        self._real[f"⟦{name}⟧"] = real
        return f"⟦{name}⟧"
