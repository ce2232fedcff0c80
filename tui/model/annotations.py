"""What a program appends to a note for its own use: labelled comments, and where it came from.

An annotation is sent and paid for like any text, but says nothing. It is no statement, and it
does not tell two notes apart.
"""

import re

_LONGEST = 2000
_PIECE = re.compile(
    r"(?:<!--[ \t]*[a-z][\w-]*[:=](?:(?!-->|<!--).)*-->"
    r"|(?<=[ \t])Source: \S+#L\d+-L\d+"
    r"|(?<=[ \t])\[score=\d[^\[\]]* source=[^\[\]]+\])\Z"
)


def may_be_annotated(text: str) -> bool:
    return "<!--" in text or "#L" in text or "[score=" in text


def split_annotations(line: str) -> tuple[str, tuple[str, ...]]:
    """What a line says, and the annotations that end it. A comment alone on a line is none."""
    said, pieces, floor = line.rstrip(), [], max(len(line) - _LONGEST, 0)
    while found := _PIECE.search(said, floor):
        pieces.append(found[0])
        said = said[: found.start()].rstrip()
    return (said, tuple(reversed(pieces))) if pieces and said.strip(" \t-*+") else (line, ())


def unannotated(text: str) -> str:
    if not may_be_annotated(text):
        return text
    lines = text.split("\n")
    return "\n".join(split_annotations(x)[0] if may_be_annotated(x) else x for x in lines)
