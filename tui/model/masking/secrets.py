"""Likely secrets in a text: finding them, and masking them for display."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from ..patterns import lazy
from .known import SEEN, WITHHELD
from .names import named
from .shapes import Finding, shaped
from .values import looks_random

MASK = "[secret]"
Span = tuple[int, int]

# A diff can show a line of a private key without the line that says what it is.
_KEY_LINE = lazy(r"(?<![^\s>-])[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?[A-Za-z0-9+/]?(?!\S)")
_ESCAPE = lazy(r"\\u(?!00[01]|[dD][89a-fA-F])([0-9a-fA-F]{4})")
_PART = lazy(r"\S(?:[^\r\n]*\S)?")


def find_secrets(text: str) -> list[Finding]:
    """In order, and none within another. A form names a kind better than a name does."""
    found: list[Finding] = []
    for new in sorted([*shaped(text), *named(text)], key=lambda finding: finding.start):
        if found and new.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, new.end))
        else:
            found.append(new)
    return found


def secrets_in(text: str) -> list[str]:
    """Each secret's own characters, without the name that it is given."""
    return [text[start:end] for start, end, _ in find_secrets(text)]


def unescaped(text: str) -> str:
    """JSON can spell a secret's name, such as 密码, in escapes. Line numbers stay as they are."""
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def remember_secrets(text: str) -> list[Finding]:
    """Find them, and from now on mask them wherever they turn up, whole or in part."""
    findings = find_secrets(text)
    SEEN.learn(text[start:end] for start, end, _ in findings)
    return findings


def hidden_spans(text: str) -> list[Span]:
    """All that a display leaves out. No span crosses a line, so line numbers hold."""
    found = ((start, end) for start, end, _ in find_secrets(text))
    return _by_line(text, [*found, *_key_lines(text), *SEEN.spans(text), *WITHHELD.spans(text)])


def masked(text: str, mask: str = MASK) -> str:
    return replaced(text, hidden_spans(text), lambda _: mask)


def without_settings_keys(text: str) -> str:
    """For text that is otherwise printed exactly."""
    return replaced(text, _by_line(text, WITHHELD.spans(text)), lambda _: MASK)


def replaced(
    text: str,
    spans: Iterable[Span],
    inside: Callable[[str], str],
    between: Callable[[str], str] = str,
) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += between(text[done:start]), inside(text[start:end])
        done = end
    return "".join(pieces) + between(text[done:])


def masked_parts(parts: Sequence[str]) -> list[str]:
    """The pieces of one line. A secret that spans several is masked where it starts."""
    line = "".join(parts)
    if not (spans := hidden_spans(line)):
        return list(parts)
    letters = list(line)
    for start, end in spans:
        letters[start:end] = [MASK] + [""] * (end - start - 1)
    return ["".join(letters[a:b]) for a, b in pairwise(accumulate(map(len, parts), initial=0))]


def secrets_known() -> int:
    """Grows whenever `masked` may give another answer than before."""
    return len(SEEN) + len(WITHHELD)


def _key_lines(text: str) -> Iterator[Span]:
    for found in _KEY_LINE.finditer(text):
        if found[0] not in (found[0].lower(), found[0].upper()) and looks_random(found[0]):
            yield found.start() + found[0].startswith("+"), found.end()


def _by_line(text: str, spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return [part.span() for span in joined for part in _PART.finditer(text, *span)]
