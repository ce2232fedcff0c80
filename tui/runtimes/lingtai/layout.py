"""Where a LingTai agent keeps each thing."""

import os
from functools import cached_property
from pathlib import Path

from ...model.quick import dataclass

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

    @cached_property
    def _is_real(self) -> bool:
        return self.real_home == self.home

    def as_sent(self, path: Path) -> Path:
        if self._is_real or not path.is_relative_to(self.home):
            return path
        return self.real_home / path.relative_to(self.home)

    @cached_property
    def manifest(self) -> Path:
        return self / ".agent.json"

    @cached_property
    def status(self) -> Path:
        return self / ".status.json"

    @cached_property
    def heartbeat(self) -> Path:
        return self / ".agent.heartbeat"

    @cached_property
    def signal(self) -> Path:
        """Its text becomes the agent's next message. The kernel then removes it."""
        return self / ".prompt"

    @cached_property
    def launch_settings(self) -> Path:
        """May hold API keys, so it is never taken as memory."""
        return self / "init.json"

    @cached_property
    def pad(self) -> Path:
        return self / ("system/memory.md" if self.has_early_names else "system/pad.md")

    @cached_property
    def pins(self) -> Path:
        return self.pad.with_name(f"{self.pad.stem}_append.json")

    @cached_property
    def identity(self) -> Path:
        return self / "system/lingtai.md"

    @cached_property
    def prompt_mirror(self) -> Path:
        return self / "system/system.md"

    @cached_property
    def codex(self) -> Path:
        return self / ("library/library.json" if self.has_early_names else "codex/codex.json")

    @cached_property
    def knowledge(self) -> Path:
        return self / "knowledge"

    @cached_property
    def notes(self) -> Path:
        return self / "notes"

    @cached_property
    def own_library(self) -> Path:
        return self / ".library"

    @cached_property
    def built_in_skills(self) -> Path:
        return self.own_library / "intrinsic"

    @cached_property
    def chat(self) -> Path:
        return self / "history/chat_history.jsonl"

    @cached_property
    def events(self) -> Path:
        return self / "logs/events.jsonl"

    @cached_property
    def avatars(self) -> Path:
        return self / "delegates/ledger.jsonl"

    @cached_property
    def contacts(self) -> Path:
        return self / "mailbox/contacts.json"

    @cached_property
    def mailbox(self) -> Path:
        return self / "mailbox"

    @cached_property
    def covenant(self) -> Path:
        return self / "system/covenant.md"

    @cached_property
    def rules(self) -> Path:
        return self / "system/rules.md"

    @cached_property
    def molt_summaries(self) -> Path:
        return self / "system/summaries"

    @cached_property
    def token_ledger(self) -> Path:
        return self / "logs/token_ledger.jsonl"

    @cached_property
    def agent_record(self) -> Path:
        """Only kernels newer than those checked write it."""
        return self / "system/agent_record.json"
