"""What Claude Code's transcripts and session files tell."""

import json
import os
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.model.snapshot import ItemKind
from sevenfold.runtimes.claude_code.activity import ActivityDigest
from sevenfold.runtimes.claude_code.limits import CHECKED_VERSION
from sevenfold.runtimes.claude_code.transcript import SessionDigest

from memories import append, auto_memory, card, config, write

NOON = datetime(2026, 3, 2, 12).astimezone()


@pytest.fixture
def pad(project):
    return write(auto_memory(project) / "MEMORY.md", "- Use npm.\n")


@pytest.fixture
def look(open_workspace):
    return lambda name="claude": open_workspace().states(name)[0].snapshot


def transcript(start, *records, name="s", version=CHECKED_VERSION):
    path = auto_memory(start).parent / f"{name}.jsonl"
    common = {"cwd": str(start), "version": version, "timestamp": NOON.isoformat()}
    if not path.exists():
        write(path, "")
    append(path, "".join(json.dumps(common | record) + "\n" for record in records))
    return path


def running(start, name="s"):
    record = {"cwd": str(start), "sessionId": name}
    return write(config() / f"sessions/{os.getpid()}.json", json.dumps(record))


def user(content, **fields):
    return {"type": "user", "message": {"content": content}, **fields}


def reply(key, *blocks, tokens=5000, **fields):
    message = {"id": key, "content": list(blocks), "usage": {"cache_read_input_tokens": tokens}}
    return {"type": "assistant", "message": message, **fields}


def call(key, name, **given):
    return {"type": "tool_use", "id": key, "name": name, "input": given}


def answer(key, text="", **fields):
    return user([{"type": "tool_result", "tool_use_id": key, "content": text, **fields}])


def attachment(kind, **fields):
    return {"type": "attachment", "attachment": {"type": kind, **fields}}


def loaded(*paths, **fields):
    kinds = {"MEMORY.md": "AutoMem", "CLAUDE.md": "Project"}
    files = [
        {"path": str(p), "type": kinds[p.name], "content": p.read_text().strip()} for p in paths
    ]
    return attachment("instructions", files=files, **fields)


def compaction(summary):
    sizes = {"preTokens": 9000, "postTokens": 700}
    boundary = {"type": "system", "subtype": "compact_boundary", "compactMetadata": sizes}
    return boundary, user(summary, isCompactSummary=True)


def pending(snapshot):
    return [layer.level for layer in snapshot.layers if layer.is_pending]


def test_the_conversation_is_the_providers_count_since_the_last_compaction(cli, project, pad, look):
    path = transcript(project, user("before"), reply("1"), *compaction("We chose npm."))
    assert cli.layer(0)["prompt_tokens"] == 700
    untyped = user("<command-name>/compact</command-name>"), user("a caveat", isMeta=True)
    aside = reply("3", tokens=9, isSidechain=True)
    transcript(project, *untyped, user("after"), reply("2", tokens=5010), aside)
    append(path, '{"type": "user", "m')
    assert cli.layer(0)["prompt_tokens"] == 5010
    assert cli.show(0) == "user: after"
    turn, molt = look()[0].items
    assert turn.time == NOON.timestamp()
    assert (molt.kind, molt.text) == (ItemKind.MOLT, "We chose npm.")


@pytest.mark.parametrize(
    ("model", "window", "threshold", "is_assumed"),
    [
        ("claude-sonnet-4-5-20250929", 200_000, 167_000, False),
        ("claude-opus-4-6[1m]", 1_000_000, 967_000, False),
        ("claude-opus-5-6", 1_000_000, 367_000, False),
        ("", 1_000_000, 367_000, True),
    ],
)
def test_the_model_gives_the_window(project, pad, look, model, window, threshold, is_assumed):
    transcript(project, attachment("model", identity={"modelId": model}), reply("1"))
    snapshot = look()
    assert [limit.cap for limit in snapshot[0].limits] == [window, threshold]
    assert snapshot.telemetry.window_is_assumed is is_assumed


def test_an_unknown_version_gets_a_notice(project, pad, look):
    transcript(project, user("hello"))
    assert look().telemetry.notice == ""
    transcript(project, user("hello"), version="3.0.0")
    assert all(version in look().telemetry.notice for version in ("3.0.0", CHECKED_VERSION))


def test_the_fixed_cost_is_a_guess_until_a_transcript_records_it(project, pad, look):
    assert all(part.guessed_tokens for part in look().telemetry.fixed)
    transcript(project, attachment("prompt_snapshot", systemPrompt=["Be good.", "# Memory\nKeep."]))
    texts = {part.name: part.text for part in look().telemetry.fixed if not part.guessed_tokens}
    assert texts == {"system prompt": "Be good.", "memory instructions": "# Memory\nKeep."}


def test_an_edit_is_pending_while_the_client_holds_the_old_text(project, pad, look):
    rules = write(project / "CLAUDE.md", "Use tabs.\n")
    transcript(project, loaded(rules, pad))
    session, old = running(project), look()[1].sent
    assert pending(look()) == []
    write(pad, "- Use pnpm.\n")
    assert pending(look()) == [1]
    assert (look()[1].held, look()[1].reloads) == (old, "/compact, /clear or a new session")
    session.unlink()
    assert look()[1].held is None
    assert "pays for both" in look()[1].remark
    running(project)
    transcript(project, loaded(pad, changed=True))
    assert look()[1].held == (*old, *look()[1].sent)
    transcript(project, *compaction("So far."))
    assert look()[1].held is None
    transcript(project, loaded(rules, pad))
    assert pending(look()) == []


def test_the_running_session_beats_a_newer_one_and_may_lie_in_a_subfolder(project, pad, look):
    (project / ".git").mkdir()
    rules, nearer = (write(f / "CLAUDE.md", f.name) for f in (project, project / "src"))
    os.utime(transcript(project / "src", loaded(rules, nearer, pad), user("live")), (1e9, 1e9))
    transcript(project, user("ended"), name="newer")
    running(project / "src")
    assert look()[0].text == "user: live"
    assert pending(look()) == []
    write(rules, "edited")
    assert look()[2].held == ("project",)


def test_a_file_loaded_on_demand_is_pending_only_once_it_is_edited(project, pad, look):
    nested = write(project / "a/b/c/CLAUDE.md", "Deep.\n")
    content = {"path": str(nested), "content": "Deep.\n"}
    transcript(project, loaded(pad), attachment("nested_memory", content=content))
    running(project)
    assert pending(look()) == []
    assert [document.path for document in look()[2].documents] == [nested]
    write(nested, "Edited.\n")
    assert look()[2].held == ("Deep.",)


def test_a_deleted_skill_is_still_held_and_a_new_built_in_is_not_ours(project, pad, look):
    skills = [write(project / f".claude/skills/{n}/SKILL.md", card(n, "Does")) for n in "ab"]
    listing = "- b: Does\n- a: Does\n- dataviz: Charts\n- novel: Built in"
    transcript(project, attachment("skill_listing", content=listing, isInitial=True))
    running(project)
    assert pending(look()) == []
    skills[1].unlink()
    assert look()[4].held == ("- a: Does\n- b: Does",)


def test_reads_and_calls_come_from_every_folder_of_the_project(project, pad, look):
    (project / ".git").mkdir()
    read, failed = (write(pad.with_name(name), "x") for name in ("read.md", "failed.md"))
    skill = write(project / ".claude/skills/ship/SKILL.md", card("ship", "Ships"))
    assert look().telemetry.reads is None
    reading = (reply("1", call(p.name, "Read", file_path=str(p))) for p in (read, failed))
    transcript(project, *reading, answer(read.name), answer(failed.name, is_error=True))
    transcript(project, reply("1"), name="fork")
    transcript(project / "src", reply("2", call("c", "Skill", skill="ship")), answer("c"))
    transcript(Path(f"{project}-src"), reply("another project's"), name="same-slug")
    telemetry = look().telemetry
    assert telemetry.reads == dict.fromkeys((str(read), str(skill)), NOON.timestamp())
    assert telemetry.calls == {NOON.date(): 2}


def test_searches_and_fetches_keep_their_results(project, pad, look):
    write(pad, "See https://example.org/docs.\n")
    calls = (
        call("s", "WebSearch", query="tides"),
        call("f", "WebFetch", url="https://example.org/a"),
    )
    answers = answer("s", "https://example.org/docs"), answer("f", "404", is_error=True)
    transcript(project, reply("1", *calls), *answers)
    page, search, link = look()[6].items
    assert (page.label, link.label) == ("example.org/a", "example.org/docs")
    assert page.text.endswith("Failed: 404")
    assert search.cited_by == ((pad, 1),)


def test_the_network_is_a_tree_with_runs(project, pad, look):
    write(project / ".claude/agents/rev.md", card("rev", "Reviews\nmemory: project"))
    write(project / ".claude/agent-memory/rev/MEMORY.md", "- A note.")
    runs = transcript(project, user("go")).with_suffix("") / "subagents"
    for name, is_over in (("rev", False), ("Explore", True)):
        write(
            runs / f"agent-{name}.meta.json", json.dumps({"agentType": name, "finished": is_over})
        )
        record = reply(name, isSidechain=True, timestamp=NOON.isoformat())
        write(runs / f"agent-{name}.jsonl", json.dumps(record))
    assert not any(item.alive for item in look()[5].items)
    running(project)
    main, rev = look(), look("rev")
    assert [(item.label, item.depth, item.alive, item.agent) for item in main[5].items] == [
        ("claude", 0, True, main.agent.key),
        ("rev", 1, True, rev.agent.key),
        ("Explore", 1, False, ""),
    ]
    assert rev[5].items == main[5].items
    assert (main.telemetry.calls, rev.telemetry.calls) == ({}, {NOON.date(): 1})


def test_a_session_file_shows_that_the_client_runs(cli, project, pad):
    def is_running(**record):
        write(config() / f"sessions/{os.getpid()}.json", json.dumps(record))
        return cli.json("status")["agents"][0]["running"]

    assert is_running(cwd=str(project)) is True
    assert is_running(cwd=str(project / "own-memory")) is False
    assert is_running(cwd="/\0") is False
    assert is_running(cwd=str(project), procStart="1") is not Path("/proc/self/stat").exists()


WORDS = st.sampled_from(
    """type message content usage input_tokens id name input tool_use tool_result tool_use_id text
    Read Skill WebFetch url file_path /a.md attachment instructions files path skill_listing names
    nested_memory prompt_snapshot tools agent_listing_delta builtInTypes rendered model""".split()
)
LEAVES = WORDS | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
VALUES = st.recursive(LEAVES, lambda v: st.lists(v, max_size=3) | st.dictionaries(WORDS, v))


@given(st.sampled_from(("user", "assistant", "attachment", "system")), WORDS, WORDS, VALUES)
def test_no_record_stops_a_digest(kind, inner_kind, key, value):
    inner = {"type": inner_kind, "name": "Read", key: value}
    record = {"type": kind, "subtype": "compact_boundary", "timestamp": 1e9, "rendered": value}
    record |= {
        "attachment": inner,
        "compactMetadata": value,
        "message": {"content": [inner, value]},
    }
    for digest in (SessionDigest(), ActivityDigest()):
        digest.add(record)
        digest.add(record | {"message": inner})
        digest.result()


def test_of_two_running_clients_the_one_that_is_behind_is_shown(cli, project, pad):
    transcript(project, loaded(pad), name="old")
    write(pad, "- Use pnpm.\n")
    transcript(project, loaded(pad), name="new")
    record = {"cwd": str(project), "sessionId": "old"}
    write(config() / f"sessions/{os.getppid()}.json", json.dumps(record))
    running(project, "new")
    assert cli.layer(1)["pending"]
    assert cli.show(1, "--loaded").endswith("Use npm.")


def test_a_whole_long_conversation_can_be_searched(cli, project, pad):
    transcript(project, *(user(f"turn{n}x") for n in range(500)), user("so " * 20_000 + "lastly"))
    assert [len(cli.json("search", word)["hits"]) for word in ("turn0x", "lastly")] == [1, 1]


def test_a_pace_from_part_of_the_record_says_so(cli, project, pad, monkeypatch):
    for number in range(50):
        now = datetime.now().astimezone().isoformat()
        transcript(project, reply(f"m{number}", timestamp=now), name=f"s{number}")
    assert "Pace: 50 calls a day" in cli("status").out
    monkeypatch.setattr("sevenfold.runtimes.claude_code.sessions.MOST_BYTES", 2000)
    assert "Pace: at least " in cli("status").out
