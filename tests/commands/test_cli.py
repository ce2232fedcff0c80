import json
import subprocess
import sys

import pytest

import memories
from memories import append, write


def test_status_has_seven_layers_for_each_agent(cli, project):
    memories.lingtai_old(project)
    (agent,) = cli.json("status")["agents"]
    assert (agent["name"], agent["runtime"]) == ("lead", "lingtai")
    names = "Conversation Pad Identity Codex Library Network World".split()
    assert [(layer["layer"], layer["name"]) for layer in agent["layers"]] == list(enumerate(names))
    assert all({"prompt_tokens", "stored_tokens", "cut_tokens"} <= set(x) for x in agent["layers"])
    assert not (project.parent / "state/history.sqlite3").exists()


def test_options_may_come_before_the_command(cli, project):
    memories.plain(project / "status")
    assert cli("-C", "status", "--agent", "memory", "show", "--layer", "pad").out.startswith(
        "# Orchard"
    )


def test_an_id_names_its_agent_and_all_means_the_main_one(cli, project):
    for name in ("a", "b"):
        memories.lingtai_new(project, name=name)
    assert [proposal["agent"] for proposal in cli.proposals("merge")] == ["a", "b"]
    cli.json("approve", "--all", "--queue", "merge")
    (left,) = cli.proposals("merge")
    assert "/b/" in cli.json("approve", left["id"])["paths"][0]
    assert len(cli.json("log", "--agent", "b")["operations"]) == 1


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["status", "--agent", "nobody"], 2, "The agents are: memory"),
        (["status", "--tokenizer", "nothing"], 2, "o200k_base"),
        (["status", "-C", "nowhere"], 2, "nowhere"),
        (["show", "--layer", "7"], 2, "0 to 6"),
        (["review", "--budget", "-1"], 2, "above 0"),
        (["approve", "--all"], 2, "--queue"),
        (["approve", "0123456789"], 3, "0123456789"),
        (["undo", "9" * 30], 2, "no operation"),
        (["stauts"], 2, "no such folder or command"),
        ([], 2, "needs a terminal"),
    ],
)
def test_mistakes_are_explained(cli, project, words, status, said):
    memories.plain(project)
    result = cli(*words)
    assert (result.status, result.out) == (status, "")
    assert said in result.err


def test_with_json_an_error_is_json_too(cli):
    assert "No agent memory" in json.loads(cli("status", "--json").out)["error"]


def test_the_projects_settings_beat_the_users(cli, project):
    memories.plain(project)
    write(project.parent / "state/sevenfold.toml", "[budgets]\npad = 5\nidentity = 6\n")
    write(project / "sevenfold.toml", "[budgets]\npad = 7\n")
    assert [cli.layer(number)["limits"][-1]["limit"] for number in (1, 2)] == [7, 6]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[budgets]\npda = 1", "budgets.pda"),
        ("[budgets]\npad = 'x'", "budgets.pad"),
        ("=", "line 1"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(cli, project, text, said):
    memories.plain(project)
    path = write(project / "sevenfold.toml", text)
    result = cli("status")
    assert result.status == 2
    assert said in result.err
    assert str(path) in result.err


def test_memory_text_stays_text(cli, project):
    pad = memories.plain(project)
    cli.json("log")
    hostile = "\x1b]0;title\x07 \x9b2J \u202e"
    append(pad, f"- {hostile}\n")
    for words in (["show", "--layer", "1"], ["review"], ["log"], ["review", "--json"]):
        assert not set(cli(*words).out) & set("\x1b\x07\x9b\u202e")
    assert hostile in cli.show(1)


def test_it_runs_as_a_process_and_a_closed_pipe_is_no_error(project):
    write(project / "MEMORY.md", "- line\n" * 100_000)
    command = [sys.executable, "-m", "sevenfold", "show", "--layer", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"- line\n"
        process.stdout.close()
        assert process.stderr.read() == b""
