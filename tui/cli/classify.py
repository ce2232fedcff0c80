"""Suggest where a note belongs in this memory (the P6 test)."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..curate.classifying.p6 import Classifier
from ..curate.classifying.pairs import Side, word_diff
from ..curate.classifying.suggestion import Suggestion
from ..curate.classifying.verdicts import answer, title_of
from ..model.blocks import normalise
from ..model.errors import UsageError
from ..model.history.decisions import Decisions
from ..model.passages import LONGEST_PASSAGE
from ..model.text.lines import BOM
from ..model.visible import one_line
from .options import add_json, open_workspace
from .output import emit, emit_json

# No character takes more than four bytes.
_LONGEST_LINE = 4 * LONGEST_PASSAGE + 8
_NO_ANSWER = {"verdict": None, "alternatives": (), "confidence": 0, "target": None}
_TOO_LONG = f"A note can have up to {LONGEST_PASSAGE:,} characters."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "note", nargs="*", metavar="NOTE", help="with none, one note per line of stdin"
    )
    parser.add_argument(
        "--section",
        metavar="HEADING",
        action="append",
        default=[],
        help="the heading that the note would stand under (repeat it, outermost first)",
    )
    parser.add_argument("--all", action="store_true", help="audit every note of the memory")
    add_json(parser)


def run(options: Namespace) -> int:
    if options.all and (options.note or options.section):
        raise UsageError("--all judges the memory's own notes: drop the note and --section.")
    workspace = open_workspace(options)
    state = workspace.states(options.agent)[0]
    if options.all:
        _audit(Classifier(state, workspace.curator(state.agent.key).decisions), options.json)
        return 0
    # With no history, the answer depends on the memory alone, and nothing is recorded.
    classifier = Classifier(state, Decisions())
    headings = [heading.lstrip("# ") for heading in options.section]
    if not options.note:
        for line in _lines():
            _answer_line(classifier, line, headings, options.json)
            sys.stdout.flush()
        return 0
    text = " ".join(options.note).encode("utf-8", "replace").decode()
    if flaw := _flaw(text):
        raise UsageError(flaw)
    suggestion = classifier.suggest_for(text.strip(), headings)
    if options.json:
        emit_json(_json(classifier, suggestion))
        return 0
    emit(_told(suggestion))
    if pair := _pair(classifier, suggestion):
        for label, marked in zip(("this", "older"), word_diff(*pair), strict=True):
            emit(f"  {label:6}{marked}")
    return 0


def _lines() -> Iterator[str]:
    """Only a line feed ends a line, and a byte that is not UTF-8 spoils only its own character."""
    if sys.stdin is None:
        return
    stream = sys.stdin.buffer
    while line := stream.readline(_LONGEST_LINE):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(_LONGEST_LINE)
        yield line.decode("utf-8", "replace").removeprefix(BOM).rstrip("\r\n")


def _answer_line(classifier: Classifier, line: str, headings: list[str], as_json: bool) -> None:
    if flaw := _flaw(line):
        if as_json:
            emit_json({**_NO_ANSWER, "reason": flaw, "error": flaw}, indent=None)
        else:
            emit(f"none: {flaw}")
        return
    suggestion = classifier.suggest_for(line.strip(), headings)
    if as_json:
        emit_json(_json(classifier, suggestion), indent=None)
    else:
        emit(_told(suggestion))


def _audit(classifier: Classifier, as_json: bool) -> None:
    for note in classifier.notes():
        suggestion, side = classifier.suggest(note), classifier.side(note)
        if as_json:
            emit_json({"note": side.details(), **_json(classifier, suggestion)}, indent=None)
        else:
            emit(one_line(f"{side.where}  {title_of(note)}"))
            emit(f"  {_told(suggestion)}")
        sys.stdout.flush()


def _flaw(text: str) -> str:
    if len(text) > LONGEST_PASSAGE:
        return _TOO_LONG
    return "" if normalise(text).strip("\ufffd\0 ") else "There is no text to classify."


def _pair(classifier: Classifier, suggestion: Suggestion) -> tuple[Side, Side] | None:
    other = suggestion.other
    return (classifier.side(suggestion.note), classifier.side(other)) if other else None


def _json(classifier: Classifier, suggestion: Suggestion) -> dict[str, object]:
    details = answer(suggestion, suggestion.verdict, _pair(classifier, suggestion))
    return {"verdict": suggestion.verdict, "reason": suggestion.reason, **details}


def _told(suggestion: Suggestion) -> str:
    return one_line(f"{suggestion.verdict}: {suggestion.reason} {suggestion.odds}")
