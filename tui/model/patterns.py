"""Regular expressions that are compiled when first used, since most runs use few of them."""

import re
from typing import AnyStr, cast


class _Lazy:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def lazy(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Call its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[AnyStr]", _Lazy(source, flags))
