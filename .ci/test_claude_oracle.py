"""What Sevenfold shows, against what the real Claude Code client sends."""

import json
import os
import re
from datetime import date
from itertools import zip_longest

import pytest
import tiktoken
from claude_memories import RandomMemory
from claude_oracle import OracleError, delegate, run_client, tool

from sevenfold.model.snapshot import ItemKind
from sevenfold.places import Places
from sevenfold.runtimes.claude_code.home import locate
from sevenfold.runtimes.claude_code.limits import BUILT_IN_SKILLS, CHECKED_VERSION
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.reading import Reading

from memories import auto_memory, card, config, write

FIRST_SEED = int(os.environ.get("SEVENFOLD_SEED") or 0)
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEVENFOLD_ROUNDS") or 8))
SUBAGENT_PAD = re.compile(r"\n## MEMORY\.md\n\n(.*)\n\nMessages from the agent that", re.DOTALL)


@pytest.fixture(scope="module", autouse=True)
def empty(tmp_path_factory):
    """What the client sends in a project with nothing in it."""
    root = tmp_path_factory.mktemp("empty").resolve()
    (root / "project").mkdir()
    try:
        return run_client(root, root / "project")
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Claude Code: {error}")


def count(pieces):
    encoding = tiktoken.get_encoding("o200k_base")
    return sum(len(encoding.encode(piece, disallowed_special=())) for piece in pieces)


def sent_pieces(request, empty):
    """The pieces of layers 1 to 5 in one request, without what is built in."""
    pad = [file["sent"] for file in request["files"] if "auto-memory" in file["label"]]
    identity = [file["sent"] for file in request["files"] if "auto-memory" not in file["label"]]
    skills = list(request["skills"].values())
    for built_in in reversed(empty.first["skills"].values()):  # They come last, maybe shortened.
        if skills and built_in.startswith(skills[-1].removesuffix("…")):
            skills.pop()
    agents = [line for name, line in request["agents"].items() if name not in empty.first["agents"]]
    return {1: pad, 2: identity, 3: [], 4: ["\n".join(skills)], 5: ["\n".join(agents)]}


def assert_same(what, ours, theirs):
    if ours != theirs:
        at = next(n for n, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
        near = slice(max(at - 100, 0), at + 100)
        pytest.fail(f"{what} differs at {at}:\nshown: {ours[near]!r}\n sent: {theirs[near]!r}")


def test_the_client_is_the_version_that_the_limits_describe(empty):
    assert empty.report["version"] == CHECKED_VERSION
    lengths = {name: len(line) - len(f"- {name}: ") for name, line in empty.first["skills"].items()}
    assert lengths == {name: skill.units for name, skill in BUILT_IN_SKILLS.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_memory_is_sent_as_we_show_it(
    cli, project, monkeypatch, vocabularies, empty, seed
):
    memory = RandomMemory(project.parent, seed)
    for name, value in memory.env.items():
        monkeypatch.setenv(name, value)
    folder = locate(Places.at(memory.start), Reading(Disk())).memory
    memory.fill(folder)
    write(memory.start / ".claude/commands/always.md", "So that there is an agent to show.")
    monkeypatch.chdir(memory.start)
    status = cli.json("status")
    meters = {agent["name"]: agent["layers"] for agent in status["agents"]}
    shown = {number: cli.show(number, "--as-sent") for number in range(1, 6)}
    pad = cli.show(1)
    listed = (name for name in meters if f"\n- {name}: " in f"\n{shown[5]}")
    subagent = next((name for name in listed if meters[name][1]["prompt_tokens"]), None)
    if subagent:
        its_pad, its_identity = (cli.show(n, "--as-sent", "--agent", subagent) for n in (1, 2))

    replies = [[delegate(subagent)]] if subagent else []
    run = run_client(project.parent, memory.start, replies=replies, env=memory.env)

    assert status["tokenizer"]["exact"]
    assert run.report["memory_dir"] in (None, f"{folder}/")
    for number, pieces in sent_pieces(run.first, empty).items():
        assert_same(f"layer {number}", shown[number], "\n\n".join(pieces))
        assert meters["claude"][number]["prompt_tokens"] == pytest.approx(count(pieces), rel=0.01)
    texts = [file["text"] for file in run.first["files"] if "auto-memory" in file["label"]]
    without_warning = "".join(texts).partition("\n\nWARNING: MEMORY.md")[0]
    assert_same(
        "the pad's own text", re.sub(r"(?m)^> ", "", pad), without_warning.replace("<\\", "<")
    )
    if subagent:
        system = run.system_prompt(1)
        assert_same("the subagent's pad", its_pad, SUBAGENT_PAD.search(system)[1])
        assert meters[subagent][1]["prompt_tokens"] == pytest.approx(count([its_pad]), rel=0.01)
        body = system.partition("\n\n# Persistent Agent Memory")[0]
        pieces = [body, *sent_pieces(run.report["requests"][1], empty)[2]]
        assert_same("its identity", its_identity, "\n\n".join(filter(None, pieces)))


@pytest.fixture
def snapshots(open_workspace):
    return lambda: {state.agent.name: state.snapshot for state in open_workspace().states()}


def pretend_to_run(project, run):
    """The oracle's client has ended, so this process stands in for it."""
    record = {"sessionId": run.report["session_id"], "cwd": str(project)}
    return write(config() / f"sessions/{os.getpid()}.json", json.dumps(record))


def pending(snapshot):
    return [layer.level for layer in snapshot.layers if layer.is_pending]


def test_an_edit_is_pending_until_a_compaction(project, snapshots, empty):
    def edit(word):
        write(
            auto_memory(project) / "MEMORY.md",
            f"<!-- c -->\r\n> {word}\u200b\r\n" + "- a\r\n" * 210,
        )
        write(project / "CLAUDE.md", f"---\na: b\n---\nUse {word}.\r\nAlways.\r\n")
        write(project / ".claude/skills/ship/SKILL.md", card("send", f"Ships {word}"))

    edit("tabs")
    write(project / "src/CLAUDE.md", "Nested.\n")
    write(project / "src/.claude/skills/near/SKILL.md", card("near", "Only here"))
    read = tool("Read", file_path=str(write(project / "src/a.txt", "a")))
    first = run_client(project.parent, project, replies=[[read]])
    session = pretend_to_run(project, first)
    assert pending(snapshots()["claude"]) == []
    assert snapshots()["claude"][1].held is not None

    edit("spaces")
    edited, sent = snapshots()["claude"], sent_pieces(first.first, empty)
    assert pending(edited) == [1, 2, 4]
    assert [list(edited[number].held) for number in (1, 2, 4)] == [sent[1], sent[2], sent[4]]
    session.unlink()
    assert pending(snapshots()["claude"]) == []
    assert "pays for both" in snapshots()["claude"][1].remark

    resumed = run_client(project.parent, project, arguments=["--continue"])
    session = pretend_to_run(project, resumed)
    both = snapshots()["claude"]
    assert both[1].held == (*sent[1], *both[1].sent) == tuple(sent_pieces(resumed.first, empty)[1])
    assert both[2].held == (*sent[2], *both[2].sent)
    assert both[4].held == (f"{sent[4][0]}\n{both[4].text}",)
    session.unlink()

    summary = [[{"text": "<summary>We chose spaces.</summary>"}]]
    prompts = ["/compact", "Go on."]
    last = run_client(project.parent, project, prompts, summary, arguments=["--continue"])
    pretend_to_run(project, last)
    compacted = snapshots()["claude"]
    assert pending(compacted) == []
    assert list(compacted[2].held) == sent_pieces(last.report["requests"][-1], empty)[2][-1:]
    (molt,) = (item for item in compacted[0].items if item.kind is ItemKind.MOLT)
    assert molt.text.endswith("We chose spaces.")
    assert compacted[0].text.endswith("user: Go on.\n\nagent: Done.")
    assert "command" not in compacted[0].text
    assert compacted[0].reported_tokens == 11 + 2200 + 13_000


def test_a_real_session_gives_its_reads_runs_and_fixed_cost(project, snapshots, vocabularies):
    topic = write(auto_memory(project) / "tides.md", card("tides", "Tide tables"))
    skill = write(project / ".claude/skills/ship/SKILL.md", card("ship", "Ships"))
    write(project / ".claude/agents/rev.md", card("rev", "Reviews\nmemory: project", "Be strict."))
    notes = write(project / ".claude/agent-memory/rev/notes.md", "Notes.")
    write(notes.with_name("MEMORY.md"), "---\na: b\n---\n<!-- c -->\n" + "- line\n" * 200)
    before = snapshots()
    replies = [
        [tool("Read", file_path=str(topic)), tool("Skill", skill="ship")],
        [tool("WebSearch", query="tides")],
        [{"text": "See https://example.org/tides"}],
        [delegate("rev")],
        [tool("Read", file_path=str(notes))],
    ]
    allowed = ["--allowedTools=Read,Skill,Agent,WebSearch"]
    run = run_client(project.parent, project, replies=replies, arguments=allowed)
    main, rev = (snapshots()[name] for name in ("claude", "rev"))

    assert before["rev"][1].sent == (SUBAGENT_PAD.search(run.system_prompt(4))[1],)
    assert before["claude"][1].sent == main[1].sent  # The client has now written the index.
    assert (main.telemetry.version, main.telemetry.notice) == (CHECKED_VERSION, "")
    assert set(main.telemetry.reads) == {str(topic), str(skill)}
    assert set(rev.telemetry.reads) == {str(notes)}
    assert main.telemetry.calls.keys() <= {date.today(), date.fromtimestamp(topic.stat().st_mtime)}
    assert [sum(agent.telemetry.calls.values()) for agent in (main, rev)] == [4, 2]
    assert [(item.label, item.depth, bool(item.time)) for item in main[5].items] == [
        ("claude", 0, True),
        ("rev", 1, True),
    ]
    assert "https://example.org/tides" in main[6].items[0].text

    def whole_request(number):
        request = run.raw_requests[number]
        blocks = [*request["system"], *(b for m in request["messages"] for b in m["content"])]
        tools = json.dumps(request["tools"], ensure_ascii=False, separators=(",", ":"))
        return count([tools, *(block["text"] for block in blocks)])

    def metered(snapshot):
        parts = snapshot.telemetry.fixed
        texts = [*(part.text for part in parts), *(t for x in snapshot.layers[1:] for t in x.sent)]
        return count(texts) + sum(part.guessed_tokens for part in parts)

    assert not any(part.guessed_tokens for part in main.telemetry.fixed)
    assert metered(main) == pytest.approx(whole_request(0), rel=0.02)
    assert metered(before["claude"]) == pytest.approx(whole_request(0), rel=0.03)
    assert metered(rev) == pytest.approx(whole_request(4), rel=0.05)
