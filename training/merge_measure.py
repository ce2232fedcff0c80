"""Scores the merge queue on labelled codices, by the pairs of entries that it puts together."""

from itertools import combinations
from pathlib import Path

import scratch


def proposed_pairs(codex):
    """As topic files with index lines, far below the cap, where the queue is least eager."""
    with scratch.project() as folder:
        entries = {f"e{number}.md": entry for number, entry in enumerate(codex.entries)}
        files = {name: f"# {e.title}\n\n{e.content}\n" for name, e in entries.items()}
        index = (f"- [{e.title}]({name}) — {e.summary}\n" for name, e in entries.items())
        files["MEMORY.md"] = "".join(index)
        scratch.write({folder / "memory" / name: text for name, text in files.items()})
        proposals = scratch.run(folder, "review", "--queue", "merge")["proposals"]
    groups = (sorted(int(Path(source).stem[1:]) for source in p["sources"]) for p in proposals)
    return {pair for group in groups for pair in combinations(group, 2)}


def true_pairs(codex):
    pairs = combinations(enumerate(codex.entries), 2)
    return {(a, b) for (a, one), (b, other) in pairs if one.group and one.group == other.group}


def score(codices):
    sides = [(proposed_pairs(codex), true_pairs(codex)) for codex in codices]
    right = sum(len(proposed & true) for proposed, true in sides)
    proposed, true = (sum(map(len, side)) for side in zip(*sides, strict=True))
    return {
        "F1": 2 * right / (proposed + true),
        "precision": right / max(proposed, 1),
        "recall": right / true,
    }
