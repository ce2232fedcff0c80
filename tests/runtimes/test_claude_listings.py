"""The lines that skills, commands and subagents add to Claude Code's prompt."""

import json
import time

import pytest

from sevenfold.model.limits import Pressure
from sevenfold.model.snapshot import ItemKind

from memories import card, config, write

BUILT_IN_COLUMNS = 6315
"""What the built-in skills take of the budget when they are as short as they get."""


@pytest.fixture
def layer(open_workspace):
    return lambda number: open_workspace().states()[0].snapshot[number]


def skill(scope, name, description):
    return write(scope / f"skills/{name}/SKILL.md", card(name, description))


def test_skills_and_commands_are_listed_as_the_client_lists_them(cli, project):
    own = project / ".claude"
    skill(config(), "ship", "use when: x [y")
    write(own / "skills/odd/SKILL.md", card("other", "|\n  <a>\n  b\nwhen_to_use: always"))
    skill(own, "Long", "x" * 2000)
    write(own / "commands/ns/go.md", "# Go now\n")
    assert cli.show(4).split("\n") == [
        "- ship: use when: x [y",
        f"- Long: {'x' * 1535}…",
        "- odd (other): &lt;a&gt; b - always",
        "- ns:go: Go now",
    ]


def test_each_skill_that_is_not_listed_has_its_cause(project, layer):
    own = project / ".claude"
    skill(config(), "ship", "Wins")
    skill(own, "ship", "Loses")
    skill(own, "manual", "x\ndisable-model-invocation: true")
    skill(own, "later", "x\npaths: src/**")
    skill(own, "off", "x")
    write(own / "settings.json", '{"skillOverrides": {"off": "off"}}')
    for path in ("loose.md", "lower/skill.md", "group/deep/SKILL.md"):
        write(own / "skills" / path, "x")
    library = layer(4)
    assert library.text == "- ship: Wins"
    causes = [entry.remark for entry in library.entries[1:]]
    for cause, word in zip(causes, ("matching", "person", "Overrides", "shadowed"), strict=True):
        assert word in cause
    assert [(item.label, item.kind) for item in library.items] == [
        (name, ItemKind.BROKEN) for name in ("group", "loose.md", "lower")
    ]


def test_over_budget_the_least_used_skills_lose_their_descriptions(project, layer, monkeypatch):
    for name in "abc":
        skill(project / ".claude", name, name * 100)
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", str(BUILT_IN_COLUMNS + 3 * 106))
    assert layer(4).cut == ""
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", str(BUILT_IN_COLUMNS + 3 * 106 - 2))
    assert layer(4).text.endswith("\n- c")
    used = {"c": {"usageCount": 1, "lastUsedAt": time.time() * 1000}}
    write(config() / ".claude.json", json.dumps({"skillUsage": used}))
    library = layer(4)
    assert library.text.split("\n")[1] == "- b"
    assert library.cut == "b" * 100
    assert "over its budget" in library.entries[1].remark
    assert library.limits[0].pressure is Pressure.OVER


def test_the_budget_follows_the_model_and_a_wide_character_costs_two(project, layer):
    skill(project / ".claude", "wide", "记" * 900)
    assert layer(4).cut == ""
    assert not layer(4).limits[0].exact
    write(config() / "settings.json", '{"model": "claude-sonnet-4-5"}')
    assert layer(4).text == "- wide"
    assert layer(4).limits[0].exact


def test_an_enabled_plugin_adds_skills_and_subagents(cli, project):
    plugins = config() / "plugins"
    skill(plugins / "cache/kit", "lint", "Lints")
    write(plugins / "cache/kit/agents/rev.md", card("rev", "Reviews"))
    installed = {"plugins": {"kit@shop": [{"installPath": str(plugins / "cache/kit")}]}}
    write(plugins / "installed_plugins.json", json.dumps(installed))
    write(plugins / "known_marketplaces.json", '{"shop": {"source": {}}}')
    write(project / "CLAUDE.md", "x")
    assert cli.show(4) == ""
    write(config() / "settings.json", '{"enabledPlugins": {"kit@shop": true}}')
    assert cli.show(4) == "- kit:lint: Lints"
    assert cli.show(5) == "- kit:rev: Reviews (Tools: All tools)"


def test_subagents_are_listed_by_name_with_their_tools(cli, project):
    agents = project / ".claude/agents"
    write(config() / "agents/b.md", card("b", "Loses"))
    write(agents / "b.md", card("b", "Wins\ndisallowedTools: Write"))
    write(agents / "1.md", card("Z", "Notes\ntools: [Grep]\nmemory: user"))
    write(agents / "2.md", card("a", "Runs\ntools: Bash(git add, x) Read"))
    write(agents / "nameless.md", "No header.")
    assert cli.show(5).split("\n") == [
        "- a: Runs (Tools: Bash(git add, x), Read)",
        "- b: Wins (Tools: All tools except Write)",
        "- Z: Notes (Tools: Grep, Write, Edit, Read)",
    ]
    assert "needs a name" in cli.problems()["nameless.md"]


def test_a_memory_that_its_subagent_does_not_ask_for_is_not_sent(cli, project):
    write(project / ".claude/agents/rev.md", card("rev", "Reviews"))
    write(project / ".claude/agent-memory/rev/MEMORY.md", "- A note.")
    meter = cli.layer(1, "--agent", "rev")
    assert meter["prompt_tokens"] == 0 < meter["stored_tokens"]


@pytest.mark.parametrize(
    "header",
    [
        "description: " + "[" * 5000,
        "description: !!python/object:os.system x",
        'description: "\\ud83d \\U00110000"',
        "a: &a [x, x]\nb: &b [*a, *a]\ndescription: [*b, *b]\ntools: *b\n? [k]\n: v",
        "description: 1e999\nname: 1e999\npaths: {a: b}",
        "- a list",
    ],
    ids=range(6),
)
def test_no_header_stops_the_reading(cli, project, header):
    for path in ("skills/a/SKILL.md", "agents/a.md", "rules/a.md"):
        write(project / ".claude" / path, f"---\n{header}\n---\nBody.\n")
    assert cli.show(4).startswith("- a")
