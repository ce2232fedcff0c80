"""Rebuilds every trained file from the corpus. Needs the `train` extra, and the model hub once."""

import receipt
import rules
import subjects
import teachers
import verdicts
import words


def main():
    # The others are fitted to these vectors, and read them only after this.
    words.train()
    rules.train()
    receipt.train()
    subjects.train()
    verdicts.train()
    teachers.choose_remembered()
    verdicts.train()


if __name__ == "__main__":
    main()
