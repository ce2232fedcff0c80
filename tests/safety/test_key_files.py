"""Names such as config.yaml are a runtime's settings only in that runtime's home."""

import pytest
from states import everything_stored

from memories import write

KEY = "q7Rk2Vw9Xz4Lm8Tn3Bp6"


@pytest.mark.parametrize(
    "name",
    ["config.yaml", ".cargo/config.toml", "auth.json", "mcp-tokens/SKILL.md", "openclaw.json.md"],
)
def test_a_projects_own_file_of_such_a_name_is_ordinary_memory(project, cli, name):
    write(project / name, 'sort_key = "created_at"\n')
    write(project / "CLAUDE.md", f"See @{name}\n")
    assert cli("check").status == 0
    assert "created_at" in cli.show(2)


@pytest.mark.parametrize(
    ("name", "beside"),
    [
        (".hermes/config.yaml", "x"),
        (".hermes/profiles/work/auth.json", "x"),
        ("data/config.yaml", "state.db"),
        (".codex/fast.config.toml", "x"),
        (".codex/agents/scout.toml", "x"),
        ("data/auth.json", "installation_id"),
    ],
)
def test_in_a_home_its_keys_are_neither_shown_nor_stored(project, cli, name, beside):
    key = f"{KEY}{len(name)}"
    write(write(project / name, f'value = "{key}"\n').with_name(beside), "")
    write(project / "CLAUDE.md", f"See @{name}\n")
    assert "a settings file" in cli("check").out
    assert key not in cli.show(2) + cli("log").out
    assert key.encode() not in everything_stored()
