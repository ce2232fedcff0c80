"""A block taken apart into lines and sentences, so that any of them can stay word for word."""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import field
from itertools import pairwise

from ...language.rule_words import has_rule_words
from ...language.rules import LIKELY, rule_chance, rule_chances
from ...model.blocks import BULLET, Block, Kind
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.text.annotations import split_annotations

_LEAD = lazy(r"(?:\[[ xX]\] |\W{1,2} )?\*\*[^*\n]{1,60}\*\*(?:\s*[:：—–-])?\s*")
_FENCE_MARK = lazy(r"[ \t]*(?:```|~~~)")
_RULER = lazy(r"[\s|:-]+")
_VISIBLE = lazy(r"\S")
_CLAUSE_END = lazy(r"[,;|] |[，；]")
#: How long a last clause may be, and how near its start it must sound like an order.
_TAIL, _OPENING = 200, 20


@dataclass(frozen=True, slots=True)
class Sentence:
    key: str
    text: str
    """As it is in the file, with the blanks that follow it."""
    chance: float
    """That it is a rule."""

    @property
    def is_rule(self) -> bool:
        return self.chance >= LIKELY


@dataclass(eq=False, slots=True)
class Line:
    """A bullet without its children, a table row, a paragraph or a fence, however it is wrapped."""

    block: Block
    marker: str
    sentences: tuple[Sentence, ...]
    parent: "Line | None" = field(default=None, repr=False)
    """What it hangs from: a bullet, a table's header, or the line that introduces it."""
    attached: str = ""
    """Lines above it that go only if all of it does."""

    @property
    def text(self) -> str:
        return self.marker + "".join(sentence.text for sentence in self.sentences)

    @property
    def keys(self) -> list[str]:
        return [sentence.key for sentence in self.sentences]

    @property
    def chance(self) -> float:
        return max(sentence.chance for sentence in self.sentences)

    @property
    def lead(self) -> str:
        """The bold words that open it."""
        return _lead_of(self.sentences[0])

    @property
    def introduces(self) -> bool:
        return self.sentences[-1].text.rstrip("* \t\n").endswith((":", "："))

    def as_sent(self, keys: Container[str]) -> str:
        """What stays in the prompt with these sentences: its annotations do too."""
        if not (kept := self.only(keys).rstrip("\n")):
            return ""
        tail = () if self.keys[-1] in keys else split_annotations(self.text)[1]
        return self.attached + " ".join([kept, *tail]) + "\n"

    def only(self, keys: Container[str]) -> str:
        """With just these sentences, behind its marker and its bold lead. "" if it has none."""
        kept = [sentence for sentence in self.sentences if sentence.key in keys]
        if len(kept) == len(self.sentences):
            return self.text
        if not kept:
            return ""
        # The nearest lead before it: an earlier one may give another day or another subject.
        before = self.sentences[: self.sentences.index(kept[0]) + 1]
        owner = next((s for s in reversed(before) if _LEAD.match(s.text)), kept[0])
        lead = "" if owner is kept[0] else _lead_of(owner)
        said = "".join(sentence.text for sentence in kept).rstrip()
        return self.marker + lead + said + "\n" * self.text.endswith("\n")


@dataclass(frozen=True, eq=False, slots=True)
class Note:
    block: Block
    lines: tuple[Line, ...]

    @property
    def keys(self) -> list[str]:
        return [key for line in self.lines for key in line.keys]

    def only(self, keys: Container[str]) -> str:
        return "".join(line.only(keys) for line in self.lines).rstrip("\n")


def taken_apart(block: Block, attached: str = "") -> Note:
    text = block.text
    chances = {said: max(p, _of_last_clause(said)) for said, p in rule_chances(block).items()}
    spans = _spans(text, chances)
    ends = [end for _, end, _ in spans]
    lines: list[Line] = []
    above: list[tuple[int, Line]] = []
    for start, end in paced(pairwise([*_line_starts(block, spans), len(text)])):
        bullet = BULLET.match(text, start) if block.kind is Kind.BULLET else None
        body = bullet.end() if bullet else start
        first = last = bisect_right(ends, body)
        while last < len(spans) and spans[last][0] < end:
            last += 1
        own = spans[first:last]
        is_whole = block.kind is Kind.TABLE or "```" in text[start:end] or "~~~" in text[start:end]
        if is_whole or len(own) < 2:
            own = [(body, end, max((chance for _, _, chance in own), default=0.0))]
        edges = pairwise([body, *(at for at, _, _ in own[1:]), end])
        sentences = tuple(
            Sentence(f"{block.id}:{at}", text[at:to], chance)
            for (at, to), (_, _, chance) in zip(edges, own, strict=True)
        )
        depth = len(bullet[1].expandtabs(4)) if bullet else int(start > 0)
        while above and above[-1][0] >= depth:
            above.pop()
        lines.append(Line(block, text[start:body], sentences, above[-1][1] if above else None))
        if bullet or has_header(block):
            above.append((depth, lines[-1]))
    lines[0].attached = attached
    return Note(block, tuple(lines))


def _of_last_clause(statement: str) -> float:
    """In "✅ shipped in May, never drop this function", the news drowns out the rule."""
    *before, clause = _CLAUSE_END.split(statement[-_TAIL:].rstrip("| "))
    is_order = bool(before) and has_rule_words(clause[:_OPENING])
    return rule_chance(clause) if is_order and not statement.startswith(("```", "~~~")) else 0.0


def _lead_of(sentence: Sentence) -> str:
    found = _LEAD.match(sentence.text)
    return found[0] if found else ""


def has_header(block: Block) -> bool:
    if block.kind is not Kind.TABLE or (second := block.text.find("\n") + 1) == 0:
        return False
    return bool(_RULER.fullmatch(block.text, second, _line_end(block.text, second)))


def _line_end(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def _line_starts(block: Block, spans: Sequence[tuple[int, int, float]]) -> Iterator[int]:
    yield 0
    if block.kind is Kind.PARAGRAPH:
        # Notes written one to a line, with no bullets, are parsed as one paragraph.
        text = block.text
        starts = [start for start, _, _ in spans if start and text[start - 1] == "\n"]
        is_wrapped = len(starts) < text.count("\n")
        yield from (start for start in starts if not is_wrapped or _LEAD.match(text, start))
    if block.kind not in (Kind.BULLET, Kind.TABLE):
        return
    offset, is_fenced = 0, False
    for row in block.text.split("\n"):
        is_fenced ^= bool(_FENCE_MARK.match(row))
        opens = not _RULER.fullmatch(row) if block.kind is Kind.TABLE else BULLET.match(row)
        if offset and opens and not is_fenced:
            yield offset
        offset += len(row) + 1


def _spans(text: str, chances: dict[str, float]) -> list[tuple[int, int, float]]:
    """Where each statement lies in the text. Statements are unwrapped, so blanks are ignored."""
    whole = [(0, len(text), max(chances.values(), default=0.0))]
    if len(chances) < 2 and "\n" not in text:
        return whole
    offsets = [found.start() for found in _VISIBLE.finditer(text)]
    squeezed, spans, position = "".join(_VISIBLE.findall(text)), [], 0
    for statement, chance in chances.items():
        wanted = "".join(_VISIBLE.findall(statement))
        if not wanted or (at := squeezed.find(wanted, position)) < 0:
            return whole
        position = at + len(wanted)
        spans.append((offsets[at], offsets[position - 1] + 1, chance))
    return spans
