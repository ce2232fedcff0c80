"""PyYAML within limits. It is slow to import, so import this module only when it is needed."""

from typing import Any

import yaml

from . import ceilings
from .files import UnreadableError

#: What PyYAML raises, besides its own errors, for a value that it can't build.
CRASHES = (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError)


class _Loader(yaml.SafeLoader):
    """Aliases can nest a few bytes into billions of values, and `<<` copies them all."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._depth = self._values = 0
        self._sizes: dict[int, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        is_alias, before = self.check_event(yaml.AliasEvent), self._values
        self._depth += 1
        if self._depth > ceilings.NESTING:
            raise UnreadableError(f"is nested over the limit of {ceilings.NESTING} levels")
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if is_alias:
            self._values += self._sizes.get(id(node), 1)
        else:
            self._values += 1 + (len(node.value) // 100 if node.id == "scalar" else 0)
            self._sizes[id(node)] = self._values - before
        if self._values > ceilings.YAML_VALUES:
            raise UnreadableError(f"has aliases for over {ceilings.YAML_VALUES:,} values")
        return node


def load(source: str) -> Any:
    return yaml.load(_short(source), _Loader)


def compose(source: str) -> Any:
    return yaml.compose(_short(source), _Loader)


def _short(source: str) -> str:
    if len(source) > ceilings.YAML_CHARACTERS:
        raise UnreadableError(f"is over the limit of {ceilings.YAML_CHARACTERS:,} characters")
    return source
