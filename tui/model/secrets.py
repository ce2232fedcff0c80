"""Likely secrets in a text."""

import re

_KEYS = re.compile(r"\b(?:sk-[\w-]{20,}|gh[pousr]_\w{30,}|AKIA[A-Z0-9]{16})")


def secrets_in(text: str) -> list[str]:
    """Each secret's own characters, without the name that it is given."""
    return _KEYS.findall(text)
