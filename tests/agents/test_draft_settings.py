"""Who may name a drafter, and the consent to its first use."""

import io
import os
from pathlib import Path

import pytest
from drafters import KEY, PAD, configure, server

from sevenfold.model.errors import UsageError
from sevenfold.places import Places
from sevenfold.settings import load_settings

import memories

__all__ = ["server"]
CONDENSE = "draft", "condense", "cider press"
OWN = '[tell]\nreload = true\n[drafter]\ncommand = "cat"\n'


@pytest.fixture(autouse=True)
def memory(project):
    memories.plain(project, PAD)


def test_it_is_off_by_default_and_says_how_to_turn_it_on(cli):
    result = cli(*CONDENSE)
    assert result.status == 2 and "[drafter]" in result.err
    assert f"{os.environ['SEVENFOLD_HOME']}/sevenfold.toml" in result.err


@pytest.mark.parametrize("text", ['[drafter]\ncommand = "cat"', "tell.reload = true"])
def test_a_projects_file_may_name_neither(project, cli, text):
    memories.write(project / "sevenfold.toml", text)
    result = cli(*CONDENSE, "--yes")
    assert result.status == 2 and "for all projects at once" in result.err


@pytest.mark.parametrize("way", ["home", "config", "linked file", "linked folder"])
def test_own_settings_that_lie_in_the_project_are_not_heeded(project, cli, monkeypatch, way):
    inside = memories.write(project / "conf/sevenfold/sevenfold.toml", OWN)
    own = Path(os.environ["SEVENFOLD_HOME"])
    if way == "home":
        monkeypatch.setenv("SEVENFOLD_HOME", "conf/sevenfold")
    elif way == "config":
        monkeypatch.delenv("SEVENFOLD_HOME")
        monkeypatch.setenv("XDG_CONFIG_HOME", str(project / "conf"))
    elif way == "linked folder":
        own.symlink_to(inside.parent)
    else:
        own.mkdir()
        (own / "sevenfold.toml").symlink_to(inside)
    settings = load_settings(Places.at(project))
    assert (settings.drafter, settings.tell_reload) == (None, False)
    assert "lies in the project" in cli(*CONDENSE, "--yes").err
    assert cli("status").status == 0


def test_an_approval_says_why_it_asks_for_no_reload(project, cli, monkeypatch):
    monkeypatch.setenv("SEVENFOLD_HOME", str(project / "own"))
    memories.write(project / "own/sevenfold.toml", OWN)
    pad = memories.lingtai_old(project, PAD + "\n" + memories.section("Apples"))
    memories.heartbeat(pad, age=-600)
    memories.budget(project, 200)
    said = cli("approve", "--all", "--queue", "trim", "--agent", "lead").out
    assert "tell.reload is ignored" in said and "lies in the project" in said


@pytest.mark.parametrize("repository", ["home", "home/dotfiles", "home/work/app"])
@pytest.mark.parametrize("start", ["home", "home/work", "home/work/app", "elsewhere"])
def test_ordinary_layouts_are_heeded(tmp_path, repository, start):
    root = tmp_path / "machine"
    kept = memories.write(root / "home/dotfiles/sevenfold.toml", OWN)
    for folder in (f"{repository}/.git", start, "home/.config/sevenfold"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "home/.config/sevenfold/sevenfold.toml").symlink_to(kept)
    environ = {"HOME": str(root / "home"), "SEVENFOLD_HOME": "~/.config/sevenfold"}
    settings = load_settings(Places.at(root / start, environ))
    assert (settings.drafter.command, settings.tell_reload) == (("cat",), True)


@pytest.mark.parametrize(
    ("table", "told"),
    [
        ({"model": "tiny"}, "either a url or a command"),
        ({"url": "http://localhost", "command": "cat"}, "either a url or a command"),
        ({"url": "http://localhost"}, "drafter.model"),
        ({"url": "file:///v1", "model": "tiny"}, "drafter.url"),
        ({"url": f"http://me:{KEY}@localhost", "model": "tiny"}, "without a password"),
        ({"url": "http://localhost", "model": "tiny", "key_env": KEY}, "environment variable"),
        ({"command": "cat", "key": KEY}, "unknown setting drafter.key"),
        ({"command": "cat 'a"}, "not closed"),
        ({"command": ["cat", 1]}, "list of its words"),
        ({"command": "cat", "timeout": 0}, "drafter.timeout"),
    ],
)
def test_a_bad_setting_names_its_file_and_repeats_no_value(project, table, told):
    path = configure(**table)
    with pytest.raises(UsageError, match=told) as raised:
        load_settings(Places.at(project))
    assert str(path) in raised.value.message and KEY not in raised.value.in_full


def test_the_first_use_shows_the_very_prompt_and_sends_nothing_unasked(cli, server):
    (shown,) = cli.json(*CONDENSE, "--dry-run")["prompts"]
    refused = cli(*CONDENSE)
    assert refused.status == 3 and shown in refused.err and server.url in refused.err
    assert server.requests == []
    assert cli(*CONDENSE, "--yes").status == cli(*CONDENSE).status == 0
    assert server.prompts == [shown, shown]
    assert server.requests[0][1]["Authorization"] == f"Bearer {KEY}"
    configure(url=server.url + "/other", model="tiny", key_env="ORCHARD_KEY")
    assert cli(*CONDENSE).status == 3 and len(server.requests) == 2


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("\n", 3)])
def test_a_terminal_is_asked(cli, server, monkeypatch, answer, status):
    monkeypatch.setattr(
        "sys.stdin", type("Tty", (io.StringIO,), {"isatty": lambda _: True})(answer)
    )
    assert cli(*CONDENSE).status == status
    assert len(server.requests) == (status == 0)


def test_a_consent_that_is_damaged_or_of_another_version_counts_for_nothing(cli, server):
    cli(*CONDENSE, "--yes")
    path = Path(os.environ["SEVENFOLD_HOME"]) / "drafters.jsonl"
    path.write_bytes(b"\xff{\n[]\n" + path.read_bytes().replace(b": 1", b": 2"))
    assert cli(*CONDENSE).status == 3
