"""After every kind of edit of ours, the real Hermes still takes its files for its own."""

import os
import shutil
from pathlib import Path

import pytest
from hermes_edits import Walk, add, entries, lay_out
from sandbox import REFERENCE, OracleError, installed, run_driver

SEEDS = range(int(os.environ.get("SEVENFOLD_ROUNDS") or 3))
ROOMY = [10**5, 10**5]

try:  # Before the fixtures clear the environment.
    VENV, ABSENCE = installed("SEVENFOLD_HERMES"), ""
except OracleError as error:
    VENV, ABSENCE = Path(), str(error)
pytestmark = pytest.mark.skipif(bool(ABSENCE), reason=f"ORACLE UNAVAILABLE: Hermes: {ABSENCE}")


def stores(root, *cases):
    job = {"stores": [{"limits": ROOMY, **case, "home": str(case["home"])} for case in cases]}
    try:
        return run_driver("hermes_driver.py", root, [VENV], job, VENV / "bin/python")["stores"]
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Hermes: {error}")


def test_hermes_finds_the_same_entries_and_no_drift_after_each_edit(project, open_workspace):
    homes, kinds = [], set()
    for seed in SEEDS:
        walk = Walk(open_workspace, project / f"walk-{seed}", seed)
        for step in walk.steps(20):
            homes.append(project / f"after-{len(homes)}-{step}")
            shutil.copytree(walk.files[0].parent, homes[-1] / "memories")
        kinds |= walk.done
    assert len(kinds) == 7
    for home, seen in zip(homes, stores(project, *({"home": x} for x in homes)), strict=True):
        for target, name in (("memory", "MEMORY.md"), ("user", "USER.md")):
            assert not seen[target]["drift"], home
            assert seen[target]["entries"] == [*dict.fromkeys(entries(home / "memories" / name))]


def test_a_real_page_of_markdown_stays_one_when_both_write_to_it(project, cli):
    page = Path(REFERENCE, "corpus/hermes-donna/MEMORY.md").read_text()
    pad, _ = lay_out(project, page)
    cli.json("review")
    stores(project, {"home": project, "calls": [["add", "memory", "Hosts:\n- alpha\n- beta"]]})
    assert [each["title"] for each in cli.json("review")["proposals"]] == ["Hosts: - alpha - beta"]
    cli.json("store", "MEMORY.md:18", "--to", "identity", "--yes")
    add(pad, "Later.")
    cli.json("undo")
    (seen,) = stores(project, {"home": project, "calls": [["remove", "memory", "Later."]]})
    assert seen["results"][0]["success"]
    assert entries(pad) == [page.strip(), "Hosts:\n- alpha\n- beta"]
