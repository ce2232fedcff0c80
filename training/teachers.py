"""The public sentence models that our word vectors learn from. Only training uses them so."""

import atexit
import os
import pickle
from functools import cache
from pathlib import Path

import numpy as np

from sevenfold.language import sentence_model
from sevenfold.language.words.lexicon import unit

MULTILINGUAL = sentence_model.NAME
ENGLISH_WORDS = "sentence-transformers/all-mpnet-base-v2"
ENGLISH_SENTENCES = "sentence-transformers/all-MiniLM-L6-v2"
#: Their answers are most of the time that training takes, so they are kept between runs.
CACHE = Path(os.environ.get("TEACHER_CACHE") or Path(__file__).parents[1] / "build" / "teachers")


@cache
def teacher(name):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu")


@cache
def _answers(name):
    path = CACHE / f"{name.rpartition('/')[2]}.pickle"
    known = pickle.loads(path.read_bytes()) if path.exists() else {}
    CACHE.mkdir(parents=True, exist_ok=True)
    atexit.register(lambda: path.write_bytes(pickle.dumps(known)))
    return known


def embed(name, texts):
    known = _answers(name)
    if new := sorted(set(texts) - known.keys()):
        known.update(zip(new, teacher(name).encode(new, batch_size=64).astype("f2"), strict=True))
    return unit(np.array([known[text] for text in texts], np.float32))


def choose_remembered():
    """Chooses the optional sentence model, with the answers of earlier runs."""
    sentence_model.choose(MULTILINGUAL)
    sentence_model.chosen().embed = lambda texts: list(embed(MULTILINGUAL, texts))
