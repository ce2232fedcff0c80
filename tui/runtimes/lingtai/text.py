"""Text that the kernel can't take."""

import re

from ..files import File

STOPS_START = "which stops the agent from starting"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def as_harmless(flaw: str) -> str:
    """For a flaw that the kernel does not get as far as."""
    return flaw.removesuffix(f", {STOPS_START}")


def is_decodable(file: File) -> bool:
    """Unlike `File.is_utf8`, this lets a NUL pass, as the kernel does."""
    return file.is_utf8 or file.text.encode() == file.data


def encodable(text: str) -> str:
    """JSON and YAML escapes can spell half a character, which no output can carry."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)
