"""Trains the belonging test, and prints its cross-validation by project."""

import corpus
import numpy as np
import torch
from linear import Table, common_words
from saving import save
from torch import nn

from sevenfold.language import sentence_model
from sevenfold.language.belonging import KINDS, RELATIONS, VERDICTS, ranking
from sevenfold.language.verdict_model import note_features, pair_figures

FOLDS, HIDDEN, EPOCHS = 5, 64, 30


class Network(nn.Module):
    """Its outputs are the four kinds, then update and duplicate for each old note."""

    def __init__(self, width):
        super().__init__()
        self.kinds = nn.Linear(len(KINDS), len(KINDS))
        self.kinds.weight.data, self.kinds.bias.data = torch.eye(4), torch.full((4,), 2.0)
        self.hidden, self.output = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, len(RELATIONS))

    def forward(self, wording, pairs):
        hidden = nn.functional.dropout(self.hidden(pairs).relu(), 0.25, self.training)
        return torch.cat([self.kinds(wording[:, :4]), self.output(hidden).flatten(1)], 1)


def fit(wording, pairs, outcomes):
    torch.manual_seed(0)
    network = Network(pairs.shape[2])
    optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS)
    # A project has four notes of each relation to three of each kind. The prior is to be even.
    weights = torch.tensor([1.0] * len(KINDS) + [0.75] * pairs.shape[1] * len(RELATIONS))
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(outcomes)).split(128):
            optimiser.zero_grad()
            logits = network(wording[batch], pairs[batch])
            nn.functional.cross_entropy(logits, outcomes[batch], weights).backward()
            optimiser.step()
        schedule.step()
    return network.eval()


def by_wording(new, old, folds):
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


def outcome(note):
    verdict = VERDICTS.index(note.verdict)
    return verdict if note.target is None else verdict + len(RELATIONS) * note.target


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
    projects = corpus.projects(corpus.TRAIN)
    if model := sentence_model.chosen():
        model.embed([note.text for project in projects for note in project.new + project.old])
    new = [(n % FOLDS, note, project) for n, project in enumerate(projects) for note in project.new]
    old = [(n % FOLDS, note) for n, project in enumerate(projects) for note in project.old]
    notes, folds = [note for _, note, _ in new], [fold for fold, *_ in new + old]
    logs = by_wording(notes, [note for _, note in old], folds)
    figures = np.array(
        [
            pair_figures(note.text, [other.text for other in project.old], log)
            for (_, note, project), log in zip(new, logs, strict=True)
        ]
    )
    mean, spread = figures.mean((0, 1)), figures.std((0, 1)) + 1e-6
    data = [*map(torch.tensor, (logs, (figures - mean) / spread, [*map(outcome, notes)]))]
    chances = torch.zeros(len(notes), len(KINDS) + len(RELATIONS) * figures.shape[1])
    for fold in range(FOLDS):
        held = torch.tensor(folds[: len(new)]) == fold
        network = fit(*(part[~held] for part in data))
        chances[held] = network(data[0][held], data[1][held]).softmax(1).detach()
    report(chances.numpy(), notes)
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
