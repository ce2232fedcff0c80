"""Small memories of each kind, written to real folders. Each builder returns the pad's path."""

import json
import os
import re
import time
from pathlib import Path

from sevenfold.demo.network import RUNNING, Network

RULE = "- Never prune the pear trees after March."
ENTRIES = (
    ("pump-limits", "The irrigation pump moves 60 litres a minute.", "It stalls below two bars."),
    ("pump-restart", "The irrigation pump restarts a minute after a stall.", "It primes itself."),
    ("frost-dates", "Late frosts come until mid May.", "The low field freezes first."),
)


def section(title, count=14):
    facts = (
        f"- {title} row {n} yielded {n * 37} kg across {n + 3} terraces." for n in range(count)
    )
    return f"## {title}\n\n" + "\n".join(facts) + "\n"


PAD = "\n".join(
    [
        "# Orchard\n\n## Rules\n\n- Always log the harvest in kilograms.\n",
        section("Apples"),
        section("Pears") + RULE + "\n",
        section("Plums"),
        "## Now\n\n- The cider press has 4 trays.\n",
    ]
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def append(path, text):
    with path.open("ab") as stream:
        stream.write(text.encode())


def card(name, description, body="Body."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{body}\n"


def tree(*folders, times=False):
    """Every file and folder below, with its bytes, for comparing before and after."""
    return {
        path: (path.is_file() and path.read_bytes(), times and path.lstat().st_mtime_ns)
        for folder in folders
        for path in folder.rglob("*")
    }


def config():
    return Path(os.environ["CLAUDE_CONFIG_DIR"])


def auto_memory(project):
    return config() / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"


def topic_folder(folder, pad=PAD):
    index = "".join(f"- [{name}]({name}.md) — {summary}\n" for name, summary, _ in ENTRIES)
    for name, summary, body in ENTRIES:
        write(folder / f"{name}.md", card(name, summary, body))
    return write(folder / "MEMORY.md", pad.replace("## Now", f"## Index\n\n{index}\n## Now"))


def plain(project, pad=PAD):
    return topic_folder(project / "memory", pad)


def claude(project, pad=PAD):
    write(project / "CLAUDE.md", "# Orchard\n\nAnswer in British English.\n")
    return topic_folder(auto_memory(project), pad)


def lingtai_agent(project, name, capabilities, pad):
    home = project / ".lingtai" / name
    write(home / ".agent.json", json.dumps({"admin": {}, "capabilities": [*capabilities.items()]}))
    write(home / "system/lingtai.md", "I keep the orchard's books.\n")
    return write(home / "system/pad.md", pad)


def lingtai_old(project, pad=PAD, name="lead", cap=20):
    path = lingtai_agent(project, name, {"psyche": {}, "codex": {"codex_limit": cap}}, pad)
    entries = [
        {"id": f"0000aaa{n}", "title": title, "summary": summary, "content": content}
        for n, (title, summary, content) in enumerate(ENTRIES)
    ]
    write(
        path.parents[1] / "codex/codex.json",
        json.dumps({"version": 1, "entries": entries}, indent=2),
    )
    return path


def lingtai_new(project, pad=PAD, name="lead"):
    path = lingtai_agent(project, name, {"knowledge": {}, "skills": {"paths": ["../.shared"]}}, pad)
    for entry in ENTRIES:
        write(path.parents[1] / "knowledge" / entry[0] / "KNOWLEDGE.md", card(*entry))
    return path


def heartbeat(pad, age=0):
    write(pad.parents[1] / ".agent.heartbeat", str(time.time() - age))


def running_network(project):
    """The demo's agents, with heartbeats that outlast a test."""
    network = Network(project)
    network.build()
    for name in RUNNING:
        heartbeat(network.layout(name).pad, age=-600)
    return network


def budget(project, tokens):
    write(project / "sevenfold.toml", f"[budgets]\npad = {tokens}\nidentity = {tokens}\n")


KINDS = (plain, claude, lingtai_old, lingtai_new)


def log(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    append(path, "".join(json.dumps(record) + "\n" for record in records))
    return path


def say(pad, text, role="user"):
    """Add a turn to a LingTai agent's conversation."""
    turn = {"id": text[:20], "role": role, "content": [{"type": "text", "text": text}]}
    log(pad.parents[1] / "history/chat_history.jsonl", turn | {"timestamp": time.time()})


def age(path, days):
    moment = time.time() - days * 86_400
    os.utime(path, (moment, moment))
