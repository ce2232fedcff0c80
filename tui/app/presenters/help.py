"""The help: the keys that apply here, then what the words and the symbols mean."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from .. import glossary
from ..glossary import Term
from ..keyboard.actions import Action, Scope, key_of, key_range
from ..keyboard.availability import Offered
from .rows import Row, Tone, divider

_ABOUT = {
    Scope.TIMELINE: "Every change to the memory, yours or an agent's, and ways to take it back.",
    Scope.AGENTS: "Every agent that was found, with what it sends and what waits for you.",
    Scope.GROWTH: "How much each layer has held over time.",
    Scope.HEALTH: "What is wrong with the memory's shape, each finding with a remedy to approve.",
    Scope.SEARCH: "Finds each note, entry or turn that holds all the words, in any case.",
    Scope.RECEIPT: "What becomes of each statement if you approve. A lost one can be put back.",
    Scope.QUESTION: "Nothing is done until you say yes.",
    Scope.STORE: "Nothing is stored until you say yes.",
}
_QUEUES = {Scope.P6: "p6", Scope.MERGE: "merge", Scope.TRIM: "trim"}
#: The section that comes right after the keys.
_NEXT = {
    Scope.P6: "Verdicts",
    **dict.fromkeys((Scope.MERGE, Scope.TRIM, Scope.RECEIPT, Scope.TIMELINE), "Fates"),
    Scope.AGENTS: "Symbols",
}
_METERS = (
    "A pane's figure is what the layer sends on every turn, and its bar fills against the "
    "tightest limit. A layer can send more than it stores, since the runtime wraps it in words "
    "of its own. The Context line sets one whole request against the context window."
)
_VERDICT_KEYS = (
    "A verdict's key shows what it would do. Pressing it for the verdict on the screen approves."
)
_FATE_TONES = {"reworded": Tone.WARNING, "changed": Tone.BAD, "dropped": Tone.BAD}


def help_sections(
    scope: Scope, level: int | None, actions: Sequence[Offered], counting_method: str
) -> dict[str, list[Row]]:
    """By the names of their tabs. `level` is that of the focused pane, on the main screen."""
    fates = (_term(t, 10, _FATE_TONES.get(k, Tone.GOOD)) for k, t in glossary.FATES.items())
    sections = {
        "Layers": _section(
            "The seven layers, from the dearest to keep to the cheapest",
            (_term(t, 16, number=f"{n} ") for n, t in glossary.LAYERS.items()),
            _METERS,
            counting_method,
        ),
        "Queues": _section("The three queues", _terms(glossary.QUEUES)),
        "Verdicts": _section("The six verdicts", _terms(glossary.VERDICTS), _VERDICT_KEYS),
        "Fates": _section("A receipt gives each statement a fate", fates),
        "Symbols": _section("Symbols", _terms(glossary.SYMBOLS)),
        "Words": _section("Words", _terms(glossary.WORDS)),
    }
    first = _NEXT.get(scope, "Layers")
    return {"Keys": [*_about(scope, level), *_keys(actions)], first: sections[first], **sections}


def _about(scope: Scope, level: int | None) -> list[Row]:
    if level is not None:
        term = glossary.LAYERS[level]
    elif scope in _QUEUES:
        term = glossary.QUEUES[_QUEUES[scope]]
    else:
        return [Row(_ABOUT[scope])] if scope in _ABOUT else []
    return [Row(term.meaning, lead=((f"{term.name}  ", Tone.HEADING),))]


def _keys(actions: Sequence[Offered]) -> Iterator[Row]:
    runs = groupby(actions, lambda each: _description(each.action))
    lines = [_line(list(alike)) for _, alike in runs]
    width = min(max(cell_len(keys) for keys, _ in lines), 20) + 2

    def heading(each: Offered) -> str:
        if each.action.scope in (Scope.MOVING, Scope.ANYWHERE, Scope.DEMO):
            return each.action.scope
        return "Not now" if each.why_not else "Keys that apply now"

    for title in ("Keys that apply now", Scope.DEMO, Scope.MOVING, Scope.ANYWHERE, "Not now"):
        own = [(keys, each) for keys, each in lines if heading(each) == title]
        yield from [divider(title, Tone.ACCENT)] * bool(own)
        for keys, (action, why_not) in own:
            lead = ((f"{keys:{width - 2}}  ", Tone.QUIET if why_not else Tone.ACCENT),)
            if why_not:
                yield Row(why_not, Tone.QUIET, lead=(*lead, (f"{action.label}: ", Tone.PLAIN)))
            else:
                yield Row(_description(action), lead=lead)
    yield Row()
    yield Row("`sevenfold keys` lists every key, and says how to change one.", Tone.QUIET)


def _description(action: Action) -> str:
    """The seven layers share a line."""
    return "Go to a layer's pane" if action.name.startswith("layer_") else action.description


def _line(alike: list[Offered]) -> tuple[str, Offered]:
    first = alike[0].action
    if len(alike) > 2:
        return key_range(*(each.action.name for each in alike)), alike[0]
    keys = ", ".join(filter(None, (each.action.all_keys for each in alike)))
    return keys or key_of(first.name), alike[0]


def _section(title: str, terms: Iterable[Row], *notes: str) -> list[Row]:
    after = [row for note in notes for row in (Row(), Row(note, Tone.QUIET))]
    return [Row(), divider(title, Tone.ACCENT), *terms, *after]


def _terms(terms: Mapping[Any, Term]) -> Iterator[Row]:
    width = max(cell_len(term.name) for term in terms.values()) + 2
    return (_term(term, width) for term in terms.values())


def _term(term: Term, width: int, tone: Tone = Tone.HEADING, number: str = "") -> Row:
    stop = "" if term.phrase.endswith("?") else "."
    text = f"{term.phrase[0].upper()}{term.phrase[1:]}{stop} {term.meaning}"
    return Row(text, lead=(((number + term.name).ljust(width), tone),))
