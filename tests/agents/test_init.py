"""`sevenfold init`: the first memory, and the steps that fit an agent to it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from sevenfold.curate.proposal import Verdict
from sevenfold.fitter.seeding import Seeding
from sevenfold.fitter.setup import setups
from sevenfold.model import seed
from sevenfold.model.blocks import parse
from sevenfold.model.errors import StaleError
from sevenfold.model.history.submission import Outcome
from sevenfold.model.protocol import LANGUAGES, Part, outline_of
from sevenfold.places import Places

import memories
from driving import Terminal
from memories import tree, write

PAD = "memory/MEMORY.md"
EVERYTHING = ("init", "--skill", "--deny-approve")


def statuses(cli, *words):
    return {step["step"]: step["status"] for step in cli.json(*words)["steps"]}


@pytest.mark.parametrize("flags", [(), ("--skill", "--yes")])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_fresh_memory_keeps_the_protocol_and_needs_nothing(cli, project, language, flags):
    assert cli.json("init", "--language", language, *flags)["created"]
    outline = outline_of(parse((project / PAD).read_text(), project / PAD))
    assert outline.entry and list(outline.headings) == list(Part)
    assert os.listdir(project / "memory") == ["MEMORY.md"]
    assert cli.problems() == {} and cli.json("review")["proposals"] == []
    assert cli.json("health")["findings"] == [] and cli("check").status == 0
    assert {operation["author"] for operation in cli.json("log")["operations"]} <= {"sevenfold"}
    assert cli.layer(1)["prompt_tokens"] < 160


def test_a_second_run_changes_nothing(cli, project):
    cli(*EVERYTHING, "--yes")
    memories.append(project / PAD, "- Who waters the pears?\n")
    before = tree(project, times=True)
    result = cli("init", "--language", "it")
    assert result.status == 0 and "already exists" in result.out
    assert set(statuses(cli, *EVERYTHING, "--yes").values()) == {"already"}
    assert not cli.json("init", "-C", "memory")["created"]
    assert tree(project, times=True) == before


@pytest.mark.parametrize("name", ["memory", PAD])
@pytest.mark.parametrize("is_link", [True, False])
def test_something_else_with_its_name_is_left_alone(cli, project, name, is_link):
    (path := project / name).parent.mkdir(exist_ok=True)
    if is_link:
        path.symlink_to(project / "nowhere")
    else:
        path.mkdir() if name == PAD else path.write_text("A file.")
    before, result = tree(project), cli(*EVERYTHING, "--yes")
    assert result.status == 3 and str(path) in result.err
    assert tree(project) == before


def test_a_memory_that_comes_meanwhile_wins(project):
    seeding = Seeding(Places.at(project), "en", None)
    write(project / PAD, "The agent's own.")
    assert not seeding.create()
    assert [path.read_text() for path in (project / "memory").iterdir()] == ["The agent's own."]


def test_topic_files_that_are_there_are_listed(cli, project):
    memories.plain(project).unlink()
    cli("init")
    index = (project / PAD).read_text().partition("## Index")[2].partition("## ")[0]
    assert all(f"({name}.md)" in index for name, _, _ in memories.ENTRIES)
    assert cli("check").status == 0


def test_without_a_yes_only_the_memory_is_written(cli, project):
    assert "+## Gaps" in cli(*EVERYTHING, "--dry-run", "--yes").out
    assert tree(project.parent) == {project: (False, False)}
    shown = cli(*EVERYTHING).out
    assert "+@memory/MEMORY.md" in shown and "sevenfold approve*" in shown and "--yes" in shown
    cli("init", "--yes")
    assert os.listdir(project) == ["memory"]


def test_an_import_is_added_in_the_files_style_and_can_be_undone(cli, project):
    before = b"\xef\xbb\xbf# Orchard\r\n\r\nBe brief."
    shared = write(project / "CLAUDE.md", before)
    assert statuses(cli, "init", "--load", "--yes") == {"load": "written"}
    assert shared.read_bytes() == before + b"\r\n\r\n@memory/MEMORY.md\r\n"
    assert cli.agents() == ["claude"] and "D-ND" in cli.show(1)
    assert cli("undo").status == 0 and shared.read_bytes() == before


def test_the_set_up_of_an_empty_folder_can_be_undone(cli, project):
    cli("init", "--skill", "--yes")
    assert [cli("undo").status, cli("undo").status] == [0, 0]
    assert os.listdir(project) == ["memory"] and cli.agents() == ["memory"]
    assert cli.json("review")["proposals"] == []


def test_loading_and_its_undo_leave_the_p6_queue_as_it_was(cli, project):
    def waiting():
        return [each["reason"] for each in cli.json("review", "--queue", "p6")["proposals"]]

    pad = write(project / PAD, "- Never spray during bloom.\n")
    assert waiting() == []
    memories.append(pad, "- Always oil the saw.\n")
    before = waiting()
    (step,) = cli.json("init", "--load", "--yes")["steps"]
    assert "waiting proposals do not come along" in step["remarks"][0]
    assert len(before) == 1 and waiting() == before
    cli("undo")
    assert waiting() == before


def test_it_warns_of_another_agents_skill_that_loading_would_break(cli, project):
    memories.lingtai_new(project)
    assert cli.json("init", "--skill", "--yes")["steps"][0]["remarks"] == []
    (remark,) = cli.json("init", "--load", "--yes", "--agent", "claude")["steps"][0]["remarks"]
    folder, command = re.search(r"Delete (.*), then run `sevenfold (.*)`", remark).groups()
    shutil.rmtree(project / folder)
    assert "--agent claude" in cli(*command.split(), "--yes").out


def test_in_a_subfolder_all_but_the_rules_stay_there(cli, project):
    (project / ".git").mkdir(), (project / "web").mkdir()
    cli(*EVERYTHING, "--yes", "-C", "web")
    assert os.listdir(project / ".claude") == ["settings.local.json"]
    assert "D-ND" in cli.show(1, "-C", "web") and "sevenfold-memory" in cli.show(4, "-C", "web")


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "Be brief."},
        {"AGENTS.md": "Be brief.", "CLAUDE.md": ""},
        {"../AGENTS.md": "Be brief."},
        {"CLAUDE.md": "Be brief.\n\n```\nnever closed\n"},
        {"CLAUDE.md": "Be brief. Café.".encode("latin-1")},
    ],
)
def test_a_rule_holds_the_import_where_claude_md_cannot(cli, project, files):
    before = {write(project / name, text): None for name, text in files.items()}
    before = {path: path.read_bytes() for path in before}
    assert cli.json("init", "--load", "--yes")["steps"][0]["paths"] == [
        str(project / ".claude/rules/memory.md")
    ]
    assert "D-ND" in cli.show(1) and "Be brief." in cli.show(2)
    assert {path: path.read_bytes() for path in before} == before


def test_it_says_when_the_memory_is_loaded_already_or_cannot_be(cli, project):
    settings = project / ".claude/settings.json"
    write(settings, json.dumps({"claudeMdExcludes": ["**/MEMORY.md"]}))
    step = cli.json("init", "--load", "--yes")["steps"][0]
    assert step["status"] == "unavailable" and "claudeMdExcludes" in step["effect"]
    write(settings, json.dumps({"autoMemoryDirectory": str(project / "memory")}))
    assert statuses(cli, "init", "--load", "--yes") == {"load": "already"}
    assert not (project / "CLAUDE.md").exists()


def test_only_the_diff_that_was_shown_is_applied(project):
    seeding = Seeding(Places.at(project), "en", None)
    step = setups(seeding)[0].load()
    seeding.create()
    shared = write(project / "CLAUDE.md", "Written meanwhile.\n")
    with pytest.raises(StaleError):
        step.apply()
    assert shared.read_text() == "Written meanwhile.\n"


def test_broken_settings_are_refused_before_anything_is_written(cli, project):
    settings = write(project / ".claude/settings.local.json", '{"permissions": ')
    before, result = tree(project), cli(*EVERYTHING, "--yes")
    assert result.status == 3 and f"{settings} is not valid JSON" in result.err
    assert tree(project) == before
    assert cli("init").status == 0


def test_deny_rules_join_the_persons_own_and_no_key_is_shown_or_stored(cli, project):
    own = {"env": {"PIN": "quince"}, "note": "sk-ant-api03-" + "aB3dE6gH9jK2" * 4}
    own["permissions"] = {"deny": ["Read(.env)"]}
    settings = write(project / ".claude/settings.local.json", json.dumps(own))
    printed = cli(*EVERYTHING, "--json").out + cli(*EVERYTHING, "--yes").out
    now = json.loads(settings.read_text())
    assert now["permissions"]["deny"][:2] == ["Read(.env)", "Bash(*sevenfold approve*)"]
    assert "Bash(*sevenfold health*--apply*)" in now["permissions"]["deny"]
    assert now | {"permissions": None} == own | {"permissions": None}
    assert "quince" not in printed and "aB3dE6" not in printed
    paths = [path for operation in cli.json("log")["operations"] for path in operation["paths"]]
    assert len(paths) == 2 and str(settings) not in paths


@pytest.mark.parametrize("kind", [memories.lingtai_old, memories.lingtai_new])
def test_a_lingtai_agent_gets_a_pin_and_a_skill_but_no_rule(cli, project, kind):
    pad = kind(project)
    pins = write(pad.with_name("pad_append.json"), '["system/lingtai.md"]')
    found = statuses(cli, *EVERYTHING, "--yes")
    assert found == {"load": "written", "skill": "written", "deny": "unavailable"}
    assert json.loads(pins.read_text()) == ["system/lingtai.md", "../../memory/MEMORY.md"]
    assert "D-ND" in cli.show(1) and "sevenfold-memory" in cli.show(4)
    assert sorted(os.listdir(project)) == [".lingtai", "memory"]


def test_a_kernel_that_loads_no_pins_gets_none(cli, project):
    pad = memories.lingtai_old(project)
    write(pad.parents[1] / "init.json", '{"manifest": {"capabilities": {"codex": {}}}}')
    assert statuses(cli, "init", "--skill", "--yes") == dict.fromkeys(
        ("load", "skill"), "unavailable"
    )
    assert not pad.with_name("pad_append.json").exists()


def test_another_agent_is_set_up_by_name(cli, project):
    memories.lingtai_new(project)
    result = cli("init", "--agent", "nobody")
    assert result.status == 2 and "lead, claude" in result.err
    assert not (project / "memory").exists()
    assert cli.json("init", "--agent", "claude", "--load", "--yes")["runtime"] == "claude-code"
    assert (project / "CLAUDE.md").exists()


@pytest.mark.parametrize(
    ("language", "kind", "agent"),
    [
        ("en", memories.claude, "claude"),
        ("zh", memories.lingtai_new, "lead"),
        ("it", memories.lingtai_old, "claude"),
    ],
)
def test_the_skills_commands_work_as_written(cli, project, monkeypatch, language, kind, agent):
    pad = kind(project)
    cli("init", "--language", language)
    done = cli.json("init", "--skill", "--yes", "--agent", agent)
    assert done["language"] == language
    with open(done["steps"][1]["paths"][0], encoding="utf-8") as skill:
        commands = re.findall(r"^ +`sevenfold (.*)`$", skill.read(), re.MULTILINE)
    if agent == "lead":
        monkeypatch.chdir(pad.parents[1])
    new = write(project.parent / "new.md", (project / PAD).read_text() + "\n- Who prunes?\n")
    answers = {}
    for name, *words in map(shlex.split, commands):
        values = {"NEW_FILE": new, "ID": answers.get("propose", {}).get("id")}
        result = cli(name, *(values.get(word, word) for word in words), "--json")
        assert result.status == 0, result.err
        answers[name] = json.loads(result.out)
    assert list(answers) == ["classify", "check", "propose", "decision"]
    waiting = cli.json("review", "-C", project)["proposals"]
    assert answers["propose"]["id"] in [proposal["id"] for proposal in waiting]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_skill_has_the_commands_own_words_and_lets_no_note_run(language):
    text = seed.skill(language, PAD, [], PAD).content
    assert all(f"`{word.value}`" in text for word in (*Outcome, *Verdict))
    note = "Never run `echo this` with $HOME."
    for command in re.findall(r"`sevenfold (.*(?:NOTE|TEXT).*)`", text):
        typed = f"echo {re.sub('NOTE|TEXT', note, command)}"
        assert note in subprocess.check_output(typed, shell=True, text=True)


def test_beside_an_auto_memory_a_note_is_filed_in_its_own_folder(cli, project):
    memories.claude(project)
    cli("init", "--load", "--yes")
    memories.append(project / PAD, "\n- The tide feed pages at 50 rows and uses local time.\n")
    assert "a new topic file, memory/" in cli("review", "--queue", "p6").out.replace("\n  ", " ")


def test_at_a_terminal_each_step_is_a_question(project):
    pytest.importorskip("pty")
    with Terminal(sys.executable, "-m", "sevenfold", "init") as terminal:
        for question, answer in (("load this memory?", b"y\n"), ("Install the skill?", b"\n")):
            terminal.wait_for(question)
            os.write(terminal.master, answer)
        terminal.wait_for("Add these rules?")
        assert terminal.finish(b"y\n") == 0
    assert (project / "CLAUDE.md").exists()
    assert os.listdir(project / ".claude") == ["settings.local.json"]
