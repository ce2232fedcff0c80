"""`sevenfold check`, as CI and a commit hook run it."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import states
import yaml
from protocol_memories import ailing

import memories
from memories import append, card, tree, write

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
(HOOK,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
AS_A_HOOK = shlex.split(HOOK["entry"])[1:]


def problems(cli, *words):
    result = cli(*(words or ["check"]), "--json")
    found = json.loads(result.out)["problems"]
    assert result.status == bool(found)
    return [(each["kind"], Path(each["path"]).name, each["line"]) for each in found]


def lines(count, text="- Fact"):
    return "".join(f"{text} {number}\n" for number in range(count))


@pytest.mark.parametrize("kind", [*memories.KINDS, ailing])
def test_a_memory_within_its_limits_passes_whatever_its_style(cli, project, tmp_path, kind):
    kind(project)
    before = tree(project, tmp_path / "home", times=True)
    assert problems(cli) == []
    assert tree(project, tmp_path / "home", times=True) == before
    assert not (states.state() / "history.sqlite3").exists()


@pytest.mark.parametrize("kind", memories.KINDS)
def test_a_broken_budget_names_its_file_line_cause_and_remedy(cli, project, kind):
    pad = kind(project)
    result = cli("check", "--budget", 100)
    assert result.status == 1
    form = rf".*{pad.name}:\d+: the pad is over its budget, at ≈?\d+/100 tokens\. Move text .*\n"
    assert re.fullmatch(form, result.out)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (lines(238), [("cut", "MEMORY.md", 201)]),
        (lines(164, "x" * 596), [("cut", "MEMORY.md", 42)]),
        (lines(150, "记" * 96), []),
        (lines(200), []),
    ],
    ids=["lines", "size", "Chinese", "full"],
)
def test_cut_text_fails_at_the_first_line_that_is_lost(cli, project, text, found):
    write(memories.auto_memory(project) / "MEMORY.md", text)
    assert problems(cli, "check", "--budget", 10**6) == found


def test_caps_fail_when_passed_and_not_when_reached(cli, project):
    memories.lingtai_old(project, cap=3)
    assert problems(cli) == []
    memories.lingtai_old(project, cap=2)
    write(project / "memory/MEMORY.md", lines(201))
    assert problems(cli) == [("cap", "codex.json", 1), ("cap", "MEMORY.md", 201)]
    assert problems(cli, "check", "--agent", "lead") == [("cap", "codex.json", 1)]


def test_entries_that_the_runtime_cannot_load_fail(cli, project):
    home = memories.lingtai_new(project).parents[1]
    write(home / "knowledge/bare/KNOWLEDGE.md", "No front matter.\n")
    memories.claude(project)
    write(project / ".claude/skills/loose.md", card("loose", "In no folder."))
    write(memories.auto_memory(project) / "frost-dates.md", "霜冻到五月。".encode("utf-16"))
    hidden = "---\ndescription: By hand.\ndisable-model-invocation: true\n---\nGo.\n"
    write(project / ".claude/skills/manual/SKILL.md", hidden)
    names = ("KNOWLEDGE.md", "frost-dates.md", "loose.md")
    assert sorted(problems(cli)) == [("unloadable", name, 1) for name in names]


def test_a_secret_in_a_shared_file_is_told_once_and_never_shown(cli, project):
    memories.claude(project)
    write(project / ".claude/agents/scout.md", card("scout", "Looks.\nmemory: project"))
    write(project / ".claude/agent-memory/scout/MEMORY.md", "- Look twice.\n")
    append(project / "CLAUDE.md", f"The token is {KEY}\n")
    assert problems(cli) == [("secret", "CLAUDE.md", 4)]
    (problem,) = json.loads(cli("check", "--json").out)["problems"]
    assert len(problem["agents"]) == 2
    assert KEY[4:] not in cli("check").out + str(problem)


def test_hundreds_of_problems_make_a_few_lines_with_every_kind_among_them(cli, project):
    pad = memories.plain(project)
    for number in range(120):
        write(pad.with_name(f"n{number}.md"), f"token: {KEY}\n")
    printed = cli("check").out.splitlines()
    assert len(printed) == 13
    assert "soft cap" in printed[-2]
    assert printed[-1].startswith("And 109 more problems")
    assert len(problems(cli)) == 121


def test_with_no_memory_only_the_hook_passes(cli, project):
    write(project / "README.md", "# Nothing\n")
    assert cli("check").status == 2
    assert problems(cli, *AS_A_HOOK, "README.md") == []
    assert cli("check", "nowhere.md").status == 2


def test_the_hook_leaves_out_the_developers_own_files(cli, project):
    subprocess.run(["git", "init", "-q"], check=True)
    memories.claude(project, lines(238))
    write(memories.config() / "CLAUDE.md", f"{lines(900)}token: {KEY}\n")
    write(project / "CLAUDE.local.md", f"{lines(900)}token: {KEY}\n")
    write(project / ".gitignore", "CLAUDE.local.md\n")
    assert {kind for kind, _, _ in problems(cli)} == {"secret", "cut", "budget"}
    assert problems(cli, *AS_A_HOOK) == []
    append(project / "CLAUDE.md", lines(900))
    assert [each[:2] for each in problems(cli, *AS_A_HOOK)] == [("budget", "CLAUDE.md")]


def test_the_hook_answers_for_the_files_of_the_commit_wherever_their_memory_is(cli, project):
    write(project / "apps/mill/memory/MEMORY.md", lines(201))
    write(project / "main.py", "")
    memories.plain(project)
    memories.budget(project, 100)
    assert problems(cli, *AS_A_HOOK, "main.py", "memory/pump-limits.md") == []
    assert problems(cli, *AS_A_HOOK, "apps/mill/memory/MEMORY.md") == [("cap", "MEMORY.md", 201)]
    for name in ("sevenfold.toml", "memory", "memory/MEMORY.md"):
        assert [kind for kind, _, _ in problems(cli, *AS_A_HOOK, name)] == ["budget"]


def test_check_loads_no_model_and_no_interface(project):
    ailing(project)
    script = (
        "import sys; from sevenfold.cli.main import main; main(['check', '--budget', '10']);"
        "sys.exit(bool({'textual', 'rich', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_problem_fails_by_its_kind_and_not_by_its_wording(cli, project):
    pad = memories.plain(project)
    write(project / "CLAUDE.md", "Be brief.\n\n@../no\\ likely\\ secret.md\n")
    write(project.parent / "no likely secret.md", "Outside.\n")
    append(pad, "- [Gone](gone.md) — a dead link\n")
    assert "likely secret" in cli("status").out
    assert problems(cli) == []


def test_the_line_and_the_remedy_are_those_of_the_problem(cli, project):
    home = memories.lingtai_new(project).parents[1]
    pins = write(home / "system/pad_append.json", '[\n"a.md",\n]')
    assert problems(cli)[0][:2] == ("unloadable", pins.name)
    assert problems(cli)[0][2] > 1
    write(pins, '["init.json"]')
    assert cli("check").out.endswith("Take it out of pad_append.json.\n")
    pins.unlink()
    for name in ("prune", "graft"):
        text = card(name, "霜冻到五月，之后再修剪。").encode() + b"\n" * 1200 + b"\x81\n"
        write(project / f".claude/skills/{name}/SKILL.md", text)
    write(project / "CLAUDE.md", "Be brief.\n")
    assert {line for _, _, line in problems(cli)} == {text.count(b"\n")}
    for command in re.findall(r"`sevenfold (.*)`", cli("check").out):
        assert cli(*shlex.split(command)).status == 0
    assert problems(cli) == []


def test_a_damaged_codex_and_a_pad_of_one_block_fail_at_the_line_in_question(cli, project):
    pad = memories.lingtai_old(project)
    write(pad.parents[1] / "codex/codex.json", '{\n"entries": [\n oops')
    write(pad, lines(100, "Fact"))
    damaged, budget = problems(cli, "check", "--budget", 200)
    assert damaged == ("unloadable", "codex.json", 3)
    assert 40 < budget[2] < 70
