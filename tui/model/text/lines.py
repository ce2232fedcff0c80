"""Line ends. LF, CRLF and a lone CR each end a line, as they do in Markdown and in editors."""

from ..patterns import lazy

BOM = "\ufeff"
_LINE = lazy(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


def with_ends(text: str) -> list[str]:
    """Unlike `str.splitlines`, this takes no form feed or U+2028 for a line end."""
    return _LINE.findall(text)


def to_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_count(text: str) -> int:
    """Up to the last line that is not blank."""
    return to_lf(text.rstrip()).count("\n") + bool(text.strip())


def usual_end(text: str) -> str:
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)
