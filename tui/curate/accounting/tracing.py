"""Following statements from the text that a change takes out to the text that it puts in."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ...language.fates.compare import Traced, trace
from ...language.rules import is_rule
from ...model.blocks import Kind, parse
from ...model.layers import Level
from ...model.progress import paced
from ...model.receipt import Fate, Place, Statement
from ...model.snapshot import Snapshot
from ...model.text.statements import statements


@lru_cache(maxsize=100_000)
def said_in(text: str) -> tuple[str, ...]:
    return tuple(statements(text))


def places_in(snapshot: Snapshot, paths: Collection[Path] | None = None) -> Iterator[Place]:
    """All the text of a memory, or of some of its files."""
    files = snapshot.files
    if paths is not None:
        files = {path: files[path] for path in paths if path in files}
    for _, document in snapshot.documents():
        if paths is None or document.path in paths:
            for block in document.blocks:
                if block.is_note:
                    yield Place(block.text, document.loads(block), block, files)
    for level in (Level.CODEX, Level.LIBRARY):
        for entry in snapshot[level].entries:
            if paths is None or entry.path in paths:
                yield Place(entry.block.text, False, entry.block, files, entry)
                if level is Level.CODEX and snapshot[level].text:
                    yield Place(entry.hook, True, entry.block, files, entry)


def homes_in(
    places: Iterable[Place], split: Callable[[str], Iterable[str]] = said_in
) -> dict[str, Place]:
    """Where each statement stands. A loaded place comes before one that is only stored."""
    ordered = sorted(places, key=lambda place: place.loaded)
    return {said: place for place in paced(ordered) for said in split(place.text)}


@lru_cache(maxsize=10_000)
def _said_either_way(text: str) -> tuple[str, ...]:
    """Lines with no bullet run into each other, or don't, depending on which of them are there."""
    paragraphs = (b.text for b in parse(text) if b.kind is Kind.PARAGRAPH) if "\n" in text else ()
    lines = (line for paragraph in paragraphs for line in paragraph.split("\n"))
    return (*(said for line in lines for said in statements(line.strip())), *said_in(text))


def word_for_word(
    leavers: Iterable[Place],
    arrivals: Iterable[Place],
    relinks: Sequence[Callable[[str], str]] = (),
) -> list[Statement]:
    """Each statement once. One that does not arrive as it is counts as dropped.

    This runs whenever an edit is recorded, so it leaves the rules to `with_rules`.
    """
    homes = homes_in(arrivals, _said_either_way)
    found: dict[str, Statement] = {}
    for place in paced(leavers):
        for said in said_in(place.text):
            statement = Statement(said, Fate.DROPPED, origin=place)
            if said in found and _claim(found[said]) >= _claim(statement):
                continue
            forms = [form for form in (said, *(each(said) for each in relinks)) if form in homes]
            if form := max(forms, key=lambda form: homes[form].loaded, default=""):
                statement = _arrived(statement, form, homes[form])
            found[said] = statement
    return list(found.values())


def binds(statement: Statement) -> bool:
    """Whether it was a rule where it stood. This asks a model."""
    return is_rule(statement.text, statement.origin.block.headings if statement.origin else ())


def with_rules(found: Iterable[Statement]) -> list[Statement]:
    return [replace(statement, is_rule=binds(statement)) for statement in paced(found)]


def by_meaning(
    found: Sequence[Statement], leavers: Sequence[Place], arrivals: Sequence[Place]
) -> list[Statement]:
    """`found`, with a second look for each statement that counts as dropped."""
    if not arrivals or all(statement.fate is not Fate.DROPPED for statement in found):
        return list(found)
    traces = _traces(_as_text(leavers), _as_text(arrivals))
    homes = homes_in(arrivals)

    def refined(statement: Statement) -> Statement:
        traced = traces.get(statement.text)
        if statement.fate is not Fate.DROPPED or traced is None or traced.new is None:
            return statement
        verdict = traced.statement
        forms = (verdict.becomes, *said_in(verdict.becomes))
        home = next((homes[form] for form in forms if form in homes), None)
        if verdict.is_intact and home:
            return _arrived(statement, verdict.becomes, home)
        # Its new form may be a clause of a sentence. One with its very words may be quoting it.
        if home is None and statement.text not in traced.new.text:
            home = next(filter(None, map(homes.get, said_in(traced.new.text))), None)
        fate = Fate.REWORDED if verdict.is_intact else verdict.fate
        return replace(
            statement, fate=fate, becomes=verdict.becomes, why=verdict.why, successor=home
        )

    return list(map(refined, found))


@lru_cache(maxsize=256)
def _traces(before: str, after: str) -> Mapping[str, Traced]:
    """A waiting proposal gets a new receipt at every write, and mostly has the same text."""
    return {each.old.text: each for each in trace(before, after)}


def _claim(statement: Statement) -> tuple[bool, bool]:
    """An entry owns what its index line repeats, unless that line puts a rule in the prompt."""
    is_loaded = bool(statement.origin and statement.origin.loaded)
    return is_loaded and binds(statement), not is_loaded


def _arrived(statement: Statement, form: str, home: Place) -> Statement:
    origin = statement.origin
    stays = home.loaded or bool(origin and not origin.loaded and origin.holder == home.holder)
    fate = Fate.KEPT if stays else Fate.MOVED
    return replace(statement, fate=fate, becomes=form, successor=home)


def _as_text(places: Iterable[Place]) -> str:
    """Each under its nearest heading, which may say what it is about."""
    parts: list[str] = []
    above: tuple[str, ...] = ()
    for place in places:
        if (heading := place.block.headings[-1:]) != above:
            parts.append("## " + " ".join("".join(above := heading).split()))
        parts.append(place.text)
    return "\n\n".join(parts)
