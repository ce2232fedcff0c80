"""The memory files of the demo's LingTai network, and what its agents have done so far."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from ..runtimes import front_matter
from ..runtimes.lingtai.layout import KNOWLEDGE_MARKER, NETWORK_NAME, SKILL_MARKER, Layout
from ..settings import FILE_NAME
from . import story
from .kernel import Kernel, log, write

RUNNING = ("lead", "scout")
_SHARED_SKILLS = ".library_shared"
#: The title, summary and content of each.
Entries = Sequence[tuple[str, str, str]]


class Network:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.kernels: dict[str, Kernel] = {}
        self.running = list(RUNNING)

    def layout(self, name: str) -> Layout:
        return Layout(self.project / NETWORK_NAME / name)

    def build(self) -> None:
        write(self.project / FILE_NAME, "[budgets]\npad = 420\nidentity = 300\ncodex = 12\n")
        for name, description, body in story.SKILLS:
            path = self.project / NETWORK_NAME / _SHARED_SKILLS / name / SKILL_MARKER
            write(path, front_matter.render(body, name=name, description=description))
        self._agent("lead", story.LEAD_PAD, story.LEAD_IDENTITY, {"knowledge": {}})
        for entry in story.LEAD_KNOWLEDGE:
            self.learn(*entry)
        for avatar in story.AVATARS:
            self.spawn(*avatar)
        self._play_the_past()
        self.beat()

    def spawn(
        self, name: str, mission: str, pad: str, identity: str, entries: Entries, cap: int
    ) -> None:
        """An avatar of the lead's, on the older kernel, whose codex is one file."""
        layout = self._agent(name, pad, identity, {"psyche": {}, "codex": {"codex_limit": cap}})
        records = [
            {"id": f"{number}c0de{cap:03}", "title": title, "summary": summary, "content": content}
            for number, (title, summary, content) in enumerate(entries, 1)
        ]
        write(layout.codex, json.dumps({"version": 1, "entries": records}, indent=2))
        avatars = self.layout("lead").avatars
        log(avatars, event="avatar", name=name, working_dir=name, mission=mission)

    def beat(self) -> None:
        for name in self.running:
            self.kernels[name].beat()

    def listen(self) -> None:
        for name in self.running:
            self.kernels[name].listen()

    def reload(self) -> None:
        for name in self.running:
            self.kernels[name].reload()

    def note(self, name: str, text: str, heading: str = "## Now\n") -> Path:
        """Add to the pad's current work, rewriting the file in place as the kernel does."""
        pad = self.layout(name).pad
        old = pad.read_text("utf-8")
        gap = old.find("\n\n", max(old.find(heading), 0))
        at = gap + 1 if gap > 0 else len(old)
        write(pad, f"{old[:at]}- {text}\n{old[at:]}")
        self.kernels[name].say("assistant", f"Noted: {text}")
        return pad

    def append(self, name: str, section: str) -> Path:
        pad = self.layout(name).pad
        with pad.open("a", encoding="utf-8", newline="") as stream:
            stream.write(f"\n{section}")
        self.kernels[name].say("assistant", f"Wrote up: {section.splitlines()[0].strip('# ')}")
        return pad

    def learn(self, name: str, description: str, content: str) -> Path:
        folder = os.fsdecode(name.encode())  # The locale may have no way to write the name.
        path = self.layout("lead").knowledge / folder / KNOWLEDGE_MARKER
        write(path, front_matter.render(content, name=name, description=description))
        return path

    def _play_the_past(self) -> None:
        kernels, lead = self.kernels, self.kernels["lead"]
        for name, calls in story.CALLS_PER_DAY.items():
            kernels[name].start(calls)
        for number, (days_ago, summary) in enumerate(story.MOLTS, 1):
            lead.molt(number, days_ago, summary)
        for name, days_ago in story.READS:
            path = f"{lead.layout.knowledge.name}/{name}/{KNOWLEDGE_MARKER}"
            lead.use("file", "read", {"file_path": path}, {}, days_ago)
        for query, url in story.SEARCHES:
            lead.use(
                "web", "search", {"query": query}, {"results": [{"title": query, "url": url}]}, 2
            )
            lead.use("web", "browse", {"url": url}, {}, 2)
        for sender, recipient, subject in story.MAIL:
            kernels[sender].mail(kernels[recipient], subject)
        for name, role, text in story.TURNS:
            kernels[name].say(role, text)

    def _agent(self, name: str, pad: str, identity: str, tools: dict[str, object]) -> Layout:
        layout, has_codex = self.layout(name), "codex" in tools
        skills = "library" if has_codex else "skills", {"paths": [f"../{_SHARED_SKILLS}"]}
        write(layout.manifest, json.dumps({"admin": {}, "capabilities": [*tools.items(), skills]}))
        write(layout.pad, pad)
        write(layout.identity, identity)
        layout.built_in_skills.mkdir(parents=True)
        self.kernels[name] = Kernel(layout, has_codex)
        return layout
