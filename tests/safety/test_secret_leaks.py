"""Ways in which a secret could get past the masking: into a name, a search or the history."""

import json

import pytest
from leaks import kept, leaked, printed
from secret_samples import armour, key, key_body, made
from test_settings_keys import plant, point_at_all

from sevenfold.cli import status
from sevenfold.model.masking import secrets

import memories
from memories import append, card, write


def test_a_pinned_imported_or_linked_settings_file_is_never_stored(project, cli):
    pads, keys = plant(project)
    cli("log")
    point_at_all(project, pads, keys)
    cli("log")
    for path in keys:
        append(path, "\n")
    assert leaked(printed(cli), *keys.values()) == []
    assert "Never prune" in kept() and leaked(kept(), *keys.values()) == []


def test_nothing_is_written_through_a_pad_that_has_become_a_link_to_one(project, cli):
    value, pad = "q7Z" + made(21), memories.plain(project)
    cli("log")
    write(pad, pad.read_text().replace(memories.RULE, ""))
    number = cli.json("log")["operations"][0]["id"]
    settings = write(project / ".env", f"VENDOR={value}\n\n{pad.read_text()}")
    before = settings.read_bytes()
    pad.unlink()
    pad.symlink_to(settings)
    memories.budget(project, 50)
    assert cli("undo", number).status == cli("restore", number).status == 3
    cli("approve", "--all", "--queue", "trim")
    assert settings.read_bytes() == before and leaked(kept() + printed(cli), value) == []


def test_a_search_neither_finds_a_part_of_a_secret_nor_cuts_one(project, cli):
    secret = key("gh", "p_", length=36)
    write(project / "MEMORY.md", f"- Use {secret} for the deploy job, nightly.\n")
    assert cli.json("search", secret[10:16])["hits"] == []
    assert leaked(cli("search", "nightly").out + cli("search", "job").out, secret, length=5) == []


@pytest.mark.parametrize("kind", [memories.plain, memories.lingtai_new])
def test_no_name_or_pointer_is_made_of_a_secret(project, cli, kind):
    secret, pad = key("gh", "p_", length=36), kind(project)
    cli("log")
    append(pad, f"- {secret} opens the mirror.\n")
    cli.json("approve", cli.proposals("p6", "--verdict", "topic")[0]["id"])
    assert leaked(pad.read_text() + str([*memories.tree(project)]), secret) == []
    assert any(secret.encode() in (data or b"") for data, _ in memories.tree(project).values())


def test_a_secret_that_entries_share_is_not_given_as_the_reason(project, cli):
    secret, pad = key("gh", "p_", length=36), memories.plain(project)
    for name in ("mirror", "replica"):
        write(pad.with_name(f"{name}.md"), card(name, f"Sync {secret}", f"Sync with {secret}."))
    reasons = [proposal["reason"] for proposal in cli.proposals("merge")]
    assert any("“Sync”" in reason for reason in reasons) and leaked(str(reasons), secret) == []


def test_a_diff_from_the_history_masks_what_is_in_no_file_any_more(project, cli, monkeypatch):
    body, cell = key_body(), "Zq7" + made(10)
    table = "| Host | Password |\n|---|---|\n" + "| a | none |\n" * 4 + f"| nas | {cell} |\n"
    pad = write(project / "MEMORY.md", f"{armour(body)}\n\n{table}")
    for text in (pad.read_text().replace("-\n\n", "-\nOld.\n\n") + "| b | none |\n", "- Clean.\n"):
        cli("log")
        write(pad, text)
    cli("log")
    monkeypatch.setattr(secrets, "SEEN", type(secrets.SEEN)())
    output = cli("log", "-p").out
    assert "| nas | [secret] |" in output and leaked(output, body, cell) == []


def test_a_crash_is_reported_masked(project, cli, monkeypatch):
    secret = key("gh", "p_", length=36)
    monkeypatch.setattr(status, "run", lambda _: float(f"\x1b {secret}"))
    result = cli("status")
    assert result.status == 1 and "ValueError" in result.err and leaked(result.err, secret) == []


def test_a_secret_whose_name_is_escaped_in_json_is_masked(project, cli):
    value, codex = "Qw8" + made(9), memories.lingtai_old(project).parents[1] / "codex/codex.json"
    cli("log")
    write(codex, json.dumps({"entries": [{"id": "a", "content": f"密码是 {value}"}]}, indent=2))
    assert "likely secret" in cli("status").out + cli("status").err
    assert leaked(cli("log", "-p").out, value) == []


def test_a_pointer_named_after_a_key_is_no_secret():
    assert secrets.secrets_in("- [API key is](api-key-is.md)") == []
