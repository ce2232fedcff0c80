"""Scores the four proposers on a part of the corpus. Prints the figures of docs/figures.md."""

import argparse

import corpus
import merge_measure
import receipt
import trim_measure
import verdicts_measure

from sevenfold.language import sentence_model


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default=corpus.UNSEEN, help="a folder of the corpus")
    parser.add_argument("--model", default="", help="the sentence model: its name or folder")
    options = parser.parse_args()
    sentence_model.choose(options.model)
    receipt.report("P6", verdicts_measure.score(corpus.projects(options.part)))
    receipt.report("Merge", merge_measure.score(corpus.codices(options.part)))
    receipt.report("Receipt", receipt.score(corpus.rewrites(options.part)))
    print("Trim\n ", trim_measure.total(map(trim_measure.measure, corpus.pads(options.part))))


if __name__ == "__main__":
    main()
