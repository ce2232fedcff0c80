"""Halve labelled pads with the real command, and count what is saved and what is still loaded.

python training/trim_measure.py [PART] [--runtime plain|claude|lingtai] [--each]
"""

import argparse
import contextlib
import io
import json
import os
import re
import tempfile
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any
from unittest import mock

from corpus import TRAIN, Pad, pads

from sevenfold.cli.main import main as sevenfold
from sevenfold.model.statements import statements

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
    with tempfile.TemporaryDirectory() as folder:
        return halve(pad, runtime, Path(folder).resolve())


def halve(pad: Pad, runtime: str, root: Path) -> Outcome:
    """Leaves the trimmed memory in `root`."""
    project = root / "project"
    environment = {
        "HOME": str(root / "home"),
        "CLAUDE_CONFIG_DIR": str(root / "claude"),
        "SEVENFOLD_CLAUDE_MANAGED_DIR": str(root / "managed"),
        "SEVENFOLD_HOME": str(root / "state"),
    }
    _lay_out(pad, runtime, root, project)
    with mock.patch.dict(os.environ, environment):
        before = _tokens(project)
        _run(project, "approve", "--all", "--queue", "trim", "--budget", str(before // 2))
        saved, loaded = before - _tokens(project), _run(project, "show", "--layer", "1")["text"]
    stored = {line for path in root.rglob("*.md") for line in path.read_text("utf-8").splitlines()}
    loaded = " ".join(loaded.split())
    rules = [pad.lines[number - 1] for number in sorted(pad.rules)]
    found = [[said in loaded for said in statements(r) or [" ".join(r.split())]] for r in rules]
    lost = sum(line not in stored for line in pad.lines if line.strip())
    whole, partly = sum(map(all, found)), sum(map(any, found))
    return Outcome(1, saved >= 0.45 * before, before, saved, len(rules), whole, partly, lost)


def _lay_out(pad: Pad, runtime: str, root: Path, project: Path) -> None:
    project.mkdir(parents=True)
    agent = project / ".lingtai/lead"
    files = {
        "plain": {project / "memory/MEMORY.md": pad.text},
        "claude": {
            root
            / "claude/projects"
            / re.sub(r"[^A-Za-z0-9]", "-", str(project))
            / "memory/MEMORY.md": pad.text
        },
        "lingtai": {
            agent / ".agent.json": json.dumps({"admin": {}, "capabilities": [["knowledge", {}]]}),
            agent / "system/pad.md": pad.text,
        },
    }
    for path, text in files[runtime].items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def _tokens(project: Path) -> int:
    """Text past the runtime's cut is part of the pad too."""
    layer = _run(project, "status")["agents"][0]["layers"][1]
    return int(layer["prompt_tokens"] + layer["cut_tokens"])


def _run(project: Path, *words: str) -> Any:
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as errors,
    ):
        status = sevenfold([*words, "-C", str(project), "--json"])
    if status:
        raise SystemExit(f"sevenfold {' '.join(words)} failed: {errors.getvalue()}")
    return json.loads(out.getvalue())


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
