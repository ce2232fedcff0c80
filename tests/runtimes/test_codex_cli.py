"""What Codex CLI loads. .ci/test_codex_cli.py checks the same rules against the real program."""

import os
import subprocess

import codex_cli_memories as codex
import pytest
from codex_cli_memories import repository, said, session, sized, usage

from memories import card, write

AGENT = ("--agent", "codex-cli")
ON = "[features]\nmemories = true\n"


def layers(cli, *words):
    return cli.json("status", *AGENT, *words)["agents"][0]["layers"]


@pytest.fixture
def snapshot(open_workspace, project):
    def read(folder=project):
        states = open_workspace(folder).states()
        return next(s.snapshot for s in states if s.agent.runtime == "codex-cli")

    return read


@pytest.fixture
def nested(project):
    """30 KiB at the root, and 5 KiB below."""
    repository(project, {"AGENTS.md": sized(30 * 1024), "api/AGENTS.md": sized(5 * 1024, "Pears")})
    return project / "api"


def test_the_nested_file_loses_three_kib_and_the_meter_says_so(cli, nested, snapshot):
    write(codex.home() / "AGENTS.md", sized(40_000, "Mine"))
    shown = cli.show(2, "-C", nested, *AGENT)
    assert shown == f"{sized(40_000, 'Mine').strip()}\n\n{sized(30_720)}\n\n{sized(2048, 'Pears')}"
    assert snapshot(nested)[2].cut == sized(5120, "Pears")[2048:]
    status = cli("status", "-C", nested, *AGENT).out
    assert "35,840/32,768 bytes" in status
    loss = "lines 33–80 are not loaded (chain limit of 32,768 bytes: 3,072 bytes lost)"
    assert f"api/AGENTS.md: {loss}" in status
    checked = cli("check", "-C", nested)
    assert checked.status == 1 and loss in checked.out


def test_the_root_cuts_nothing_and_tells_of_the_folder_that_does(cli, nested):
    assert layers(cli)[2]["cut_tokens"] == 0
    assert "started in api/ loses 3,072 of its 5,120 bytes" in cli.problems()["AGENTS.md"]


def test_from_the_root_check_fails_only_if_a_file_with_a_share_is_named(cli, nested, project):
    write(project / "sevenfold.toml", "[budgets]\nidentity = 50000\n")
    assert cli("check").status == 0
    for named in ("api/AGENTS.md", "AGENTS.md", "."):
        checked = cli("check", named)
        assert checked.status == 1 and checked.out.startswith("api/AGENTS.md:33: a session")


def test_a_root_file_that_is_cut_is_one_remark_for_all_the_other_folders(cli, project):
    repository(project, {"AGENTS.md": "Root.", "a/AGENTS.md": "A.", "b/AGENTS.md": "B."})
    codex.configure("project_doc_max_bytes = 4")
    assert "no room for the instructions in 2 other folders" in layers(cli)[2]["remark"]
    assert cli.problems() == {}


def test_with_no_repository_the_file_above_is_said_not_to_load(cli, project):
    write(project / "AGENTS.md", "Root.")
    write(project / "api/AGENTS.md", "Below.")
    assert cli.show(2, "-C", "api", *AGENT) == "Below."
    assert layers(cli, "-C", "api")[2]["remark"].startswith("../AGENTS.md is not loaded: no .git")


def test_a_tracked_file_is_found_at_any_depth_but_not_in_another_repository(cli, project):
    deep = "a/b/c/d/e/AGENTS.md"
    for name in ("AGENTS.md", deep, "other/AGENTS.md"):
        write(project / name, sized(20_000))
    for words in (["init", "-q"], ["add", deep], ["init", "-q", "other"]):
        subprocess.run(["git", *words], check=True)
    assert [p["path"] for p in cli.json("status")["problems"]] == [str(project / deep)]


def test_a_cut_can_split_a_character_and_leave_out_a_whole_file(cli, project, snapshot):
    repository(project, {"AGENTS.md": "果园\n梨\n", "a/AGENTS.md": "- Gone.\n"})
    codex.configure("project_doc_max_bytes = 4")
    assert cli.show(2, "-C", "a", *AGENT) == "果\ufffd"
    cuts = [doc.cut.last_line for doc in snapshot(project / "a")[2].documents]
    assert cuts == [1, 0]


@pytest.mark.parametrize(
    ("settings", "files", "sent"),
    [
        ("", {"AGENTS.override.md": "Local."}, "Local.\n\nBelow."),
        ("", {"AGENTS.override.md": ""}, "Below."),
        ("project_root_markers = []", {"a/b/AGENTS.md": "Here."}, "Here."),
        ("project_doc_max_bytes = 0", {}, ""),
        ("project_doc_max_bytes = 6", {"AGENTS.md": "\n\n\n"}, "Below."),
        ('project_doc_fallback_filenames = ["T.md"]', {"a/b/T.md": "T."}, "Root.\n\nBelow.\n\nT."),
        ("", {".codex/config.toml": "project_doc_max_bytes = 2"}, "Root.\n\nBelow."),
        ("trusted", {".codex/config.toml": "project_doc_max_bytes = 2"}, "Ro"),
        ("untrusted", {}, ""),
    ],
)
def test_settings_and_overrides_decide_the_chain(cli, project, settings, files, sent):
    repository(project, {"AGENTS.md": "Root.", "a/AGENTS.md": "Below.", "a/b/x": ""} | files)
    codex.configure(codex.trusting(project, settings) if "trusted" in settings else settings)
    assert cli.show(2, "-C", "a/b", *AGENT) == sent


def test_the_administrators_settings_lie_below_and_above_the_persons(cli, project):
    repository(project, {"AGENTS.md": "0123456789"})
    system = project.parent / "etc-codex"
    sizes = []
    for size, path in enumerate(
        (system / "config.toml", codex.home() / "config.toml", system / "managed_config.toml"), 1
    ):
        write(path, f"project_doc_max_bytes = {size}")
        sizes.append(len(cli.show(2, *AGENT)))
    assert sizes == [1, 2, 3]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[[", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("project_doc_max_bytes = -1", "project_doc_max_bytes must be a whole number"),
        ("[memories]\nversion = [1]", 'memories.version must be "v1" or "v2"'),
        ('profile = "x"', "will not start with a `profile` key"),
    ],
    ids=range(5),
)
def test_broken_settings_are_named_and_the_defaults_apply(cli, project, settings, cause):
    repository(project, {"AGENTS.md": "Root."})
    codex.configure(settings)
    assert cause in cli.problems()["config.toml"]
    assert cli.show(2, *AGENT) == "Root."


def test_the_summary_loses_its_middle(cli, project, snapshot):
    codex.build(project, sized(12_032))
    whole = "v1\n\n" + sized(12_032).strip()
    assert cli.show(1) == f"{whole[:5000]}…509 tokens truncated…{whole[-5000:]}"
    pad = snapshot()[1]
    assert pad.cut == whole[5000:-5000]
    assert pad.documents[0].loss.startswith("lines 82–111 are not loaded")
    assert [str(limit) for limit in pad.limits] == ["12,035/10,000 bytes"]


def test_an_older_version_has_twice_the_room_and_is_an_estimate(cli, project, snapshot):
    codex.build(project, sized(12_032))
    session(project.parent, version="0.131.0")
    assert layers(cli)[1]["cut_tokens"] == 0
    assert "0.131.0 may load memory differently" in snapshot().telemetry.notice


def test_descriptions_were_listed_long_after_the_summary_lost_its_room(cli, project):
    codex.build(project, sized(12_032))
    write(project / ".agents/skills/prune/SKILL.md", card("prune", "How to prune."))
    session(project.parent, version="0.172.0")
    assert layers(cli)[1]["cut_tokens"] and "How to prune." in cli.show(4)


def test_with_the_feature_off_the_summary_is_stored_and_not_sent(cli, project):
    codex.build(project)
    codex.configure(codex.trusting(project))
    write(codex.home() / "deep.config.toml", ON + "\n")
    pad = layers(cli)[1]
    assert pad["prompt_tokens"] == 0 < pad["stored_tokens"]
    status = cli("status").out
    assert "`codex features enable memories`" in status and "`--profile deep`" in status


def test_a_folder_with_no_settings_counts_as_on_unless_the_program_ran_in_it(project, snapshot):
    repository(project, {"AGENTS.md": "Root."})
    codex.memories_folder(codex.home() / "memories")
    assert snapshot()[1].text and snapshot()[1].is_estimate
    write(codex.home() / "installation_id", "1")
    assert not snapshot()[1].text


def test_a_summary_that_is_a_link_or_not_utf8_is_not_sent_and_fails_check(cli, project):
    summary = codex.build(project, "Café.\n")
    summary.write_bytes(summary.read_text().encode("utf-16"))
    assert cli.show(1) == "" and "sends none of it" in cli("check").out
    summary.unlink()
    summary.symlink_to(write(project / "kept.md", "v1\n\nCafé.\n"))
    assert cli.show(1) == "" and "consolidation removes" in cli("check").out


def test_a_pipe_in_the_chain_is_passed_over(cli, project):
    repository(project, {"AGENTS.md": "Root."})
    os.mkfifo(project / "AGENTS.override.md")
    assert cli.show(2, *AGENT) == "Root."


def test_skills_are_listed_by_name_and_those_of_the_memories_not_at_all(cli, project, snapshot):
    codex.build(project)
    write(project / ".agents/skills/prune/SKILL.md", card("prune", "How to prune."))
    write(project / ".agents/skills/bare/SKILL.md", "No front matter.")
    write(codex.home() / "skills/press/SKILL.md", card("press", "How to press."))
    write(codex.home() / "memories/skills/graft/SKILL.md", card("graft", "How to graft."))
    assert cli.show(4) == "- prune: (file: r2/prune/SKILL.md)\n- press: (file: r0/press/SKILL.md)"
    assert "it has no front matter" in cli.problems()["SKILL.md"]
    titles = [entry.title for entry in snapshot()[3].entries]
    assert titles == ["pump-limits", "pump-restart", "frost-dates", "skills/graft"]


def test_a_persons_own_files_among_the_memories_are_notes(project, snapshot):
    folder = codex.build(project).parent
    for name in ("LEARNINGS.md", "domains/fruit/pears.md", "extensions/other/prompt.md"):
        write(folder / name, "- Pears keep.\n")
    titles = [entry.title for entry in snapshot()[3].entries if not entry.curated]
    assert titles == ["LEARNINGS.md", "domains/fruit/pears.md"]


def test_custom_agents_are_the_network(cli, project):
    codex.build(project)
    role = 'name = "judge"\ndescription = "Grades fruit."\ndeveloper_instructions = "Be fair."'
    write(project / ".codex/agents/judge.toml", role)
    write(codex.home() / "agents/half.toml", 'name = "half"')
    assert cli.show(5) == "judge: {\nGrades fruit.\n}"
    assert "it has no `description`" in cli.problems()["half.toml"]


def test_the_conversation_is_the_projects_own_latest_session(project, snapshot):
    codex.build(project)
    repository(project, {})
    search = {"type": "web_search_call", "action": {"type": "search", "query": "pear blight"}}
    session(project, said("user", "Old."), ("response_item", search), day="2026/03/01")
    latest = session(
        project / "api",
        said("user", "Before."),
        usage(9000, 9000),
        ("compacted", {"message": "They spoke of pears."}),
        said("user", "<environment_context>\n</environment_context>"),
        said("user", "After."),
        ("response_item", {"type": ["odd"], "content": 3}),
        *[usage(1200, 10_200)] * 2,
    )
    os.utime(latest, (2e9, 2e9))
    session(project, said("user", "A subagent's."), name="2", source={"subagent": "review"})
    session(f"{project}-2", said("user", "Another project's."), name="3")
    found = snapshot()
    assert [item.text for item in found[0].items] == ["user: After.", "They spoke of pears."]
    assert found[0].reported_tokens == 1200
    assert sum(found.telemetry.calls.values()) == 2
    assert [item.label for item in found[6].items] == ["pear blight"]
