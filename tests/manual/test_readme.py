"""Each command in the README's code blocks is run, and does what its comment says."""

import os
import re
import subprocess
import sys
import tomllib

import pages
import pytest

import memories
from driving import Terminal

LINES = [" ".join(words) for words in pages.shell_lines(pages.README)]
CI = (pages.ROOT / ".ci/run").read_text("utf-8")
TRIM = ("approve", "--all", "--queue", "trim")
CHECKS = {}


def checks(line):
    return lambda check: CHECKS.setdefault(line, check)


class Trial:
    def __init__(self, line, cli, project):
        self.words, self.cli, self.project = line.split()[1:], cli, project
        self.pad = pages.orchard(project)

    def run(self, status=0):
        result = self.cli(*self.words)
        assert result.status == status, result.err
        return result.out

    def recipe(self):
        """The words of the last command that make would run."""
        make = ["make", "--dry-run", "--no-print-directory", "-C", pages.ROOT, *self.words]
        return subprocess.check_output(make, text=True).splitlines()[-1].split()


@pytest.mark.parametrize("line", LINES)
def test_the_line_works(line, cli, project):
    CHECKS[line](Trial(line, cli, project))


def test_no_check_has_outlived_its_line():
    assert sorted(CHECKS) == sorted(LINES)


@checks("make demo")
def the_demo_plays_and_leaves_the_project_alone(trial):
    program, *words = trial.recipe()
    assert program == ".venv/bin/sevenfold"
    before = memories.tree(trial.project)
    with Terminal(sys.executable, "-m", "sevenfold", *words) as terminal:
        terminal.wait_for("Activity")
        assert terminal.finish(b"q") == 0
    assert memories.tree(trial.project) == before


@checks("make test")
def ci_runs_the_same_target(trial):
    assert "pytest" in trial.recipe() and "make test" in CI.splitlines()


@checks("pipx install .")
def ci_installs_a_clone_and_runs_its_command(trial):
    """pipx builds the folder's wheel, installs it in a new environment and exposes its scripts."""
    assert re.search(r'pip wheel .* "\$scratch/clone"', CI) and "test_installed.py" in CI
    project = tomllib.loads((pages.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert [*project["scripts"]] == ["sevenfold"]
    assert f"Python {project['requires-python'].lstrip('>=')} or later" in pages.prose(pages.README)


@checks("sevenfold")
def the_app_shows_the_pad_and_its_help(trial):
    with Terminal(sys.executable, "-m", "sevenfold") as terminal:
        terminal.wait_for("Apples")
        terminal.output = b""
        os.write(terminal.master, b"?")
        terminal.wait_for("Keys")


@checks("sevenfold status")
def status_gives_the_pads_cost(trial):
    assert re.search(rf"Pad +≈?{trial.cli.layer(1)['prompt_tokens']} .*OVER", trial.run())


@checks("sevenfold status --all")
def another_projects_agent_is_listed_after_the_urgent_one(trial):
    other = trial.project.with_name("vineyard")
    memories.plain(other, "- Water at dawn.\n")
    trial.cli("status", "-C", other)
    assert re.search(r"project .*pad over.*\n.*vineyard", trial.run())


@checks("sevenfold check")
def check_fails_until_the_pad_fits(trial):
    assert "over its budget" in trial.run(status=1)
    trial.cli(*TRIM)
    trial.run(status=0)


@checks("sevenfold review")
def review_shows_diffs_and_writes_nothing(trial):
    before, out = memories.tree(trial.project), trial.run()
    assert "trim:" in out and "\n-- Apples row" in out
    assert memories.tree(trial.project) == before


@checks("sevenfold approve --all --queue trim")
def the_pad_fits_with_its_rule_and_no_line_is_lost(trial):
    lines = trial.pad.read_text().splitlines()
    trial.run()
    assert trial.cli.layer(1)["prompt_tokens"] <= 500 and memories.RULE in trial.pad.read_text()
    on_disk = "".join(path.read_text() for path in trial.pad.parent.iterdir())
    assert all(line in on_disk for line in lines)


@checks("sevenfold log")
def log_has_our_change_and_the_agents(trial):
    trial.cli(*TRIM)
    memories.append(trial.pad, "- The gate squeaks.\n")
    assert re.search(r"outside .*The gate squeaks.*\n.*sevenfold +trim", trial.run())


@checks("sevenfold undo")
def undo_brings_back_every_byte(trial):
    before = memories.tree(trial.project)
    trial.cli(*TRIM)
    assert memories.tree(trial.project) != before
    trial.run()
    assert memories.tree(trial.project) == before


@checks("sevenfold loss before.md after.md")
def loss_names_the_softened_rule(trial):
    assert "must → should" in trial.run()


@checks("sevenfold init")
def init_starts_a_memory_that_follows_the_protocol(trial):
    trial.pad.unlink()
    trial.run()
    assert trial.cli.json("health")["agents"][0]["protocol"]
