"""Trains the chance that two entries are on one subject."""

import corpus
import numpy as np
from saving import save
from sklearn.linear_model import LogisticRegression

from sevenfold.language.similarity.subjects import Described, Subjects


def train():
    figures, labels = [], []
    for codex in corpus.codices(corpus.TRAIN):
        entries = codex.entries
        nearness = Subjects([Described(e.content, e.title, e.summary) for e in entries]).nearness
        for number, entry in enumerate(entries[1:], 1):
            figures.extend(nearness.figures(number, range(number)))
            labels += (bool(entry.group) and e.group == entry.group for e in entries[:number])
    model = LogisticRegression(C=10).fit(figures, labels)
    save(
        "subjects",
        of_figures=model.coef_[0].astype(np.float32),
        bias=model.intercept_.astype(np.float32),
    )


if __name__ == "__main__":
    train()
