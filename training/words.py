"""Trains the word vectors: a first guess from the teachers, then practice on our own corpus."""

import random
import re
from collections import Counter, defaultdict

import corpus
import numpy as np
import snowballstemmer
import torch
from saving import in_halves, packed, save
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from teachers import ENGLISH_SENTENCES, ENGLISH_WORDS, MULTILINGUAL, embed, teacher
from torch.nn.functional import cross_entropy, embedding, kl_div, normalize

from sevenfold.language.sentence_model import PROBE
from sevenfold.language.words.lexicon import unit
from sevenfold.language.words.pieces import HAN, is_han, pieces

WIDTH, STEPS, SHARPNESS = 256, 600, 12
#: A figure is stored as a whole number from -7 to 7, which costs no measurable accuracy.
LEVELS = 7


def sentences():
    """By language. The codices lend only their words, since they calibrate the merge queue."""
    found = defaultdict(list)
    for project in corpus.projects(corpus.TRAIN):
        found[project.language] += (note.text for note in project.old + project.new)
    for rewrite in corpus.rewrites(corpus.TRAIN):
        found[rewrite.language] += (rewrite.before + rewrite.after).split("\n")
    for pad in corpus.pads(corpus.TRAIN):
        found[pad.language] += pad.lines
    return {language: list(dict.fromkeys(texts)) for language, texts in found.items()}


def vocabulary(texts):
    """Every word of our corpus and word lists, and the share of each language's lines with it."""
    texts = {language: list(own) for language, own in texts.items()}
    for codex in corpus.codices(corpus.TRAIN):
        texts[codex.language] += (f"{e.title}. {e.summary}. {e.content}" for e in codex.entries)
    lists = map(corpus.word_lists, ("synonyms", "subjects", "opposites"))
    listed = {word.lower() for lines in lists for line in lines for word in line}
    # The teacher's tokenizer says where Chinese words end.
    cuts = {piece.lstrip("▁") for piece in teacher(MULTILINGUAL).tokenizer.get_vocab()} | listed
    known = {word for word in cuts if re.fullmatch(f"[{HAN}]{{1,4}}", word)}
    counts = {
        language: Counter(word for text in own for word in set(pieces(text, known)))
        for language, own in texts.items()
    }
    words = set().union(*counts.values(), *(pieces(word, known) for word in listed))
    words.update([character for word in words if is_han(word) for character in word])
    words = sorted(word for word in words if not word[0].isdigit() and len(word) <= 20)
    rates = {name: np.array([counts[name][w] / len(texts[name]) for w in words]) for name in texts}
    return words, rates


def which_are_english(words, rates):
    known = teacher(ENGLISH_WORDS).tokenizer.get_vocab()
    listed = {word for name in ("synonyms", "subjects") for word in corpus.english_words(name)}
    is_used = np.array([word in known or word in listed for word in words]) | (rates["en"] > 0)
    is_latin = np.array([not is_han(word) for word in words])
    return is_latin & is_used & (rates["it"] <= 3 * rates["en"] + 1e-3)


def first_guess(words, rates, english):
    """Both teachers' vectors side by side. The English one's are predicted for other languages."""
    han = np.array([is_han(word) for word in words])
    shared = embed(MULTILINGUAL, words)
    for language in (english, han, ~english & ~han):
        shared[language] -= shared[language].mean(0)
    shared, own = unit(shared), centred(embed(ENGLISH_WORDS, np.array(words)[english].tolist()))
    predicted = Ridge().fit(shared[english], own).predict(shared)
    predicted[english] = own
    both = np.hstack([shared, 1.15 * unit(predicted)])
    axes = PCA(WIDTH, random_state=0).fit(both[sum(rates.values()) > 0])
    return unit(axes.transform(both) / axes.explained_variance_**0.25).astype(np.float32)


def centred(vectors):
    return unit(vectors - vectors.mean(0))


def families(words, english):
    """The forms of one word. The teachers hardly know that Italian ones belong together."""
    found = defaultdict(list)
    stemmers = snowballstemmer.stemmer("italian"), snowballstemmer.stemmer("english")
    for word, is_english in zip(words, english.tolist(), strict=True):
        if not is_han(word) and len(stem := stemmers[is_english].stemWord(word)) >= 4:
            found[is_english, stem].append(word)
    return list(found.values())


def drawn_together(vectors, rows, lines, strength):
    pulls = np.zeros_like(vectors)
    for line in lines:
        if own := [rows[word.lower()] for word in line if word.lower() in rows]:
            pulls[own] += unit(vectors[own].mean(0))
    return unit(vectors + strength * unit(pulls))


class Student(torch.nn.Module):
    """A text's vector is the weighted sum of its words'."""

    def __init__(self, vectors, weights):
        super().__init__()
        self.vectors = torch.nn.Parameter(torch.tensor(vectors))
        self.log_weights = torch.nn.Parameter(torch.tensor(weights, dtype=torch.float32).log())
        self.turn = torch.nn.Parameter(torch.eye(WIDTH))

    def forward(self, bags):
        words = torch.tensor([word for bag in bags for word in bag])
        owners = torch.tensor([number for number, bag in enumerate(bags) for _ in bag])
        each = normalize(embedding(words, self.vectors)) * self.log_weights[words].exp()[:, None]
        return normalize(torch.zeros(len(bags), WIDTH).index_add(0, owners, each) @ self.turn)

    def imitation_loss(self, bags, taught):
        """It should find the same sentences alike as the teachers do."""
        own, itself = self(bags), torch.eye(len(bags)) * 99
        guess = (own @ own.T * SHARPNESS - itself).log_softmax(1)
        return kl_div(guess, (taught * SHARPNESS - itself).softmax(1), reduction="batchmean")

    def list_loss(self, lines, size, filler):
        """Some words of a list should find its others, even among words that mean nothing."""
        drawn = [random.sample(line, len(line)) for line in random.sample(lines, 256)]
        halves = [line[:size] for line in drawn] + [line[-size:] for line in drawn]
        bags = [[*(n for word in half for n in word), *random.choice(filler)] for half in halves]
        first, second = self(bags).chunk(2)
        return cross_entropy(first @ second.T * SHARPNESS, torch.arange(len(drawn)))


def practise(student, rows, texts):
    def bag(text):
        return [rows[word] for word in pieces(text, rows) if word in rows]

    def lesson(own, *teachers):
        own = [text for text in own if len(bag(text)) >= 3]
        taught = np.hstack([centred(embed(name, own)) * share**0.5 for name, share in teachers])
        return list(map(bag, own)), torch.tensor(taught)

    english = lesson(texts["en"], (MULTILINGUAL, 0.35), (ENGLISH_SENTENCES, 0.65))
    others = lesson(texts["zh"] + texts["it"], (MULTILINGUAL, 1))
    synonyms, subjects = (
        [list(filter(None, map(bag, line))) for line in corpus.word_lists(name)]
        for name in ("synonyms", "subjects")
    )
    filler, start = [own[:3] for own in english[0] + others[0]], student.vectors.detach().clone()
    rates = zip(student.parameters(), (4e-3, 2e-2, 3e-4), strict=True)
    optimiser = torch.optim.Adam([{"params": own, "lr": rate} for own, rate in rates], eps=1e-5)
    for step in range(STEPS):
        bags, taught = english if step % 3 else others
        batch = random.sample(range(len(bags)), 384)
        optimiser.zero_grad()
        loss = 4 * student.imitation_loss([bags[n] for n in batch], taught[batch] @ taught[batch].T)
        loss += student.list_loss(subjects, 3, filler) + 0.3 * student.list_loss(synonyms, 1, [[]])
        loss.backward()
        optimiser.step()
        student.vectors.data += (start - student.vectors.data) * 0.002


def train():
    random.seed(0)
    # The optimiser's record of a rare word shrinks to numbers that are slow to work with.
    torch.set_flush_denormal(True)
    texts = sentences()
    words, rates = vocabulary(texts)
    rows = {word: row for row, word in enumerate(words)}
    english = which_are_english(words, rates)
    vectors, forms = first_guess(words, rates, english), families(words, english)
    synonyms, subjects = map(corpus.word_lists, ("synonyms", "subjects"))
    # The lists have plain forms only, so the other forms follow them afterwards.
    for lines, strength in ((forms, 1), (synonyms, 1.2), (subjects, 0.6), (forms, 1.5)):
        vectors = drawn_together(vectors, rows, lines, strength)
    rarity = (0.012 / (0.012 + np.max(list(rates.values()), 0))) ** 0.75
    student = Student(vectors, rarity)
    practise(student, rows, texts)
    vectors = (normalize(student.vectors) @ student.turn).detach().numpy()
    weights = student.log_weights.exp().detach().numpy()
    save(
        "words",
        deflated=False,  # It would save little, and every run would wait for it.
        words=packed(words),
        vectors=in_halves(np.round(vectors / np.abs(vectors).max(1, keepdims=True) * LEVELS)),
        weights=np.minimum(weights / np.median(weights), 1.5).astype(np.float16),
        opposites=packed("/".join(pair).lower() for pair in corpus.word_lists("opposites")),
        probe=embed(MULTILINGUAL, [PROBE])[0],
    )


if __name__ == "__main__":
    train()
