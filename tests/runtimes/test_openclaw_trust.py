"""OpenClaw stops sending a file that its agent writes after an edit from outside, such as ours."""

import hashlib
import json

import pytest
from openclaw_memories import configure, connect, state, workspace

from memories import budget, section, write

PAD = "- Never prune in frost.\n\n" + section("Figs") + "\n" + section("Plums")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture
def written(monkeypatch):
    """Records that the agent wrote the pad."""
    folder = workspace(state() / "workspace", PAD)
    monkeypatch.chdir(folder)

    def record(origin):
        key = f"{sha256(str(folder))}:{sha256('MEMORY.md')}"
        value = json.dumps({"originClass": origin, "fileHash": sha256(PAD)})
        with connect("state/openclaw.sqlite") as database:
            database.execute("CREATE TABLE plugin_state_entries (plugin_id, entry_key, value_json)")
            row = ("core:memory-artifact-provenance", key, value)
            database.execute("INSERT INTO plugin_state_entries VALUES (?, ?, ?)", row)
        return folder / "MEMORY.md"

    return record


def test_an_untrusted_pad_is_not_metered_and_fails_check(written, cli):
    written("untrusted")
    assert (cli.show(1), cli.layer(1)["prompt_tokens"]) == ("", 0)
    checked = cli("check")
    assert checked.status == 1 and "marked it untrusted" in checked.out


@pytest.mark.parametrize(
    "plugins", [{"enabled": False}, {"slots": {"memory": "none"}}, {"deny": ["memory-core"]}]
)
def test_with_no_memory_plugin_the_mark_does_nothing(written, cli, plugins):
    written("untrusted")
    configure(plugins=plugins)
    assert cli.show(1) == PAD.rstrip() and not cli.problems()


def test_an_edit_that_would_lead_to_the_mark_says_so_and_is_never_made_in_bulk(written, cli):
    pad = written("agent")
    budget(pad.parent, 100)
    assert not cli.problems()
    assert cli.json("approve", "--all", "--queue", "trim")["operation"] is None
    proposal = cli.proposals("trim")[0]
    assert "mark it untrusted" in proposal["cautions"][0] and pad.read_text() == PAD

    cli.json("approve", proposal["id"])
    assert "will mark it untrusted" in cli.problems()["MEMORY.md"]
    cli.json("undo")
    assert not cli.problems()


def test_undoing_the_agents_write_warns_of_the_mark(written, cli):
    pad = write(state() / "workspace/MEMORY.md", "- An earlier text.\n")
    cli.json("log")
    write(pad, PAD)
    written("agent")
    operation = cli.json("log")["operations"][0]["id"]
    for words in (["--dry-run"], []):
        assert "mark it untrusted" in cli("undo", operation, *words).err
