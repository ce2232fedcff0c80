"""What a LingTai agent's logs and mailbox tell."""

import json
from datetime import date, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sevenfold.places import Places
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.lingtai.discovery import known_places
from sevenfold.runtimes.reading import Reading

from memories import heartbeat, lingtai_new, lingtai_old, log, write


@pytest.fixture
def home(project):
    return project / ".lingtai/lead"


@pytest.fixture
def snapshot(open_workspace):
    return lambda: open_workspace().states("lead")[0].snapshot


def result(tool, ts=100, outcome=None, **arguments):
    fields = {"tool_name": tool, "tool_args": arguments, "ts": ts, "result": outcome}
    return {"type": "tool_result", **fields}


@pytest.mark.parametrize(("build", "threshold"), [(lingtai_old, 500), (lingtai_new, 850)])
def test_only_old_kernels_take_the_molt_threshold_from_settings(
    project, home, snapshot, build, threshold
):
    build(project)
    write(home / "init.json", '{"manifest": {"molt_pressure": 0.5, "context_limit": 1000}}')
    write(home / ".status.json", '{"tokens": {"context": {"total_tokens": 400}}}')
    assert {x.name: x.cap for x in snapshot()[0].limits} == {"window": 1000, "molt": threshold}


def test_molts_come_with_their_summaries(project, home, snapshot):
    lingtai_new(project)
    call = {"type": "tool_call", "tool_args": {"action": "molt", "summary": "From the log."}}
    molt = {"type": "eigen_molt", "before_tokens": 9000, "after_tokens": 100, "ts": 50}
    refused = call | {"type": "tool_result"}
    events = [call, molt | {"molt_count": 1}, call, refused, molt | {"molt_count": 2}]
    log(home / "logs/events.jsonl", *events)
    saved = "---\nbefore_tokens: 70\nafter_tokens: 7\n---\n\nFrom a file."
    write(home / "system/summaries/molt_3_1700000000.md", saved)
    assert [(item.label, item.text) for item in snapshot()[0].items] == [
        ("molt 3: 70 → 7", "From a file."),
        ("molt 2: 9,000 → 100", "The runtime kept no summary of it."),
        ("molt 1: 9,000 → 100", "From the log."),
    ]


def test_reads_of_entries_are_dated(project, home, snapshot):
    lingtai_old(project)
    assert snapshot().telemetry.reads is None
    skill = write(project / ".lingtai/.library/a/SKILL.md", "")
    log(
        home / "logs/events.jsonl",
        result("codex", 100, action="view", ids=["0000aaa0", "0000aaa1"]),
        result("codex", 200, action="export", ids=["0000aaa1"]),
        result("codex", 300, {"error": "Unknown."}, action="view", ids=["0000aaa2"]),
        result("file", 400, action="read", input={"file_path": "../.library/a/SKILL.md"}),
        result("file", 500, action="write", input={"file_path": str(skill)}),
    )
    assert snapshot().telemetry.reads == {"0000aaa0": 100, "0000aaa1": 200, str(skill): 400}


def test_calls_count_the_conversation_alone(project, home, snapshot):
    lingtai_new(project)
    noon = datetime(2026, 3, 2, 12).astimezone().isoformat()
    sources = ["main", "tc_wake", "soul", "daemon"]
    log(
        home / "logs/token_ledger.jsonl",
        {"ts": noon},
        *({"ts": noon, "source": s} for s in sources),
    )
    assert snapshot().telemetry.calls == {date(2026, 3, 2): 3}


def test_a_page_read_by_reference_is_traced_to_its_hit(project, home, snapshot):
    lingtai_new(project, "See https://example.org/frost\n")
    hits = {"results": [{"title": "Frost", "url": "https://example.org/frost", "link_ref": "ln_1"}]}
    log(
        home / "logs/events.jsonl",
        result("web", 100, hits, action="search", input={"query": "late frost"}),
        result("web", 200, action="browse", input={"url": None, "link_ref": "ln_1"}),
        result("web_read", 300, {"error": "Timed out."}, url="https://example.org/gone"),
    )
    failed, page, search = snapshot()[6].items
    assert "Timed out." in failed.text
    assert (page.kind, page.label, search.kind) == ("page", "example.org/frost", "search")
    assert page.cited_by == search.cited_by == ((home / "system/pad.md", 1),)


def test_the_network_is_a_tree_with_mail_below_this_agent(cli, project, home, snapshot):
    for name in ("lead", "scout", "runner"):
        lingtai_new(project, name=name)
    for parent, children in {"lead": ["scout", "gone"], "scout": ["runner", "lead"]}.items():
        births = ({"event": "avatar", "working_dir": child} for child in children)
        log(home.with_name(parent) / "delegates/ledger.jsonl", *births)
    write(home / ".agent.json", '{"admin": {"karma": true}}')
    boxes = {
        "inbox/1": {"from": str(home.with_name("scout")), "subject": "Found", "received_at": 30},
        "inbox/2": {"from": "scout", "received_at": 10},
        "sent/3": {"to": ["scout", "human"], "subject": "Go", "sent_at": 20},
        "inbox/4": [],
    }
    for name, message in boxes.items():
        write(home / "mailbox" / name / "message.json", json.dumps(message))
    write(home / "mailbox/read.json", '["2"]')
    write(home / "mailbox/contacts.json", '[{"address": "scout", "note": "Knows pumps."}]')
    items = snapshot()[5].items
    assert [(item.depth, item.label, bool(item.agent), item.alive) for item in items] == [
        (0, "lead", True, None),
        (1, "scout: 1 out, 2 in", True, None),
        (1, "human: 1 out, 0 in", False, None),
        (1, "scout", True, None),
        (2, "runner", True, None),
        (1, "gone", False, False),
    ]
    assert "1 unread.\nContact note: Knows pumps.\n\n← Found\n→ Go\n" in items[1].text
    assert list(cli.problems()) == ["message.json"]


def test_new_mail_is_seen_without_watching_every_message(project, home, open_workspace):
    lingtai_new(project)
    write(home / "mailbox/inbox/1/message.json", '{"from": "human"}')
    (home / "mailbox/inbox/2").mkdir()
    state = open_workspace().states()[0]
    assert home / "mailbox/inbox/1" not in state.reading.watched_folders()
    write(home / "mailbox/inbox/2/message.json", '{"from": "human"}')
    assert state.reading.is_stale()
    assert state.memory.read(Reading(Disk()))[5].items[1].label == "human: 0 out, 2 in"


def test_known_places_come_from_the_registry_and_the_home_folder(project):
    places = Places.at(project)
    lingtai_new(project)
    lingtai_new(places.home)
    listed = [str(project), str(project), str(project / "gone"), "relative", "\0", 7]
    log(places.home / ".lingtai-tui/registry.jsonl", *({"path": path} for path in listed))
    assert known_places(places, Reading(Disk())) == [project, places.home]


KEYS = (
    "manifest capabilities preset active disable language codex codex_limit skills paths llm id "
    "context_limit molt_pressure venv_path lingtai lingtai_file entries title summary content type "
    "ts tool_name tool_args input action ids query url result results molt_count before_tokens "
    "after_tokens kernel_version role system tokens context total_tokens window_size tools_tokens "
    "source from to event working_dir address note"
).split()
SCALARS = [None, True, -1, 0.5, 10**400, float("nan"), "", "\0", "\ud83d", "/", "..", "~", "web"]
SCALARS += "tool_result psyche_molt molt view codex avatar system user".split()
JUNK = st.recursive(
    st.sampled_from(SCALARS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=30,
)
FOREIGN_FILES = (
    "init.json .status.json codex/codex.json system/pad_append.json logs/events.jsonl "
    "logs/token_ledger.jsonl history/chat_history.jsonl delegates/ledger.jsonl "
    "mailbox/contacts.json mailbox/read.json"
).split()


@pytest.mark.parametrize("build", [lingtai_old, lingtai_new])
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(junk=JUNK)
def test_no_json_makes_a_reading_raise(cli, project, home, build, junk):
    heartbeat(build(project, "Now."))
    for name in FOREIGN_FILES:
        write(home / name, json.dumps(junk))
    assert cli("status").status == 0
