"""What Hermes loads. `.ci/test_hermes.py` holds the same against the real program."""

import json
import os
from pathlib import Path

import pytest
from hermes_memories import DELIMITER, block, home

from sevenfold.model.layers import Level

from driving import using
from memories import card, write

SCANNER = """
_GAP = r"\\s+"
_PATTERNS: list = [(rf"rotten{_GAP}apple", "bad_fruit", "all"), ("wasp", "stings", "strict")]
"""


@pytest.fixture
def read(open_workspace):
    return lambda: open_workspace().states()[0].snapshot


def install(version="0.19.0", scanner=SCANNER):
    source = Path(os.environ["SEVENFOLD_HERMES_SOURCE"])
    write(source / "tools/threat_patterns.py", scanner)
    write(source / "hermes_cli/__init__.py", f'__version__ = "{version}"\n')


async def test_the_meter_fills_against_the_limit_in_its_settings(cli, project, open_workspace):
    home(project, ["🌱" + "x" * 1338, "x" * 1339], memory_char_limit=3200)
    assert "MEMORY.md limit 84%: 2,681/3,200 characters (near)" in cli("status").out
    limit = cli.layer(1)["limits"][0]
    assert [limit[key] for key in ("used", "limit", "percent")] == [2681, 3200, 84]
    async with using(open_workspace()) as person:
        await person.sees("84%")


def test_both_caps_are_shown_however_empty_and_the_codex_has_none(cli, project, read):
    home(project, "a", "Likes tea.")
    out = cli("status").out
    assert "1/2,200 characters" in out
    assert "10/1,375 characters" in out
    assert "/50" not in out
    assert "no topic files" in read()[Level.CODEX].remark


def test_entries_are_stripped_and_repeats_dropped(project, read):
    home(project, " a \r\n§\r\nb\r\n§\r\n\r\n§\r\na\r\n")
    snapshot = read()
    assert snapshot[Level.PAD].sent == (block("MEMORY (your personal notes)", "a\n§\nb", 2200),)
    assert "drops 1 repeated entry" in snapshot[Level.PAD].remark
    assert "drift guard" in snapshot.problems[0].message


def test_over_the_limit_all_loads_and_one_long_entry_trips_the_guard(cli, project):
    text = "a\n§\n# Notes\n\n" + "- A line.\n" * 9 + "- The last."
    home(project, text, memory_char_limit=50)
    assert (cli.show(1), cli.layer(1)["cut_tokens"], cli("check").status) == (text, 0, 1)
    assert "line 3 is longer than the whole limit" in cli.problems()["MEMORY.md"]


@pytest.mark.parametrize(
    ("config", "pad", "user", "problem"),
    [
        ("memory: {memory_enabled: false}", "", "tea", ""),
        ("memory: {user_profile_enabled: no}", "a", "", ""),
        ("memory:", "a", "tea", ""),
        ("memory: [key: sk-not-shown", "a", "tea", "not valid YAML (line 1)"),
        ("- a list", "a", "tea", "not a mapping of settings"),
        ("memory: on", "", "", "`memory` is not a mapping"),
        ("memory: {user_char_limit: '9'}", "", "", "user_char_limit is not a number"),
        ("memory: {memory_char_limit: 0}\nmodel: {context_length: .inf}", "a", "tea", ""),
    ],
)
def test_settings(cli, project, config, pad, user, problem):
    home(project, "a", "tea")
    write(project / "config.yaml", config)
    said = cli.problems().get("config.yaml", "")
    assert (cli.show(1), cli.show(2), bool(said)) == (pad, user, bool(problem))
    assert problem in said
    assert "sk-" not in said


def test_an_administrators_settings_win(project, read):
    home(project, memory_char_limit=500, user_char_limit=300)
    managed = Path(os.environ["SEVENFOLD_HERMES_MANAGED_DIR"])
    write(managed / "config.yaml", "memory: {memory_char_limit: 900}")
    snapshot = read()
    assert [snapshot[level].limits[0].cap for level in (1, 2)] == [900, 300]
    assert all(path.name != "config.yaml" for path in snapshot.files)


@pytest.mark.parametrize(("version", "user"), [("0.19.0", ""), ("0.21.0", "tea")])
def test_a_file_that_is_not_utf8_can_take_the_other_down(cli, project, version, user):
    install(version)
    home(project, "Café".encode("latin-1"), "tea")
    assert (cli.show(1), cli.show(2)) == ("", user)
    assert "bad encoding" in cli.problems()["MEMORY.md"]


def test_a_byte_order_mark_blocks_the_first_entry_only_in_a_version_known_to(cli, project):
    home(project, "\ufeffa\n§\nb")
    assert (cli.show(1), cli("check").status) == ("a\n§\nb", 0)
    assert "0.19.0 blocks the first entry" in cli.problems()["MEMORY.md"]
    write(project / ".update_check", '{"ver": "0.19.0"}')
    assert cli.show(1).startswith("[BLOCKED: MEMORY.md entry")
    assert "byte-order mark" in cli.problems()["MEMORY.md"]
    write(project / ".update_check", '{"ver": "0.20.1"}')
    assert cli.show(1) == "a\n§\nb"
    assert "Hermes 0.20.1 may load memory differently" in cli("status").out


def test_the_scan_uses_the_installed_patterns_and_never_runs_them(project, read):
    install(scanner=f"raise SystemExit\n{SCANNER}")
    home(project, ["a", "A ROTTEN  apple.", "A wasp."])
    write(project / "SOUL.md", "A wasp.")
    write(project / "AGENTS.md", "One rotten apple.")
    snapshot = read()
    sent = snapshot[Level.PAD].text.split(DELIMITER)
    assert [each.partition("(s): ")[2][:6] for each in sent] == ["", "bad_fr", "stings"]
    assert snapshot[Level.IDENTITY].text.startswith("A wasp.\n\n[BLOCKED: AGENTS.md contained")
    assert [(p.path.name, p.line) for p in snapshot.problems] == [
        *(("MEMORY.md", 3), ("MEMORY.md", 5), ("AGENTS.md", 1))
    ]


@pytest.mark.parametrize(
    "scanner", ["def (", "_PATTERNS = [('wasp', 'x', 'all'), (f(), 'y', 'z')]"]
)
def test_a_table_that_cant_be_read_is_not_used(cli, project, scanner):
    install(scanner=scanner)
    home(project, "A wasp.")
    assert cli.show(1) == "A wasp."


def test_only_the_first_kind_of_context_file_with_text_loads(cli, project):
    home(project, "a", "")
    write(project / ".cursor/rules/a.mdc", "Cursor.")
    assert cli.show(2) == "Cursor."
    write(project / "CLAUDE.md", "Claude.")
    write(project / "AGENTS.md", "\n")
    assert cli.show(2) == "Claude."
    write(project / ".hermes.md", "---\nmodel: x\n---\n\nOwn.")
    assert cli.show(2) == "Own."


def test_a_long_file_loses_its_middle(project, read):
    home(project, "a")
    write(project / "config.yaml", "context_file_max_chars: 100")
    write(project / "SOUL.md", "\n\n" + "".join(f"- Row {n:03}\n" for n in range(30)))
    layer = read()[Level.IDENTITY]
    head, marker, tail = layer.text.split("\n\n\n")[0], *layer.text.split("\n\n")[1:]
    assert (head[-9:], tail) == ("- Row 006", "\n- Row 028\n- Row 029")
    assert "[...truncated SOUL.md: kept 70+20 of 299 chars." in marker
    assert layer.documents[0].loss.startswith("lines 10–30 are not loaded")
    assert layer.cut.split("\n")[::20] == ["- Row 007", "- Row 027"]


@pytest.mark.parametrize(
    ("name", "text", "cap", "is_estimate"),
    [
        ("config.yaml", "model: m", 61_440, True),
        ("config.yaml", "model: {context_length: 64000}", 20_000, False),
        ("context_length_cache.yaml", "context_lengths: {m@url: 100000}", 24_000, False),
    ],
)
def test_a_files_limit_follows_the_window(project, read, name, text, cap, is_estimate):
    home(project, "a")
    write(project / "config.yaml", "model: m")
    write(project / name, text)
    write(project / "SOUL.md", "Pears. " * 3000)
    layer = read()[Level.IDENTITY]
    assert (layer.limits[0].cap, layer.is_estimate) == (cap, is_estimate)


def test_the_index_of_skills(cli, project, read):
    home(project, "a")
    write(project / "config.yaml", "skills: {disabled: old, external_dirs: [../shelf]}")
    for folder, name, about in (
        ("skills/farm/prune", "prune", "Prunes " * 10),
        ("skills/farm/old", "old", "Gone."),
        ("skills/farm/prune/references/x", "x", "No skill."),
        ("skills/.archive/y", "y", "Archived."),
        ("skills/prime", "prime", "Note: not YAML"),
        ("../shelf/prune", "prune", "Shadowed."),
    ):
        write(project / folder / "SKILL.md", card(name, about))
    write(project / "skills/farm/DESCRIPTION.md", card("farm", "Field work"))
    assert cli.show(4).split("\n") == [
        *("  farm: Field work", f"    - prune: {('Prunes ' * 10)[:57]}..."),
        *("  prime:", "    - prime: Note: not YAML"),
    ]
    assert read()[Level.LIBRARY].unseen == 2


def test_staged_writes_are_shown_and_not_counted(project, read):
    home(project, "a")
    steps = [{"action": "replace", "old_text": "tea", "content": "coffee"}]
    staged = {"payload": {"action": "batch", "target": "user", "operations": steps}}
    write(project / "pending/memory/1.json", json.dumps(staged))
    write(project / "pending/memory/2.json", "{")
    snapshot = read()
    assert [item.label for item in snapshot[2].items] == ["staged: replace tea → coffee"]
    assert [problem.path.name for problem in snapshot.problems] == ["2.json", "memory"]
    assert (snapshot[2].text, [path.name for path in snapshot.files]) == ("", ["MEMORY.md"])
