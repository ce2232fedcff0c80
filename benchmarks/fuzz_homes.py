"""Seeds for the runtimes that have a home of their own, with settings and databases in it."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import fuzz_seeds as seeds
import yaml
from fuzz_mutations import mutate, swapped
from fuzz_seeds import CARD, PAD, WHEN, lines

#: In each runtime's settings. Nothing may print or store it.
KEY = "q7Rk2Vw9Xz4Lm8Tn3Bp6"
_SKILL = CARD.replace("  type: &a x", '  type: &a x\n  openclaw: {"requires": {"env": ["A"]}}')
_ENTRIES = (
    "Use npm.\n§\nCorrection: use pnpm, not npm.\n§\n12 Dec: retried.\n- 记 twice\n§\nUse npm."
)


@dataclass(frozen=True)
class Values:
    """A file that is made from values, so that one can be swapped and the file still parse."""

    values: Any

    def __bytes__(self) -> bytes:
        return self.encode(self.values)

    def encode(self, values: Any) -> bytes:
        return yaml.safe_dump(values).encode()

    def damaged(self, random: Random) -> bytes:
        if random.random() < 0.7:
            return self.encode(swapped(self.values, random))
        return mutate(bytes(self), random)


class Toml(Values):
    def encode(self, values: Any) -> bytes:
        pairs = values.items() if isinstance(values, dict) else [("a", values)]
        return "".join(f"{key} = {self._inline(value)}\n" for key, value in pairs).encode()

    def _inline(self, value: object) -> str:
        if isinstance(value, dict):
            pairs = (f"{json.dumps(key)} = {self._inline(each)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, list):
            return f"[{', '.join(map(self._inline, value))}]"
        if value is None:
            return "1979-05-27"
        return repr(value) if isinstance(value, float) else json.dumps(value)


class Tables(Values):
    """Rows by table. A value that is a list or a mapping is stored as JSON."""

    def encode(self, values: Any) -> bytes:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE unused (a)")
            for name, rows in values.items() if isinstance(values, dict) else ():
                rows = [r for r in rows if isinstance(r, dict)] if isinstance(rows, list) else []
                if columns := [*filter(None, dict.fromkeys(key for row in rows for key in row))]:
                    database.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
                    database.executemany(
                        f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})",
                        ([self._cell(row.get(column)) for column in columns] for row in rows),
                    )
            database.commit()
            return database.serialize()

    def _cell(self, value: object) -> object:
        if isinstance(value, int):
            return max(-(2**63), min(value, 2**63 - 1))
        if isinstance(value, str) and "\ud800" in value:
            return b"\xff"
        return json.dumps(value) if isinstance(value, dict | list) else value


def openclaw(project: Path) -> dict[Path, object]:
    def said(role: str, content: object) -> dict[str, object]:
        message = {"role": role, "content": content, "usage": {"input": 9}, "toolCallId": "1"}
        return {"type": "message", "id": role, "timestamp": WHEN, "message": message}

    given = {"query": "q", "url": "https://a.example", "path": "memory/pump.md"}
    calls = [{"type": "toolCall", "name": n, "arguments": given} for n in ("read", "web_fetch")]
    compaction = {"type": "compaction", "summary": "s", "tokensBefore": 9, "timestamp": WHEN}
    events = [compaction, said("assistant", calls), said("toolResult", "ok")]
    listed = {"prompt": "<skill>\n<name>s</name>\n</skill>", "promptRef": {"hash": "ab"}}
    entry = {"sessionId": "s", "sessionFile": "s.jsonl", "updatedAt": 1, "skillsSnapshot": listed}
    limits = {"bootstrapMaxChars": 400, "bootstrapTotalMaxChars": 1500, "contextTokens": 9000}
    extra = {"bootstrap-extra-files": {"paths": ["**/AGENTS.md"]}}
    settings = {
        "meta": {"lastTouchedVersion": "2026.9.6"},
        "gateway": {"auth": {"token": KEY}},
        "agents": {
            "defaults": limits | {"model": "p/m", "repoRoot": "~", "userTimezone": "UTC"},
            "list": [{"id": "main", "workspace": str(project)}, {"id": "b", "cwd": "${A}"}],
        },
        "hooks": {"internal": {"entries": extra}},
        "plugins": {"slots": {"memory": "memory-core"}, "enabled": True},
        "skills": {"$include": "skills.json5"},
    }
    skills = {"load": {"extraDirs": ["x"]}, "limits": {"maxSkillsPromptChars": 900}}
    promoted = (
        "\n## Consolidated Memory (2026-03-02)\n\n<!-- openclaw-memory-promotion:memory:a -->\n"
        "- Use npm. Source: memory/2026-03-01.md#L3-L3 <!-- trigger: npm --> <!-- project: a -->\n"
    )
    diary = "<!-- openclaw:dreaming:diary:start -->\n---\n\n*March 2, 2026 at 3:00 AM UTC*\n\nA.\n"
    own = {"MEMORY.md": PAD + promoted, "AGENTS.md": seeds.INSTRUCTIONS, "USER.md": "- Ada.\n"}
    own |= {"SOUL.md": "I keep books.\n", "DREAMS.md": diary, "skills/s/SKILL.md": _SKILL}
    own |= {"memory/2026-03-01.md": PAD, "memory/pump.md": CARD, "sub/AGENTS.md": "- Be brief.\n"}
    session = {"session_key": "agent:main:main", "entry_json": entry, "updated_at": 1}
    rows = [{"session_id": "s", "seq": n, "event_json": each} for n, each in enumerate(events)]
    state = {
        "openclaw.json": settings,
        "skills.json5": skills | {"entries": {"s": {"apiKey": KEY, "enabled": True}}},
        ".env": f"A=~/a\nSOME_API_KEY={KEY}\n",
        "state/openclaw.sqlite": Tables({"schema_meta": [{"app_version": "2026.9.6"}]}),
        "agents/main/agent/openclaw-agent.sqlite": Tables(
            {"session_nodes": [session], "transcript_events": rows}
        ),
        "agents/b/sessions/sessions.json": {"agent:b:main": entry},
        "agents/b/sessions/s.jsonl": lines(*events),
        "workspace-b/MEMORY.md": "- Use npm.\n",
    }
    return _in(project, own) | _in(project.parent / "home/.openclaw", state)


def hermes(project: Path) -> dict[Path, object]:
    block = f"{'═' * 46}\nMEMORY (your personal notes) [1% — 8/2,200 chars]\n{'═' * 46}\nUse npm."
    prompt = f"I\n\nYou run on Hermes Agent.\n\n{block}\n\nConversation started: today"
    session = {"id": "s", "source": "cli", "cwd": str(project), "started_at": 1.7e9, "title": "t"}
    session |= {"system_prompt": prompt, "input_tokens": 9, "api_call_count": 1, "model": "m"}
    given = {"name": "pump-restart", "urls": ["https://a.example"]}
    calls = [{"function": {"name": n, "arguments": given}} for n in ("skill_view", "web_extract")]
    reply = {"id": 1, "session_id": "s", "role": "assistant", "content": "Hi", "timestamp": 1.7e9}
    sessions = [session, session | {"id": "t", "source": "subagent"}]
    settings = {
        "model": {"default": "m", "api_key": KEY, "context_length": 9000},
        "memory": {"memory_char_limit": 60, "user_char_limit": 99, "memory_enabled": True},
        "skills": {"external_dirs": ["x"], "disabled": ["a"]},
        "terminal": {"cwd": "~"},
        "context_file_max_chars": 400,
    }
    staged = {"created_at": 1.7e9, "payload": {"action": "add", "target": "user", "content": "A"}}
    home = {
        "config.yaml": Values(settings),
        "context_length_cache.yaml": Values({"context_lengths": {"m@a": 9000}}),
        "memories/MEMORY.md": _ENTRIES,
        "memories/USER.md": "Is called Ada.\n§\nPrefers pears.",
        "SOUL.md": "I keep books.\n",
        "active_profile": "default",
        "profiles/b/memories/MEMORY.md": PAD,
        "skills/a/s/SKILL.md": CARD,
        "skills/a/DESCRIPTION.md": CARD,
        "pending/memory/1.json": staged,
        "logs/agent.log": "[s] a.b: API call #1: model=m in=9 out=1\n",
        "state.db": Tables({"sessions": sessions, "messages": [reply | {"tool_calls": calls}]}),
    }
    return {project / ".hermes.md": PAD} | _in(project.parent / "home/.hermes", home)


def codex_cli(project: Path) -> dict[Path, object]:
    counts = {"last_token_usage": {"input_tokens": 9}, "total_token_usage": {"total_tokens": 9}}
    records = (
        ("session_meta", {"cwd": str(project), "cli_version": "0.177.3", "source": "cli"}),
        ("compacted", {"message": "s"}),
        ("response_item", {"type": "message", "role": "user", "content": [{"text": "Hi"}]}),
        ("response_item", {"type": "web_search_call", "action": {"url": "https://a.example"}}),
        ("event_msg", {"type": "token_count", "info": counts | {"model_context_window": 9000}}),
    )
    settings = {
        "project_doc_max_bytes": 400,
        "project_doc_fallback_filenames": ["TEAM.md"],
        "project_root_markers": [".git"],
        "model_context_window": 90_000,
        "features": {"memories": True},
        "memories": {"version": "v1"},
        "projects": {str(project): {"trust_level": "trusted"}},
        "skills": {"max_context_tokens": 900, "config": [{"path": "/a", "enabled": False}]},
        "agents": {"r": {"description": "d", "config_file": "r.toml"}},
        "mcp_servers": {"a": {"env": {"A_TOKEN": KEY}}},
    }
    group = (
        "# Task Group: pump\n\nscope: The pump\napplies_to: cwd=/a; reuse_rule=always\n\n"
        "## Task 1: prime it\n\n### keywords\n\n- pump\n\n## Reusable knowledge\n\n- Use npm.\n\n"
    )
    role = {"name": "g", "description": "d", "developer_instructions": "i", "api_key": KEY}
    home = {
        "config.toml": Toml(settings),
        "fast.config.toml": Toml({"project_doc_max_bytes": 9}),
        "agents/g.toml": Toml(role),
        "AGENTS.md": "- Be brief.\n",
        "memories/memory_summary.md": f"v1\n\n{PAD}",
        "memories/MEMORY.md": group * 2,
        "memories/raw_memories.md": PAD,
        "memories/rollout_summaries/a.md": "Primed.\n",
        "memories/extensions/ad_hoc/notes/a.md": "Remember it.\n",
        "memories/skills/m/SKILL.md": CARD,
        "sessions/2026/03/02/rollout-1.jsonl": lines(
            *({"timestamp": WHEN, "type": kind, "payload": payload} for kind, payload in records)
        ),
    }
    own = {"AGENTS.md": PAD, "sub/TEAM.md": "- Use npm.\n", ".agents/skills/s/SKILL.md": CARD}
    own |= {".git/index": "\0\0\0\x0bsub/TEAM.md\0", ".codex/config.toml": 'model = "m"\n'}
    return _in(project, own) | _in(project.parent / "home/.codex", home)


MEMORIES = (openclaw, hermes, codex_cli)


def _in(folder: Path, files: Mapping[str, object]) -> dict[Path, object]:
    return {folder / name: content for name, content in files.items()}
