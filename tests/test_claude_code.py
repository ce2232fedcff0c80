import json
import os
import subprocess
from pathlib import Path

import pytest

from sevenfold.runtimes.claude_code.home import slug

from memories import auto_memory, card, config, write


@pytest.fixture
def pad(project):
    return auto_memory(project) / "MEMORY.md"


def lines(count, text="line {}"):
    return "".join(text.format(number) + "\n" for number in range(1, count + 1))


def cut_of(open_workspace):
    return open_workspace().states()[0].snapshot[1].documents[0].cut


def test_lines_past_200_are_cut_and_counted_apart(cli, pad):
    write(pad, lines(238))
    assert cli.show(1) == lines(200).strip()
    sent = cli.show(1, "--as-sent")
    assert "\n> line 200\n> \n> WARNING" in sent
    assert "38 of 238 lines" in sent
    assert cli.layer(1)["cut_tokens"] > 38
    write(pad, lines(200))
    assert cli.layer(1)["cut_tokens"] == 0


def test_long_lines_are_cut_by_size(pad, open_workspace):
    write(pad, lines(164, "x" * 600))
    cut = cut_of(open_workspace)
    assert cut.last_line == 41
    assert "size" in cut.reason


def test_the_size_is_in_utf16_units(pad, open_workspace):
    write(pad, lines(150, "记" * 100))
    assert cut_of(open_workspace) is None
    write(pad, lines(150, "😀" * 100))
    assert cut_of(open_workspace).last_line == 124


def test_front_matter_and_comments_are_not_sent_but_lines_are_numbered_as_on_disk(
    cli, pad, open_workspace
):
    write(pad, "\ufeff---\nany prose\n---\n<!-- a\nb -->\n\n" + lines(201))
    assert cli.show(1) == lines(200).strip()
    assert cut_of(open_workspace).last_line == 206


def test_a_subagents_memory_keeps_its_comments(cli, project):
    write(project / ".claude/agents/rev.md", card("rev", "Reviews\nmemory: project", "Be strict."))
    write(project / ".claude/agent-memory/rev/MEMORY.md", "<!-- c -->\n" + lines(200))
    assert cli.agents() == ["claude", "rev"]
    assert cli.show(5) == "- rev: Reviews (Tools: All tools)"
    assert cli.show(1, "--agent", "rev") == "<!-- c -->\n" + lines(199).strip()
    assert cli.show(2, "--agent", "rev") == "Be strict."
    assert cli.layer(1, "-C", ".claude/agent-memory/rev")["cut_tokens"] > 0


def test_instructions_load_in_the_clients_order(cli, project):
    write(Path(os.environ["SEVENFOLD_CLAUDE_MANAGED_DIR"]) / "CLAUDE.md", "managed")
    write(config() / "CLAUDE.md", "user")
    write(project / "CLAUDE.md", "see @docs/a.md. Not `@docs/b.md` or @../far.md")
    write(project / "docs/a.md", "imported @a.md")
    write(project / "docs/b.md", "in a code span")
    write(project.parent / "far.md", "needs approval")
    write(project / ".claude/rules/all.md", "rule")
    write(project / ".claude/rules/some.md", "---\npaths: src/**\n---\nconditional")
    write(project / "CLAUDE.local.md", "local")
    write(project / "AGENTS.md", "shadowed")
    sent = [text.split()[0] for text in cli.show(2).split("\n\n")]
    assert sent == ["managed", "user", "see", "imported", "rule", "local"]


def test_skills_and_commands_are_listed_as_the_client_lists_them(cli, project):
    write(config() / "skills/ship/SKILL.md", card("ship", "use when: x [y"))
    write(project / ".claude/skills/ship/SKILL.md", card("ship", "loses to the user's"))
    write(project / ".claude/skills/odd/SKILL.md", card("other", "Odd"))
    write(project / ".claude/skills/off/SKILL.md", card("off", "x\ndisable-model-invocation: true"))
    write(project / ".claude/commands/ns/go.md", "# Go now\n")
    assert cli.show(4).split("\n") == [
        "- ship: use when: x [y",
        "- odd (other): Odd",
        "- ns:go: Go now",
    ]


def test_settings_move_the_memory_or_switch_it_off(cli, project):
    write(project / "elsewhere/MEMORY.md", "moved")
    settings = {"autoMemoryDirectory": str(project / "elsewhere")}
    write(project / ".claude/settings.json", json.dumps(settings))
    assert cli.show(1) == "moved"
    write(project / ".claude/settings.local.json", '{"autoMemoryEnabled": false}')
    assert cli.layer(1)["prompt_tokens"] == 0 < cli.layer(1)["stored_tokens"]


def test_a_worktree_shares_its_repositorys_memory(cli, project, pad):
    write(pad, "shared")
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for step in ("init", "commit --allow-empty -m start", "worktree add ../tree"):
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    assert cli.show(1, "-C", "../tree") == "shared"


def test_slugs_have_a_dash_for_each_utf16_unit():
    assert slug(Path("/w/a b_c.d/记😀")) == "-w-a-b-c-d----"
    first, second = (slug(Path("/" + "a" * 210 + end)) for end in "xy")
    assert first != second
    assert first[:201] == second[:201] == "-" + "a" * 199 + "-"


def test_the_conversation_is_the_providers_count_since_the_last_compaction(
    cli, pad, open_workspace
):
    write(pad, "See https://example.org/docs.\n")
    fetch = {"type": "tool_use", "name": "WebFetch", "input": {"url": "https://example.org/page"}}
    usage = {"input_tokens": 10, "cache_read_input_tokens": 5000}
    records = [
        {"type": "user", "message": {"content": "before"}},
        {"type": "system", "subtype": "compact_boundary"},
        {"type": "user", "message": {"content": "after"}},
        {"type": "assistant", "message": {"content": [fetch], "usage": usage}},
        {"type": "assistant", "isSidechain": True, "message": {"usage": {"input_tokens": 9}}},
    ]
    write(pad.parents[1] / "s.jsonl", "\n".join(map(json.dumps, records)) + '\n{"type": "user", "m')
    assert cli.layer(0)["prompt_tokens"] == 5010
    assert cli.show(0).startswith("user: after")
    world = open_workspace().states()[0].snapshot[6].items
    assert [item.label for item in world] == ["read: https://example.org/page", "example.org/docs"]


def test_a_session_file_shows_that_the_client_runs(cli, project, pad):
    write(pad, "x")
    assert cli.json("status")["agents"][0]["running"] is False
    write(config() / f"sessions/{os.getpid()}.json", json.dumps({"cwd": str(project)}))
    assert cli.json("status")["agents"][0]["running"] is True
