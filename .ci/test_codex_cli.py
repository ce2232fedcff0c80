"""Our text against what the real Codex CLI sends to a mock of its provider."""

import json
import os
import re
from pathlib import Path

import codex_cli_memories
import pytest
import sandbox
from codex_cli_cases import CASES

from sevenfold.model.layers import Level
from sevenfold.places import Places
from sevenfold.runtimes.base import Search
from sevenfold.runtimes.codex_cli import REGISTRATION, limits
from sevenfold.runtimes.codex_cli.discovery import find
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.reading import Reading

import memories

try:  # Before the fixtures clear the environment.
    PREFIX, ABSENCE = sandbox.installed("SEVENFOLD_CODEX_CLI"), ""
except sandbox.OracleError as error:
    PREFIX, ABSENCE = Path(), str(error)
BUILT_IN_ROLES = "default: {\n"


def run(root, *runs):
    try:
        programs = [*PREFIX.glob("node_modules/@openai/codex-linux-*/vendor/*/bin/codex")]
        if ABSENCE or not programs:
            raise sandbox.OracleError(ABSENCE or f"{PREFIX} holds no Codex CLI for Linux")
        job = {"program": str(programs[0]), "runs": runs}
        results = sandbox.run_driver("codex_cli_driver.py", root, [PREFIX], job)
    except sandbox.OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Codex CLI: {error}")
    assert [result["err"] for result in results if result["status"]] == []
    return results


def session(start, home, **more):
    words = ["exec", "--skip-git-repo-check", "hello"]
    return {"cwd": str(start), "words": words, "env": {"HOME": str(home)}, **more}


def own_request(result):
    """Consolidation makes requests too."""
    return next(r for r in result["requests"] if "hello" in texts(r))


def texts(request):
    return [part.get("text", "") for item in request["input"] for part in item.get("content", ())]


def ours(start, home):
    environ = os.environ | {"HOME": str(home)}
    reading = Reading(Disk())
    return find(Search(Places(start, environ), reading))[0].read(reading)


def lay_out(base, files):
    for folder in ("p/a", "h/.codex"):
        (base / folder).mkdir(parents=True)
    for name, content in ({"p/.git/HEAD": "ref: refs/heads/main\n"} | files).items():
        path = base / name.replace("~", "h/.codex")
        if isinstance(content, tuple):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(content[0].replace("@", str(base)))
        elif content is not None:
            is_text = isinstance(content, str)
            memories.write(path, content.replace("@", str(base)) if is_text else content)


def sent_by_layer(request):
    def between(start, end):
        """A long text may be sent in several parts."""
        found = re.search(f"{start}.*{end}", "".join(texts(request)), re.DOTALL)
        return found[0] if found else ""

    listed = between("### Available skills(?=\n- )", "\n(?=</skills_instructions>)")
    lines = [x for x in listed.splitlines()[1:] if x[2:].split(":")[0] not in limits.BUNDLED_SKILLS]
    tools = json.dumps(request).encode().decode("unicode_escape")
    roles = tools.partition("Available roles:\n")[2].partition(f"\n{BUILT_IN_ROLES}")[0]
    return {
        Level.PAD: between("========= MEMORY_SUMMARY BEGINS", "SUMMARY ENDS ========="),
        Level.IDENTITY: between("# AGENTS.md instructions", "</INSTRUCTIONS>"),
        Level.LIBRARY: "\n".join(lines),
        Level.NETWORK: roles,
    }


def test_each_layer_is_what_the_program_sends(tmp_path):
    bases = {name: tmp_path.resolve() / f"c{number}" for number, name in enumerate(CASES)}
    for name, base in bases.items():
        lay_out(base, CASES[name])
    # Ours first: consolidation removes links, and the program leaves its mark in a home.
    snapshots = {name: ours(base / "p/a", base / "h") for name, base in bases.items()}
    results = run(tmp_path.resolve(), *(session(b / "p/a", b / "h") for b in bases.values()))
    differences = [
        (name, level.title, sent, snapshots[name][level].sent)
        for name, result in zip(CASES, results, strict=True)
        for level, sent in sent_by_layer(own_request(result)).items()
        if sent != "".join(snapshots[name][level].sent)
    ]
    assert not differences, "\n".join(map(repr, differences))
    # The program says how much it cut, which checks our count of lost bytes too.
    assert "Loaded only 2048 of 5120 bytes" in results[0]["err"]
    assert "3,072 bytes lost" in snapshots["30 KiB and 5 KiB"][Level.IDENTITY].documents[-1].loss


def test_a_real_rollout_gives_the_turns_the_counts_and_the_fixed_cost(project, cli, vocabularies):
    home = project.parent / "home"
    codex_cli_memories.build(project)
    search = {"type": "web_search_call", "action": {"type": "search", "query": "pear blight"}}
    call = {"type": "custom_tool_call", "name": "exec", "input": 'text("ripe")', "call_id": "c"}
    # With the feature off there is no consolidation to take the scripted replies.
    quiet = session(project, home, replies=[[search, call]])
    quiet["words"] += ["--disable", "memories"]
    first, _ = run(project.parent, session(project, home), quiet)
    snapshot = ours(project, home)
    assert snapshot.telemetry.version == limits.CHECKED_VERSION
    assert sum(snapshot.telemetry.calls.values()) == 3
    said = [item.text.split(":")[0] for item in reversed(snapshot[Level.CONVERSATION].items)]
    assert said == ["user", "agent", "agent", "tool", "agent"]
    assert [str(limit) for limit in snapshot[Level.CONVERSATION].limits] == ["4,321/258,400 tokens"]
    assert [item.label for item in snapshot[Level.WORLD].items] == ["pear blight"]

    import tiktoken

    count = tiktoken.get_encoding("o200k_base").encode_ordinary
    request = own_request(first)
    tools = json.dumps([item.get("tools") for item in request["input"]], separators=(",", ":"))
    real = sum(len(count(text)) for text in (*texts(request), tools))
    layers = (text for layer in snapshot.layers[Level.PAD :] for text in layer.sent)
    fixed = snapshot.telemetry.fixed
    counted = sum(len(count(text)) for text in (*layers, *(part.text for part in fixed)))
    assert counted + sum(part.guessed_tokens for part in fixed) == pytest.approx(real, rel=0.03)


def test_consolidation_holds_the_lock_and_undoes_only_what_we_refuse(project, cli):
    home = project.parent / "home"
    summary = codex_cli_memories.build(project)
    memories.budget(project, 300)
    assert cli.json("approve", "--all", "--queue", "trim")["operation"]
    folder = summary.parent
    before = {path: path.read_bytes() for path in folder.rglob("*.md")}
    (result,) = run(project.parent, session(project, home, waits_for_consolidation=True))
    assert cli.show(1) in "".join(texts(own_request(result)))
    changed = {
        path for path, data in before.items() if not path.exists() or path.read_bytes() != data
    }
    assert changed == {folder / "raw_memories.md", folder / "rollout_summaries/pump-limits.md"}
    memory = find(Search(Places.at(project), Reading(Disk())))[0]
    theirs = [p for p in folder.rglob("*") if p.is_file() and p not in before]
    assert theirs and all(map(memory.refusal, [*changed, *theirs]))
    assert result["locked"] == [str(lock) for lock in REGISTRATION.locks(summary)] != []
    assert [op["author"] for op in cli.json("log")["operations"]] == ["sevenfold"]
