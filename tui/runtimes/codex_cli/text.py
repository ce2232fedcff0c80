"""Text as Rust takes it."""

from ...model.text.lines import to_lf

#: Python's `strip` also takes four control characters for spaces.
SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def trim(text: str) -> str:
    return text.strip(SPACES)


def lossy(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def lines_begun(text: str) -> int:
    """How many lines of a file have anything in this start of it."""
    text = to_lf(text)
    return text.count("\n") + (bool(text) and not text.endswith("\n"))
