"""Halve labelled pads with the real command, and count what is saved and what is still loaded.

python training/trim_measure.py [PART] [--runtime plain|claude|lingtai] [--each]
"""

import argparse
import json
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

import scratch
from corpus import TRAIN, Pad, pads

from sevenfold.model.text.statements import statements

RUNTIMES = ("plain", "claude", "lingtai")


@dataclass(frozen=True)
class Outcome:
    pads: int = 0
    halved: int = 0
    """Pads of which at least 45% was saved."""
    tokens: int = 0
    saved: int = 0
    rules: int = 0
    whole: int = 0
    """Rule lines with every sentence still loaded."""
    partly: int = 0
    """Rule lines with at least one whole sentence still loaded."""
    lost: int = 0
    """Lines that are in no file any more."""

    def __str__(self) -> str:
        rules = max(self.rules, 1)
        return (
            f"saved {self.saved / max(self.tokens, 1):.1%} of {self.tokens:,} tokens "
            f"(45% or more in {self.halved} of {self.pads} pads); "
            f"of {self.rules:,} rule lines {self.whole / rules:.1%} loaded whole, "
            f"{self.partly / rules:.1%} at least in part; {self.lost} lines lost from disk"
        )


def total(outcomes: Iterable[Outcome]) -> Outcome:
    return Outcome(*map(sum, zip(*map(astuple, outcomes), strict=True)))


def measure(pad: Pad, runtime: str = "plain") -> Outcome:
    with scratch.project() as project:
        return _halve(pad, runtime, project)


def _halve(pad: Pad, runtime: str, project: Path) -> Outcome:
    root = project.parent
    scratch.write(_files(pad, runtime, project))
    before = _tokens(project)
    scratch.run(project, "approve", "--all", "--queue", "trim", "--budget", before // 2)
    saved, loaded = before - _tokens(project), scratch.run(project, "show", "--layer", 1)["text"]
    stored = {line for path in root.rglob("*.md") for line in path.read_text("utf-8").splitlines()}
    loaded = " ".join(loaded.split())
    rules = [pad.lines[number - 1] for number in sorted(pad.rules)]
    found = [[said in loaded for said in statements(r) or [" ".join(r.split())]] for r in rules]
    lost = sum(line not in stored for line in pad.lines if line.strip())
    whole, partly = sum(map(all, found)), sum(map(any, found))
    return Outcome(1, saved >= 0.45 * before, before, saved, len(rules), whole, partly, lost)


def _files(pad: Pad, runtime: str, project: Path) -> dict[Path, str]:
    agent, name = project / ".lingtai/lead", re.sub(r"[^A-Za-z0-9]", "-", str(project))
    files = {
        "plain": {project / "memory/MEMORY.md": pad.text},
        "claude": {project.parent / "claude/projects" / name / "memory/MEMORY.md": pad.text},
        "lingtai": {
            agent / ".agent.json": json.dumps({"admin": {}, "capabilities": [["knowledge", {}]]}),
            agent / "system/pad.md": pad.text,
        },
    }
    return files[runtime]


def _tokens(project: Path) -> int:
    """Text past the runtime's cut is part of the pad too."""
    layer = scratch.run(project, "status")["agents"][0]["layers"][1]
    return int(layer["prompt_tokens"] + layer["cut_tokens"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default=TRAIN, help="a folder of training/corpus")
    parser.add_argument("--runtime", choices=RUNTIMES, default=RUNTIMES[0])
    parser.add_argument("--each", action="store_true", help="print a line for every pad")
    options = parser.parse_args()
    outcomes = [(pad, measure(pad, options.runtime)) for pad in pads(options.part)]
    for pad, outcome in outcomes if options.each else ():
        print(f"{pad.name}: {outcome}")
    for language in sorted({pad.language for pad, _ in outcomes}):
        print(f"{language}: {total(o for pad, o in outcomes if pad.language == language)}")
    print(f"all: {total(outcome for _, outcome in outcomes)}")


if __name__ == "__main__":
    main()
