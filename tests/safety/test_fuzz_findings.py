"""What the fuzzer has found, and a short seeded run of it."""

import sys
from pathlib import Path
from random import Random

import openclaw_memories
import pytest

from sevenfold.curate.classifying.corrections import corrected
from sevenfold.model.blocks import BOM, parse

import memories
from memories import append, write

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from fuzz_folders import damaged
from fuzz_homes import MEMORIES
from fuzz_mutations import mutate
from fuzz_parsers import TARGETS, run


@pytest.mark.parametrize("name", TARGETS)
def test_a_parsers_invariants_hold_for_damaged_input(name):
    random = Random(name)
    for start in TARGETS[name][1]:
        for _ in range(25):
            run(name, mutate(start, random))


@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_memory_takes_nothing_down(seed):
    damaged(seed)


@pytest.mark.parametrize("memory", MEMORIES)
def test_nor_does_a_damaged_home(memory):
    damaged(1, [memory])


def test_a_session_log_of_only_a_byte_order_mark_is_an_empty_one(cli, project):
    pad = memories.plain(project)
    log = write(pad.with_name("session_log.md"), BOM)
    cli("log")
    append(pad, "- 12 Dec: retried the import twice.\n")
    cli.json("approve", "--all", "--queue", "p6")
    assert log.read_text("utf-8").startswith(f"{BOM}# Session log\n")


def test_a_long_run_of_marks_is_not_searched_again_from_each_one():
    old, note = parse(f"- Use npm.\n- Use pnpm. {'>' * 300_000}\n")
    assert corrected(note, [old]) == old


def test_half_a_character_in_an_included_name_is_broken_settings(cli):
    folder = openclaw_memories.workspace(openclaw_memories.state() / "workspace")
    openclaw_memories.configure(**{"$include": "\ud800"})
    assert "takes a path" in cli.problems("-C", folder)["openclaw.json"]


def test_a_database_whose_schema_is_not_utf8_is_skipped(cli):
    folder = openclaw_memories.workspace(openclaw_memories.state() / "workspace")
    with openclaw_memories.connect("state/openclaw.sqlite") as database:
        database.execute("CREATE TABLE schema_meta (app_version)")
    path = openclaw_memories.state() / "state/openclaw.sqlite"
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE", b"CREATE \xffABLE"))
    assert cli.problems("-C", folder)["openclaw.sqlite"].startswith("skipped: ")
