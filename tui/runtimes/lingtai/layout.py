"""Where a LingTai agent keeps each thing."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

NETWORK_NAME = ".lingtai"
KNOWLEDGE_MARKER = "KNOWLEDGE.md"
SKILL_MARKER = "SKILL.md"


@dataclass(frozen=True)
class Layout:
    home: Path
    has_early_names: bool = False
    """Before 0.5.20 the pad was called memory, and the codex library."""

    @classmethod
    def found_at(cls, home: Path) -> "Layout":
        def has_memory(layout: Layout) -> bool:
            return os.path.lexists(layout.pad) or os.path.lexists(layout.codex)

        return cls(home, not has_memory(cls(home)) and has_memory(cls(home, True)))

    def __truediv__(self, name: str) -> Path:
        return self.home / name

    @cached_property
    def real_home(self) -> Path:
        """As the kernel spells it, in catalogs and in logs."""
        return Path(os.path.realpath(self.home))

    def as_sent(self, path: Path) -> Path:
        if self.real_home == self.home or not path.is_relative_to(self.home):
            return path
        return self.real_home / path.relative_to(self.home)

    @property
    def manifest(self) -> Path:
        return self / ".agent.json"

    @property
    def status(self) -> Path:
        return self / ".status.json"

    @property
    def heartbeat(self) -> Path:
        return self / ".agent.heartbeat"

    @property
    def signal(self) -> Path:
        """Its text becomes the agent's next message. The kernel then removes it."""
        return self / ".prompt"

    @property
    def launch_settings(self) -> Path:
        """May hold API keys, so it is never taken as memory."""
        return self / "init.json"

    @property
    def pad(self) -> Path:
        return self / ("system/memory.md" if self.has_early_names else "system/pad.md")

    @property
    def pins(self) -> Path:
        return self.pad.with_name(f"{self.pad.stem}_append.json")

    @property
    def identity(self) -> Path:
        return self / "system/lingtai.md"

    @property
    def prompt_mirror(self) -> Path:
        return self / "system/system.md"

    @property
    def codex(self) -> Path:
        return self / ("library/library.json" if self.has_early_names else "codex/codex.json")

    @property
    def knowledge(self) -> Path:
        return self / "knowledge"

    @property
    def notes(self) -> Path:
        return self / "notes"

    @property
    def own_library(self) -> Path:
        return self / ".library"

    @property
    def built_in_skills(self) -> Path:
        return self.own_library / "intrinsic"

    @property
    def chat(self) -> Path:
        return self / "history/chat_history.jsonl"

    @property
    def events(self) -> Path:
        return self / "logs/events.jsonl"

    @property
    def avatars(self) -> Path:
        return self / "delegates/ledger.jsonl"

    @property
    def contacts(self) -> Path:
        return self / "mailbox/contacts.json"

    @property
    def mailbox(self) -> Path:
        return self / "mailbox"

    @property
    def covenant(self) -> Path:
        return self / "system/covenant.md"

    @property
    def rules(self) -> Path:
        return self / "system/rules.md"

    @property
    def molt_summaries(self) -> Path:
        return self / "system/summaries"

    @property
    def token_ledger(self) -> Path:
        return self / "logs/token_ledger.jsonl"

    @property
    def agent_record(self) -> Path:
        """Only kernels newer than those checked write it."""
        return self / "system/agent_record.json"
