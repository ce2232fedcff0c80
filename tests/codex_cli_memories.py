"""Codex CLI's files, laid out in the scratch home and a project."""

import json
import os
from pathlib import Path

from memories import ENTRIES, PAD, append, log, write


def home():
    return Path(os.environ.get("CODEX_HOME") or Path(os.environ["HOME"], ".codex"))


def configure(text, folder=None):
    return write((folder or home()) / "config.toml", text)


def trusting(project, level="trusted"):
    return f'[projects.{json.dumps(str(project))}]\ntrust_level = "{level}"\n'


def task_group(title, scope, knowledge, cwd="/orchard"):
    return (
        f"# Task Group: {title}\n\nscope: {scope}\napplies_to: cwd={cwd}; reuse_rule=always\n\n"
        f"## Task 1: look into {title}, done\n\n### rollout_summary_files\n\n"
        f"- rollout_summaries/{title}.md (cwd={cwd})\n\n### keywords\n\n- {title}\n\n"
        f"## Reusable knowledge\n\n- {knowledge} [Task 1]\n"
    )


def memories_folder(folder, pad=PAD):
    """As consolidation leaves it."""
    write(folder / "MEMORY.md", "\n".join(task_group(*entry) for entry in ENTRIES))
    write(folder / "raw_memories.md", "# Raw Memories\n\n- The pump stalled twice.\n")
    write(folder / "rollout_summaries/pump-limits.md", "The pump was measured.\n")
    return write(folder / "memory_summary.md", f"v1\n\n{pad}")


def build(project, pad=PAD):
    """The project has no AGENTS.md, for which Claude Code would be listed first."""
    if not (config := home() / "config.toml").exists():
        configure("[features]\nmemories = true\n")
    append(config, trusting(project))
    write(home() / "AGENTS.md", "# Orchard\n\nAnswer in British English.\n")
    return memories_folder(home() / "memories", pad)


def repository(project, files):
    write(project / ".git/HEAD", "ref: refs/heads/main\n")
    return [write(project / name, text) for name, text in files.items()]


def sized(size, subject="Apples"):
    """Markdown of exactly so many bytes, in lines of 64."""
    lines = (f"- {subject} row {n} yielded {n * 37} kg.".ljust(63, ".") for n in range(size // 64))
    return "".join(f"{line}\n" for line in lines) + "x" * (size % 64)


def session(start, *records, name="1", day="2026/03/02", version="0.177.3", source="cli"):
    meta = {"id": name, "cwd": str(start), "cli_version": version, "source": source}
    stamp = f"{day.replace('/', '-')}T10:00:00.000Z"
    lines = (
        {"timestamp": stamp, "type": kind, "payload": payload}
        for kind, payload in (("session_meta", meta), *records)
    )
    return log(home() / "sessions" / day / f"rollout-{stamp[:10]}T10-00-00-{name}.jsonl", *lines)


def said(role, text):
    return "response_item", {"type": "message", "role": role, "content": [{"text": text}]}


def usage(last, total):
    info = {
        "last_token_usage": {"input_tokens": last},
        "total_token_usage": {"total_tokens": total},
        "model_context_window": 258_400,
    }
    return "event_msg", {"type": "token_count", "info": info}
