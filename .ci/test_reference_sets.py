"""The proposers against labelled sets and real pads that are by other authors than our corpus."""

import json
import os
import sys
from pathlib import Path
from statistics import fmean

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

import corpus
import merge_measure
import scratch
import trim_measure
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


def test_receipts():
    results = []
    for case in records("loss-dev.jsonl"):
        with scratch.project() as folder:
            scratch.write({folder / side: case[side] for side in ("before", "after")})
            told = scratch.run(folder, "loss", folder / "before", folder / "after")["statements"]
        for label in case["statements"]:
            (fate,) = (found["fate"] for found in told if label["anchor"] in found["text"])
            results.append((label["lost"], fate in ("changed", "dropped")))
    recall, alarms = (
        fmean(flag for lost, flag in results if lost is side) for side in (True, False)
    )
    print({"recall": recall, "false alarms": alarms})
    assert recall >= 0.85
    assert alarms <= 0.15


@pytest.mark.parametrize("runtime", trim_measure.RUNTIMES)
def test_halving_real_pads(runtime):
    outcomes = []
    for name, rules in json.loads((REFERENCE / "eval/rule-lines-dev.json").read_text()).items():
        lines = (REFERENCE / "corpus" / name / "MEMORY.md").read_text("utf-8").splitlines()
        outcomes.append(
            trim_measure.measure(corpus.Pad("", name, lines, frozenset(rules)), runtime)
        )
    print(total := trim_measure.total(outcomes))
    assert (total.halved, total.lost) == (total.pads, 0)
    assert total.whole >= 0.9 * total.rules
