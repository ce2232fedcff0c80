"""Trains the belonging test, and prints its cross-validation by project."""

import random
import re

import corpus
import numpy as np
import torch
from linear import Table, common_words
from rules import lines_of
from saving import save
from torch import nn

from sevenfold.language import sentence_model
from sevenfold.language.similarity.subjects import Described, Subjects
from sevenfold.language.verdicts.belonging import KINDS, RELATIONS, VERDICTS, ranking
from sevenfold.language.verdicts.verdict_model import by_wording, note_features, pair_figures

FOLDS, HIDDEN, EPOCHS = 5, 64, 30
OLD_NOTES, LINES_PER_PAD = 6, 24
FIGURE = re.compile(r"(?<= )\d{1,4}(?= [a-z])")


class Network(nn.Module):
    """Its outputs are the four kinds, then update and duplicate for each old note."""

    def __init__(self, width):
        super().__init__()
        self.kinds = nn.Linear(len(KINDS), len(KINDS))
        self.kinds.weight.data, self.kinds.bias.data = torch.eye(4), torch.full((4,), 2.0)
        self.hidden, self.output = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, len(RELATIONS))

    def forward(self, wording, pairs):
        hidden = nn.functional.dropout(self.hidden(pairs).relu(), 0.25, self.training)
        relations = self.output(hidden).flatten(1)
        return torch.cat([self.kinds(wording[:, : len(KINDS)]), relations], 1)


def fit(wording, pairs, allowed, weights):
    """`allowed` marks each example's right outcomes."""
    torch.manual_seed(0)
    network = Network(pairs.shape[2])
    optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(allowed)).split(128):
            optimiser.zero_grad()
            logs = network(wording[batch], pairs[batch]).log_softmax(1)
            right = logs.masked_fill(~allowed[batch], -1e4).logsumexp(1)
            (-right * weights[batch]).mean().backward()
            optimiser.step()
        schedule.step()
    return network.eval()


def train_wording(new, old, folds):
    """Saves the model of a note alone, and gives what it says of notes that it has not seen."""
    notes, folds = new + old, np.array(folds)
    common = common_words(note.text for note in notes)
    table = Table([note_features(note.text, common) for note in notes])
    labels = np.array([VERDICTS.index(note.verdict) for note in notes])
    weights = np.array([1.0] * len(new) + [0.5] * len(old))
    logs = np.zeros((len(notes), len(VERDICTS)), np.float32)
    for fold in range(FOLDS):
        model = table.fit(folds != fold, labels, weights, 2)
        logs[folds == fold] = model.predict_log_proba(table.rows[folds == fold])
    table.save(sentence_model.variant("notes"), table.fit(folds >= 0, labels, weights, 2), common)
    return logs[: len(new)]


def example(text, others, logs, outcomes, weight, among=OLD_NOTES):
    allowed = np.isin(np.arange(len(KINDS) + len(RELATIONS) * OLD_NOTES), outcomes)
    return logs, pair_figures(text, others, logs, among), allowed, weight


def labelled_example(note, project, logs, others, among=OLD_NOTES):
    place = 0 if note.target is None else others.index(project.old[note.target].text)
    outcome = VERDICTS.index(note.verdict) + len(RELATIONS) * place
    # A project has four notes of each relation to three of each kind. The prior is to be even.
    return example(note.text, others, logs, [outcome], 1 if note.target is None else 0.75, among)


class Memory:
    def __init__(self, lines):
        self.lines, self._subjects = lines, Subjects([Described(line) for line in lines])

    def nearest(self, text):
        found = (self.lines[n] for _, n in self._subjects.nearest(Described(text), OLD_NOTES + 2))
        return [line for line in found if line != text][:OLD_NOTES]


def crowded_examples(project, logs, pad):
    """Its notes again, in a memory that also holds each other and part of a pad."""
    own = [note.text for note in project.old + project.new if note.target is None]
    memory = Memory(own + pad[: random.randrange(len(pad))])
    for note in random.sample(project.new, len(project.new) // 2):
        others = memory.nearest(note.text)
        if note.target is None or project.old[note.target].text in others:
            yield labelled_example(note, project, logs[note], others, len(memory.lines))


def pad_examples(lines):
    """Lines of one pad share words and names, yet neither repeat nor contradict each other."""
    memory = Memory(lines)
    for text in random.sample(lines, min(LINES_PER_PAD, len(lines))):
        others = memory.nearest(text)
        if len(others) == OLD_NOTES:
            yield example(text, others, by_wording(text), range(len(KINDS)), 2, len(lines))


def revised_examples(lines):
    """A line of a pad with another figure in it does contradict that line."""
    memory, figured = Memory(lines), [line for line in lines if FIGURE.search(line)]
    for line in random.sample(figured, min(LINES_PER_PAD // 8, len(figured))):
        text = FIGURE.sub(lambda found: str(int(found[0]) + random.randint(1, 9)), line, count=1)
        if line in (others := memory.nearest(text)):
            outcome = VERDICTS.index("update") + len(RELATIONS) * others.index(line)
            yield example(text, others, by_wording(text), [outcome], 1, len(lines))


def report(chances, notes):
    right = harmed = keepers = 0
    for row, note in zip(chances, notes, strict=True):
        relations = row[len(KINDS) :].reshape(-1, len(RELATIONS))
        said = ranking(dict(zip(VERDICTS, [*row[: len(KINDS)], *relations.sum(0)], strict=True)))[0]
        target = relations[:, RELATIONS.index(said)].argmax() if said in RELATIONS else None
        right += (said, target) == (note.verdict, note.target)
        keepers += (is_keeper := note.verdict not in ("forget", "duplicate"))
        harmed += is_keeper and said in ("forget", "duplicate")
    print(f"cross-validated: accuracy {right / len(notes):.3f}, harmed {harmed / keepers:.3f}")


def train():
    random.seed(0)
    projects = corpus.projects(corpus.TRAIN)
    pads = [[" ".join(said) for said, *_ in lines_of(pad)] for pad in corpus.pads(corpus.TRAIN)]
    if model := sentence_model.chosen():  # All at once is far quicker.
        model.embed([note.text for project in projects for note in project.new + project.old])
        model.embed([line for pad in pads for line in pad])
    new = [(n % FOLDS, note, project) for n, project in enumerate(projects) for note in project.new]
    old = [(n % FOLDS, note) for n, project in enumerate(projects) for note in project.old]
    notes, folds = [note for _, note, _ in new], [fold for fold, *_ in new + old]
    logs = train_wording(notes, [note for _, note in old], folds)
    logs = dict(zip(notes, logs, strict=True))
    plain = [
        (fold, labelled_example(note, project, logs[note], [old.text for old in project.old]))
        for fold, note, project in new
    ]
    unrelated = [(n % FOLDS, each) for n, pad in enumerate(pads) for each in pad_examples(pad)]
    more = [(n % FOLDS, each) for n, pad in enumerate(pads) for each in revised_examples(pad)]
    for number, project in enumerate(projects):
        crowded = crowded_examples(project, logs, random.choice(pads))
        more += ((number % FOLDS, each) for each in crowded)
    folds, examples = zip(*plain, *unrelated, *more, strict=True)
    wording, figures, *rest = map(np.array, zip(*examples, strict=True))
    mean, spread = figures.mean((0, 1)), figures.std((0, 1)) + 1e-6
    data = [torch.tensor(part) for part in (wording, (figures - mean) / spread, *rest)]
    data = [part.float() if part.is_floating_point() else part for part in data]
    chances = torch.zeros(data[2].shape)
    for fold in range(FOLDS):
        held = torch.tensor(folds) == fold
        network = fit(*(part[~held] for part in data))
        chances[held] = network(*(part[held] for part in data[:2])).softmax(1).detach()
    report(chances[: len(notes)].numpy(), notes)
    paired = (chances[len(plain) :][: len(unrelated), len(KINDS) :].sum(1) > 0.5).float().mean()
    print(f"lines of a pad taken for an update or a duplicate of another: {paired:.3f}")
    learnt = {name: value.numpy().T for name, value in fit(*data).state_dict().items()}
    hidden = learnt["hidden.weight"] / spread[:, None]
    save(
        sentence_model.variant("verdicts"),
        of_kinds=learnt["kinds.weight"],
        kinds_bias=learnt["kinds.bias"],
        hidden=hidden,
        hidden_bias=learnt["hidden.bias"] - mean @ hidden,
        output=learnt["output.weight"],
        output_bias=learnt["output.bias"],
    )


if __name__ == "__main__":
    train()
