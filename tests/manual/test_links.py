"""Every link, anchor, picture and path that the manual gives leads somewhere."""

import re

import pages
import pytest
from pages import DOCS, PAGES, README, ROOT

SOURCES = ("tui", "styles", "tests", "benchmarks", "training", "screenshots", ".ci")
each_page = pytest.mark.parametrize("page", PAGES, ids=pages.name)


def links(page):
    """Each relative link's file, and its anchor or ""."""
    text = re.sub(r"`[^`]+`", "", pages.prose(page))
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", pages.prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_and_pictures_resolve(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


@each_page
def test_the_files_and_targets_that_it_names_exist(page):
    text, makefile = page.read_text("utf-8"), (ROOT / "Makefile").read_text("utf-8")
    paths = re.findall(rf"(?<![\w/.-])(?:{'|'.join(SOURCES)})/[\w/.]*\w", text)
    assert [path for path in paths if "quill" not in path and not (ROOT / path).exists()] == []
    targets = re.findall(r"(?:`|^)make (\w+)", text, re.MULTILINE)
    assert [target for target in targets if f"\n{target}:" not in makefile] == []


def test_the_readme_links_to_every_page():
    assert {*DOCS.rglob("*.md")} <= {path for path, _ in links(README)}


def test_each_page_that_a_docstring_or_the_product_cites_exists():
    """Only a test's opening docstring counts, since its memories have a `docs/` of their own."""
    cited = set()
    for path in (path for folder in SOURCES for path in (ROOT / folder).rglob("*.py")):
        text = path.read_text("utf-8")
        if not path.is_relative_to(ROOT / "tui"):
            text = text.partition('"""')[2].partition('"""')[0]
        cited |= {(path.name, page) for page in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert cited and [pair for pair in cited if not (ROOT / pair[1]).exists()] == []
