"""The trained models, on plain cases of our own that are not in their corpus."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.language.rules import is_rule, rule_chance
from sevenfold.language.similarity.cells import Cells
from sevenfold.language.similarity.subjects import Described, Subjects
from sevenfold.language.verdicts.belonging import SURE_ENOUGH, ranking, weigh
from sevenfold.language.words.lexicon import gist, unit

import memories

KNOWN = [
    "Backups are kept for 30 days.",
    "Never delete a customer's uploads.",
    "Use npm for packages.",
    "周报每周一发给组长。",
    "Le fatture si emettono a fine mese.",
]


@pytest.mark.parametrize(
    "rule",
    [
        "Ask before touching the billing tables.",
        "The user wants answers in British English",
        "For long lists: wrap each row in `memo`, not the whole table",
        "提交前先跑一遍单元测试",
        "Niente credenziali nei file di esempio",
    ],
)
def test_a_rule_needs_no_never_or_must(rule):
    assert is_rule(rule)


@pytest.mark.parametrize(
    "fact",
    [
        "The callback never fired because the timer had been cancelled.",
        "`src/tide.ts` parses the gauge feed and returns a list of readings",
        "昨天修好了登录页的闪退问题",
        "Migrato il database ieri sera, tutto ok",
    ],
)
def test_a_fact_or_an_event_is_no_rule(fact):
    assert not is_rule(fact)


def test_a_heading_can_make_a_rule_of_a_fact():
    fact = "The gauge feed has two formats"
    assert is_rule(fact, ["Memory", "Hard rules"])
    assert not is_rule(fact, ["Memory", "Architecture"])


@pytest.mark.parametrize(
    ("note", "verdict", "target"),
    [
        ("Every change to the schema needs a review by the data team", "invariant", None),
        ("A 502 from the proxy means that the worker timed out; raising it helps", "topic", None),
        ("Shipped version 2.4 this afternoon, two tickets left", "session_log", None),
        ("ok, waiting for the download to finish", "forget", None),
        ("Backup retention is now 90 days", "update", 0),
        ("Use pnpm for packages, not npm", "update", 2),
        ("Do not use npm for packages", "update", 2),
        ("周报改到周五发", "update", 3),
        ("Customer uploads must not be removed", "duplicate", 1),
        ("Emettere le fatture alla fine di ogni mese", "duplicate", 4),
    ],
)
def test_each_verdict(note, verdict, target):
    weighing = weigh(note, KNOWN)
    assert (weighing.ranked[0], weighing.targets.get(verdict)) == (verdict, target)


def test_the_section_bears_on_the_verdict():
    def chance(verdict, *headings):
        return weigh("Two reviewers on the payment code", (), headings).chances[verdict]

    assert chance("invariant", "Rules") > chance("invariant")
    assert chance("session_log", "2026-03-04") > chance("session_log")


def test_a_likeness_counts_for_less_among_many_notes():
    few, many = (weigh("Logs are kept for a week", KNOWN, among=n) for n in (5, 500))
    assert many.chances["update"] < few.chances["update"]


def test_in_doubt_it_keeps_the_note():
    chances = {"invariant": 0.1, "topic": 0.3, "forget": SURE_ENOUGH["forget"] - 0.01}
    assert ranking(chances) == ("topic", "forget", "invariant")


@given(st.text(max_size=60), st.lists(st.text(max_size=40), max_size=3))
def test_any_text_gets_chances(note, others):
    assert sum(weigh(note, others).chances.values()) == pytest.approx(1, abs=1e-4)
    assert 0 <= rule_chance(note, others) <= 1
    found = Subjects([Described(other) for other in others]).nearest(Described(note), 5)
    assert sorted(number for _, number in found) == list(range(len(others)))


def test_words_of_one_meaning_are_alike_in_three_languages():
    likeness = gist("delete").likeness(gist("erase cancellare 删除 invoice"))[0]
    assert min(likeness[:3]) > 0.5 > likeness[3]


def test_texts_on_one_subject_need_share_no_word():
    texts = [
        "The nightly job fires an hour late since daylight saving began",
        "Thumbnails look blurry on retina screens",
        "Refunds take five business days to reach a card",
        "Store every timestamp in UTC, and convert to the local timezone for display",
        "The linter rejects unused imports",
    ]
    assert Subjects([Described(text) for text in texts]).neighbours(0, 1)[0][1] == 3


def test_cells_find_a_twin_among_thousands():
    random = np.random.default_rng(0)
    first = random.normal(size=(60, 64)).repeat(50, 0) + random.normal(size=(3000, 64))
    vectors = unit(np.vstack([first, first + random.normal(0, 0.2, first.shape)]).astype("f4"))
    cells = Cells(vectors)
    assert all(n + 3000 in cells.nearest(vectors[n], 2) for n in range(0, 3000, 30))


def test_the_meters_do_not_wait_for_the_models(project):
    memories.plain(project)
    script = (
        "import sys; from sevenfold.cli.main import main; main(['status']);"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
