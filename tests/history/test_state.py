"""The state database: its size, its purge, its older formats and its damage."""

import io
import json
import random
import time

import pytest
from states import database, everything_stored, state, take_back_to_format

from sevenfold.store import retention

import memories
from memories import append, tree, write

TRIM = ("approve", "--all", "--queue", "trim", "--budget", 600)
TOLD = "The gate code is zebra-Ω-7731"


def noise(lines, seed=0):
    generator = random.Random(seed)
    return "".join(f"- {generator.randbytes(40).hex(' ', 4)}\n" for _ in range(lines))


def size():
    return (state() / "history.sqlite3").stat().st_size


def recorded(workspace, path, text):
    write(path, text)
    workspace.refresh()
    workspace.record()


def test_versions_of_a_large_file_share_their_text(cli, project, open_workspace):
    entry = write(memories.plain(project).with_name("large.md"), text := noise(2500))
    workspace = open_workspace()
    workspace.record()
    first = size()
    for number in range(6):
        recorded(workspace, entry, f"- Top {number}.\n{text}- End {number}.\n")
    assert size() - first < len(text)
    for operation in workspace.log():
        workspace.undo(operation.id)
    assert entry.read_text() == text


def test_old_operations_go_but_not_the_latest_or_one_under_an_alert(cli, project, monkeypatch):
    monkeypatch.setattr(retention, "SPARED", 2)
    pad = memories.plain(project)
    cli.json(*TRIM)
    cli.json("undo")
    for text in ("# Orchard\n", *(f"# Orchard\n- Note {number}.\n" for number in range(4))):
        write(pad, text)
        cli.json("log")
    write(state() / "sevenfold.toml", "[history]\ndays = 30\n")
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 31 * 86_400)
    log = cli.json("log")
    assert [operation["id"] for operation in log["operations"]] == ["7", "6", "3"]
    assert b"Note 0" not in everything_stored()
    assert cli("undo", 1).status == 2
    cli.json("restore", "--alert", log["alerts"][0]["id"])
    assert memories.RULE in pad.read_text()


def test_the_history_stays_within_its_size(project, open_workspace, monkeypatch):
    monkeypatch.setattr(retention, "SPARED", 2)
    write(state() / "sevenfold.toml", "[history]\nmegabytes = 1\n")
    entry, workspace = memories.plain(project).with_name("frost-dates.md"), open_workspace()
    workspace.record()
    for seed in range(16):
        recorded(workspace, entry, noise(2300, seed))
        assert size() < 1.25e6
    operations = workspace.log()
    assert 2 < len(operations) < 16
    workspace.undo(operations[0].id)
    assert entry.read_text() == noise(2300, 14)


def test_a_project_cannot_shorten_the_history(cli, project):
    memories.plain(project)
    write(project / "sevenfold.toml", "[history]\ndays = 1\n")
    result = cli("log")
    assert (result.status, str(state() / "sevenfold.toml") in result.err) == (2, True)


def test_purge_leaves_no_trace_in_any_spelling(cli, project, monkeypatch):
    pad = memories.lingtai_old(project)
    codex, clean = pad.parents[1] / "codex/codex.json", tree(project)
    memories.say(pad, TOLD)
    cli.json("capture", "gate code")
    write(state() / "rescued/old-pad.md", f"{TOLD}\n")
    write(
        pad, f"{noise(400)}- {TOLD.replace(' is ', chr(13) + chr(10) + '  is ')}\n{noise(400, 1)}"
    )
    write(codex, json.dumps({"entries": [{"id": "a", "title": "t", "summary": TOLD}]}))
    write(pad.with_name("lingtai.md"), TOLD.encode("utf-16"))
    result = cli("purge", TOLD)
    assert (result.status, "still in" in result.err) == (3, True)
    for path in (pad, codex, pad.with_name("lingtai.md")):
        write(path, clean[path][0])
    assert cli.json("purge", TOLD, "--dry-run")["operations"] == ["1", "2"]
    assert b"zebra" in everything_stored()
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{TOLD}\n"))
    assert cli.json("purge", "-")["purged"]
    stored = everything_stored()
    assert b"zebra" not in stored
    assert "zebra".encode("utf-16-le") not in stored
    assert not cli.json("purge", TOLD)["purged"]
    cli.json("undo", 2)
    assert pad.read_text() == f"{noise(400)}- [purged]\n{noise(400, 1)}"


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        ("пароль от сейфа", "- Это пароль от сейфа.\n".encode("cp1251")),
        ("保险箱的密码", "- 这是保险箱\n  的密码。\n".encode()),
        ("code of the safe", b"> The code of\n> the safe.\n"),
    ],
)
def test_purge_finds_other_encodings_and_wrappings(cli, project, text, saved):
    entry = write(memories.plain(project).with_name("note.md"), saved)
    cli.json("log")
    entry.unlink()
    cli.json("purge", text)
    cli.json("undo", 1)
    assert b"[purged]" in entry.read_bytes()


@pytest.mark.parametrize("damage", ["a page", "all but a byte"])
def test_a_damaged_database_is_not_written_to(cli, project, damage):
    pad, path = memories.plain(project), state() / "history.sqlite3"
    cli.json(*TRIM)
    data = path.read_bytes()
    write(path, data := data[:1] if damage != "a page" else data[:-4096] + b"\xa5" * 4096)
    append(pad, "- Later.\n")
    result = cli("log")
    assert (result.status, str(path) in result.err, path.read_bytes()) == (3, True, data)
    assert ("history.sqlite3" in cli.problems()) == (damage != "a page")


def test_purging_a_block_takes_its_secret_and_spares_longer_lines(cli, project, open_workspace):
    pad, key = memories.plain(project), "gh" + "p_" + random.Random(1).randbytes(18).hex()
    text = pad.read_text()
    for lines in (f"- Try {key}\n- Use tabs in Makefiles.\n", f"- Use {key}\n- Use tabs\n", ""):
        write(pad, text + lines)
        cli.json("log")
    workspace = open_workspace()
    for block in workspace.timeline.happening([2], workspace.keys()).removals:
        workspace.timeline.purge(workspace.timeline.traces_of(block))
    stored = everything_stored()
    assert (key.encode() in stored, b"- Use tabs\n" in stored) == (False, False)
    assert b"- Use tabs in Makefiles." in stored
    assert cli("restore", 2).status == 3


def test_purging_secrets_needs_no_one_to_type_them(cli, project):
    pad = memories.plain(project)
    old, live = ("gh" + "p_" + random.Random(seed).randbytes(18).hex() for seed in (1, 2))
    text = pad.read_text()
    for key in (old, live):
        write(pad, f"{text}- Deploy with {key}\n")
        cli.json("log")
    assert cli.json("purge", "--secrets")["still_in"] == [str(pad)]
    assert old.encode() not in everything_stored()
    assert live in pad.read_text()
    assert cli("purge", "ab").status == cli("purge").status == 2


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_an_older_format_opens_whole(cli, project, version):
    pad = memories.plain(project)
    before = tree(pad.parent)
    cli.json(*TRIM)
    append(pad, "- Rejected.\n- Waiting.\n")
    cli.json("reject", cli.proposals("p6")[0]["id"])
    log = cli.json("log")
    take_back_to_format(version)
    assert cli.json("log")["operations"] == [each | {"via": None} for each in log["operations"]]
    assert [proposal["title"] for proposal in cli.proposals("p6")] == ["Waiting."]
    for operation in log["operations"]:
        cli.json("undo", operation["id"])
    assert tree(pad.parent) == before


def test_a_damaged_version_is_never_restored(cli, project):
    pad = memories.plain(project)
    cli.json(*TRIM)
    with database() as sql:
        sql.execute("UPDATE blobs SET content = (SELECT max(content) FROM blobs)")
    before = tree(pad.parent)
    result = cli("undo")
    assert (result.status, "history.sqlite3" in result.err) == (3, True)
    assert tree(pad.parent) == before
