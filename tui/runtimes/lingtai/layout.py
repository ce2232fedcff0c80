"""Where a LingTai agent keeps each thing."""

from dataclasses import dataclass
from pathlib import Path

NETWORK_NAME = ".lingtai"
KNOWLEDGE_MARKER = "KNOWLEDGE.md"
SKILL_MARKER = "SKILL.md"


@dataclass(frozen=True)
class Layout:
    home: Path

    def __truediv__(self, name: str) -> Path:
        return self.home / name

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
    def launch_settings(self) -> Path:
        """May hold API keys, so it is never taken as memory."""
        return self / "init.json"

    @property
    def pad(self) -> Path:
        return self / "system/pad.md"

    @property
    def pins(self) -> Path:
        return self / "system/pad_append.json"

    @property
    def identity(self) -> Path:
        return self / "system/lingtai.md"

    @property
    def prompt_mirror(self) -> Path:
        return self / "system/system.md"

    @property
    def codex(self) -> Path:
        return self / "codex/codex.json"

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
    def network_library(self) -> Path:
        return self.home.parent / ".library"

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
    def inbox(self) -> Path:
        return self / "mailbox/inbox"
