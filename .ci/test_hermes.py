"""What Sevenfold shows, against what the real Hermes Agent loads and sends."""

import json
import os
import shutil
from pathlib import Path

import pytest
import tiktoken
from hermes_homes import RandomHome
from hermes_memories import home
from sandbox import REFERENCE, OracleError, installed, run_driver

from sevenfold.model.layers import Level
from sevenfold.model.snapshot import ItemKind
from sevenfold.places import Places
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.hermes.frozen import in_order
from sevenfold.runtimes.hermes.home import Home
from sevenfold.runtimes.hermes.memory import HermesMemory
from sevenfold.runtimes.reading import Reading

from memories import tree, write

pytestmark = pytest.mark.xdist_group("hermes")  # They share one slow run.
FIRST_SEED = int(os.environ.get("SEVENFOLD_SEED") or 0)
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEVENFOLD_ROUNDS") or 4))
STORES_A_ROUND = 40
DISK = Disk()
MODEL = {"model": {"default": "mock", "provider": "custom", "context_length": 128_000}}
ADD = ["memory", {"action": "add", "target": "memory", "content": "Frost comes in May."}]
#: Homes that take the whole memory down, or half of it: the pad, and the `memory` section.
BROKEN = {
    "latin-1": ("Caf\xe9".encode("latin-1"), {}),
    "quoted limit": ("a", {"memory_char_limit": "3200"}),
    "fraction": ("a", {"memory_char_limit": 3200.5}),
    "no mapping": ("a", "on"),
}


class Observed:
    """One run of Hermes for the whole module, since it is slow to start."""

    def __init__(self, root):
        self.root, self.venv = root, installed("SEVENFOLD_HERMES")
        seeds = range(SEEDS.start * STORES_A_ROUND, SEEDS.stop * STORES_A_ROUND)
        self.homes = [RandomHome(root / f"store-{seed}", seed) for seed in seeds]
        stores = [{"home": str(each.folder), "limits": each.limits} for each in self.homes]
        shutil.copytree(Path(REFERENCE, "corpus/hermes-donna"), root / "donna/memories")
        calls = [["add", "memory", "One more."], ["remove", "memory", "Security"]]
        stores.append({"home": str(root / "donna"), "limits": [900, 1375], "calls": calls})
        self.cases = dict(self._cases())
        self.foreseen = {name: self.read(name, with_source=True) for name in self.cases}
        job = {"stores": stores, "sessions": [*self.cases.values()]}
        seen = run_driver("hermes_driver.py", root, [self.venv], job, self.venv / "bin/python", 900)
        *self.stores, self.donna = seen["stores"]
        self.sessions = dict(zip(self.cases, seen["sessions"], strict=True))

    def _cases(self):
        for seed in SEEDS:
            made = RandomHome(self.root / f"{seed}/home", seed)
            start = made.furnish(self.root / f"{seed}/project")
            yield seed, {"home": str(made.folder), "cwd": str(start)}
        others = {"writes": ("a", {}), "stages": ("a", {"write_approval": True})}
        for name, (pad, section) in (BROKEN | others).items():
            home(folder := self.root / name, pad, "Likes tea.")
            write(folder / "config.yaml", json.dumps(MODEL | {"memory": section}))
            write(folder / "SOUL.md", "I keep the books.")
            how = {"replies": [ADD] * (name in others), "command": name == "writes"}
            yield name, {"home": str(folder), "cwd": str(folder), **how}

    def read(self, name, with_source):
        case = self.cases[name]
        return self.snapshot(Path(case["home"]), Path(case["cwd"]), with_source)

    def snapshot(self, folder, start=None, with_source=True):
        environ = {"HOME": str(self.root / "home"), "HERMES_MANAGED_DIR": str(self.root / "none")}
        environ |= {"PATH": str(self.venv / "bin")} if with_source else {}
        memory = HermesMemory(Home.at(folder), Places(start or folder, environ), start, 0)
        return memory.read(Reading(DISK))


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    try:
        return Observed(tmp_path_factory.mktemp("hermes").resolve())
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Hermes Agent: {error}")


def as_store(snapshot, level):
    layer = snapshot[level]
    (limit,) = (limit for limit in layer.limits if limit.leads)
    drift = any("drift guard" in p.message and p.path in limit.paths for p in snapshot.problems)
    return {"characters": limit.used, "block": "".join(layer.sent), "drift": drift}


def test_text_counts_and_drift_are_those_of_its_memory_store(real):
    for made, seen in zip(real.homes, real.stores, strict=True):
        snapshot = real.snapshot(made.folder)
        for level, target in ((Level.PAD, "memory"), (Level.IDENTITY, "user")):
            theirs = {key: seen[target][key] for key in ("characters", "drift")}
            theirs["block"] = in_order(seen[target]["block"])
            assert as_store(snapshot, level) == theirs, made.folder
    blocks = [seen["memory"]["block"] for seen in real.stores]
    assert all(any(mark in block for block in blocks) for mark in ("ssh", "U+FEFF", "[100%"))
    assert {seen["memory"]["drift"] for seen in real.stores} == {True, False}


def test_a_page_of_markdown_over_the_limit_loads_whole_and_stops_its_writes(real):
    write(real.root / "donna/config.yaml", "memory: {memory_char_limit: 900}")
    ours, theirs = as_store(real.snapshot(real.root / "donna"), Level.PAD), real.donna["memory"]
    assert ours == {key: theirs[key] for key in ours}
    assert len(theirs["entries"]) == 1
    assert ours["drift"]
    assert [result["success"] for result in real.donna["results"]] == [False, False]


@pytest.mark.parametrize("name", [*SEEDS, *BROKEN])
def test_the_system_prompt_has_what_was_foreseen_and_no_more(real, name):
    prompt, foreseen = in_order(real.sessions[name]["prompt"]), real.foreseen[name]
    sent = [piece for level in (1, 2, 4) for piece in foreseen[level].sent if piece]
    assert [piece for piece in sent if f"\n{piece}\n" not in f"\n{prompt}"] == []
    for piece in sorted(sent, key=len, reverse=True):
        prompt = prompt.replace(piece, "", 1)
    assert [mark for mark in ("═", "- Row ", "BLOCKED", "\n    - ") if mark in prompt] == []


@pytest.mark.parametrize("name", SEEDS)
def test_without_its_source_the_recorded_prompt_tells_what_is_blocked(real, name):
    later, foreseen = real.read(name, with_source=False), real.foreseen[name]
    # A tiny limit cuts the marker itself.
    is_garbled = any(x.cap < 600 and not x.leads for x in foreseen[Level.IDENTITY].limits)
    for level in (1, 4) if is_garbled else (1, 2, 4):
        assert later[level].sent == foreseen[level].sent
        assert later[level].held is not None
        assert not later[level].is_pending


def test_a_session_keeps_its_prompt_and_its_records_are_read_untouched(real):
    before, seen = tree(real.root / "writes", times=True), real.sessions["writes"]
    snapshot = real.read("writes", with_source=True)
    assert seen["last_prompt"] == seen["prompt"]
    assert snapshot[Level.PAD].text == "a\n§\nFrost comes in May."
    assert snapshot[Level.PAD].held == real.foreseen["writes"][Level.PAD].sent
    assert snapshot[Level.CONVERSATION].reported_tokens == seen["prompt_tokens"]
    turns = [x.text for x in snapshot[Level.CONVERSATION].items if x.kind is ItemKind.TURN]
    assert (len(turns), turns[0], turns[-1]) == (4, "agent: Done.", "user: Hello.")
    assert tree(real.root / "writes", times=True) == before


def test_a_staged_write_is_shown_and_not_counted(real):
    pad = real.read("stages", with_source=True)[Level.PAD]
    assert (pad.text, [x.label for x in pad.items]) == ("a", ["staged: add Frost comes in May."])


def test_the_fixed_cost_is_guessed_within_a_tenth(real, vocabularies):
    encoding, seen = tiktoken.get_encoding("o200k_base"), real.sessions["writes"]
    guessed = {x.name: x.guessed_tokens for x in real.foreseen["writes"].telemetry.fixed}
    tools = json.dumps(seen["tools"], separators=(",", ":"), ensure_ascii=False)
    measured = len(encoding.encode(tools)) + len(encoding.encode(seen["prompt"]))
    assert sum(guessed.values()) == pytest.approx(measured, rel=0.1)
