"""The D-ND protocol: its four parts, its first entry (P8), and how to know a file that keeps it."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import chain, islice, takewhile

from .blocks import Block, Kind, normalise
from .patterns import lazy
from .quick import dataclass
from .text.links import is_pointer


class Part(StrEnum):
    """In the order in which a file has them."""

    INVARIANTS = "invariants"
    INDEX = "index"
    STATE = "state"
    GAPS = "gaps"


LANGUAGES = ("en", "zh", "it")
#: By language, the title of each part.
HEADINGS: Mapping[str, Mapping[Part, str]] = {
    "en": dict(zip(Part, ("Invariants", "Index", "Current state", "Gaps"), strict=True)),
    "zh": dict(zip(Part, ("不变量", "索引", "当前状态", "缺口"), strict=True)),
    "it": dict(zip(Part, ("Invarianti", "Indice", "Stato corrente", "Lacune"), strict=True)),
}

_TITLES = {
    Part.INVARIANTS: r"invariant[si]?|invariant rules|regole invarianti|不[变變](?:量|式|项|规则)",
    Part.INDEX: r"(?:topics? )?index(?: of [\w ]+)?|indice(?: (?:de[il]|degli) [\w ]+| topic)?"
    r"|(?:主题)?索引",
    Part.STATE: r"(?:current )?stat(?:e|us)|state pointers|stato(?: corrente| attuale)?"
    r"|puntatori allo stato|(?:当前|當前|目前)?(?:状态|狀態)|现状",
    Part.GAPS: r"(?:open |known |knowledge )?gaps?|lacun(?:e|ae)(?: aperte| note)?"
    r"|(?:知识|已知)?(?:缺口|空白|空缺|缺漏)",
}
#: Any memory may have these, so they name a part only once the protocol is known.
_EVERYDAY_TITLES = {
    Part.INVARIANTS: r"(?:hard |core |standing )?rules|regole(?: fisse)?|(?:核心)?规则|铁律",
    Part.INDEX: r"topics|topic files|pointers|argomenti|file topic|puntatori|主题(?:文件)?|目录",
    Part.STATE: r"now|current (?:work|focus)|in corso|situazione(?: attuale)?|(?:当前)?进展",
    Part.GAPS: r"(?:open|unanswered|unresolved) questions|(?:known )?unknowns"
    r"|(?:what|things) (?:we|I) (?:still )?(?:don['’]t|do not) know(?: yet)?|(?:知识)?盲[区点]"
    r"|(?:cose )?da (?:capire|chiarire|verificare)|(?:cosa|ciò che) non sappiamo"
    r"|(?:domande|questioni) aperte|punti aperti|incognite"
    r"|待(?:解决|确认|澄清)的?(?:问题|事项)?|(?:未决|未解决的?|开放|遗留)问题|未知项?|疑问",
}
# A title may be numbered, decorated, or glossed: "2. Indice (P3)", "🧭 Gaps and doubts".
_FORM = r"[\W\d_]*(?:P\d\W+|[一二三四]、\s*)?(?:{})[\W_]*?(?:(?:[(（:：/—–]| - {}).*)?"
_TITLE = {part: lazy(_FORM.format(titles, ""), re.I) for part, titles in _TITLES.items()}
_EVERYDAY_TITLE = {
    part: lazy(_FORM.format(f"{_TITLES[part]}|{titles}", "| and | e |&|[与和及]"), re.I)
    for part, titles in _EVERYDAY_TITLES.items()
}
_LABEL = lazy(r"\*\*[^*\n]+\*\*:?")
_NAME = r"(?:D-ND|memory[- ]system(?: seed)?)"
_WORD = r"(?:protocol(?:lo)?|协议|協議)"
_STARTED = lazy(
    r"memory(?: system)?(?: was| is| has been)? (?:initiali[sz]ed|seeded)|memoria inizializzat"
    r"|[记記][忆憶](?:系[统統])?已?经?初始化",
    re.IGNORECASE,
)
_NAMES_IT = lazy(rf"{_WORD}|D-ND|memory-system seed", re.IGNORECASE)
_DECLARED = lazy(
    rf"(?:^|[.。;；]|memory)[\W\d_]*(?:P8\W*)?{_WORD}[\s*_]*[:：][\s*_`\"“]*{_NAME}"
    rf"|(?:this (?:memory|file|folder)|questa memoria|questo file) (?:follows|keeps|uses|segue|usa)"
    rf" (?:the |il )?(?:{_WORD} {_NAME}|{_NAME}(?: memory)? {_WORD})"
    rf"|[本此这]份?个?记忆(?:系统)?(?:遵循|遵守|采用|使用) ?{_NAME} ?(?:记忆)?{_WORD}",
    re.IGNORECASE,
)
_NAMES_ANOTHER = lazy(rf"{_WORD}[\s*_]*[:：](?![^.。;；]*(?:{_NAME}|seed|种子))", re.IGNORECASE)
#: A subtitle or a date may stand above the first entry.
_FIRST_NOTES = 3
_LONGEST_TITLE, _LONGEST_ENTRY = 120, 2000
_OPENS_STARTED = lazy(
    rf"[\W\d_]{{0,24}}(?:P8\W{{1,4}})?(?:sistema di )?(?:{_STARTED.pattern})", re.IGNORECASE
)
_HAN = lazy(r"[\u3400-\u9fff]")
_ITALIAN = lazy(r"protocollo|memoria|invarianti|indice|stato|lacune", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Outline:
    """Where a file has the protocol's first entry and its parts. Any may be missing."""

    entry: Block | None
    headings: Mapping[Part, Block]
    contents: Mapping[Part, tuple[Block, ...]]
    """All that lies under each heading, subsections included."""

    @property
    def frame(self) -> list[Block]:
        """What stays whatever the content becomes."""
        return [*filter(None, [self.entry]), *self.headings.values()]

    @property
    def language(self) -> str:
        said = " ".join(block.text for block in self.frame)
        return "zh" if _HAN.search(said) else "it" if _ITALIAN.search(said) else "en"

    def part_of(self, block: Block) -> Part | None:
        held = ((part, own) for part, own in self.contents.items() if own)
        return next((p for p, own in held if own[0].start <= block.start <= own[-1].start), None)

    def end_of(self, part: Part) -> Block | None:
        """The block that a new line of a part follows. None if the file lacks that part."""
        if part not in self.headings:
            return None
        pointers = [*filter(is_pointer, self.contents[part])] * (part is Part.INDEX)
        own = takewhile(lambda block: block.kind is not Kind.HEADING, self.contents[part])
        said = [block for block in own if block.kind is not Kind.DIVIDER]
        return (pointers or said or [self.headings[part]])[-1]


def part_titled(title: str, patterns: Mapping[Part, re.Pattern[str]] = _TITLE) -> Part | None:
    if len(title) > _LONGEST_TITLE:
        return None
    return next((part for part, pattern in patterns.items() if pattern.fullmatch(title)), None)


def is_first_entry(text: str) -> bool:
    """Whether it says that this memory keeps the protocol, as opposed to mentioning it."""
    said = normalise(text[:_LONGEST_ENTRY])
    if _DECLARED.search(said):
        return True
    return bool(_STARTED.search(said) and _NAMES_IT.search(said)) and not _NAMES_ANOTHER.search(
        said
    )


def outline_of(blocks: Sequence[Block]) -> Outline | None:
    """None unless the file has the protocol's entry, or all four parts."""
    entry, places = _first_entry(blocks), _places(blocks, _TITLE)
    # Without the entry, one part may go by an everyday title, if the invariants do not.
    if entry is None and (Part.INVARIANTS not in places or len(places) < len(Part) - 1):
        return None
    if len(places) < len(Part):
        places = _places(blocks, _EVERYDAY_TITLE) | places
    if entry is None and len(places) < len(Part):
        return None
    headings = {part: blocks[places[part]] for part in Part if part in places}
    contents = {
        part: _under(heading, blocks[places[part] + 1 :], {h.id for h in headings.values()})
        for part, heading in headings.items()
    }
    return Outline(entry, headings, contents)


def _places(blocks: Sequence[Block], patterns: Mapping[Part, re.Pattern[str]]) -> dict[Part, int]:
    places: dict[Part, int] = {}
    for place, block in enumerate(blocks):
        part = part_titled(title, patterns) if (title := _title(block)) else None
        if part and (part not in places or block.depth < blocks[places[part]].depth):
            places[part] = place
    return places


def _first_entry(blocks: Sequence[Block]) -> Block | None:
    """Notes that were put above it don't hide one that opens in the protocol's own words."""
    notes = [b for b in blocks if b.is_note and b.kind is not Kind.FENCE]
    first = islice((b for b in notes if not _title(b) and not is_pointer(b)), _FIRST_NOTES)
    buried = (b for b in notes if _OPENS_STARTED.match(b.text))
    return next((b for b in chain(first, buried) if is_first_entry(b.text)), None)


def _title(block: Block) -> str:
    """A line in bold serves as a heading too."""
    if block.kind is Kind.HEADING:
        return block.headings[-1]
    return block.text if block.kind is Kind.PARAGRAPH and _LABEL.fullmatch(block.text) else ""


def _under(heading: Block, below: Sequence[Block], openers: set[str]) -> tuple[Block, ...]:
    depth = heading.depth or 6
    return tuple(takewhile(lambda b: b.id not in openers and not 0 < b.depth <= depth, below))


def frame_of(blocks: Sequence[Block]) -> frozenset[str]:
    """The ids of the blocks that no proposal may take away."""
    outline = outline_of(blocks)
    return frozenset(block.id for block in outline.frame) if outline else frozenset()
