"""The proposers against labelled sets and real pads that are by other authors than our corpus."""

import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

import corpus
import merge_measure
import verdicts_measure

REFERENCE = Path(os.environ["SEVENFOLD_REFERENCE"])


def records(name):
    return map(json.loads, (REFERENCE / "eval" / name).read_text("utf-8").splitlines())


def projects():
    found = {}
    for case in records("p6-dev.jsonl"):
        old = {note["id"]: corpus.Note("", note["text"]) for note in case["existing"]}
        project = corpus.Project(case["lang"], list(old.values()), [])
        target = list(old).index(case["target"]) if case["target"] else None
        note = corpus.Note(case["verdict"], case["note"], target)
        found.setdefault(tuple(old.values()), project).new.append(note)
    return list(found.values())


def codices():
    fields = "group", "title", "summary", "content"
    return [
        corpus.Codex(case["lang"], [corpus.Entry(*map(e.get, fields)) for e in case["entries"]])
        for case in records("merge-dev.jsonl")
    ]


def test_verdicts():
    figures = verdicts_measure.score(projects())
    print(figures)
    assert figures["accuracy"] >= 0.70
    assert figures["top two"] >= 0.85
    assert figures["keepers removed"] <= 0.05


def test_merge_groups():
    figures = merge_measure.score(codices())
    print(figures)
    assert figures["F1"] >= 0.45
