"""What to call moved text, and the words that tell an agent when to read it."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from ..language.terms import terms
from ..model.blocks import Block, without_marker
from ..model.paths import slug
from ..model.secrets import masked
from ..model.visible import excerpt
from .stages import Stage, opens_with_date

_TITLE, _HOOK, _TOPIC = 40, 70, 28
_SAMPLE = 6000
_ASIDE = re.compile(r"(?<!\])[(（][^()（）]*[)）]|[*`~\[\]]|^(?:[^\w(（.@]+|\d+[.)、] ?(?!\d))+")
_SUBTITLE = re.compile(r" [—–-] |: |：")
_LABEL = re.compile(r"(?:\[.\] |\W{1,2} )?\*\*([^*\n]{2,40})\*\*")
_CODE = re.compile(r"`[^`\n]*`|\S+[/\\]\S+")
_HAN = re.compile(r"[\u3400-\u9fff]")
_WORD = re.compile(r"(?<![\w-])[A-Za-zÀ-ÿ]{4,20}(?![\w-])|(?=([\u3400-\u9fff]{2}))")
_ITALIAN = re.compile(r"\b(?:il|di|che|non|per|con|del|della|sono|una|nel|alla|gli|le|la|è|e)\b")
_ENGLISH = re.compile(r"\b(?:the|of|and|to|is|for|with|not|on|was|are|at|from)\b")
_VAGUE = re.compile(
    r"notes?|misc\w*|other|general|details|overview|varie|altro|dettagli|其他|备注|说明",
    re.IGNORECASE,
)
_MEMORY_WORDS = re.compile(
    r"\b(?:(?:working|running|agent|auto|project)\b|memor|not[ei]s?\b|appunti|promemoria|pad\b|claude)"
    r"|项目|长期|记忆|备忘|笔记",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Phrases:
    pair: str
    comma: str
    reference: str
    project: str
    finished: str
    log: str
    vault: str
    when: str
    when_also: str
    when_this: str
    when_finished: str
    when_log: str
    when_vault: str


_PHRASES = {
    "en": Phrases(
        *("{} and {}", ", ", "{} reference", "Project", "Finished work", "Session log", "Vault"),
        "read when you need: {}",
        "read before related work; also: {}",
        "read before related work",
        "read to check what is already done",
        "read to learn what happened in past sessions",
        "search it when nothing else has the answer",
    ),
    "it": Phrases(
        *("{} e {}", ", ", "Riferimenti {}", "progetto", "Lavoro concluso", "Diario", "Archivio"),
        "leggi quando ti serve: {}",
        "leggi prima di lavorarci; anche: {}",
        "leggi prima di lavorarci",
        "leggi per sapere cosa è già fatto",
        "leggi per sapere cosa è successo nelle sessioni passate",
        "cerca qui se la risposta non è altrove",
    ),
    "zh": Phrases(
        *("{}与{}", "、", "{}参考", "项目", "已完成工作", "会话日志", "存档"),
        "涉及{}时先读",
        "做相关工作前读，含{}",
        "做相关工作前先读",
        "想确认哪些已经做过时读",
        "回顾以往会话时读",
        "别处找不到时来这里搜",
    ),
}


def phrases_for(text: str) -> Phrases:
    """In the language that most of the text is in."""
    prose = _CODE.sub(" ", text[: _SAMPLE * 4])
    counts = {
        "en": len(_ENGLISH.findall(prose)) + 1,
        "it": len(_ITALIAN.findall(prose)),
        "zh": len(_HAN.findall(prose)) // 8,
    }
    return _PHRASES[max(counts, key=counts.__getitem__)]


@dataclass(frozen=True)
class Piece:
    """Moved text from one section."""

    headings: tuple[str, ...]
    """Without the file's title."""
    blocks: Sequence[Block]
    tokens: int


def named(
    pieces: Sequence[Piece], stage: Stage, title: str, say: Phrases, taken: Container[str]
) -> tuple[str, str]:
    """A title and a hook. `title` is the file's own, and `taken` has the slugs of other steps."""
    sizes: Counter[str] = Counter()
    shared = _shared_headings(pieces)
    for piece in pieces:
        sizes[_plain(next(iter(piece.headings[len(shared) :]), ""))] += piece.tokens
    total, names = sizes.total(), [name for name, _ in sizes.most_common() if name]
    blocks = [block for piece in pieces for block in piece.blocks]
    # "Notes" under "Apples" would say nothing by itself.
    trail = [name for name in map(_plain, shared) if name]
    heading = next((name for name in reversed(trail) if not _VAGUE.fullmatch(name)), "")
    if not heading and not names:
        heading = _from_words(blocks, say)
    elif not heading:
        heading = _from_names(names, [sizes[name] / max(total, 1) for name in names], say)
    if not heading and stage is Stage.FINISHED:
        heading = say.finished
    segments = (_MEMORY_WORDS.split(segment)[0] for segment in _SUBTITLE.split(title))
    own = next(filter(None, (_plain(segment).strip(" /.") for segment in segments)), "")
    heading = heading or say.reference.format(own if 1 < _length(own) <= _TOPIC else say.project)
    if slug(heading) in taken and names:
        heading = names[0]
    if stage is Stage.FINISHED:
        return heading, say.when_finished
    others = [name for name in names if name not in heading]
    when = say.when_also if 0 < len(others) < len(names) else say.when
    return heading, _hook(others or _labels(blocks, heading), when, say)


def _hook(topics: Sequence[str], when: str, say: Phrases) -> str:
    listed: list[str] = []
    for topic in dict.fromkeys(topics):
        if _length(when.format(say.comma.join([*listed, topic]))) <= _HOOK:
            listed.append(topic)
    return when.format(say.comma.join(listed)) if listed else say.when_this


def _length(text: str) -> int:
    """A Han character costs about as much as four letters."""
    return len(text) + 3 * len(_HAN.findall(text))


def _shared_headings(pieces: Sequence[Piece]) -> list[str]:
    shared = []
    for level in zip(*(piece.headings for piece in pieces), strict=False):
        if len(set(level)) > 1:
            break
        shared.append(level[0])
    return shared


def _plain(heading: str) -> str:
    """A heading as a name. "" for one that is only a date."""
    name = " ".join(_ASIDE.sub("", excerpt(heading, 200)).split())
    if opens_with_date(heading):
        name = "".join(_SUBTITLE.split(name, 1)[1:])
    if len(name) > _TITLE:
        name = _SUBTITLE.split(name)[0]
    return (name if len(name) <= _TITLE else name[:_TITLE].rsplit(" ", 1)[0]).strip(" :：")


def _from_names(names: Sequence[str], shares: Sequence[float], say: Phrases) -> str:
    """Words that most of the headings have in common, or the one or two that cover most text."""
    weights: Counter[str] = Counter()
    for name, share in zip(names, shares, strict=True):
        words = name.split()
        openings = (" ".join(words[:end]) for end in range(len(words), 0, -1))
        weights.update({opening: share for opening in openings if terms(opening)})
    opening, share = max(weights.items(), key=lambda item: item[1], default=("", 0))
    if share >= 0.8:
        return opening
    pair = say.pair.format(*names[:2]) if len(names) > 1 else ""
    return pair if sum(shares[:2]) >= 0.6 and _length(pair) <= _TITLE else ""


def _from_words(blocks: Sequence[Block], say: Phrases) -> str:
    """The two words that most of the blocks use."""
    counts: Counter[str] = Counter()
    for block in blocks[:200]:
        prose = _CODE.sub(" ", masked(block.text[:_SAMPLE], " "))
        words = (found[1] or found[0].lower() for found in _WORD.finditer(prose))
        counts.update(word for word in dict.fromkeys(words) if terms(word))
    common = [word for word, count in counts.most_common(8) if count >= max(len(blocks) / 3, 2)]
    if not common:
        return ""
    # Two pairs of Han characters that overlap are one word.
    others = (word for word in common[1:] if not (_HAN.match(word) and set(word) & set(common[0])))
    second = next(others, "")
    return (say.pair.format(common[0], second) if second else common[0]).capitalize()


def _labels(blocks: Sequence[Block], title: str) -> list[str]:
    found = (_LABEL.match(without_marker(block.text)) for block in blocks[:50])
    labels = [_plain(label[1]) for label in found if label]
    useful = [label for label in labels if label and len(label) <= _TOPIC and label not in title]
    return useful if len(set(useful)) > 1 else []
