"""Installing and removing Claude Code's hook disturbs nothing else in a settings file."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevenfold.fitter.hook import hook_step, own_program
from sevenfold.model.errors import RefusedError, StaleError
from sevenfold.places import Places
from sevenfold.runtimes import json_text
from sevenfold.store.writing import system

from memories import config, tree, write

EVENTS = ("SessionStart", "UserPromptSubmit")
THEIRS = {"matcher": "startup", "hooks": [{"type": "command", "command": "sevenfold hook | tee x"}]}
FULL = {"model": "opus", "hooks": {"SessionStart": [THEIRS], "Stop": []}, "z": "潮 \\ ]}"}
SAVED = [
    b"",
    b"\n",
    b"{}",
    b"{\n}\n",
    b'{"hooks": {}}',
    b'{"hooks":{"SessionStart":[ ],"UserPromptSubmit":[]}}',
    b'{"hooks": {"Stop": []}, "hooks": {\n}, "n": 1.50, "e": "\\u00e9 \xe9"}',
    json.dumps(FULL).encode(),
    json.dumps(FULL, indent="\t", ensure_ascii=False).encode(),
    json.dumps(FULL, indent=4).replace("\n", "\r\n").encode("utf-8-sig") + b"\r\n",
    b"\xff\xfe" + json.dumps(FULL, indent=2).encode("utf-16-le"),
]


@pytest.fixture
def local(project):
    return project / ".claude/settings.local.json"


@pytest.fixture
def hook(project):
    def hook(install, **options):
        step = hook_step(Places.at(project), install=install, **options)
        if step.apply:
            step.apply()
        return step

    return hook


@pytest.fixture
def move_to(project, monkeypatch):
    def move_to(folder):
        program = write(project.parent / folder / "sevenfold", "#!/bin/sh\necho said $1; exit 2\n")
        program.chmod(0o755)
        monkeypatch.setattr(sys, "argv", [str(program)])
        return program

    return move_to


def commands(path):
    data = path.read_bytes()
    hooks = json.loads(data.decode(json.detect_encoding(data), "replace"))["hooks"]
    return [[e["command"] for group in hooks[event] for e in group["hooks"]] for event in EVENTS]


@pytest.mark.parametrize("before", SAVED)
def test_install_then_remove_gives_the_bytes_back(hook, local, before):
    write(local, before).chmod(0o600)
    hook(True)
    assert all(own[-1].endswith(" hook 2>/dev/null || true") for own in commands(local))
    assert hook(True).apply is None
    hook(False)
    assert hook(False).apply is None
    assert local.read_bytes() == before and local.stat().st_mode & 0o777 == 0o600
    assert os.listdir(local.parent) == [local.name]


@pytest.mark.parametrize(("indent", "end"), [("\t", "\n"), (4, "\r\n"), (None, "\n")])
def test_what_is_added_is_in_the_files_style(hook, local, indent, end):
    write(local, json.dumps(FULL, indent=indent).replace("\n", end))
    hook(True)
    text = local.read_bytes().decode()
    assert text == json.dumps(json.loads(text), indent=indent).replace("\n", end)


@pytest.mark.parametrize("has_folder", [True, False])
def test_a_file_that_was_not_there_goes_again(hook, project, local, has_folder):
    if has_folder:
        local.parent.mkdir()
    before = tree(project)
    hook(True), hook(False)
    assert tree(project) == before


def test_later_settings_outlast_a_removal(hook, local):
    hook(True)
    now = json.loads(local.read_text()) | {"model": "opus"}
    now["hooks"]["SessionStart"][0]["hooks"] += THEIRS["hooks"]
    write(local, json.dumps(now))
    hook(False)
    hooks = {"SessionStart": [{"hooks": THEIRS["hooks"]}]}
    assert json.loads(local.read_text()) == {"hooks": hooks, "model": "opus"}


def test_the_users_settings_are_written_through_a_link(hook, project, local):
    real = write(project.parent / "dotfiles/claude.json", '{"model": "opus"}\n')
    config().mkdir(parents=True)
    (link := config() / "settings.json").symlink_to(real)
    assert "dotfiles" in hook(True, user=True).diff
    assert link.is_symlink() and all(commands(real)) and not local.exists()
    hook(False, user=True)
    assert link.is_symlink() and real.read_text() == '{"model": "opus"}\n'


def test_it_says_when_the_hook_stays_in_the_other_settings_file(hook, local):
    assert hook(True, user=True).remarks == ()
    for install in (True, False, False):
        assert "until `sevenfold hook remove --user`" in hook(install).remarks[0]
    hook(True)
    assert str(local) in hook(False, user=True).remarks[0]


def test_a_moved_program_takes_over_its_entry_and_can_never_fail(hook, local, move_to):
    write(local, "{}")
    move_to("old")
    hook(True)
    program = move_to("Ada's $(new) tools")
    hook(True)
    (command,), (same,) = commands(local)
    for said in ("said hook\n", ""):
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        assert (command, done.returncode, done.stdout, done.stderr) == (same, 0, said, "")
        program.unlink(missing_ok=True)
    hook(False)
    assert local.read_text() == "{}"


def test_with_no_script_installed_the_module_is_run(hook, project, local, monkeypatch):
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(project))
    assert own_program() == [sys.executable, "-P", "-m", "sevenfold"]
    hook(True), hook(False)
    assert not local.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"model": "opus",}', "not valid JSON"),
        ("// mine\n{}", "line 1"),
        ("[]", "not a JSON object"),
        ("[" * 10_000, "nested"),
        ('{"hooks": []}', "hooks is not an object"),
        ('{"hooks": {"UserPromptSubmit": null}}', "hooks.UserPromptSubmit is not a list"),
        ('{"model": 5}', "Claude Code ignores"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_refused(hook, local, text, cause):
    write(local, text)
    with pytest.raises(RefusedError, match=cause):
        hook(True)
    assert local.read_text() == text


def test_a_link_to_nothing_and_a_file_for_a_folder_are_refused(hook, project, local):
    local.parent.mkdir()
    local.symlink_to(project / "nowhere")
    with pytest.raises(RefusedError, match="can't be read"):
        hook(True)
    local.unlink(), local.parent.rmdir(), write(local.parent, "A file.")
    with pytest.raises(RefusedError):
        hook(True)
    assert os.listdir(project) == [".claude"]


@pytest.mark.parametrize("at_the_last_instant", [False, True])
def test_a_write_of_the_clients_is_never_lost(project, local, monkeypatch, at_the_last_instant):
    write(local, "{}")
    step, swap_in = hook_step(Places.at(project), install=True), system.swap_in

    def racing(*paths):
        monkeypatch.setattr(system, "swap_in", swap_in)
        write(local, '{"model": "opus"}')
        swap_in(*paths)

    if at_the_last_instant:
        monkeypatch.setattr(system, "swap_in", racing)
    else:
        write(local, '{"model": "opus"}')
    with pytest.raises(StaleError):
        step.apply()
    assert [path.read_text() for path in local.parent.iterdir()] == ['{"model": "opus"}']


NAMES = st.sampled_from(["a", "b", '"}', "é"])
VALUES = st.recursive(
    st.none() | st.integers() | NAMES, lambda v: st.lists(v, max_size=2) | st.dictionaries(NAMES, v)
)


@settings(max_examples=60)
@given(
    others=st.dictionaries(NAMES, VALUES),
    held=st.none() | st.lists(VALUES, max_size=2),
    indent=st.sampled_from([None, 0, 2, "\t"]),
)
def test_any_json_takes_an_item_and_gives_it_up(others, held, indent):
    keys = ("outer", "inner")
    text = json.dumps(({} if held is None else {"outer": {"inner": held}}) | others, indent=indent)
    added = json_text.appended(text, keys, {"new": [1]})
    assert json.loads(added) == others | {"outer": {"inner": [*(held or []), {"new": [1]}]}}
    assert (
        json_text.removed(added, (*keys, len(held or [])), json_text.hollow_on(text, keys)) == text
    )
