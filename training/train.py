"""Rebuilds every trained file from the corpus. Needs the `train` extra, and the model hub once."""

import receipt
import rules
import subjects
import verdicts
import words

from sevenfold.language import sentence_model


def main():
    # The others are fitted to these vectors, and read them only after this.
    words.train()
    rules.train()
    receipt.train()
    for model in (None, sentence_model.SentenceModel(sentence_model.NAME)):
        sentence_model.choose(model)
        subjects.train()
        verdicts.train()


if __name__ == "__main__":
    main()
