"""The text that leaves a file, gathered by subject into moves that are each worth a pointer."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from ...language.similarity.subjects import Described, Subjects
from ...model.meters import Tokenizer
from ...model.paths import slug
from ...model.progress import paced, pulse
from ...model.quick import dataclass
from ...model.snapshot import Entry, Role
from .filing import Destination, Move, Part
from .outlets import Outlets
from .sections import Section
from .sentences import Note
from .stages import Stage
from .titles import Piece, named, plain

#: This many times the least size of an entry earns a pointer even where room is short.
_AMPLE = 1.5
#: This many times the least size of an entry makes a subsection a subject of its own.
_LARGE = 4
#: More pieces than this are first joined to their neighbours, so that no search is quadratic.
_MOST_PIECES = 60
_MOST_NEW, _MOST_EXISTING = 7, 4
#: Added to the likeness of two bundles that share a heading, lie side by side, or are small.
_SAME_PARENT, _ADJACENT, _BOTH_SMALL = 0.3, 0.05, 0.1
#: Taken from it for a bundle that has everything, so that one entry does not swallow the rest.
_CROWDING = 0.3
_SAMPLE = 3000


@dataclass(frozen=True)
class _Bundle:
    notes: tuple[tuple[Section, Note], ...]
    stage: Stage
    tokens: int
    members: tuple[int, ...] = ()
    """The numbers of the pieces that it was made of."""


class Bundler:
    def __init__(self, outlets: Outlets, tokenizer: Tokenizer, leaving: frozenset[str]) -> None:
        self._outlets, self._tokenizer, self._leaving = outlets, tokenizer, leaving
        self._least = outlets.least
        self._savings: dict[Note, int] = {}

    def moves(self, sections: Sequence[Section], most: int, made: int) -> list[Move]:
        """With `most` new pointers, or more for stages and subjects that earn them. With 0, one.

        Earlier steps of the plan add `made` entries to the codex.
        """
        outlets = self._outlets
        pieces = self._folded(
            [piece for section in paced(sections) for piece in self._pieces(section)], most
        )
        logs = [piece for piece in pieces if piece.stage is Stage.LOG]
        rest = _fewer([piece for piece in pieces if piece.stage is not Stage.LOG])
        placed: dict[Destination, list[_Bundle]] = defaultdict(list)
        if logs:
            placed[outlets.shelf(Role.SESSION_LOG)] = logs
        loose = []
        existing: dict[str, Destination] = {}
        for piece in paced(sorted(rest, key=lambda piece: -piece.tokens)):
            title, hook = self._name(piece)
            entry = self._home(piece, title)
            if entry and (entry.key in existing or len(existing) < _MOST_EXISTING):
                existing.setdefault(entry.key, Destination(entry.title, hook, key=entry.key))
                placed[existing[entry.key]].append(piece)
            else:
                loose.append(piece)
        finished = sum(piece.tokens for piece in loose if piece.stage is Stage.FINISHED)
        is_apart = (
            most > 0 and min(finished, sum(p.tokens for p in loose) - finished) >= self._least
        )
        room = min(max(4 * most, 1), _MOST_NEW)
        room = room if outlets.room is None else min(room, max(outlets.room - made, 0))
        wanted = max(most - bool(logs), 1 + is_apart)
        taken: dict[str, Destination] = {}
        for bundle in self._gathered(self._with_siblings(loose), wanted, room):
            title, hook = self._name(bundle, taken if room else ())
            if entry := outlets.called(title):
                to = existing.setdefault(entry.key, Destination(entry.title, hook, key=entry.key))
            elif room:
                to = taken.setdefault(slug(title), outlets.new(title, hook))
            else:
                to = replace(outlets.shelf(Role.VAULT), hook=hook)
            placed[to].append(bundle)
        return [self._move(_joined(bundles), to) for to, bundles in placed.items()]

    def renamed(self, move: Move, taken: Container[str] = ()) -> Destination:
        """The new entry that a move's text would make."""
        notes = tuple((part.section, note) for part in move.parts for note in part.notes)
        return self._outlets.new(*self._name(_Bundle(notes, move.stage, 0), taken))

    def _home(self, piece: _Bundle, title: str) -> Entry | None:
        """An entry named after it or a heading above it comes before one that is merely like it."""
        above = (plain(heading.headings[-1]) for heading in reversed(piece.notes[0][0].above))
        entry = next(filter(None, map(self._outlets.called, (title, *above))), None)
        # An index line that stays beside it would make it look like that line's entry.
        going = replace(piece, notes=tuple(n for n in piece.notes if self._saving(n[1])))
        is_large = piece.tokens >= self._least
        return entry or self._outlets.on_subject(_described(going, title), is_large)

    def _pieces(self, section: Section) -> Iterator[_Bundle]:
        """A section's notes by stage. With no heading to give their subject, each by itself."""
        staged: dict[Stage, list[Note]] = defaultdict(list)
        for note, stage in section.stages.items():
            staged[stage].append(note)
        sizes = {stage: sum(map(self._saving, notes)) for stage, notes in staged.items()}
        main = max(sizes, key=sizes.__getitem__)
        # A few ticks or dates don't tear a section apart.
        for stage in [
            stage for stage in staged if stage is not main and sizes[stage] < self._least
        ]:
            staged[main] += staged.pop(stage)
        for stage, notes in staged.items():
            runs: list[list[Note]] = []
            for note in sorted(notes, key=lambda note: note.block.start):
                if runs and (section.above or note.lines[0].parent or not self._saving(note)):
                    runs[-1].append(note)
                else:
                    runs.append([note])
            if len(runs) > 1 and not any(map(self._saving, runs[0])):
                runs[:2] = [runs[0] + runs[1]]
            for run in runs:
                if tokens := sum(map(self._saving, run)):
                    yield _Bundle(tuple((section, note) for note in run), stage, tokens)

    def _folded(self, pieces: list[_Bundle], most: int) -> list[_Bundle]:
        """A log too short to pay for its pointer goes with the rest."""
        logged = sum(piece.tokens for piece in pieces if piece.stage is Stage.LOG)
        others = sum(piece.tokens for piece in pieces) - logged
        if not others or (most and logged >= self._least / min(most, 2)):
            return pieces
        return [replace(p, stage=Stage.FINISHED) if p.stage is Stage.LOG else p for p in pieces]

    def _with_siblings(self, pieces: list[_Bundle]) -> list[_Bundle]:
        """Subsections share their parent's entry, unless one is a large subject by itself."""
        families: dict[object, list[_Bundle]] = defaultdict(list)
        for piece in pieces:
            above = piece.notes[0][0].above
            is_own = not above or piece.tokens >= _LARGE * self._least
            families[_start(piece) if is_own else (above[0], piece.stage)].append(piece)
        return sorted(map(_joined, families.values()), key=_start)

    def _gathered(self, pieces: list[_Bundle], wanted: int, most: int) -> list[_Bundle]:
        """The smallest joins the one most like it, until each is worth an entry."""
        if len(pieces) < 2:
            return pieces
        subjects = Subjects([_described(piece, _heading(piece)) for piece in paced(pieces)])
        parents = [piece.notes[0][0].above[:1] for piece in pieces]

        total = sum(piece.tokens for piece in pieces)

        @cache
        def likeness(first: int, second: int) -> float:
            is_sibling = bool(parents[first]) and parents[first] == parents[second]
            nearness = _SAME_PARENT * is_sibling + _ADJACENT * (second - first == 1)
            return subjects.similarity(first, second) + nearness

        def affinity(small: _Bundle, other: _Bundle) -> tuple[bool, float]:
            pairs = [likeness(*sorted((a, b))) for a in small.members for b in other.members]
            score = (max(pairs) + sum(pairs) / len(pairs)) / 2
            is_alike = (small.stage is Stage.FINISHED) == (other.stage is Stage.FINISHED)
            score += _BOTH_SMALL * (other.tokens < self._least)
            return is_alike, score - _CROWDING * other.tokens / total

        bundles = [replace(piece, members=(number,)) for number, piece in enumerate(pieces)]
        while len(bundles) > 1:
            kinds = Counter(bundle.stage is Stage.FINISHED for bundle in bundles)
            small, *others = sorted(
                bundles,
                key=lambda b: (
                    b.tokens >= self._least and kinds[b.stage is Stage.FINISHED] == 1,
                    b.tokens,
                ),
            )
            least = self._least * (1 if len(bundles) <= wanted else _AMPLE)
            if small.tokens >= least and len(bundles) <= most:
                break
            pulse()
            nearest = max(others, key=lambda other: affinity(small, other))
            bundles = [*(b for b in others if b is not nearest), _joined([small, nearest])]
        return bundles

    def _name(self, bundle: _Bundle, taken: Container[str] = ()) -> tuple[str, str]:
        pieces = []
        for part in paced(_parts(bundle)):
            notes = [note for note in part.notes if self._saving(note)]
            above = (h for h in part.section.above if h.id not in self._outlets.frame)
            headings = tuple(heading.headings[-1] for heading in above)
            said = [text for note in notes for text in self._leaves(note)]
            tokens = sum(map(self._saving, notes))
            pieces.append(Piece(headings, [note.block for note in notes], said, tokens))
        return named(pieces, bundle.stage, self._outlets.title, self._outlets.say, taken)

    def _leaves(self, note: Note) -> Iterator[str]:
        return (s.text for line in note.lines for s in line.sentences if s.key in self._leaving)

    def _saving(self, note: Note) -> int:
        if note not in self._savings:
            pulse()
            self._savings[note] = sum(self._tokenizer.count(x) + 1 for x in self._leaves(note))
        return self._savings[note]

    def _move(self, bundle: _Bundle, destination: Destination) -> Move:
        keys = frozenset(key for _, note in bundle.notes for key in note.keys)
        return Move(_parts(bundle), keys & self._leaving, bundle.stage, destination)


def _start(bundle: _Bundle) -> int:
    return bundle.notes[0][1].block.start


def _heading(bundle: _Bundle) -> str:
    return " ".join(heading.headings[-1] for heading in bundle.notes[0][0].above[-1:])


def _described(bundle: _Bundle, title: str) -> Described:
    return Described("\n".join(note.block.text for _, note in bundle.notes[:60])[:_SAMPLE], title)


def _parts(bundle: _Bundle) -> tuple[Part, ...]:
    runs = groupby(bundle.notes, lambda placed: placed[0])
    return tuple(Part(section, tuple(note for _, note in run)) for section, run in runs)


def _joined(bundles: Iterable[_Bundle]) -> _Bundle:
    largest, *_ = bundles = sorted(bundles, key=lambda bundle: -bundle.tokens)
    notes = sorted((placed for b in bundles for placed in b.notes), key=lambda p: p[1].block.start)
    members = tuple(number for bundle in bundles for number in bundle.members)
    tokens = sum(bundle.tokens for bundle in bundles)
    finished = sum(bundle.tokens for bundle in bundles if bundle.stage is Stage.FINISHED)
    is_mixed = largest.stage is Stage.FINISHED and finished < 0.8 * tokens
    return _Bundle(tuple(notes), Stage.REFERENCE if is_mixed else largest.stage, tokens, members)


def _fewer(pieces: list[_Bundle]) -> list[_Bundle]:
    size = -(-len(pieces) // _MOST_PIECES)
    if size < 2:
        return pieces
    runs = ([piece for piece in pieces if piece.stage is stage] for stage in Stage)
    return [_joined(run[at : at + size]) for run in runs for at in range(0, len(run), size)]
