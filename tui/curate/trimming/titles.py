"""What to call moved text, and the words that tell an agent when to read it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import takewhile

from ...language.words.terms import terms
from ...model.blocks import Block, without_marker
from ...model.paths import slug
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.annotations import unannotated
from ...model.visible import excerpt
from .keywords import keywords
from .sentences import has_header
from .stages import Stage, opens_with_date

_TITLE, _HOOK, _TOPIC = 40, 70, 28
_KEYWORDS, _HOOK_WORDS = 6, 4
#: Text under no heading of its own has words in the hook from this share of an entry up.
_MUCH = 0.3
_SAMPLE = 24_000
_ASIDE = lazy(r"(?<!\])[(（][^()（）]*[)）]|[*`~\[\]]|^(?:[^\w(（.@]+|\d+[.)、] ?(?!\d))+")
_SUBTITLE = lazy(r" [—–-] |: |：")
_LABEL = lazy(r"(?:\[.\] |\W{1,2} )?\*\*([^*\n]{2,40})\*\*")
_CODE = lazy(r"`[^`\n]*`|\S+[/\\]\S+")
_HAN = lazy(r"[\u3400-\u9fff]")
_ITALIAN = lazy(r"\b(?:il|di|che|non|per|con|del|della|sono|una|nel|alla|gli|le|la|è|e)\b")
_ENGLISH = lazy(r"\b(?:the|of|and|to|is|for|with|not|on|was|are|at|from)\b")
_VAGUE = lazy(
    r"(?:other |misc\w* |general )?notes?|misc\w*|other|general|details|overview|see also"
    r"|varie|altro|dettagli|appunti|其他|备注|说明|笔记",
    re.IGNORECASE,
)
_MEMORY_WORDS = lazy(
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
    when_related: str
    when_this: str
    when_finished: str
    when_done_on: str
    when_log: str
    when_vault: str


_PHRASES = {
    "en": Phrases(
        pair="{} and {}",
        comma=", ",
        reference="{} reference",
        project="Project",
        finished="Finished work",
        log="Session log",
        vault="Vault",
        when="read when you need: {}",
        when_related="read before related work: {}",
        when_this="read before related work",
        when_finished="read to check what is already done",
        when_done_on="read to check past work on: {}",
        when_log="read to learn what happened in past sessions",
        when_vault="search it when nothing else has the answer",
    ),
    "it": Phrases(
        pair="{} e {}",
        comma=", ",
        reference="Riferimenti {}",
        project="progetto",
        finished="Lavoro concluso",
        log="Diario",
        vault="Archivio",
        when="leggi quando ti serve: {}",
        when_related="leggi prima di lavorarci: {}",
        when_this="leggi prima di lavorarci",
        when_finished="leggi per sapere cosa è già fatto",
        when_done_on="leggi per il lavoro già fatto su: {}",
        when_log="leggi per sapere cosa è successo nelle sessioni passate",
        when_vault="cerca qui se la risposta non è altrove",
    ),
    "zh": Phrases(
        pair="{}与{}",
        comma="、",
        reference="{}参考",
        project="项目",
        finished="已完成工作",
        log="会话日志",
        vault="存档",
        when="涉及{}时先读",
        when_related="做相关工作前读，含{}",
        when_this="做相关工作前先读",
        when_finished="想确认哪些已经做过时读",
        when_done_on="查{}的已完成工作时读",
        when_log="回顾以往会话时读",
        when_vault="别处找不到时来这里搜",
    ),
}


def phrases_for(text: str) -> Phrases:
    """In the language that most of the text is in."""
    prose = _CODE.sub(" ", text[:_SAMPLE])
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
    said: Sequence[str]
    """The sentences that leave the prompt."""
    tokens: int


def named(
    pieces: Sequence[Piece], stage: Stage, title: str, say: Phrases, taken: Container[str]
) -> tuple[str, str]:
    """A title and a hook. `title` is the file's own, and `taken` has the slugs of other steps."""
    shared = _shared_headings(pieces)
    total = max(sum(piece.tokens for piece in pieces), 1)
    sizes: Counter[str] = Counter()
    unnamed = []
    for piece in pieces:
        if name := _subject(piece.headings[len(shared) :][:1]):
            sizes[name] += piece.tokens
        else:
            unnamed.append(piece)
    shares = {name: size / total for name, size in sizes.most_common()}
    blocks = [block for piece in pieces for block in piece.blocks]
    project = _project(title)
    heading = _subject(shared) or _from_names(shares, say, bool(project))
    if not heading and stage is Stage.FINISHED:
        heading = say.finished
    elif not heading and not shares:
        heading = _paired(_columns(blocks) or _telling(pieces), say)
    heading = heading or say.reference.format(project or say.project)
    if slug(heading) in taken:
        heading = next(iter(shares), heading)
    others = {name: share for name, share in shares.items() if name not in heading}
    topics = _briefly(others) or _labels(blocks, heading)
    when = say.when if others and others == shares else say.when_related
    is_much_unnamed = sizes.total() < (1 - _MUCH) * total
    if len(topics) < 2 or (shares and is_much_unnamed):
        said = " ".join((heading, *topics)).casefold()
        words = _telling(unnamed if is_much_unnamed else pieces)
        topics += [word for word in words if word.casefold() not in said][:_HOOK_WORDS]
    if stage is Stage.FINISHED:
        return heading, _hook(topics, say.when_done_on, say) or say.when_finished
    return heading, _hook(topics, when, say) or say.when_this


def _subject(headings: Sequence[str]) -> str:
    """The innermost that has one: "Notes" under "Apples" would say nothing by itself."""
    names = filter(None, map(plain, reversed(headings)))
    return next((name for name in names if not _VAGUE.fullmatch(name)), "")


def _project(title: str) -> str:
    """What a file's title names, apart from being a memory."""
    segments = (_MEMORY_WORDS.split(segment)[0] for segment in _SUBTITLE.split(title))
    name = next(filter(None, (plain(segment).strip(" /.") for segment in segments)), "")
    return name if 1 < _length(name) <= _TOPIC else ""


def _briefly(shares: dict[str, float]) -> list[str]:
    """Among many, a long heading is known by its opening, to leave room for the others."""
    brief: dict[str, float] = defaultdict(float)
    for name, share in shares.items():
        opening = " ".join(takewhile(str.isalnum, name.split()[:2]))
        is_long = len(shares) > _HOOK_WORDS and len(name) > _TOPIC
        brief[opening if is_long and terms(opening.rpartition(" ")[2]) else name] += share
    return sorted(brief, key=lambda name: -brief[name])


def _paired(words: Sequence[str], say: Phrases) -> str:
    name = say.pair.format(*words[:2]) if len(words) > 1 else "".join(words)
    return name[:1].upper() + name[1:]


def _hook(topics: Sequence[str], when: str, say: Phrases) -> str:
    listed: list[str] = []
    for topic in dict.fromkeys(topics):
        if _length(when.format(say.comma.join([*listed, topic]))) <= _HOOK:
            listed.append(topic)
    return when.format(say.comma.join(listed)) if listed else ""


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


def plain(heading: str) -> str:
    """A heading as a name. "" for one that is only a date."""
    name = " ".join(_ASIDE.sub("", excerpt(heading, 200)).split())
    if opens_with_date(heading):
        name = "".join(_SUBTITLE.split(name, 1)[1:])
    if len(name) > _TITLE:
        name = _SUBTITLE.split(name)[0]
    return (name if len(name) <= _TITLE else name[:_TITLE].rsplit(" ", 1)[0]).strip(" :：")


def _from_names(shares: dict[str, float], say: Phrases, has_project: bool) -> str:
    """Words that most of the headings have in common, or the one or two that cover most text."""
    weights: Counter[str] = Counter()
    for name, share in shares.items():
        words = name.split()
        openings = (" ".join(words[:end]) for end in range(len(words), 0, -1))
        weights.update({opening: share for opening in openings if terms(opening)})
    opening, share = max(weights.items(), key=lambda item: item[1], default=("", 0))
    if share >= 0.8:
        return opening
    two = [*shares][:2]
    # A medley is better named after the project than after two of its parts.
    is_most = sum(shares[name] for name in two) >= (0.8 if has_project else 0.6)
    pair = _paired(two, say)
    return pair if is_most and _length(pair) <= _TITLE else ""


def _telling(pieces: Sequence[Piece]) -> list[str]:
    return keywords(tuple(unannotated(said) for piece in pieces for said in piece.said), _KEYWORDS)


def _columns(blocks: Sequence[Block]) -> list[str]:
    """Those of a table that is all of the text."""
    if len(blocks) > 1 or not has_header(blocks[0]):
        return []
    cells = map(plain, blocks[0].text.partition("\n")[0].split("|"))
    return [cell for cell in cells if 1 < len(cell) <= _TOPIC and not _VAGUE.fullmatch(cell)]


def _labels(blocks: Sequence[Block], title: str) -> list[str]:
    found = (_LABEL.match(without_marker(block.text)) for block in blocks[:50])
    labels = [_subject([label[1]]) for label in found if label]
    useful = [label for label in labels if label and len(label) <= _TOPIC and label not in title]
    return useful if len(set(useful)) > 1 else []
