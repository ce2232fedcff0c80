"""Keys in a runtime's settings. These have no prefix, so only their place gives them away."""

import json

import pytest
from leaks import SHOWS, drawn, kept, leaked, printed
from secret_samples import made

import memories
from memories import append, config, write


def plant(project, damage=lambda text: text):
    """Returns the pads, and a key for each settings file."""
    pads = memories.lingtai_new(project), memories.claude(project)
    home, keys = pads[0].parents[1], {}
    forms = {
        home / "init.json": lambda key: {"manifest": {"llm": {"api_key": key}}},
        home / ".agent.json": lambda key: {"admin": {}, "llm": {"api_key": key}},
        project / "presets/fast.json": lambda key: {"manifest": {"llm": {"api_key": key}}},
        config() / "settings.json": lambda key: {"env": {"VENDOR": key}, "model": {"x": key}},
        project / ".claude/settings.local.json": lambda key: {"env": {"AUTH_TOKEN": key}},
        config() / ".claude.json": lambda key: {"primaryApiKey": key},
        config() / ".credentials.json": lambda key: {"oauth": {"accessToken": key}},
        project / ".mcp.json": lambda key: {"mcpServers": {"a": {"args": ["--x", key]}}},
    }
    for path, form in forms.items():
        keys[path] = "q7Z4" + made(20)
        write(path, damage(json.dumps(form(keys[path]), indent=1)))
    keys[home / ".env"] = "q7Z4" + made(20)
    write(home / ".env", damage(f"VENDOR={keys[home / '.env']}\n"))
    return pads, keys


def point_at_all(project, pads, keys):
    home = pads[0].parents[1]
    write(home / "system/pad_append.json", json.dumps([*map(str, keys)]))
    append(project / "CLAUDE.md", "".join(f"\n@{path}\n" for path in keys))
    for number, path in enumerate(keys):
        pads[1].with_name(f"linked-{number}.md").symlink_to(path)


def everything(cli):
    commands = *SHOWS[1:3], ("list", "--layer", 3)
    agents = [("--agent", name) for name in cli.agents()]
    return printed(
        cli,
        ("search", "q7Z"),
        *((*w, *a) for w in commands for a in agents),
    )


@pytest.mark.parametrize(
    "damage", [str, lambda text: text[:-3], lambda text: text.encode("utf-16")], ids=range(3)
)
def test_they_are_neither_shown_nor_stored_even_from_a_damaged_file(project, cli, damage):
    pads, keys = plant(project, damage)
    cli("log")
    append(pads[1], "- A new note.\n")
    assert leaked(everything(cli), *keys.values()) == []
    assert "A new note." in kept() and leaked(kept(), *keys.values()) == []


def test_a_pinned_imported_or_linked_file_is_counted_and_its_keys_are_not_shown(project, cli):
    pads, keys = plant(project)
    before = cli.layer(1)["prompt_tokens"]
    point_at_all(project, pads, keys)
    assert cli.layer(1)["prompt_tokens"] > before + 200
    assert "its keys reach the model" in cli.problems()[".env"]
    assert "VENDOR=[secret]" in cli("show", "--layer", 1, "--reveal").out
    assert leaked(everything(cli), *keys.values()) == []


async def test_no_screen_shows_them_even_when_the_agent_repeats_one(project, open_workspace):
    pads, keys = plant(project)
    point_at_all(project, pads, keys)
    memories.say(pads[0], f"I found {keys[pads[0].parents[1] / 'init.json']} in there.")
    frames = await drawn(open_workspace())
    assert "I found [secret] in there." in frames and "VENDOR=[secret]" in frames
    assert leaked(frames, *keys.values()) == []
