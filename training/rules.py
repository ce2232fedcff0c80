"""Trains the model that tells a rule from a fact."""

import corpus
import numpy as np
from linear import Table, common_words

from sevenfold.language.words.wording_model import features
from sevenfold.model.blocks import Kind, parse
from sevenfold.model.text.statements import statements

#: A note has no heading and is buried in no other text, so it counts for less than a pad's line.
NOTE_WEIGHTS = {"invariant": 0.2, "topic": 0.15, "session_log": 0.2}


def lines_of(pad):
    """Each line's statements, its headings and whether it holds a rule."""
    for block in parse(pad.text):
        if block.is_note and block.kind is not Kind.FENCE:
            for number, line in enumerate(block.text.split("\n"), block.line):
                if said := statements(line.strip()):
                    yield said, block.headings, number in pad.rules


def train():
    lines = [(*line, 1.0) for pad in corpus.pads(corpus.TRAIN) for line in lines_of(pad)]
    lines += (
        (statements(note.text), (), note.verdict == "invariant", NOTE_WEIGHTS[note.verdict])
        for project in corpus.projects(corpus.TRAIN)
        for note in project.old + project.new
        if note.verdict in NOTE_WEIGHTS
    )
    rows = [(n, text, *rest) for n, (said, *rest) in enumerate(lines) for text in said]
    line, texts, headings, labels, weights = zip(*rows, strict=True)
    line, labels, weights = map(np.array, (line, labels, weights))
    common = common_words(texts)
    table = Table([features(*pair, common) for pair in zip(texts, headings, strict=True)])
    # A label is a line's. Of its sentences, the rule is the one that a first model likes best.
    first = table.fit(~labels | (np.bincount(line) == 1)[line], labels, weights, 3)
    scores, best = first.decision_function(table.rows), np.full(len(lines), -np.inf)
    np.maximum.at(best, line, scores)
    table.save("rules", table.fit(~labels | (scores == best[line]), labels, weights, 3), common)


if __name__ == "__main__":
    train()
