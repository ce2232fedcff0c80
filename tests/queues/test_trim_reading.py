"""A trimmed pad as its agent reads it: the names, the pointers, and the sense of what stays."""

import re

import pytest
from test_trim import trim
from test_trim_plan import DONE, STORY, half, pointers, titles

from sevenfold.language.similarity.subjects import Subjects
from sevenfold.model.text.statements import statements

from chances import plain_chances  # noqa: F401
from memories import RULE, append, card, section, write

SHOP = """\
The Postgres database has about 14,000 parts, and it is the first thing to start each day.
After ten minutes, the database replica has each of the new rows.
A slow query on the database was fixed after a few minutes.
The supplier in Eindhoven takes four days, and the first box comes after lunch.
Each price list of a supplier arrives as a file by email.
The portal of the supplier closes after ten minutes.
"""
TEA = """\
- 订单数据存在数据库里，每天凌晨两点备份。
- 数据库的订单表大约有八十万行。
- 数据库从库在上海机房。
- 龙井的供应商在梅家坞，春茶三月底到货。
- 普洱的供应商在勐海，起订量是二十件。
- 茶具供应商在景德镇，破损率大约百分之二。
"""
HOSTS = "| Host | Role | Notes |\n|---|---|---|\n"


def rows(count):
    return [f"| web-{n:02} | front | {n * 7} GB disk in rack B |\n" for n in range(count)]


def doubts(monkeypatch, chance):
    """`chance` gives that of a statement."""

    def chances(block):
        return {said: chance(said) for said in statements(block.text)}

    monkeypatch.setattr("sevenfold.curate.trimming.sentences.rule_chances", chances)


@pytest.mark.parametrize(
    ("text", "words"),
    [(SHOP, {"database", "supplier"}), (TEA, {"数据库", "供应商"})],
    ids=("en", "zh"),
)
def test_text_with_no_heading_is_named_by_what_it_is_about(cli, project, monkeypatch, text, words):
    doubts(monkeypatch, lambda _: 0.02)
    write(project / "MEMORY.md", text)
    (title,) = titles(cli, 40)
    assert all(word in title.lower() for word in words)


def test_a_pointer_to_one_section_tells_more_than_its_heading(cli, project, monkeypatch):
    doubts(monkeypatch, lambda _: 0.02)
    write(project / "MEMORY.md", f"# T\n\n## Things that bit us\n\n{SHOP}{STORY * 4}\n\n{DONE}")
    diffs = "".join(proposal["diff"] for proposal in cli.proposals("trim", "--budget", 100))
    assert re.search(r"\[Things that bit us\].* — read before related work: .*database", diffs)
    assert re.search(r"\[Completed\].* — read to check past work on: .*Fence", diffs)


def test_a_table_is_named_by_its_columns_and_goes_from_the_top(cli, project, monkeypatch):
    doubts(monkeypatch, lambda said: 0.08 if "3 " in said else 0.01)
    pad = write(project / "MEMORY.md", HOSTS + "".join(rows(30)))
    trim(cli, half(cli))
    left = [row for row in rows(30) if row in pad.read_text()]
    assert left == rows(30)[-len(left) :]
    assert pointers(pad)[0][0] == "Host and Role"


def test_a_header_does_not_outlast_its_rows(cli, project, monkeypatch):
    doubts(monkeypatch, lambda said: 0.3 if "Host" in said else 0.01)
    pad = write(project / "MEMORY.md", HOSTS + "".join(rows(30)))
    trim(cli, 45)
    assert "|" not in pad.read_text()


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_rule_keeps_its_own_date_and_not_an_earlier_one(cli, project, gap):
    days = f"**6 Oct.** {STORY * 2}", f"**20 Oct.** {STORY * 2}Never smoke in the barn."
    pad = write(project / "MEMORY.md", "# T\n\n## Barn\n\n" + gap.join(map(str.strip, days)) + "\n")
    trim(cli, 45)
    assert pad.read_text().endswith("\n**20 Oct.** Never smoke in the barn.\n")


@pytest.mark.parametrize(
    ("before", "between", "rule"),
    [
        ("The officer is Tom Reyes. ", STORY, "Never buy a tool before he agrees.\n"),
        ("The cellar is shared.\n", "", "Never store apples there.\n"),
    ],
    ids=("person", "place"),
)
def test_a_rule_keeps_the_sentence_that_it_refers_to(cli, project, before, between, rule):
    pad = write(project / "MEMORY.md", f"{section('Apples')}\n{before}{between}{rule}")
    trim(cli, 50)
    assert before + rule in pad.read_text()


def test_notes_written_one_to_a_line_stay_or_go_one_by_one(cli, project):
    rule = "Never run a migration on the database during the opening hours of the shop.\n"
    pad = write(project / "MEMORY.md", f"{STORY.strip()}\n{rule}{SHOP}")
    trim(cli, 50)
    assert rule in pad.read_text().splitlines(keepends=True)
    assert "oak" not in pad.read_text()


def test_a_pointer_is_no_step_of_a_procedure(cli, project):
    steps = "## Rules\n\n1. Always tag first.\n2. Never skip staging.\n"
    pad = write(project / "MEMORY.md", f"# T\n\n## Barn\n\n{STORY * 9}\n\n{steps}")
    trim(cli, 60)
    assert [title for title, _, _ in pointers(pad)] == ["Barn"]


def test_a_subsection_joins_the_entry_of_its_parent_heading(cli, project):
    write(project / "memory/lessons.md", card("Lessons", "What went wrong."))
    pad = write(project / "memory/MEMORY.md", "# T\n\n## Lessons\n\n- [Lessons](lessons.md)\n")
    append(pad, f"\n#{section('Apples')}{RULE}\n")
    trim(cli, 40)
    assert "Apples row 3 " in (project / "memory/lessons.md").read_text()
    assert not (project / "memory/apples.md").exists()


def test_a_note_joins_no_entry_with_which_it_shares_no_word(cli, project, monkeypatch):
    monkeypatch.setattr(Subjects, "nearest", lambda *_: [(0.9, 0)])
    write(project / "memory/pump.md", card("pump", "The irrigation pump."))
    write(project / "memory/MEMORY.md", "- [pump](pump.md)\n\n" + f"{STORY}\n\n" + SHOP)
    steps = cli.proposals("trim", "--budget", 50)
    assert [step["destination"]["entry"] for step in steps] == [None]


def test_notes_one_to_a_line_are_trimmed_without_loss(cli, project):
    facts = [f"Day {n}: the lower field gave {n * 37} kg" + " again" * (n % 9) for n in range(40)]
    rules = ["Never spray within ten metres of the stream", "Always close the top gate"]
    write(project / "MEMORY.md", "\n".join([*facts[:20], *rules, *facts[20:]]) + "\n")
    assert all(proposal["lossless"] for proposal in cli.proposals("trim", "--budget", 80))
    cli.json("approve", "--all", "--queue", "trim", "--budget", 80)
    assert cli.layer(1)["prompt_tokens"] <= 80
    assert all(rule in cli.show(1) for rule in rules)
