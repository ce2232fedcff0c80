"""Small, valid memories of every runtime, for the fuzzer to damage."""

import json
import re
from pathlib import Path

WHEN = "2026-03-02T10:00:00+00:00"
PAD = """# Orchard

## Rules

- Never prune after March. 密码不得写入仓库。
- Use npm.

## Index

- [Pump](pump.md) — the pump's limits
- See [[pump-restart]], knowledge/pump/KNOWLEDGE.md and codex:0000aaa1 at https://a.example/b

## Done
<!-- kept -->
1. 12 Dec: retried the import twice, and the third run took all of the long afternoon.
   - The cause was a full disk on the staging host, which has since been given more room.
2. Correction: use pnpm, not npm.

| Job | Note |
|---|---|
| purge | never drop this function |

```
make check
```
- Use npm.
"""
CARD = (
    "---\nname: pump-restart\ndescription: The irrigation pump restarts\nmetadata:\n  type: &a x\n"
    "paths: [src, *a]\ntools: Read, Bash(a b)\nmemory: project\n---\n\nThe pump primes itself.\n"
)
INSTRUCTIONS = "# Project\n\n<!-- note -->\n\n- Read @docs/style.md first.\n\n" + PAD
CODEX = {
    "version": 1,
    "entries": [
        {"id": f"0000aaa{n}", "title": f"Pump {n}", "summary": "The pump", "content": "0000aaa1"}
        for n in range(3)
    ],
}
MIRROR = (
    "P\n\n## covenant\nC\n\nI keep books.\n\n## tools\n### t\n\n## skills\nList:\n\n- name: a\n\n"
    '## codex\n\n\n## identity\n{\n  "agent_id": 1}\n\n## character\nI\n\n## pad\n- Use npm.\n'
)
SETTINGS = {
    "model": "claude-sonnet-4-5",
    "claudeMdExcludes": ["**/{a,b}*.md"],
    "enabledPlugins": {"p@m": True},
    "skillOverrides": {"s": "on"},
    "skillListingBudgetFraction": 0.001,
    "skillListingMaxDescChars": 20,
    "autoCompactWindow": 100_000,
    "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "50"},
    "permissions": {"deny": ["Agent(x)"]},
}


def lines(*records: object) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def transcript(project: Path) -> str:
    def said(kind: str, content: object, **more: object) -> dict[str, object]:
        message = {
            "id": "m",
            "model": "claude-x-5",
            "usage": {"input_tokens": 9},
            "content": content,
        }
        stamps = {"uuid": "u", "timestamp": WHEN, "cwd": str(project), "version": "2.1.358"}
        return {"type": kind, "message": message} | stamps | more

    def attached(kind: str, **fields: object) -> dict[str, object]:
        rendered = [{"content": "a:\n\nText"}]
        return {"type": "attachment", "attachment": {"type": kind} | fields, "rendered": rendered}

    copy = {"path": str(project / "CLAUDE.md"), "type": "Project", "content": "Text"}
    given = {"file_path": "/a.md", "url": "https://a.example", "query": "q", "skill": "s"}
    calls = [
        {"type": "tool_use", "id": name, "name": name, "input": given}
        for name in ("Read", "Skill", "WebFetch", "WebSearch")
    ]
    facts = {"preTokens": 9, "postTokens": 2, "preservedMessages": {"uuids": ["u"]}}
    return lines(
        said("user", "<command-name>/s</command-name>"),
        said("system", "", subtype="compact_boundary", compactMetadata=facts),
        said("user", "This session is being continued\nSummary", isCompactSummary=True),
        attached("instructions", files=[copy, copy | {"type": "AutoMem"}]),
        attached("nested_memory", content=copy),
        attached("skill_listing", content="- s: d\n- init: i", names=["s", "init"]),
        attached("agent_listing_delta", addedLines=["- g: d"], addedTypes=["g"]),
        attached("prompt_snapshot", systemPrompt=["# Memory"], tools=[{"schema": {"a": 1}}]),
        attached("model", identity={"modelId": "claude-x-5"}),
        said("assistant", calls),
        said(
            "user",
            [{"type": "tool_result", "tool_use_id": c["id"], "content": "ok"} for c in calls],
        ),
    )


def _result(tool: str, **arguments: object) -> dict[str, object]:
    hits = {"results": [{"title": "t", "url": "https://a.example", "link_ref": "r"}]}
    call = {"tool_name": tool, "tool_args": arguments, "tool_call_id": tool}
    return {"type": "tool_result", "ts": 1.7e9, "status": "ok", "result": hits} | call


EVENTS = lines(
    {"type": "psyche_molt", "ts": 1.7e9, "molt_count": 1, "before_tokens": 9, "after_tokens": 2},
    _result("codex", action="view", ids=["0000aaa1"]),
    _result("read", file_path="knowledge/pump/KNOWLEDGE.md"),
    _result("web", action="search", input={"query": "q"}),
    _result("web_read", url="https://a.example"),
)
CHAT = lines(
    {"id": 1, "role": "system", "timestamp": 1.7e9, "system": MIRROR},
    {"id": 2, "role": "user", "content": [{"type": "text", "text": "[Carried forward]\nHi"}]},
    {"id": 3, "role": "assistant", "content": [{"type": "tool_call", "name": "t", "args": {}}]},
)


def plain(project: Path) -> dict[Path, object]:
    return _topics(project / "memory")


def beside(project: Path) -> dict[Path, object]:
    return _topics(project)


def claude(project: Path) -> dict[Path, object]:
    config, own = project.parent / "home/.claude", project / ".claude"
    folder = config / "projects" / re.sub("[^A-Za-z0-9]", "-", str(project))
    plugin = config / "plugins/cache/p"
    return _topics(folder / "memory") | {
        project / "CLAUDE.md": INSTRUCTIONS,
        project / "docs/style.md": PAD,
        own / "rules/r.md": CARD,
        own / "skills/s/SKILL.md": CARD,
        own / "commands/c.md": CARD,
        own / "agents/g.md": CARD,
        own / "agent-memory/pump-restart/MEMORY.md": PAD,
        own / "settings.json": SETTINGS,
        config / ".claude.json": {"skillUsage": {"s": {"usageCount": 1, "lastUsedAt": 1e12}}},
        config / "plugins/installed_plugins.json": {
            "plugins": {"p@m": [{"installPath": str(plugin)}]}
        },
        config / "plugins/known_marketplaces.json": {"m": {"installLocation": str(plugin)}},
        plugin / ".claude-plugin/plugin.json": {"name": "p", "skills": ["x"], "agents": "g.md"},
        plugin / "x/SKILL.md": CARD,
        plugin / "g.md": CARD,
        folder / "a.jsonl": transcript(project),
        folder / "a/subagents/agent-1.meta.json": {"agentType": "pump-restart", "description": "d"},
        folder / "a/subagents/agent-1.jsonl": transcript(project),
    }


def codex(project: Path) -> dict[Path, object]:
    files = _lingtai(project, {"psyche": {}, "codex": {"codex_limit": 4}, "library": {}})
    return files | {project / ".lingtai/.library/s/SKILL.md": CARD}


def knowledge(project: Path) -> dict[Path, object]:
    home = project / ".lingtai/lead"
    return _lingtai(project, {"knowledge": {}, "skills": {"paths": ["../.shared"]}}) | {
        home / "knowledge/pump/KNOWLEDGE.md": CARD,
        home / "knowledge/pump-2/KNOWLEDGE.md": CARD,
        home / "knowledge/pump-2/more.txt": "More.",
        home.parent / ".shared/s/SKILL.md": CARD,
    }


MEMORIES = (plain, beside, claude, codex, knowledge)


def _topics(folder: Path) -> dict[Path, object]:
    pump = "# Pump\n\nThe irrigation pump restarts and primes. See [it](restart.md).\n"
    texts = {"MEMORY.md": PAD, "pump.md": pump, "restart.md": CARD, "session_log.md": "# Log\n"}
    return {folder / name: text for name, text in texts.items()}


def _lingtai(project: Path, capabilities: dict[str, object]) -> dict[Path, object]:
    mail = {"from": "human", "to": ["lead"], "subject": "Hi", "received_at": WHEN}
    manifest = {"capabilities": capabilities, "language": "en", "molt_pressure": 0.5}
    started = {"admin": {}, "molt_count": 1, "llm": {"context_limit": 9000}}
    files = {
        "init.json": {"manifest": manifest, "comment": "c", "venv_path": "v", "lingtai_file": "f"},
        ".agent.json": started | {"capabilities": [*capabilities.items()]},
        ".status.json": {"tokens": {"context": {"total_tokens": 9, "window_size": 99}}},
        ".agent.heartbeat": "1.5",
        "system/pad.md": PAD,
        "system/pad_append.json": ["notes/pin.md", "knowledge/pump-2/more.txt"],
        "system/lingtai.md": "I keep books.\n",
        "system/system.md": MIRROR,
        "system/summaries/molt_1_1.md": f"---\nbefore_tokens: 9\ncreated_at: {WHEN}\n---\nAll.",
        "notes/pin.md": "Pinned.\n",
        "notes/session_log.md": "# Log\n",
        "codex/codex.json": CODEX,
        "history/chat_history.jsonl": CHAT,
        "logs/events.jsonl": EVENTS,
        "logs/token_ledger.jsonl": lines({"ts": WHEN, "source": "main"}),
        "delegates/ledger.jsonl": lines({"event": "avatar", "name": "a", "ts": 1.7e9}),
        "mailbox/inbox/1/message.json": mail,
        "mailbox/sent/2/message.json": mail,
        "mailbox/contacts.json": [{"address": "human", "note": "n"}],
        "mailbox/read.json": ["1"],
    }
    return {project / ".lingtai/lead" / name: content for name, content in files.items()}


def as_bytes(content: object) -> bytes:
    return (content if isinstance(content, str) else json.dumps(content, indent=2)).encode()
