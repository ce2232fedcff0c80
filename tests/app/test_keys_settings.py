"""The registry, the `[keys]` table and the key reference."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from sevenfold.cli.main import main
from sevenfold.curate.proposal import Verdict
from sevenfold.keys.parsing import parse_key
from sevenfold.keys.queues import VERDICTS
from sevenfold.keys.reference import page, reference
from sevenfold.keys.registry import NAMED, REGISTRY
from sevenfold.keys.remap import check_clashes, read_keys
from sevenfold.model.errors import UsageError
from sevenfold.places import Places
from sevenfold.settings import load_settings

from memories import write


def own_file(project, text):
    return write(Places.at(project).config / "sevenfold.toml", text)


def refusal(project):
    with pytest.raises(UsageError) as raised:
        load_settings(Places.at(project))
    return raised.value.in_full


def test_the_default_keys_do_not_clash_and_a_name_has_one_first_key():
    check_clashes({})
    for row in (row for rows in REGISTRY.values() for row in rows):
        assert row.default.split(",")[0] == NAMED[row.name].default.split(",")[0]
    assert list(VERDICTS) == list(Verdict)


def test_the_manuals_page_is_current():
    written = (Path(__file__).parents[2] / "docs/keys.md").read_text("utf-8")
    assert written == page() + "\n", "Run: sevenfold keys --markdown > docs/keys.md"


def test_the_pages_example_is_a_good_table(project):
    own_file(project, page().split("```toml\n")[1].split("```")[0])
    assert load_settings(Places.at(project)).keys["approve"] == ("Y", "ctrl+y")


def test_any_line_of_the_reference_can_be_copied_into_the_table():
    for line in reference({}):
        check_clashes(read_keys({line.name: line.keys}))


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("ctrl+y", ["ctrl+y", "Ctrl-Y", "C-y", "^y", "<c-y>", "control + y", "CTRL Y"]),
        ("alt+y", ["M-y", "Option+Y", "<a-y>"]),
        ("Y", ["Y", "shift+y"]),
        ("escape", ["Esc", "<esc>"]),
        ("pageup", ["PgUp", "page up", "page_up"]),
        ("space", [" ", "Spacebar"]),
        ("up", ["↑", "ArrowUp"]),
        ("question_mark", ["?", "question_mark"]),
        ("minus", ["-", "dash"]),
        ("circumflex_accent", ["^"]),
        ("shift+tab", ["Shift-Tab", "backtab"]),
        ("ctrl+shift+up", ["shift+ctrl+up"]),
        ("é", ["é"]),
    ],
)
def test_a_key_may_be_spelled_in_many_ways(key, spellings):
    assert {parse_key(spelling) for spelling in spellings} == {key}


def test_a_value_is_a_key_a_list_or_nothing():
    table = {"Undo": "z, f5", "layer-1": 9, "sort": ",", "pin": [], "tell": False, "draft": "none"}
    assert read_keys(table) == {
        "undo": ("z", "f5"),
        "layer_1": ("9",),
        "sort": ("comma",),
        "pin": (),
        "tell": (),
        "draft": (),
    }


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('aprove = "Y"', "there is no action 'aprove'. Did you mean approve?"),
        ('z = "undo"', 'The name comes first: undo = "z".'),
        ('main.undo = "z"', "it stands right under [keys]"),
        ('undo = "entr"', "keys.undo: 'entr' is no key. Did you mean \"enter\"?"),
        ('undo = "\\u001b[31m"', "'\\x1b[31m' is no key"),
        ("undo = 1.5", "must be a key in quotes"),
        ('undo = "ctrl+c"', "ctrl+c always quits"),
        ('undo = "ctrl+i"', "terminals send ctrl+i as tab"),
        ('undo = "shift+1"', "most terminals can't send"),
        ('undo = "z"\nUndo = "Z"', "keys.undo is given twice"),
        ('approve = "n"', "keys.approve: n is also the key of reject"),
        ('approve = "j"', 'or move that one too: down = "f"'),
        ('cancel = "z"', "it works in a text box, where z is typed"),
        ("palette = []", "can't be left without a key"),
    ],
)
def test_a_bad_line_is_refused_with_its_file_its_cause_and_a_way_out(project, line, said):
    path = own_file(project, f"[keys]\n{line}\n")
    assert refusal(project).startswith(f"{path}: keys")
    assert said in refusal(project)


@pytest.mark.parametrize("name", ["approve", "forget", "yes", "undo", "submit", "cancel", "close"])
def test_a_project_cannot_rebind_what_decides(project, name):
    path = write(project / "sevenfold.toml", f'[keys]\n{name} = "f9"\n')
    assert refusal(project).startswith(f"{path}: keys.{name} can approve or change something")


def test_a_project_may_rebind_the_rest_but_not_onto_the_users_keys(project):
    own_file(project, '[keys]\napprove = "Y"\n')
    write(project / "sevenfold.toml", '[keys]\nsort = "S"\n')
    assert load_settings(Places.at(project)).keys == {"approve": ("Y",), "sort": ("S",)}
    path = write(project / "sevenfold.toml", '[keys]\ndown = "Y"\n')
    assert refusal(project).startswith(f"{path}: keys.")


def test_the_users_own_file_is_not_trusted_inside_the_project(project, monkeypatch):
    monkeypatch.setenv("SEVENFOLD_HOME", str(project / "state"))
    assert own_file(project, '[keys]\napprove = "Y"\n').is_relative_to(project)
    settings = load_settings(Places.at(project))
    assert (settings.keys, "[keys] is ignored" in settings.unheeded_keys) == ({}, True)


def test_the_command_prints_the_current_keys_with_no_memory(project, capsys):
    own_file(project, '[keys]\nundo = ["z", "?"]\nhelp = "f1"\n')
    assert main(["keys", "--json"]) == 0
    undo = [x for x in json.loads(capsys.readouterr().out)["actions"] if x["name"] == "undo"]
    assert {(*x["keys"], *x["default_keys"]) for x in undo} == {("z", "?", "u")}
    assert main(["keys"]) == 0
    assert "Take back the last decision (default: u)" in capsys.readouterr().out


def test_the_command_loads_no_textual(project):
    script = (
        "import sys; from sevenfold.cli.main import main;"
        "sys.exit(main(['keys']) or bool({'textual', 'rich'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_the_look_is_set_by_a_name_and_a_switch(project):
    own_file(project, 'theme = "light"\nascii = true\n')
    settings = load_settings(Places.at(project))
    assert (settings.theme, settings.ascii) == ("light", True)
    own_file(project, 'ascii = "yes"\n')
    assert "ascii must be true or false" in refusal(project)
