"""An estimate of o200k_base that needs no vocabulary: a weighted count of patterns.

`benchmarks/fit_estimate.py` fits the weights and measures the error.
"""

import re

#: Name, pattern, and the tokens that each match adds.
FEATURES = (
    ("word or part of a camelCase word", r"[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-z])", 0.95),
    ("eight letters in a row", r"[A-Za-z]{8}", 0.33),
    ("three capitals in a row", r"[A-Z]{3}", 1.04),
    ("long word ending as Italian ones do", r"[a-z]{4}(?:[aioàèéìòù]|[nrtz]e)(?![a-z])", 0.84),
    ("up to three digits", r"[0-9]{1,3}", 1.29),
    ("space before a number", r" [0-9]", 1.57),
    ("run of punctuation", r"[!-/:-@\[-`{-~]{1,16}", 0.93),
    ("three marks in a row", r"([!-/:-@\[-`{-~])(?!\1\1)[!-/:-@\[-`{-~]{2}", 1.19),
    ("mark that joins the next word", r"[A-Za-z0-9][-_./'(][A-Za-z]", -0.41),
    ("line break after a word", r"[^\s!-/:-@\[-`{-~。：]\n", 0.86),
    ("indent", r"[ \t]{2,64}", 0.46),
    ("Han character", r"[\u3400-\u9fff]", 0.55),
    ("run of Han characters", r"[\u3400-\u9fff]+", 1.05),
    ("kana", r"[\u3040-\u30ff]", 0.57),
    ("symbol or wide punctuation", r"[\u2000-\u303f\uff00-\uffef]", 1.31),
)
#: Set by judgement: the fitting texts have too little of these.
UNFITTED = (
    ("letter of another alphabet", r"[\u0100-\u1fff]", 0.35),
    ("Hangul syllable", r"[\uac00-\ud7af]", 0.75),
    ("emoji or rare character", r"[\U00010000-\U0010ffff]", 2.0),
)
_WEIGHTED = [(re.compile(pattern), weight) for _, pattern, weight in FEATURES + UNFITTED]


def estimate(text: str) -> int:
    tokens = sum(weight * len(pattern.findall(text)) for pattern, weight in _WEIGHTED)
    return max(round(tokens), 1) if text else 0
