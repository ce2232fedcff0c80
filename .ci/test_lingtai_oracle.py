"""Layers 1 to 4 against the real LingTai kernels, on seeded random memories and while they run."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from random import Random

import pytest
import tiktoken
from lingtai_driver import ORACLE_VERSIONS
from lingtai_memories import COVENANT, RandomAgent, launch_settings, numbers

from memories import append, card, write

TOOLS = Path(os.environ.get("SEVENFOLD_REFERENCE", "reference")) / "tools"
KERNELS = Path(os.environ.get("SEVENFOLD_KERNELS", "kernels"))
FIRST_SEED = int(os.environ.get("SEVENFOLD_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEVENFOLD_ROUNDS", "6")))
VERSIONS = sorted({*ORACLE_VERSIONS, *(venv.name for venv in KERNELS.glob("0.*"))}, key=numbers)
OLD, NEW = ORACLE_VERSIONS
BUILT_IN = re.compile(r"/\.library/intrinsic/")
ENTRY = re.compile(r"(?:(?<=\n)\n)?  <skill>\n.*?</skill>\n|- name: (?:[^\n]*\n){4}", re.DOTALL)


class CrashError(Exception):
    pass


class Kernel:
    """One process of one release, shared by all of its checks."""

    def __init__(self, version, scratch):
        self.version, self.log = version, scratch / "kernel.log"
        python, driver = (
            KERNELS / version / "bin/python",
            Path(__file__).with_stem("lingtai_driver"),
        )
        if not python.exists() or not (TOOLS / "lingtai_oracle.py").exists():
            pytest.skip(f"ORACLE UNAVAILABLE: LingTai {version} needs {python} and {TOOLS}")
        with self.log.open("w") as log:
            try:
                self._process = subprocess.Popen(
                    [python, "-B", driver, TOOLS, version],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    text=True,
                    env={"PATH": os.defpath, "HOME": str(scratch), "PYTHONUTF8": "1"},
                )
            except OSError as error:
                pytest.skip(f"ORACLE UNAVAILABLE: LingTai {version} can't run: {error}")
        if not self._process.stdout.readline():
            self.close()
            cause = self.log.read_text()[-300:]
            pytest.skip(f"ORACLE UNAVAILABLE: LingTai {version} can't run: {cause}")

    def ask(self, method, *arguments):
        print(json.dumps([method, arguments], default=str), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        if "crash" in answer:
            raise CrashError(answer["crash"])
        return answer["value"]

    def close(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture(scope="module")
def kernel(request, tmp_path_factory):
    kernel = Kernel(request.param, tmp_path_factory.mktemp("kernel"))
    yield kernel
    kernel.close()


@pytest.fixture
def count(vocabularies, monkeypatch, built={}):  # noqa: B006
    """The vocabulary is slow to build, so all the checks share one."""
    monkeypatch.setattr("tiktoken.registry.ENCODINGS", built)
    encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode_ordinary(text))


def layers_of(sections):
    """The text of layers 1 to 4 in a kernel's sections."""

    def first(*names):
        return next((sections[name] for name in names if name in sections), "")

    identity = sections["covenant"].removeprefix(COVENANT).removeprefix("\n\n")
    codex, library = first("codex", "knowledge"), first("library", "skills")
    return [first("pad", "memory"), first("character") or identity, codex, library]


def without_the_kernels_text(catalog, shown):
    """Less what is on no disk before a start: the preamble and the built-in skills."""
    preamble, _, entries = catalog.partition("\n\n")
    if not BUILT_IN.search(shown):
        entries = ENTRY.sub(lambda e: "" if BUILT_IN.search(e[0]) else e[0], entries + "\n")[:-1]
    if "name" not in entries:
        return ""
    return f"{preamble}\n\n{entries}" if shown.startswith(preamble) else entries


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kernel", VERSIONS, indirect=True)
def test_a_random_memory(
    cli, project, open_workspace, count, monkeypatch, record_property, kernel, seed
):
    random, is_oracle = Random(f"{kernel.version} {seed}"), kernel.version in ORACLE_VERSIONS
    venv = KERNELS.resolve() / kernel.version if not is_oracle or random.random() < 0.2 else None
    agent = RandomAgent(random, kernel.version, project, venv)
    monkeypatch.setenv("HOME", str(agent.user))
    past = ("started", "never started", "started", "beside a started agent")[seed % 4]
    if past != "never started":
        first = agent if past == "started" else RandomAgent(random, kernel.version, project, venv)
        if first is not agent:
            first.home, first.language = agent.home.with_name("neighbour"), agent.language
        first.write(damage=0)
        kernel.ask("sections", first.home, agent.user)
    agent.write(damage=random.choice([0, 0, 0.06]))
    where = ("-C", agent.project, "--agent", agent.home.name)
    status = cli.json("status", *where)
    shown = [cli.show(number, *where) for number in (1, 2, 3, 4)]
    try:
        sent = layers_of(kernel.ask("sections", agent.home, agent.user))
    except CrashError as crash:
        record_property("outcome", "cannot start")
        causes = [problem["message"] for problem in status["problems"]]
        assert any("stops the agent from starting" in cause for cause in causes), crash
        return
    meters = status["agents"][0]["layers"][1:5]
    record_property("outcome", "exact" if all(m["exact"] for m in meters) else "estimated")
    assert not [p for p in status["problems"] if "from starting" in p["message"]]
    for ours, theirs, meter in zip(shown, sent, meters, strict=True):
        if meter["exact"]:
            assert (ours, meter["prompt_tokens"]) == (theirs, count(theirs))
            continue
        assert meter["layer"] in (3, 4)
        assert ours == without_the_kernels_text(theirs, ours)
        record_property("error", abs(meter["prompt_tokens"] / count(theirs) - 1))
        assert meter["prompt_tokens"] == pytest.approx(count(theirs), rel=0.01)
    # The kernel has now left its mirror. With a heartbeat, that is what a running agent holds.
    write(agent.home / ".agent.heartbeat", str(time.time() + 60))
    layers = open_workspace(agent.project).states(agent.home.name)[0].snapshot.layers[1:5]
    assert [(layer.held, layer.is_pending) for layer in layers] == [((t,), False) for t in sent]


@pytest.mark.parametrize("kernel", ORACLE_VERSIONS, indirect=True)
def test_a_running_agent_holds_what_it_loaded(project, open_workspace, count, kernel):
    home, is_old = project / ".lingtai/lead", kernel.version == OLD
    skills = home.parent / ".library" if is_old else home / ".library/custom"
    launch = launch_settings(kernel.version) | {"comment": "Set by a person."}
    launch["manifest"]["capabilities"] |= {"file": {}}
    write(home / "init.json", json.dumps(launch))
    write(home / "system/rules.md", "No deploys on Friday.\n")
    pad = write(home / "system/pad.md", "Now.\n\n## comment\nMine.\n\n## pad\n潮位\n")
    identity = write(home / "system/lingtai.md", "I lead.\n\n## pad\nMine.\n\n## tools\n### a\n")
    write(home / "system/pad_append.json", json.dumps([str(write(home / "pin.md", "Pinned.\n"))]))

    def learn(name):
        entries = [{"id": name, "title": name, "summary": "One.\n\n## pad\n", "content": "Text."}]
        if is_old:
            write(home / "codex/codex.json", json.dumps({"entries": entries}))
        else:
            write(home / "knowledge" / name / "KNOWLEDGE.md", card(name, "A fact."))
        write(skills / name / "SKILL.md", card(name, "A skill."))

    def pending_after(*calls):
        answer = kernel.ask("turn", home, calls)
        snapshot = open_workspace().states()[0].snapshot
        layers, sent = snapshot.layers[1:5], layers_of(answer["sections"])
        assert all(text in answer["prompt"] for text in sent)
        assert [layer.held for layer in layers] == [(text,) for text in sent]
        whole = count(snapshot.telemetry.fixed[0].text) + sum(map(count, sent))
        assert whole == pytest.approx(count(answer["prompt"]), rel=0.005)
        return [layer.level for layer in layers if layer.is_pending], snapshot

    learn("first")
    kernel.ask("start", home)
    try:
        assert not any(layer.is_pending for layer in open_workspace().states()[0].snapshot.layers)
        assert pending_after()[0] == []
        append(pad, "Edited.\n")
        assert pending_after()[0] == [1]
        append(identity, "Edited.\n")
        learn("second")
        assert pending_after()[0] == [1, 2, 3, 4]
        if is_old:
            loads = [("psyche", "load", {"object": name}) for name in ("pad", "lingtai")]
            assert pending_after(*loads, ("library", "refresh", {}))[0] == [3]
            assert pending_after(("psyche", "edit", {"object": "pad", "content": "Own."}))[0] == [
                1,
                3,
            ]
            reads = [("codex", "view", {"ids": ["first"]})]
        else:
            assert pending_after(("context", "rebuild", {}))[0] == []
            append(pad, "Edited again.\n")
            reads = [("file", "read", {"file_path": "knowledge/first/KNOWLEDGE.md"})]
        skill = {"file_path": str(skills / "second/SKILL.md")}
        reads.append(("read", None, skill) if is_old else ("file", "read", skill))
        pending, snapshot = pending_after(*reads, (None, "molt", {"summary": "So far, so good."}))
        assert pending == ([1, 2, 3] if is_old else [])
        first = [] if is_old else [str(home / "knowledge/first/KNOWLEDGE.md")]
        assert list(snapshot.telemetry.reads) == [*first, skill["file_path"]]
        molts = [item for item in snapshot[0].items if item.kind == "molt"]
        assert [(item.key, item.text) for item in molts] == [("molt 1", "So far, so good.")]
        assert snapshot.telemetry.version == ("" if is_old else NEW)
        assert sum(snapshot.telemetry.calls.values()) > 6
    finally:
        kernel.ask("stop", home)
    assert all(layer.held is None for layer in open_workspace().states()[0].snapshot.layers)
