"""Edits to Codex CLI's memory keep its formats and readers, and never reach what it regenerates."""

import fcntl
import re

import codex_cli_memories as codex
import pytest
from codex_cli_memories import repository, sized, task_group

from sevenfold.runtimes.codex_cli import REGISTRATION

from memories import ENTRIES, PAD, RULE, append, budget, section, tree, write

SECTIONS = ("User Profile", "User preferences", "General Tips", "What's in Memory")
REGENERATED = (
    "raw_memories.md",
    "rollout_summaries/pump-limits.md",
    "phase2_workspace_diff.md",
    "extensions/ad_hoc/instructions.md",
    ".git/description",
    "../skills/.system/imagegen/SKILL.md",
)


def trim(cli, *words):
    return cli.json("approve", "--all", "--queue", "trim", *words)["operation"]


@pytest.mark.parametrize("opening", ["v1\n\n", "\ufeffv1\r\nIt grows pears.\r\n\r\n"])
def test_a_trim_of_the_summary_keeps_its_frame_and_makes_task_groups(cli, project, opening):
    summary = codex.build(project)
    write(summary, opening + "\n".join(section(title) for title in SECTIONS))
    budget(project, 200)
    assert trim(cli)
    text, handbook = summary.read_bytes().decode(), summary.with_name("MEMORY.md").read_text()
    assert text.startswith(opening.partition("\n")[0])
    assert tuple(re.findall(r"(?m)^## (.*?)\r?$", text)) == SECTIONS
    assert all(title.startswith("Task Group: ") for title in re.findall("(?m)^# (.*)", handbook))
    pointers = re.findall(r"\[(.*?)\]\(MEMORY.md\)", text)
    assert pointers and all(f"# Task Group: {title}\n\nscope: " in handbook for title in pointers)


def test_the_second_version_has_no_handbook_so_text_goes_to_notes(cli, project):
    codex.build(project)
    append(codex.home() / "config.toml", '[memories]\nversion = "v2"\n')
    summary = write(codex.home() / "memories_v2/memory_summary.md", "v1\n\n" + section("Plums", 40))
    budget(project, 200)
    assert trim(cli)
    assert "(agent-notes/plums.md)" in cli.show(1) and "repo" not in cli.show(1)
    assert not summary.with_name("MEMORY.md").exists()


def test_a_merge_numbers_the_tasks_on_and_the_notes_follow(cli, project):
    handbook = codex.build(project).with_name("MEMORY.md")
    (proposal,) = cli.proposals("merge")
    assert proposal["lossless"]
    cli.json("approve", proposal["id"])
    merged, frost = handbook.read_text().split("\n# Task Group: ")
    assert re.findall("(?m)^## ([^:\n]*)", merged) == ["Task 1", "Task 2", "Reusable knowledge"]
    assert merged.endswith("- It stalls below two bars. [Task 1]\n- It primes itself. [Task 2]\n")
    assert merged.count("applies_to: cwd=/orchard") == 1 and frost.startswith("frost-dates")


def test_plain_sections_merge_into_one_that_leaves_the_next_apart(cli, project):
    handbook = codex.build(project).with_name("MEMORY.md")
    sections = (f"## {title}\n\n{scope}\n\n- {note}\n" for title, scope, note in ENTRIES)
    write(handbook, "\n".join(["# Memory\n", *sections]))
    assert cli.json("approve", "--all", "--queue", "merge")["operation"]
    assert re.findall("(?m)^#+", handbook.read_text()) == ["#", "##", "##"]
    assert all(text in handbook.read_text() for _, *texts in ENTRIES for text in texts)


def test_groups_for_different_folders_are_not_merged(cli, project):
    handbook = codex.build(project).with_name("MEMORY.md")
    before = handbook.read_text().replace("applies_to: cwd=/orchard", "applies_to: cwd=/mill", 1)
    write(handbook, before)
    assert cli.proposals("merge") == []


def test_a_rule_goes_among_the_summarys_preferences(cli, project):
    summary = codex.build(project, "".join(f"## {title}\n\n- Pears.\n\n" for title in SECTIONS))
    cli.json("log")
    append(summary, f"{RULE}\n")
    (proposal,) = (each for each in cli.proposals("p6") if RULE in each["diff"])
    cli.json("approve", proposal["id"])
    assert f"## User preferences\n\n- Pears.\n{RULE}\n\n## General" in summary.read_text()


def test_a_rule_stored_in_the_identity_starts_the_global_file_and_not_the_projects(cli, project):
    summary = codex.build(project, f"{RULE}\n")
    (mine := codex.home() / "AGENTS.md").unlink()
    (projects,) = repository(project, {"AGENTS.override.md": "- Use tabs.\n"})
    cli.json("store", "--to", "identity", f"{summary.name}:3", "--yes")
    assert (mine.read_text(), projects.read_text()) == (f"{RULE}\n", "- Use tabs.\n")


def test_a_new_task_group_is_up_for_a_verdict(cli, project):
    handbook = codex.build(project).with_name("MEMORY.md")
    cli.json("log")
    append(handbook, "\n" + task_group("bees", "The hives.", "They swarm in June."))
    assert [str(handbook) in p["sources"][0] for p in cli.proposals("p6")] == [True]


def test_a_trim_ends_the_cut_with_pointers_that_work_from_any_folder(cli, project):
    codex.build(project)
    files = {"AGENTS.override.md": section("Apples", 40), "api/AGENTS.md": section("Pears", 40)}
    repository(project, files)
    write(project / ".codex/config.toml", "project_doc_max_bytes = 1200")
    memories = tree(codex.home())
    assert trim(cli, "-C", "api", "--agent", "codex-cli")
    assert cli.layer(2, "-C", "api", "--agent", "codex-cli")["cut_tokens"] == 0
    shown = cli.show(2, "-C", "api", "--agent", "codex-cli")
    assert re.search(r"\(agent-notes/apples.md\).* \(from the repo root\)\n", shown)
    assert re.search(r"\(agent-notes/pears.md\).* \(from the repo's `api/`\)\n", shown)
    assert (project / "api/agent-notes/pears.md").is_file() and tree(codex.home()) == memories


def test_a_file_that_two_agents_trim_gets_one_folder_of_notes(cli, project):
    write(project / "AGENTS.md", PAD)
    budget(project, 600)
    assert trim(cli)
    assert [path.name for path in project.glob("*-notes")] == ["claude-notes"]
    write(project / "agent-notes/bees.md", "They swarm.\n")
    listed = cli("list", "--layer", 3, "--agent", "codex-cli").out
    assert "claude-notes/" in listed and "agent-notes/bees.md" in listed


def test_a_repeat_is_never_taken_from_the_root_for_the_sake_of_a_nested_file(cli, project):
    rule = "- Never prune the pear trees after March.\n"
    names = ("AGENTS.override.md", "api/AGENTS.override.md")
    root, _ = repository(project, dict(zip(names, ("- Use tabs.\n", rule), strict=True)))
    cli.json("log", "-C", "api")
    append(root, rule)
    assert cli.json("approve", "--all", "--queue", "p6", "-C", "api")["operation"]
    assert rule in root.read_text()


@pytest.mark.parametrize("name", REGENERATED)
def test_what_it_regenerates_is_neither_written_nor_recorded(cli, project, name):
    path = write((codex.build(project).parent / name).resolve(), "- One.\n")
    cli.json("log")
    append(path, "- Two.\n")
    assert cli.json("log")["operations"] == []
    assert cli("propose", path, write(project / "new.txt", "- Three.\n")).status in (2, 3)
    assert path.read_text() == "- One.\n- Two.\n"


@pytest.mark.parametrize("name", ["raw_memories.md", "mine.md"])
def test_a_link_is_trimmed_unless_it_leads_to_what_is_regenerated(cli, project, name):
    target = write(codex.build(project).with_name(name), sized(20_000))
    (project / "AGENTS.override.md").symlink_to(target)
    cli("approve", "--all", "--queue", "trim")
    assert (target.read_text() == sized(20_000)) == (name == "raw_memories.md")


def test_init_starts_no_memory_in_what_is_regenerated(cli, project):
    recaps = codex.build(project).with_name("rollout_summaries")
    before = tree(codex.home())
    assert cli("init", "-C", recaps).status == 3 and tree(codex.home()) == before


def test_with_no_agent_open_its_files_are_known_by_their_marks(project):
    folder = codex.memories_folder(project / "memories").parent
    lock = write(project / "memories.lock", "")
    (project / "link.md").symlink_to(folder / "raw_memories.md")
    names = ("link.md", "memories/.git/x", "memories/MEMORY.md", "raw_memories.md")
    paths = [project / name for name in names]
    assert [bool(REGISTRATION.refusal(path)) for path in paths] == [True, True, False, False]
    assert [REGISTRATION.locks(path) for path in paths] == [[lock]] * 3 + [[]]


def test_a_proposed_summary_keeps_its_version_line(cli, project):
    summary = codex.build(project)
    proposed = cli.json("propose", summary, write(project / "new.txt", "- Grows pears.\n"))
    cli.json("approve", proposed["id"])
    assert summary.read_text() == "v1\n\n- Grows pears.\n"


def test_nothing_is_written_while_consolidation_holds_its_lock(cli, project, monkeypatch):
    monkeypatch.setattr("sevenfold.store.writing.locks.WAIT_SECONDS", 0)
    summary = codex.build(project)
    before = summary.read_bytes()
    budget(project, 300)
    with write(codex.home() / "memories.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert cli("approve", "--all", "--queue", "trim").status == 3
    assert summary.read_bytes() == before and trim(cli)
