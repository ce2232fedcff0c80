"""The manual's pages, and the parts of them that tests read."""

import re
import shlex
from pathlib import Path

import memories

ROOT = Path(__file__).parents[1]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.rglob("*.md")), *sorted((ROOT / "training").glob("*.md"))]
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def name(page):
    return str(page.relative_to(ROOT))


def prose(page):
    return _FENCE.sub("", page.read_text("utf-8"))


def fences(page, *kinds):
    return [text for kind, text in _FENCE.findall(page.read_text("utf-8")) if kind in kinds]


def shell_lines(page):
    """The words of each line of a `sh` block, and of each prompt of a `console` block."""
    lines = [line for text in fences(page, "sh") for line in text.splitlines()]
    for text in fences(page, "console"):
        lines += re.findall(r"^\$ (.*)", text, re.MULTILINE)
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def rows(page, heading):
    """The cells of every table whose first column has that heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", prose(page), re.MULTILINE)
    lines = "".join(tables).splitlines()
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def spans(text):
    """What stands between backticks."""
    return re.findall(r"`([^`]+)`", text)


def orchard(project):
    """The memory of the manual's examples: a pad over its budget, and two texts to compare."""
    memories.budget(project, 500)
    memories.write(project / "before.md", "- Invoices must be signed.\n")
    memories.write(project / "after.md", "- Invoices should be signed.\n")
    return memories.plain(project)
