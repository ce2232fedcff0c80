"""Fits the linear model of language/wording_model.py."""

from collections import Counter

import numpy as np
from saving import packed, save
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from sevenfold.language.words.wording import tokens

COMMON_WORDS = 600


def common_words(texts):
    counts = Counter(token for text in texts for token in sorted(set(tokens(text))))
    return frozenset(token for token, _ in counts.most_common(COMMON_WORDS))


class Table:
    """A row for each text: its phrases, then its figures."""

    def __init__(self, features):
        counter = CountVectorizer(analyzer=lambda found: found.phrases, min_df=2)
        worded = sparse.diags([found.scale for found in features]) @ counter.fit_transform(features)
        self.phrases = counter.get_feature_names_out()
        figures = np.array([found.figures for found in features])
        self.rows = sparse.hstack([worded, figures], "csr", np.float32)

    def fit(self, chosen, labels, weights, looseness):
        model = LogisticRegression(C=looseness, max_iter=300, tol=3e-4)
        return model.fit(self.rows[chosen], labels[chosen], sample_weight=weights[chosen])

    def save(self, name, model, common):
        of_phrases, of_figures = np.split(model.coef_.T, [len(self.phrases)])
        save(
            name,
            common=packed(sorted(common)),
            phrases=packed(self.phrases),
            of_phrases=(np.round(of_phrases * 64) / 64).astype(np.float16),
            of_figures=of_figures.astype(np.float32),
            bias=model.intercept_.astype(np.float32),
        )
