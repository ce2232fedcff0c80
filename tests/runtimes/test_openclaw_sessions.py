"""OpenClaw's own records: its sessions, and the list of skills that they were given."""

import json

import pytest
import zstandard
from openclaw_memories import configure, connect, state, workspace

from sevenfold.model.layers import Level

from memories import card, tree, write

ENTRY = {"sessionId": "s", "contextTokens": 200_000, "updatedAt": 1}
SEARCH = {"id": "web_search", "args": {"query": "frost dates"}}
DATABASE = "agents/main/agent/openclaw-agent.sqlite"


def message(key, role, content, **more):
    said = {"role": role, "content": content, **more}
    return {"type": "message", "id": key, "timestamp": "2026-01-02T03:04:05Z", "message": said}


EVENTS = [
    message("a", "user", "An old question."),
    message("b", "user", "When is frost?"),
    {"type": "compaction", "summary": "We spoke of pears.", "firstKeptEntryId": "b"},
    message(
        "c",
        "assistant",
        [{"type": "toolCall", "id": "1", "name": "tool_call", "arguments": SEARCH}],
        usage={"input": 700, "cacheRead": 9000, "output": 5},
    ),
    message("d", "toolResult", [{"type": "text", "text": "Mid May."}], toolCallId="1"),
]


@pytest.fixture
def read(open_workspace):
    folder = workspace(state() / "workspace")
    return lambda: open_workspace(folder).states()[0].snapshot


def store(database, entry=ENTRY):
    database.execute("CREATE TABLE session_nodes (session_key, entry_json, updated_at)")
    database.execute("CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd)")
    for key, time in ("agent:main:main", 1), ("agent:main:cron:x", 2):
        value = json.dumps(entry | {"updatedAt": time})
        database.execute("INSERT INTO session_nodes VALUES (?, ?, ?)", (key, value, time))
    for number, text in enumerate(map(json.dumps, EVENTS)):
        forms = (None, zstandard.compress(text.encode())) if number % 2 else (text, None)
        database.execute("INSERT INTO transcript_events VALUES ('s', ?, ?, ?)", (number, *forms))


def assert_read(snapshot):
    conversation = snapshot[Level.CONVERSATION]
    assert conversation.reported_tokens == 9700
    assert "agent:main:main" in conversation.remark
    assert conversation.text.startswith("summary: We spoke of pears.\n\nuser: When is frost?")
    assert snapshot[Level.WORLD].items[0].text == "Searched for: frost dates\n\nMid May."
    assert snapshot.telemetry.window == 200_000


def test_a_live_database_is_read_with_its_log_and_no_byte_changes(read):
    with connect(DATABASE) as database:
        store(database)
        database.execute("BEGIN")
        database.execute("DELETE FROM transcript_events")
        before = tree(state(), times=True)
        assert_read(read())
        assert tree(state(), times=True) == before
    before = tree(state(), times=True)
    assert_read(read())
    assert tree(state(), times=True) == before


def test_earlier_versions_keep_sessions_in_files(read):
    folder = state() / "agents/main/sessions"
    write(folder / "sessions.json", json.dumps({"agent:main:main": ENTRY}))
    write(folder / "s.jsonl", "".join(f"{json.dumps(e)}\n" for e in [*EVENTS, {"message": 1}]))
    assert_read(read())


def test_a_damaged_database_is_named_and_the_rest_is_read(read):
    write(state() / DATABASE, b"not a database" * 99)
    snapshot = read()
    assert [problem.path.name for problem in snapshot.problems] == ["openclaw-agent.sqlite"]
    assert snapshot[Level.PAD].text == "- The pump is blue."


def test_a_session_in_another_harness_makes_the_meter_an_estimate(read):
    assert not read()[Level.PAD].is_estimate
    with connect(DATABASE) as database:
        store(database, ENTRY | {"agentHarnessId": "codex"})
    pad = read()[Level.PAD]
    assert pad.is_estimate and "codex harness" in pad.remark


def test_a_skill_that_is_not_listed_says_why(read):
    skills = state() / "workspace/skills"
    gate = 'metadata: {"openclaw": {"requires": {"bins": ["no-such-program"]}}}'
    write(skills / "fruit/prune/SKILL.md", card("prune", "Use when: <trees> grow"))
    write(state() / "skills/prune/SKILL.md", card("prune", "The older one."))
    write(skills / "spray/SKILL.md", card("spray", f"Spray.\n{gate}"))
    write(skills / "bare/SKILL.md", "No header.")
    library = read()[Level.LIBRARY]
    assert library.text.count("<skill>") == 1 and "Use when: &lt;trees&gt; grow" in library.text
    assert sorted(entry.remark for entry in library.entries) == [
        "",
        "not listed: it needs the program no-such-program",
        "not listed: skills/fruit/prune/SKILL.md has the same name",
    ]
    assert "no description" in library.items[0].text


def test_the_built_in_skills_of_the_last_session_take_their_share_of_the_list(read):
    write(state() / "workspace/skills/prune/SKILL.md", card("prune", "Cut back. " * 30))
    configure(skills={"limits": {"maxSkillsPromptChars": 900}})
    built_in = "<skill><name>a</name><description>A.</description><location>/a</location></skill>"
    with connect(DATABASE) as database:
        store(database, ENTRY | {"skillsSnapshot": {"prompt": built_in}})
    library = read()[Level.LIBRARY]
    assert library.limits[0].exact and library.limits[1].used == 2
    assert library.entries[0].is_cut and library.cut.endswith("Cut back.")
