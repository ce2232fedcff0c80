"""The pages of commands and settings have all that the product has, and nothing else."""

import re

import pages
import pytest
from pages import DOCS, ROOT

from sevenfold.cli.main import COMMANDS
from sevenfold.places import Places
from sevenfold.settings import Settings, load_settings

import memories

COMMANDS_PAGE, SETTINGS_PAGE = DOCS / "commands.md", DOCS / "settings.md"
APP = "sevenfold"
FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
COMMAND_ROWS = {
    pages.spans(row[0])[0].split()[0]: row for row in pages.rows(COMMANDS_PAGE, "Command")
}
SETTINGS = {pages.spans(row[0])[0]: row[1] for row in pages.rows(SETTINGS_PAGE, "Setting")}


def documented_flags(command):
    cells = [*COMMAND_ROWS[command]]
    for option, takers, _ in pages.rows(COMMANDS_PAGE, "Option"):
        if takers.startswith("All") != (command in pages.spans(takers)):
            cells.append(option)
    return {flag for span in pages.spans(" ".join(cells)) for flag in FLAG.findall(span)}


def real_flags(cli, command):
    text = cli(*[command] * (command != APP), "--help").out
    forms = re.findall(r"^  (-.*?)(?:  |$)", text, re.MULTILINE)
    return {*FLAG.findall(" ".join(forms))} - {"-h", "--help"}


def test_the_commands_are_the_same():
    assert sorted(COMMAND_ROWS) == sorted([APP, *COMMANDS])


def test_the_help_groups_them_as_the_page_does_within_80_columns(cli):
    text = cli("--help").out
    listed = {
        (name, heading.capitalize())
        for heading, lines in re.findall(r"^([a-z ]+):\n((?:  .*\n)+)", text, re.MULTILINE)
        for name in re.findall(r"^  ([a-z]+) ", lines, re.MULTILINE)
    }
    sections = pages.prose(COMMANDS_PAGE).split("\n## ")
    assert listed == {
        (name, section.partition("\n")[0])
        for name in COMMANDS
        for section in sections
        if COMMAND_ROWS[name][1] in section
    }
    assert max(map(len, text.partition("open the app:")[2].splitlines())) <= 80


@pytest.mark.parametrize("command", [APP, *COMMANDS])
def test_the_flags_are_the_same(cli, command):
    assert documented_flags(command) == real_flags(cli, command)


def test_every_example_in_the_manual_has_only_its_commands_flags():
    examples = []
    for page in pages.PAGES:
        examples += pages.shell_lines(page)
        examples += (span.split() for span in pages.spans(pages.prose(page)))
    examples = [words for words in examples if words[0] == APP or words[0] in COMMANDS]
    for words in examples:
        command = next((word for word in words if word in COMMANDS), APP)
        assert {*FLAG.findall(" ".join(words))} <= {"--help", *documented_flags(command)}, words
    assert len(examples) > 100


def fields(value):
    if isinstance(value, dict):
        return {*value, *fields([*value.values()])}
    return {name for item in value for name in fields(item)} if isinstance(value, list) else set()


def test_the_fields_of_json_are_all_given(cli, project):
    pad = pages.orchard(project)
    cli("log")
    memories.append(pad, "- The cider press has 6 trays.\n")
    memories.write(project / "shorter.md", pad.read_text().replace(memories.RULE, ""))
    printed = set()
    for line in (
        *("status", "status --all", "show --layer 1", "list --layer 1", "list --layer 3"),
        *("search pump", "growth", "classify trays", "loss before.md after.md", "health"),
        *("propose memory/MEMORY.md shorter.md", "review", "decision", "pin kilograms"),
        *("store frost-dates --to vault", "approve --all --queue trim", "log --diff"),
        *("origin trays", "undo --dry-run", "undo", "purge --secrets", "init --load", "keys"),
    ):
        printed |= fields(cli.json(*line.split()))
    given = {*pages.spans(pages.prose(COMMANDS_PAGE).partition("## JSON")[2])}
    verdicts = {*pages.spans(" ".join(row[1] for row in pages.rows(DOCS / "queues.md", "Key")))}
    axioms = {row[0].partition(":")[0] for row in pages.rows(DOCS / "health.md", "Axiom")}
    assert printed - given - verdicts - axioms == set()


def test_the_settings_are_the_same(cli, project):
    """The error for an unknown setting lists the known ones."""
    memories.write(project / "sevenfold.toml", "colour = 1\n")
    known = re.search(r"The settings are (.*)\.", cli("status").err)[1]
    assert sorted(SETTINGS) == sorted(known.split(", "))


def test_the_defaults_are_the_same(project):
    places = Places.at(project)
    defaults = {name: pages.spans(cell)[0] for name, cell in SETTINGS.items() if "`" in cell}
    timeout = int(defaults.pop("drafter.timeout"))
    text = "".join(f"{name} = {value}\n" for name, value in defaults.items())
    memories.write(places.config / "sevenfold.toml", text)
    assert load_settings(places) == Settings()
    memories.write(places.config / "sevenfold.toml", 'drafter.command = "cat"\n')
    assert load_settings(places).drafter.timeout == timeout


def test_every_example_of_settings_is_accepted(project):
    places = Places.at(project)
    examples = [text for page in pages.PAGES for text in pages.fences(page, "toml")]
    for text in examples:
        memories.write(places.config / "sevenfold.toml", text)
        assert load_settings(places) != Settings(), text
    assert examples


def test_the_variables_are_the_same():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "tui").rglob("*.py"))
    given = {name for row in pages.rows(SETTINGS_PAGE, "Variable") for name in pages.spans(row[0])}
    assert {*re.findall(r"\bSEVENFOLD_[A-Z_]+", source)} <= given
    assert [name for name in given if name not in source] == []
