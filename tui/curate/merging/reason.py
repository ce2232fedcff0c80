"""Why some entries belong together, in plain words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import permutations

from ...language.similarity.subjects import Described, Subjects
from ...language.words.pieces import HAN, is_han
from ...language.words.terms import terms
from ...model.masking.secrets import masked
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.snapshot import Entry
from ...model.text.statements import statements
from ...model.visible import counted, excerpt

_READ = 4000
_SAMPLE = 200
_NAMED = 3
_OPENING_STATEMENTS = 6
_WORD = lazy(rf"[^\W\d_{HAN}]{{3,}}")


class Reasons:
    def __init__(self, codex: Sequence[Entry]) -> None:
        self._sample = codex[:: len(codex) // _SAMPLE + 1]

    def why(self, group: Sequence[Entry], repeats: int) -> str:
        subject, others = self._shared_words(group)
        all_of = "Both" if len(group) == 2 else "They"
        said = [f"{all_of} are about {_listed(subject)}."] if subject else []
        if len(subject) < 2 and len(subject + others) >= _NAMED:
            verb = "They also share" if subject else f"{all_of} speak of"
            said.append(f"{verb} {_listed(others[: _NAMED - len(subject)])}.")
        elif len(subject) < 2 and (closest := _closest_statements(group)):
            said.append(f"They say related things: {closest}.")
        said += [*_links(group)][:1]
        if repeats:
            said.append(f"The draft leaves out {counted(repeats, 'repeated statement')}.")
        return " ".join(said) or "Their titles are close in meaning."

    @cached_property
    def _holders(self) -> Counter[str]:
        return Counter(term for entry in paced(self._sample) for term in set(terms(_text(entry))))

    def _shared_words(self, group: Sequence[Entry]) -> tuple[list[str], list[str]]:
        """Those that a title or a summary has, and the rest. Each the most telling first."""
        texts = [masked(_text(entry), " ") for entry in group]
        counts = [Counter(terms(text)) for text in texts]
        holders = Counter(term for count in counts for term in count)
        named = Counter(t for e in group for t in {*terms(f"{e.title} {e.summary} {e.hook}")})
        titled = Counter(term for entry in group for term in set(terms(entry.title)))
        usual = len(group) + len(self._sample) // 4
        written = sorted(dict.fromkeys(_WORD.findall(" ".join(texts))), key=str.istitle)
        spelled = {term: word for word in reversed(written) for term in terms(word)}

        def weight(term: str) -> float:
            uses = min(sum(count[term] for count in counts), 6)
            strength = holders[term] * (uses + 4 * named[term] + 8 * titled[term])
            return strength / max(self._holders[term], len(group))

        shared = [
            term
            for term, number in holders.items()
            if 2 * number > len(group) and (self._holders[term] <= usual or titled[term] > 1)
            if term in spelled or (len(term) == 2 and is_han(term[0]) and term in texts[0])
        ]
        shared.sort(key=lambda term: -weight(term))
        subject = [term for term in shared if named[term] > 1 or term in titled]
        others = [term for term in shared if term not in subject]
        return _as_written(subject, spelled, texts[0]), _as_written(others, spelled, texts[0])


def _text(entry: Entry) -> str:
    return f"{entry.title}\n{entry.hook}\n{entry.summary}\n{entry.content[:_READ]}"


def _as_written(shared: Sequence[str], spelled: dict[str, str], text: str) -> list[str]:
    """Pairs of Han characters that overlap in the text are one word."""
    found: list[str] = []
    for term in shared[: 3 * _NAMED]:
        for place, word in enumerate(found if term not in spelled else ()):
            longer = (word + term[1], term[0] + word)
            if whole := next((w for w in (word, *longer) if term in w and w in text), ""):
                found[place] = whole
                break
        else:
            found.append(spelled.get(term, term))
    return found[:_NAMED]


def _listed(found: Sequence[str]) -> str:
    *most, last = (f"“{word}”" for word in found)
    return f"{', '.join(most)} and {last}" if most else last


def _closest_statements(group: Sequence[Entry]) -> str:
    said = [
        (entry.key, statement)
        for entry in group
        for statement in [entry.title, *statements(entry.block.text[:_READ])[:_OPENING_STATEMENTS]]
    ]
    subjects = Subjects([Described(statement) for _, statement in said])
    pairs = (
        (score, said[number][1], said[other][1])
        for number in range(len(said))
        for score, other in subjects.neighbours(number, _OPENING_STATEMENTS)
        if said[number][0] != said[other][0] and said[number][1] != said[other][1]
    )
    closest = max(pairs, default=None)
    return _listed([excerpt(text, 60).rstrip(".。") for text in closest[1:]]) if closest else ""


def _links(group: Sequence[Entry]) -> Iterator[str]:
    for entry, other in permutations(group, 2):
        is_file = other.key == str(other.path)
        names = (f"[[{other.path.stem}]]", f"[[{other.title}]]", f"({other.path.name})")
        if any(name in entry.content for name in (names if is_file else [other.key])):
            yield f"“{excerpt(entry.title, 40)}” links to “{excerpt(other.title, 40)}”."
