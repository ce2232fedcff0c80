"""How a sentence is worded, apart from its subject: its tokens, and the phrases that they form."""

import unicodedata
from collections.abc import Callable, Container
from itertools import pairwise

from ...model.patterns import lazy
from .pieces import HAN, is_han

MOST_TOKENS = 160
_SHAPES = {
    "plain": r"[A-Za-z]++(?=[ ,;])",  # A word that can be none of the shapes below, as most are.
    "code": r"`[^`\n]{1,200}`",
    "link": r"https?://\S+|(?<=\])\([^)\s]{1,200}\)",
    "date": r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?|\d\d? ?月 ?\d\d? ?[日号]|\b\d\d?/\d\d\b",
    "time": r"\d\d?:\d\d",
    "ticket": r"#\d+|\b[A-Z]{2,6}-\d+",
    "path": r"[~./]{0,3}(?a:[\w-]{1,40}(?:[/_.][A-Za-z][\w-]{0,40}){1,9})",
    "number": r"\d+(?:[.,]\d+)*",
    "word": rf"[{HAN}]|[^\W\d_{HAN}]+(?:'(?:t|ll|s|m|ve|d|re)\b)?|->|\.\.\.|\[[ x]\]|[^\s*_]",
}
_TOKEN = lazy(f" ?(?:{'|'.join(f'(?P<{name}>{shape})' for name, shape in _SHAPES.items())})")
_STAND_INS = {name: f"<{name}>" for name in _SHAPES.keys() - {"plain", "word"}}
_CLAUSE_MARKS = frozenset([*"^.,;:!?—–-(→|。、", "->", "so", "and", "then", "e", "quindi"])


def tokens(text: str) -> list[str]:
    """In lower case, with punctuation. Code, a path or a number stands as its shape."""
    plain = unicodedata.normalize("NFKC", text[: 12 * MOST_TOKENS]).replace("’", "'")
    found = [
        _STAND_INS.get(token.lastgroup or "") or token[0].lstrip(" ").lower()
        for token in _TOKEN.finditer(plain)
    ]
    return found[:MOST_TOKENS]


def ending(token: str) -> str:
    """What is left of a word's grammar when the word itself is unknown."""
    return token if len(token) < 4 or token[0] == "<" else "~" + token[-2:]


def phrases(said: list[str], common: Container[str], is_verb: Callable[[str], bool]) -> set[str]:
    """`common` are the words that show grammar. The rest count by their endings too."""
    framed = ["^", *said, "$"]
    outline = [t if t in common or t in "^$" else "~" if is_han(t) else ending(t) for t in framed]
    found = {*said, *map(" ".join, pairwise(framed)), *map("+".join, pairwise(outline))}
    found.update(map("+".join, zip(outline, outline[1:], outline[2:], strict=False)))
    for token in said:
        if len(token) > 4 and token[0] != "<":
            found.update((f"~{token[-3:]}", f"{token[:5]}~"))
    # An order or a report shows in the first word of a clause.
    for before, token, after in zip(framed, said, outline[2:], strict=False):
        if before in _CLAUSE_MARKS:
            found.update((f"({token}", f"(~{token[-3:]}", f"({ending(token)}"))
            if len(token) > 2 and is_verb(token):
                found.update(("(verb", f"{before}(verb", f"(verb+{after}"))
    return found
