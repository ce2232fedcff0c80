"""Reads the model-labelled corpus. Its formats are in training/README.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).with_name("corpus")
TRAIN, UNSEEN = "train", "unseen"
LOST = frozenset(
    "dropped number_changed identifier_changed negation_flipped condition_dropped softened "
    "swapped".split()
)
_HEAD = re.compile(r"^# (en|zh|it) \| (.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Note:
    verdict: str
    text: str
    target: int | None = None


@dataclass(frozen=True)
class Project:
    language: str
    old: list[Note]
    new: list[Note]


@dataclass(frozen=True)
class Rewrite:
    language: str
    before: str
    after: str
    statements: list[tuple[str, str]]
    """How each fared, and its text as `before` has it."""


@dataclass(frozen=True)
class Entry:
    group: str | None
    title: str
    summary: str
    content: str


@dataclass(frozen=True)
class Codex:
    language: str
    entries: list[Entry]


@dataclass(frozen=True)
class Pad:
    language: str
    name: str
    lines: list[str]
    rules: frozenset[int]
    """Line numbers, from 1."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"


def _records(part: str, kind: str) -> Iterator[tuple[str, str, list[str]]]:
    for path in sorted((ROOT / part / kind).glob("*.txt")):
        _, *fields = _HEAD.split(path.read_text("utf-8"))
        for language, name, body in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            yield language, name, body.strip("\n").split("\n")


def projects(part: str) -> list[Project]:
    found = []
    for language, _, lines in _records(part, "notes"):
        old, new = [], []
        for label, _, text in (line.partition(" | ") for line in lines if line):
            match label.split():
                case ["old", _, verdict]:
                    old.append(Note(verdict, text))
                case [verdict, target]:
                    new.append(Note(verdict, text, int(target) - 1))
                case _:
                    new.append(Note(label, text))
        found.append(Project(language, old, new))
    return found


def rewrites(part: str) -> list[Rewrite]:
    found = []
    for language, _, lines in _records(part, "rewrites"):
        end, before, statements = lines.index("---"), [], []
        for label, _, text in (line.partition(" |") for line in lines[:end]):
            if label.startswith("+"):
                before[-1] += ("" if language == "zh" else " ") + text.strip()
            else:
                before.append(text[1:])
            if label != ".":
                statements.append((label.lstrip("+ "), text.strip()))
        sides = ("\n".join(side) + "\n" for side in (before, lines[end + 1 :]))
        found.append(Rewrite(language, *sides, statements))
    return found


def codices(part: str) -> list[Codex]:
    found = []
    for language, _, lines in _records(part, "codices"):
        rows = (line.split(" | ", 3) for line in lines if line)
        entries = [Entry(None if group == "-" else group, *rest) for group, *rest in rows]
        found.append(Codex(language, entries))
    return found


def pads(part: str) -> list[Pad]:
    return [
        Pad(
            language,
            name,
            [line[2:] for line in lines],
            frozenset(number for number, line in enumerate(lines, 1) if line.startswith("R")),
        )
        for language, name, lines in _records(part, "pads")
    ]


def _list_lines(name: str) -> Iterator[str]:
    for path in sorted((ROOT / TRAIN / "words").glob(f"{name}*.txt")):
        yield from filter(None, path.read_text("utf-8").splitlines())


def word_lists(name: str) -> list[list[str]]:
    """Each line of the lists of synonyms, subjects or opposites, in all its languages."""
    split = (re.split(r"[,|，]| / ", line) for line in _list_lines(name))
    return [[word.strip() for word in words if word.strip()] for words in split]


def english_words(name: str) -> set[str]:
    fields = (line.partition("|")[0] for line in _list_lines(name))
    return {word for field in fields for word in re.findall("[a-z]+", field.lower())}
