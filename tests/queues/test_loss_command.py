"""`sevenfold loss`, on two files and no memory."""

import pytest

from sevenfold.cli.loss import LARGEST_FILE

BEFORE = """\
# Studio
- The shelves were painted in spring.
- Never leave the kiln
  unattended. A firing takes 9 hours.
- Glazes are mixed by the technician.
- The aprons are hanging behind the door.
"""
AFTER = """\
- Glazes are mixed by the technician.
- A firing takes 6 hours.
- Aprons hang behind the door.
"""


@pytest.fixture
def pair(project):
    (project / "old.md").write_text(BEFORE)
    (project / "new.md").write_text(AFTER)
    return "old.md", "new.md"


def test_json_has_each_statement_in_order(cli, pair):
    receipt = cli.json("loss", *pair)
    found = receipt["statements"]
    assert [
        (each["fate"], each["line"], each["last_line"], each["new_line"]) for each in found
    ] == [
        ("dropped", 2, 2, None),
        ("dropped", 3, 4, None),
        ("changed", 4, 4, 2),
        ("kept", 5, 5, 1),
        ("reworded", 6, 6, 3),
    ]
    assert (found[1]["text"], found[1]["rule"]) == ("Never leave the kiln unattended.", True)
    assert (found[2]["becomes"], found[2]["why"]) == (
        "A firing takes 6 hours.",
        "9 hours → 6 hours",
    )
    assert receipt["losses"] == 3
    assert receipt["tokens_before"] - receipt["tokens_after"] == receipt["tokens_saved"] > 0


def test_lost_rules_come_first_and_the_faithful_only_when_asked(cli, pair):
    out = cli("loss", *pair).out
    assert out.index("Never leave the kiln") < out.index("The shelves") < out.index("6 hours")
    assert "aprons" not in out
    assert "+ Aprons hang behind the door." in cli("loss", *pair, "--full").out


def test_identical_files_lose_nothing_and_an_empty_one_everything(cli, pair, project):
    (project / "empty.md").touch()
    assert "No loss was found." in cli("loss", "old.md", "old.md").out
    assert cli.json("loss", "old.md", "empty.md")["losses"] == 5
    assert cli.json("loss", "empty.md", "old.md")["statements"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_gives_the_same_statements(cli, pair, project, encoding):
    (project / "saved.md").write_bytes(BEFORE.replace("\n", "\r\n").encode(encoding))
    clean = cli.json("loss", *pair)["statements"]
    assert cli.json("loss", "saved.md", "new.md")["statements"] == clean


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\xff", "binary"),
        (b"x" * (LARGEST_FILE + 1), "over the limit"),
    ],
    ids=["missing", "binary", "too large"],
)
def test_a_bad_file_is_named_with_the_cause(cli, pair, project, data, cause):
    if data:
        (project / "bad.md").write_bytes(data)
    result = cli("loss", "old.md", "bad.md")
    assert (result.status, result.out) == (2, "")
    assert "bad.md" in result.err and cause in result.err


def test_secrets_and_escapes_stay_off_the_screen(cli, project):
    old, new = "tR7x9Qm2Lw5Zp8Kd", "Hn4b6Vc1Ys3Jf0Ge"
    for name, secret in (("old.md", old), ("new.md", new)):
        (project / name).write_text(f"- \x1b[2J Log in with password={secret} as usual.\n")
    for flags in ((), ("--json",)):
        out = cli("loss", "old.md", "new.md", *flags).out
        assert "changed" in out
        assert not any(part in out for part in (old[:5], new[:5], old[-5:], "\x1b"))
