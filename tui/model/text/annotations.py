"""What a program appends to a note for its own use: labelled comments, and where it came from.

An annotation is sent and paid for like any text, but says nothing. It is no statement, and it
does not tell two notes apart. A comment under any other label may be a person's, and is text.
"""

from ..patterns import lazy

_LONGEST = 2000
_LABEL = (
    r"(?:(?:trigger|importance|project|observed|score|confidence|recalls)[:=]"
    r"|(?:[a-z]+[:-]){0,2}(?:dream(?:ing|ed|t)?|promot(?:ed|ion)|consolidated)(?![a-z]))"
)
_REST = r"(?:(?!-->|<!--).)*-->"
_SOURCE = r"(?<=[ \t])Source: \S+#L\d+-L\d+|(?<=[ \t])\[score=\d[^\[\]]* source=[^\[\]]+\]"
_PIECE = lazy(rf"(?:<!--[ \t]*{_LABEL}{_REST}|{_SOURCE})\Z")
_PIECE_OR_COMMENT = lazy(rf"(?:<!--{_REST}|{_SOURCE})\Z")
_CONTINUATION = lazy(rf"[ \t]+<!--[ \t]*{_LABEL}{_REST}[ \t]*")


def may_be_annotated(text: str) -> bool:
    return "<!--" in text or "#L" in text or "[score=" in text


def split_annotations(line: str, *, any_comment: bool = False) -> tuple[str, tuple[str, ...]]:
    """What a line says, and the annotations that end it. A comment alone on a line is none."""
    said, pieces, floor = line.rstrip(), [], max(len(line) - _LONGEST, 0)
    while found := (_PIECE_OR_COMMENT if any_comment else _PIECE).search(said, floor):
        pieces.append(found[0])
        said = said[: found.start()].rstrip()
    return (said, tuple(reversed(pieces))) if pieces and said.strip(" \t-*+") else (line, ())


def unannotated(text: str) -> str:
    """With as many lines as it had."""
    if not may_be_annotated(text):
        return text
    first, *more = text.split("\n")
    lines = [first, *("" if _CONTINUATION.fullmatch(line) else line for line in more)]
    return "\n".join(split_annotations(x)[0] if may_be_annotated(x) else x for x in lines)
