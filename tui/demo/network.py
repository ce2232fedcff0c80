"""Writing the demo's LingTai network, as its kernels would leave it."""

import json
import time
from pathlib import Path

from ..runtimes import front_matter
from ..runtimes.lingtai.layout import KNOWLEDGE_MARKER, NETWORK_NAME, SKILL_MARKER, Layout
from ..settings import FILE_NAME
from . import story

RUNNING = ("lead", "scout")
_SHARED_SKILLS = ".library_shared"
#: Of a prompt mirror, the meters need only each catalog's preamble.
_MIRROR = (
    "## skills\nSkills to read when a task calls for one.\n\n- name: \n\n"
    "## knowledge\nWhat you have learned, to read when you need it.\n\n- name: \n"
)
_OLD_MIRROR = "## library\nSkills to read when a task calls for one.\n\n<available_skills>\n"


class Network:
    def __init__(self, project: Path) -> None:
        self.project = project
        self._context = dict.fromkeys(RUNNING, 41_000)

    def layout(self, name: str) -> Layout:
        return Layout(self.project / NETWORK_NAME / name)

    def build(self) -> None:
        _write(self.project / FILE_NAME, "[budgets]\npad = 420\nidentity = 300\ncodex = 12\n")
        for name, description, body in story.SKILLS:
            path = self.project / NETWORK_NAME / _SHARED_SKILLS / name / SKILL_MARKER
            _write(path, front_matter.render(body, name=name, description=description))
        lead = self._agent("lead", story.LEAD_PAD, story.LEAD_IDENTITY, {"knowledge": {}})
        for entry in story.LEAD_KNOWLEDGE:
            self.learn(*entry)
        for name, mission, pad, identity, entries, cap in story.AVATARS:
            layout = self._agent(name, pad, identity, {"psyche": {}, "codex": {"codex_limit": cap}})
            records = [
                {
                    "id": f"{number}c0de{cap:03}",
                    "title": title,
                    "summary": summary,
                    "content": content,
                }
                for number, (title, summary, content) in enumerate(entries, 1)
            ]
            _write(layout.codex, json.dumps({"version": 1, "entries": records}, indent=2))
            _log(lead.avatars, event="avatar", name=name, working_dir=name, mission=mission)
        for name in RUNNING:
            self.say(name, "user", "Carry on with the survey.")
            self.search(name, "harbour tide tables December")
        self.beat()

    def beat(self) -> None:
        for name in RUNNING:
            _write(self.layout(name).heartbeat, str(time.time()))

    def note(self, name: str, text: str) -> None:
        """Add to the pad's current work, rewriting the file in place as the kernel does."""
        pad = self.layout(name).pad
        old = pad.read_text("utf-8")
        gap = old.find("\n\n", max(old.find("## Now\n"), 0))
        at = gap + 1 if gap > 0 else len(old)
        _write(pad, f"{old[:at]}- {text}\n{old[at:]}")
        self.say(name, "assistant", f"Noted: {text}")

    def learn(self, name: str, description: str, content: str) -> None:
        path = self.layout("lead").knowledge / name / KNOWLEDGE_MARKER
        _write(path, front_matter.render(content, name=name, description=description))

    def say(self, name: str, role: str, text: str) -> None:
        layout = self.layout(name)
        _log(
            layout.chat, role=role, content=[{"type": "text", "text": text}], timestamp=time.time()
        )
        self._context[name] = min(self._context[name] + 1_150, 150_000)
        context = {"total_tokens": self._context[name], "window_size": 200_000}
        _write(layout.status, json.dumps({"tokens": {"context": context}}))

    def search(self, name: str, query: str) -> None:
        hits = [{"title": "Tide tables", "url": "https://example.org/tides"}]
        call = {"tool_name": "web", "tool_args": {"input": {"query": query}}, "ts": time.time()}
        _log(self.layout(name).events, type="tool_result", result={"results": hits}, **call)

    def _agent(self, name: str, pad: str, identity: str, tools: dict[str, object]) -> Layout:
        layout = self.layout(name)
        capabilities = [*tools.items(), ("skills", {"paths": [f"../{_SHARED_SKILLS}"]})]
        _write(layout.manifest, json.dumps({"admin": {}, "capabilities": capabilities}))
        _write(layout.pad, pad)
        _write(layout.identity, identity)
        _write(layout.prompt_mirror, _OLD_MIRROR if "codex" in tools else _MIRROR)
        layout.own_library.mkdir()
        return layout


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _log(path: Path, **record: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as log:
        log.write(json.dumps(record) + "\n")
