"""A note that corrects or repeats one of many, at first sight and when it comes later."""

import pytest

import memories
from memories import append, write

NOTES = """\
Use npm. Use tabs. Do not run the migrations. Never push straight to main.
Always run the linter before committing. Ask before adding a dependency. Keep answers short.
The database is Postgres 14. Redis holds the sessions. The API listens on port 8080.
Tests run with Jest. CI is on CircleCI. Search is reindexed nightly. Mail goes through Mailgun.
Payments go through Stripe. The admin panel is a separate app. Deploys happen on Tuesdays.
Backups are kept for 30 days. The request timeout is 30 seconds. The worker pool has 4 threads.
Finance owns the billing service. Standup is at 9:30. Cart totals are rounded half-up.
Prices are stored in cents. Guest checkout is enabled. drop table orders.
重试次数字段是 maxTry. 缓存过期时间是 10 分钟. 测试环境的数据库是 MySQL. 不要在周五发布.
Le fatture si inviano il lunedì. La spedizione è gratuita sopra i 50 euro. Il corriere è BRT.
"""
PAD = "# Shop\n\n" + "".join(f"- {note}\n" for note in NOTES.replace("\n", " ").split(". ")[:-1])


@pytest.fixture(params=["at first sight", "later"])
def adding(request, cli, project):
    def add(note):
        pad = write(project / "MEMORY.md", PAD)
        if request.param == "later":
            cli.json("log")
        append(pad, f"- {note}\n")
        return cli.proposals("p6")

    return add


@pytest.mark.parametrize(
    ("note", "verdict", "target"),
    [
        ("correction: use pnpm", "update", "Use npm"),
        ("do not use tabs", "update", "Use tabs"),
        ("Backups are kept for 90 days.", "update", "Backups"),
        ("The API now listens on port 9090.", "update", "The API"),
        ("缓存过期时间改为 30 分钟。", "update", "缓存"),
        ("La spedizione è gratuita sopra i 70 euro.", "update", "La spedizione"),
        ("重试次数的字段是 maxTry", "duplicate", "重试"),
        ("Do not run the migrations - they lock the table.", "duplicate", "Do not run"),
        ("Don't run the migrations—they lock the table.", "duplicate", "Do not run"),
        ("不要在周五发布因为没人值班", "duplicate", "不要"),
    ],
)
def test_the_note_that_it_is_about_is_found(adding, note, verdict, target):
    (proposal,) = adding(note)
    assert proposal["verdict"] == verdict
    assert proposal["target"]["text"].startswith(target)


@pytest.mark.parametrize(
    "note",
    [
        "drop table invoices",
        "The connect timeout is 5 seconds.",
        "Thumbnails are now made in a queue.",
    ],
)
def test_a_note_on_something_else_is_paired_with_none(adding, note):
    assert not any(proposal["target"] for proposal in adding(note))


def test_a_dated_rule_is_never_filed_as_a_log(adding):
    verdicts = {p["verdict"] for p in adding("2026-03-02: from now on, cite in GB/T style")}
    assert verdicts <= {"invariant"}


def test_two_sections_may_each_have_their_own_figure(cli, project):
    sections = (
        f"## {name}\n- The pool has {n} threads.\n" for name, n in (("Web", 8), ("Mail", 2))
    )
    write(project / "MEMORY.md", "".join(sections))
    assert cli.proposals("p6") == []


def test_a_repeat_under_another_heading_says_why_it_needs_a_look(cli, project):
    sections = (f"## {name}\n- Never run the seed script.\n" for name in ("Staging", "Production"))
    write(project / "MEMORY.md", "".join(sections))
    assert "under different headings" in cli("review", "--queue", "p6").out


@pytest.mark.parametrize("text", ["Waiting for the kettle.", "The cider press has 4 trays."])
def test_a_new_file_that_the_index_lacks_is_offered_a_line_and_no_deletion(cli, project, text):
    pad = memories.claude(project)
    cli.json("log")
    orphan = write(pad.with_name("scrap.md"), text)
    assert [proposal["verdict"] for proposal in cli.proposals("p6")] == ["topic"]
    cli.json("approve", "--all", "--queue", "p6")
    assert [str(orphan)] in [proposal["sources"] for proposal in cli.proposals("merge")]
