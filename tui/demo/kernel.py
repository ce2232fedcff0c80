"""What a LingTai kernel records beside an agent's memory, played for the demo."""

import json
import re
import time
from collections.abc import Mapping
from pathlib import Path

from ..model.blocks import digest
from ..model.layers import Level
from ..model.times import DAY, iso
from ..places import Places
from ..runtimes.base import Search
from ..runtimes.disk import Disk
from ..runtimes.lingtai.discovery import find
from ..runtimes.lingtai.layout import Layout
from ..runtimes.lingtai.mail import MESSAGE
from ..runtimes.reading import Reading

_SKILLS_PREAMBLE = "Skills to read when a task calls for one.\n\n"
_KNOWLEDGE_PREAMBLE = "What you have learned, to read when you need it.\n\n"
_TOOLS = "### file\nReads and writes files.\n" * 400
_TOOL_TOKENS, _WINDOW, _TOKENS_PER_TURN = 14_000, 200_000, 1_150


class Kernel:
    def __init__(self, layout: Layout, has_codex: bool) -> None:
        self.layout = layout
        self._has_codex = has_codex
        self._context = 61_000
        self._request = ""
        self._known_mail: set[Path] = set()

    def start(self, calls_per_day: int) -> None:
        """Leave the traces of a week's work."""
        now = time.time()
        times = (iso(now - call * DAY / calls_per_day) for call in range(7 * calls_per_day))
        write(self.layout.token_ledger, "".join(json.dumps({"ts": ts}) + "\n" for ts in times))
        if not self._has_codex:
            log(self.layout.events, type="heartbeat_start", kernel_version="0.19.3", ts=now)
        # The meters take each catalog's preamble from the mirror, so it has to come first.
        listing = "<available_skills>\n" if self._has_codex else "- name: "
        codex = "" if self._has_codex else _KNOWLEDGE_PREAMBLE + listing
        self._mirror(
            dict.fromkeys(Level, "")
            | {Level.CODEX: codex, Level.LIBRARY: _SKILLS_PREAMBLE + listing}
        )
        self.reload()

    def reload(self) -> None:
        home, reading = self.layout.home, Reading(Disk())
        search = Search(Places(home, {"HOME": str(home)}), reading)
        snapshot = next(m for m in find(search) if m.agent.home == home).read(reading)
        self._mirror({layer.level: layer.text for layer in snapshot.layers})

    def beat(self) -> None:
        write(self.layout.heartbeat, str(time.time()))

    def listen(self) -> None:
        """Take the person's message at one beat, and act on it at the next."""
        request, self._request = self._request, ""
        if request:
            if ids := re.search(r'"consolidate", ids=(\[.*?\])', request):
                self._consolidate(json.loads(ids[1]))
            self.reload()
            self.say("assistant", "Done.")
        elif self.layout.signal.is_file():
            self._request = self.layout.signal.read_text("utf-8")
            self.layout.signal.unlink()
            self.say("user", self._request)
        for path in set(self.layout.mailbox.glob(f"inbox/*/{MESSAGE}")) - self._known_mail:
            self._known_mail.add(path)
            if text := json.loads(path.read_bytes()).get("message"):
                log(self.layout.events, type="mail_received", message=text, ts=time.time())
                self.say("user", text)

    def say(self, role: str, text: str) -> None:
        content = [{"type": "text", "text": text}]
        log(self.layout.chat, role=role, content=content, timestamp=time.time())
        self._context = min(self._context + _TOKENS_PER_TURN, _WINDOW * 3 // 4)
        sizes = {
            "total_tokens": self._context,
            "tools_tokens": _TOOL_TOKENS,
            "window_size": _WINDOW,
        }
        write(self.layout.status, json.dumps({"tokens": {"context": sizes}}))

    def molt(self, number: int, days_ago: float, summary: str) -> None:
        when = time.time() - days_ago * DAY
        log(
            self.layout.events,
            type="psyche_molt",
            ts=when,
            molt_count=number,
            before_tokens=171_400,
            after_tokens=24_900,
        )
        write(self.layout.molt_summaries / f"molt_{number}_{when:.0f}.md", summary)

    def use(self, tool: str, action: str, given: object, result: object, days_ago: float) -> None:
        call = {"tool_name": tool, "tool_args": {"action": action, "input": given}}
        log(
            self.layout.events,
            type="tool_result",
            result=result,
            ts=time.time() - days_ago * DAY,
            **call,
        )

    def mail(self, other: "Kernel", subject: str) -> None:
        now, sender, to = time.time(), self.layout.home.name, other.layout.home.name
        message = json.dumps({"from": sender, "to": [to], "subject": subject, "sent_at": iso(now)})
        for box in (self.layout.mailbox / "sent", other.layout.mailbox / "inbox"):
            write(box / str(time.time_ns()) / MESSAGE, message)

    def _consolidate(self, ids: list[str]) -> None:
        codex = json.loads(self.layout.codex.read_bytes())
        if group := [entry for entry in codex["entries"] if entry["id"] in ids]:
            said = [group[0]["content"], *(f"{e['summary']} {e['content']}" for e in group[1:])]
            merged = group[0] | {"id": digest(*ids)[:8], "content": "\n\n".join(said)}
            codex["entries"] = [*(e for e in codex["entries"] if e not in group), merged]
            write(self.layout.codex, json.dumps(codex, indent=2))

    def _mirror(self, text: Mapping[Level, str]) -> None:
        if self._has_codex:
            sections = {
                "covenant": text[Level.IDENTITY],
                "tools": _TOOLS,
                "codex": text[Level.CODEX],
                "library": text[Level.LIBRARY],
                "identity": json.dumps({"agent_id": self.layout.home.name}, indent=2),
            }
        else:
            sections = {
                "tools": _TOOLS,
                "skills": text[Level.LIBRARY],
                "knowledge": text[Level.CODEX],
                "identity": f"You are **{self.layout.home.name}**.",
                "character": text[Level.IDENTITY],
            }
        parts = (
            f"## {name}\n{body}" for name, body in (*sections.items(), ("pad", text[Level.PAD]))
        )
        write(self.layout.prompt_mirror, "\n\n".join(parts))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="")


def log(path: Path, **record: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as stream:
        stream.write(json.dumps(record) + "\n")
