"""The trained belonging test: a note's wording, then a small network on each pair of notes."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.patterns import lazy
from .. import sentence_model
from ..arrays import np
from ..headings import FINISHED, LOG, binds
from ..words.lexicon import Array, gist, trained
from ..words.pieces import is_han
from ..words.wording import tokens
from ..words.wording_model import Features, features, wording_model
from .belonging import AMONG, KINDS, RELATIONS
from .overlap import overlaps

#: The corpus has no headings, so these are set by hand: what a heading adds to a kind's logit.
_UNDER_RULES, _UNDER_LOG = 2.0, 1.2
_DATED = lazy(r"\W*\d{4}-\d\d")
_MOST_CUES, _LEAST_PULL = 3, 0.5


def note_features(note: str, common: frozenset[str]) -> Features:
    found = features(note, (), common)
    if model := sentence_model.chosen():
        return replace(found, figures=np.concatenate([found.figures, 2 * model.embed([note])[0]]))
    return found


def log_chances(logits: Array) -> Array:
    shifted = logits - logits.max(-1, keepdims=True)
    logs: Array = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return logs


def pair_figures(note: str, others: Sequence[str], worded: Array, among: int) -> Array:
    """A row for each other note. `worded` is what `by_wording` says of the note."""
    figures = overlaps(note, others)
    likenesses = [figures[:, 0]]
    if model := sentence_model.chosen():
        own, *vectors = model.embed([note, *others])
        likenesses.append(np.array(vectors) @ own)
    leads = [_lead(likeness) for likeness in likenesses]
    # The more notes there are, the likelier one of them is close by chance.
    crowding = np.log(np.clip(among, *AMONG))
    wording = np.tile([*np.maximum(worded, -8), crowding], (len(others), 1))
    return np.column_stack([figures, *likenesses[1:], *leads, wording]).astype(np.float32)


def outcome_chances(
    note: str, others: Sequence[str], headings: Sequence[str], among: int
) -> tuple[Array, Array]:
    """Of each kind, and of each relation to each other note. Together they add up to 1."""
    net, worded = trained(sentence_model.variant("verdicts")), by_wording(note)
    kinds = worded[: len(KINDS)] @ net["of_kinds"] + net["kinds_bias"]
    heading = headings[-1][:200] if headings else ""
    if binds(heading):
        kinds[KINDS.index("invariant")] += _UNDER_RULES
    elif _DATED.match(heading) or LOG.search(heading) or FINISHED.search(heading):
        kinds[KINDS.index("session_log")] += _UNDER_LOG
    relations = np.zeros((0, len(RELATIONS)), np.float32)
    if others:
        hidden = pair_figures(note, others, worded, among) @ net["hidden"] + net["hidden_bias"]
        relations = np.maximum(hidden, 0) @ net["output"] + net["output_bias"]
    chances = np.exp(log_chances(np.concatenate([kinds, relations.ravel()])))
    return chances[: len(KINDS)], chances[len(KINDS) :].reshape(relations.shape)


def cue_words(note: str, verdict: int) -> tuple[str, ...]:
    model, words = wording_model(sentence_model.variant("notes")), gist(note).words
    pulls = {}
    for word in words:
        phrase = " ".join(tokens(word)[:2]) if is_han(word) else word
        opening = model.pull(f"({phrase}")[verdict] * (word == words[0])
        pulls[word] = model.pull(phrase)[verdict] + opening
    strongest = sorted(pulls, key=lambda word: -pulls[word])[:_MOST_CUES]
    return tuple(word for word in pulls if word in strongest and pulls[word] >= _LEAST_PULL)


def by_wording(note: str) -> Array:
    """The log of each verdict's chance, going by the note alone."""
    model = wording_model(sentence_model.variant("notes"))
    return log_chances(model.logits(note_features(note, model.common)))


def _lead(likeness: Array) -> Array:
    """How far each stands ahead of the best of the rest. One alone has a typical rival."""
    second, first = np.sort(np.append(likeness, np.float32(0.15)))[-2:]
    lead: Array = likeness - np.where(likeness == first, second, first)
    return lead
