"""The statements of a text: its sentences, bullets, table rows and fences."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from ..blocks import BULLET, Block, Kind, columns, normalise, parse
from ..patterns import lazy
from ..quick import dataclass
from .annotations import unannotated
from .links import split_pointer

_SENTENCE_BREAK = lazy(
    r"(?<=[。！？])\s*(?![”’」）)])"
    r"|(?<=[.!?])\s+(?=[^a-z\s])"
)
#: No sentence ends in a code span, a link's label or an abbreviation.
_UNBROKEN = lazy(
    r"`[^`]{1,200}`|\[[^\[\]]{1,200}\](?=\()"
    r"|\b(?:e\.g|i\.e|vs|cfr?|es|approx|ca|[ie][nx]cl|esp|Mrs?|Dr|Prof|[Dd]ott|[Ss]ig)\."
    r"|\b(?:[Nn]o?|[Aa]rt|[Ff]ig|pp?|pag|[Vv]ol)\.(?= \d)"
)
_OPENS_A_LIST = lazy(r"[:：][*_]{0,3}\s{0,9}$")
_TABLE_RULER = lazy(r"[\s|:-]*$")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A statement, with its place in a text."""

    text: str
    """Unwrapped, and without its bullet."""
    kind: Kind
    line: int
    last_line: int
    headings: tuple[str, ...]
    lead: str = ""
    """What it hangs from: its parent bullet, its table's header, or a line that ends in a colon."""

    @property
    def is_header(self) -> bool:
        return self.kind is Kind.TABLE and self.lead == self.text


def statements(text: str) -> list[str]:
    """Each sentence, bullet, table row and fence of some Markdown, unwrapped."""
    return [said.text for block in parse(text) for said in _of_block(block, "", _hook)]


def _hook(item: str) -> str:
    """A pointer's link is an address. Only its hook says something."""
    return found[2] if (found := split_pointer(item)) else item


def sentences(text: str) -> list[Sentence]:
    """The statements and where they are. Here a pointer keeps its link."""
    found: list[Sentence] = []
    lead = ""
    for block in parse(text):
        if block.kind in (Kind.HEADING, Kind.DIVIDER, Kind.PARAGRAPH):
            lead = ""
        found += _of_block(block, lead, str)
        if block.kind is Kind.PARAGRAPH and _OPENS_A_LIST.search(block.text):
            lead = found[-1].text
    return found


def _of_block(block: Block, lead: str, select: Callable[[str], str]) -> Iterator[Sentence]:
    """`select` gives the part of a bullet or a paragraph that counts."""
    if not block.is_note:
        return
    lines = unannotated(block.text).split("\n")
    if block.kind is Kind.FENCE:
        code = " ".join(block.text.split())
        yield Sentence(code, block.kind, block.line, block.last_line, block.headings, lead)
    elif block.kind is Kind.TABLE:
        header = normalise(lines[0]) if lines[1:] and _TABLE_RULER.match(lines[1]) else ""
        for number, row in enumerate(lines, block.line):
            if not _TABLE_RULER.match(row):
                yield Sentence(normalise(row), block.kind, number, number, block.headings, header)
    else:
        starts = [at for at, line in enumerate(lines) if not at or BULLET.match(line)]
        starts = list(range(len(lines))) if _is_one_to_a_line(block, lines) else starts
        parents = [(-1, lead)]
        for start, stop in pairwise([*starts, len(lines)]):
            depth = len(lines[start].expandtabs(4)) - len(lines[start].expandtabs(4).lstrip())
            while parents[-1][0] >= depth:
                parents.pop()
            item = list(_of_item(block, start, lines[start:stop], parents[-1][1], select))
            parents.append((depth, item[-1].text if item else ""))
            yield from item


def _is_one_to_a_line(block: Block, lines: list[str]) -> bool:
    """A wrapped line is full. Where most had room for the next word, each is a note."""
    if block.kind is not Kind.PARAGRAPH or len(lines) < 4:
        return False
    if any(line.lstrip()[:1].islower() for line in lines[1:]):
        return False
    widths = list(map(columns, lines))
    longest = max(widths)
    return 2 * sum(width < longest - 15 for width in widths[:-1]) > len(lines) - 1


def _of_item(
    block: Block, start: int, lines: list[str], lead: str, select: Callable[[str], str]
) -> Iterator[Sentence]:
    plain = [normalise(lines[0]), *(" ".join(line.split()) for line in lines[1:])]
    line_ends = list(accumulate(len(line) + bool(line) for line in plain))
    item = " ".join(filter(None, plain))
    whole = _UNBROKEN.sub(lambda found: f"{found[0][0]}{'x' * (len(found[0]) - 1)}", item)
    opening = len(item) - len(select(item))
    breaks = (edge for found in _SENTENCE_BREAK.finditer(whole, opening) for edge in found.span())
    edges = [opening, *breaks, len(item)]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        if left < right:
            first, last = (block.line + start + bisect(line_ends, at) for at in (left, right - 1))
            yield Sentence(item[left:right], block.kind, first, last, block.headings, lead)
