import json

import pytest

import memories
from chances import plain_chances  # noqa: F401
from memories import card, heartbeat, lingtai_new, lingtai_old, tree, write


def test_pinned_files_are_billed_as_pad(cli, project):
    home = lingtai_old(project, "Now.\r\n").parents[1]
    write(home / "notes/a.md", "pinned\n")
    write(home / "system/pad_append.json", '["notes/a.md", "gone.md"]')
    assert (
        cli.show(1) == "Now.\n\n\n---\n# 📎 Reference (read-only)\n\n[append: notes/a.md]\npinned\n"
    )
    assert list(cli.problems()) == ["gone.md"]


def test_the_codex_sends_only_its_index(cli, project):
    lingtai_old(project, cap=7)
    sent = cli.show(3)
    assert sent.startswith(
        "Your codex has 3/7 entries:\n\n- [0000aaa0] pump-limits: The irrigation"
    )
    assert "two bars" not in sent
    assert cli.layer(3)["limits"] == [{"name": "cap", "used": 3, "limit": 7, "unit": "entries"}]


def test_a_catalog_takes_its_preamble_from_the_mirror_or_is_marked(cli, project, vocabularies):
    home = lingtai_new(project).parents[1]
    assert not cli.layer(3)["exact"]
    write(home / "system/system.md", "## knowledge\nPreamble.\n\n- name: old\n")
    location = home / "knowledge/frost-dates/KNOWLEDGE.md"
    assert cli.show(3).startswith(f"Preamble.\n\n- name: frost-dates\n  location: {location}\n")
    assert cli.layer(3)["exact"]


def test_entries_that_the_kernel_hides_are_named(cli, project):
    knowledge = lingtai_new(project).parents[1] / "knowledge"
    write(knowledge / "colon/KNOWLEDGE.md", card("colon", "use when: x"))
    write(knowledge / "loose/readme.txt", "x")
    write(knowledge / "group/inner/KNOWLEDGE.md", card("inner", "Listed."))
    assert "inner" in cli.show(3)
    assert "colon" not in cli.show(3)
    assert set(cli.problems()) == {"KNOWLEDGE.md", "loose"}


def test_each_generation_finds_its_own_skills(cli, project):
    lingtai_old(project, name="old")
    lingtai_new(project, name="new")
    write(project / ".lingtai/.library/a/SKILL.md", card("a", "x & <y>"))
    write(project / ".lingtai/.shared/b/SKILL.md", card("b", ">\n  two\n  lines"))
    assert "<description>x &amp; &lt;y&gt;</description>" in cli.show(4, "--agent", "old")
    assert cli.show(4, "--agent", "new").endswith("description: |\n    two lines")


def test_a_running_old_kernels_codex_is_not_touched(cli, project):
    pad = lingtai_old(project)
    heartbeat(pad)
    before = tree(project)
    (proposal,) = cli.proposals("merge")
    for words in ([proposal["id"]], ["--all", "--queue", "merge"]):
        result = cli("approve", *words)
        assert result.status == 3
        assert "overwrite" in result.err
    assert tree(project) == before
    heartbeat(pad, age=60)
    assert cli("approve", proposal["id"]).status == 0
    heartbeat(pad)
    assert cli("undo").status == 3


@pytest.mark.parametrize("obstacle", ["running", "full", "damaged"])
def test_trims_go_to_notes_when_the_codex_cannot_take_them(cli, project, obstacle):
    pad = lingtai_old(project, cap=3 if obstacle == "full" else 20)
    codex = pad.parents[1] / "codex/codex.json"
    if obstacle == "running":
        heartbeat(pad)
    if obstacle == "damaged":
        write(codex, '{"entries": [')
    before = codex.read_bytes()
    assert obstacle in cli.proposals("trim", "--budget", 300)[0]["effect"]
    cli.json("approve", "--all", "--queue", "trim", "--budget", 300)
    assert codex.read_bytes() == before
    assert "(notes/apples.md)" in pad.read_text()
    assert (pad.parents[1] / "notes/apples.md").read_text() == memories.section("Apples")


def test_a_bulk_trim_stops_filling_the_codex_at_its_cap(cli, project):
    lingtai_old(project, cap=4)
    cli.json("approve", "--all", "--queue", "trim", "--budget", 200)
    assert cli.show(3).startswith("Your codex has 4/4")
    assert cli.layer(1)["prompt_tokens"] <= 200


def test_a_pad_that_the_kernel_writes_back_is_not_touched(cli, project):
    heartbeat(memories.lingtai_agent(project, "lead", {"codex": {}}, memories.PAD))
    result = cli("approve", "--all", "--queue", "trim", "--budget", 300)
    assert result.status == 3
    assert "psyche" in result.err


def test_an_identity_set_at_launch_is_metered_but_not_trimmed_and_keys_are_not_stored(cli, project):
    home = lingtai_new(project, "x").parents[1]
    write(home / "init.json", json.dumps({"lingtai": memories.PAD, "api_key": "s3cret"}))
    assert cli.show(2) == memories.PAD
    assert cli.proposals("trim", "--budget", 100) == []
    assert b"init.json" not in (project.parent / "state/history.sqlite3").read_bytes()


def test_conversation_and_world_come_from_the_agents_logs(cli, project, open_workspace):
    home = lingtai_new(project).parents[1]
    turn = {"role": "user", "content": [{"type": "text", "text": "Hello."}, 7]}
    write(home / "history/chat_history.jsonl", json.dumps(turn))
    write(
        home / ".status.json", '{"tokens": {"context": {"total_tokens": 900, "window_size": 1000}}}'
    )
    search = {"type": "tool_result", "tool_name": "web_search", "tool_args": {"query": "frost"}}
    write(home / "logs/events.jsonl", json.dumps(search))
    assert cli.show(0) == "user: Hello."
    assert "900/1,000 tokens (near)" in cli("status").out
    assert open_workspace().states()[0].snapshot[6].items[0].label == "frost"
