"""Text that the kernel can't take."""

from ...model.patterns import lazy
from ..files import File

STOPS_START = "which stops the agent from starting"
NOT_UTF8 = "it is not UTF-8 text"
FAILS_AT_START = f"The kernel fails on it, {STOPS_START}."
_LONE_SURROGATE = lazy("[\ud800-\udfff]")


def as_harmless(flaw: str) -> str:
    """For a flaw that the kernel does not get as far as."""
    return flaw.removesuffix(f", {STOPS_START}")


def is_decodable(file: File) -> bool:
    """Unlike `File.is_utf8`, this lets a NUL pass, as the kernel does."""
    return file.is_utf8 or file.text.encode() == file.data


def misreads(file: File) -> str:
    if is_decodable(file):
        return "The kernel takes it for UTF-8, NUL bytes and all."
    return "The kernel can't read it."


def encodable(text: str) -> str:
    """JSON and YAML escapes can spell half a character, which no output can carry."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)
