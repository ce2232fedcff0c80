"""A memory full of secrets, through the commands and the app."""

import pytest
from leaks import drawn, leaked, printed
from secret_samples import armour, key, key_body, made

from sevenfold.model.masking.secrets import MASK

import memories
from driving import using
from memories import append, card, write

KEY, BODY, TOKEN = key("gh", "p_", length=36), key_body(), made(32)
IN_URL, IN_TABLE, PASSWORD = ("Zq7" + made(10) for _ in range(3))
ALL = (KEY, BODY, TOKEN, IN_URL, IN_TABLE, PASSWORD)
NOTES = f"""
## Access with {KEY}

- The deploy job pushes to the mirror every night at two, always with {KEY}.
- Never share the gateway token: {TOKEN}
- The panel is at https://marta:{IN_URL}@panel.test/login

| Host | User | Password |
|---|---|---|
| a | b | none |
| c | d | none |
| nas | admin | {IN_TABLE} |

{armour(BODY)}
"""


def planted(project, cli, kind=memories.plain):
    pad = kind(project)
    memories.budget(project, 300)
    cli("log")
    append(pad, NOTES)
    cli("log")
    return pad


@pytest.mark.parametrize("kind", [memories.claude, memories.lingtai_old])
def test_no_listing_holds_a_piece_of_a_secret(project, cli, kind):
    pad = planted(project, cli, kind)
    # These diffs show a row without its heading, and the end of a key without its start.
    write(pad, pad.read_text().replace("nas", "NAS") + "\n- One more.\n")
    output = printed(cli, ("search", "deploy"), ("search", "admin"), ("origin", "deploy"))
    assert MASK in output and "NAS" in output
    assert leaked(output, *ALL) == []


def test_each_secret_is_a_problem_with_its_line_and_kind(project, cli):
    pad = write(project / "MEMORY.md", f"# Pad\r\n\r\n- Use {KEY}\r\n- password: {PASSWORD}\r\n")
    assert cli.json("status")["problems"] == [
        {"path": str(pad), "message": "line 3 holds a likely secret: GitHub token"},
        {"path": str(pad), "message": "line 4 holds a likely secret: password"},
    ]
    write(pad, f"- Use {KEY}\n" * 500)
    assert cli.json("status")["problems"][10:] == [
        {"path": str(pad), "message": "holds 490 more likely secrets"}
    ]


def test_show_is_exact_for_a_script_and_the_meter_counts_the_real_text(project, cli):
    pad = write(project / "MEMORY.md", NOTES.lstrip())
    assert cli("show", "--layer", 1).out == pad.read_text() == cli.show(1)
    real = cli.layer(1)["prompt_tokens"]
    write(pad, NOTES.replace(BODY, MASK))
    assert real > cli.layer(1)["prompt_tokens"] + 100


def test_a_path_in_json_stays_usable(project, cli):
    topic = write(memories.plain(project).with_name(f"{KEY}.md"), f"Use {KEY}.\n")
    entries = cli.json("list", "--layer", 3)["entries"]
    assert str(topic) in [entry["path"] for entry in entries]
    assert leaked(str([entry["title"] for entry in entries]), KEY) == []


def test_text_moves_with_its_secrets_and_no_mask_is_written(project, cli):
    pad = planted(project, cli)
    append(pad, "\n" + memories.section("Quinces"))
    memories.budget(project, 50)
    assert cli.json("approve", "--all", "--queue", "trim")["operation"]
    written = "".join(path.read_text() for path in pad.parent.glob("*.md"))
    assert BODY not in pad.read_text() and MASK not in written
    assert all(line in written for line in NOTES.splitlines())


def test_a_conversation_is_masked_and_a_passage_is_taken_whole(project, cli):
    pad = memories.lingtai_new(project)
    memories.say(pad, f"Always sign in to the panel with the password {PASSWORD} from now on.")
    output = printed(cli, ("capture", "sign", "in"), ("capture", "password:", PASSWORD + "x"))
    assert leaked(output, PASSWORD) == []
    cli.json("approve", cli.json("capture", "sign", "in")["id"])
    assert any(PASSWORD.encode() in (data or b"") for data, _ in memories.tree(project).values())


async def test_no_screen_holds_a_piece_of_a_secret(project, cli, open_workspace):
    pad = planted(project, cli)
    append(pad.with_name("pump-restart.md"), f"\nPump password: {PASSWORD}\n")
    frames = await drawn(open_workspace())
    assert f"gateway token: {MASK}" in frames and "Merged entry" in frames
    assert leaked(frames, *ALL) == []


async def test_the_merge_form_hides_what_it_must_and_saves_it_unchanged(project, open_workspace):
    pad, body = memories.plain(project), f"Use {KEY} and \x1b[2J, not \\x1b. می\u200cخواهم"
    write(pad.with_name("frost-dates.md"), card("frost-dates", f"password: {PASSWORD}", body))
    async with using(open_workspace(), (120, 40)) as person:
        await person.press("3", "space", "down", "space", "m", "e")
        await person.sees("Use ⟦secret 2⟧ and ⟦\\x1b⟧[2J")
        assert leaked(person.screen, KEY, PASSWORD) == []
        person.app.focused.insert_text_at_cursor("⟧")
        await person.press("ctrl+s")
        assert "stands for hidden text" in person.notices
        await person.press("backspace", "end", "x", "ctrl+s")
        await person.sees("You edited this draft")
        await person.press("y")
    merged = pad.with_name("frost-dates.md").read_text()
    assert "[frost-dates-pump-limitsx]" in pad.read_text() and body in merged and PASSWORD in merged
    assert "⟦" not in merged + pad.read_text()


async def test_the_editor_gets_and_saves_the_real_text(project, open_workspace, monkeypatch):
    pad = write(project / "MEMORY.md", f"- Use {KEY} \x1b[2J [/] today\n")
    monkeypatch.setenv("EDITOR", "sed -i.old s/today/tomorrow/")
    async with using(open_workspace()) as person:
        await person.press("e")
        await person.sees("tomorrow")
        assert leaked(person.screen + person.notices, KEY) == []
    assert pad.read_text() == f"- Use {KEY} \x1b[2J [/] tomorrow\n"
