"""Precision and recall by axiom, on whole memories: `python benchmarks/health_whole.py [SETS…]`.

In a set, `=== NAME` starts a project and `--- PATH` a file. `⟦P1⟧` labels the line it ends.
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from health import checkup_of

SETS = Path(__file__).with_name("health_memories")
LABEL = re.compile(r" *⟦(\w+)⟧")
#: These are said of a file, and the others of a line.
BY_FILE = {"P2", "P5", "P7", "flat"}

Spot = tuple[str, str, int]


def spot(axiom: str, path: str, line: int) -> Spot:
    return axiom, path, 1 if axiom in BY_FILE else line


def parts(text: str, mark: str) -> list[tuple[str, str]]:
    pieces = re.split(rf"(?m)^{mark} (.+)\n", text)
    return list(zip(pieces[1::2], pieces[2::2], strict=True))


def plant(project: Path, text: str) -> set[Spot]:
    """Write the files without their labels, and return the labels."""
    wanted = set()
    for path, content in parts(text, "---"):
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(LABEL.sub("", content), "utf-8")
        for number, line in enumerate(content.splitlines(), 1):
            wanted |= {spot(axiom, path, number) for axiom in LABEL.findall(line)}
    return wanted


def measure(file: Path) -> Counter[tuple[str, str]]:
    tally: Counter[tuple[str, str]] = Counter()
    for name, text in parts(file.read_text("utf-8"), "==="):
        with tempfile.TemporaryDirectory() as scratch:
            wanted = plant(project := Path(scratch, name).resolve(), text)
            found = {
                spot(str(each.axiom), each.path.relative_to(project).as_posix(), each.line)
                for each in checkup_of(project).findings
            }
            outcomes = {"right": found & wanted, "false": found - wanted, "missed": wanted - found}
            for outcome, spots in outcomes.items():
                for axiom, path, line in sorted(spots):
                    tally.update([(axiom, outcome), ("all", outcome)])
                    if outcome != "right":
                        said = (project / path).read_text("utf-8").splitlines()[line - 1]
                        print(f"  {outcome} {axiom} {name}/{path}:{line} {said[:70]}")
    return tally


if __name__ == "__main__":
    for file in [*map(Path, sys.argv[1:])] or sorted(SETS.glob("*.txt")):
        tally = measure(file)
        for axiom in sorted({axiom for axiom, _ in tally}):
            right, false, missed = (tally[axiom, each] for each in ("right", "false", "missed"))
            print(
                f"{file.name} {axiom}: precision {right}/{right + false}, "
                f"recall {right}/{right + missed}"
            )
