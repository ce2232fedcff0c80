"""Seeded memories of any size, each on a scratch machine of its own."""

import json
import os
import random
import re
import shutil
import sys
import time
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

from speed_terminal import Terminal

SEVENFOLD = str(Path(sys.executable).with_name("sevenfold"))
SMALL_PAD, SMALL_CODEX = 8_000, 29
_PADS = Path(__file__).parents[1] / "training/corpus/train/pads"
_SCRATCH_FOLDERS = {
    "HOME": "home",
    "CLAUDE_CONFIG_DIR": "home/.claude",
    "SEVENFOLD_HOME": "state",
    "SEVENFOLD_CLAUDE_MANAGED_DIR": "managed",
    "SEVENFOLD_HERMES_MANAGED_DIR": "managed-hermes",
    "SEVENFOLD_CODEX_CLI_SYSTEM_DIR": "etc-codex",
}


@cache
def _followers() -> dict[str, list[str]]:
    """Which word follows which in the training pads. The empty word starts and ends a sentence."""
    followers = defaultdict(list)
    for path in sorted(_PADS.glob("en-*.txt")):
        for sentence in re.findall(r"[A-Z][a-z]+(?: [a-z0-9,]+){5,}(?=\.)", path.read_text()):
            for word, following in pairwise(["", *sentence.split(), ""]):
                followers[word].append(following)
    return followers


class Prose:
    """English as agents write it, with hardly a sentence twice."""

    def __init__(self, seed: str) -> None:
        self._chance = random.Random(seed)

    def words(self, least: int, most: int) -> list[str]:
        while True:
            words = [""]
            while len(words) <= most + 1 and (word := self._chance.choice(_followers()[words[-1]])):
                words.append(word)
            if least < len(words) <= most + 1:
                return words[1:]

    def sentence(self) -> str:
        return " ".join(self.words(9, 20)).rstrip(",") + "."

    def title(self) -> str:
        long = [word for word in self.words(12, 30) if len(word) > 4 and word.isalpha()]
        return " ".join(long[-3:]).capitalize() or "Notes"

    def bullets(self, count: int) -> str:
        return "".join(f"- {self.sentence()}\n" for _ in range(count))

    def pad(self, size: int) -> str:
        text = "# Working notes\n"
        while len(text) < size:
            text += f"\n## {self.title()}\n\n{self.bullets(10)}"
        return text

    def entry(self, number: int) -> tuple[str, str, str]:
        """Its name, its summary and its file."""
        name, summary = f"{self.title().lower().replace(' ', '-')}-{number}", self.sentence()
        return name, summary, f"---\nname: {name}\ndescription: {summary}\n---\n\n{self.bullets(4)}"


class Machine:
    """A project, with a home and a state folder that nothing else uses."""

    def __init__(self, root: Path, vocabularies: Path) -> None:
        self.root, self.project = root, root / "project"
        (self.project / ".git").mkdir(parents=True)
        self.environ = {name: str(root / folder) for name, folder in _SCRATCH_FOLDERS.items()} | {
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "SEVENFOLD_OFFLINE": "1",
            "TIKTOKEN_CACHE_DIR": str(vocabularies),
        }
        self.pad = self.project / "memory/MEMORY.md"
        self.homes: list[Path] = []

    def plain(self, pad: int = SMALL_PAD, entries: int = SMALL_CODEX) -> "Machine":
        prose, index = Prose("plain"), ""
        for name, summary, text in map(prose.entry, range(entries)):
            write(self.pad.with_name(f"{name}.md"), text)
            index += f"- [{name}]({name}.md) — {summary}\n"
        write(self.pad, f"{prose.pad(pad)}\n## Index\n\n{index}\n## Now\n\n{prose.bullets(2)}")
        return self._aged()

    def claude(self, transcript: int = 20_000) -> "Machine":
        folder = self.root / "home/.claude/projects" / re.sub(r"\W|_", "-", str(self.project))
        self.pad = folder / "memory/MEMORY.md"
        write(self.project / "CLAUDE.md", Prose("identity").pad(1_500))
        self.plain(SMALL_PAD // 2, SMALL_CODEX - 1)  # Past 200 lines, a write moves no meter.
        _write_transcript(folder / "0b6f1c1e-5f5b-4c55-9d0a-7a1c2f3e4d5c.jsonl", transcript)
        return self._aged()

    def lingtai(
        self, pad: int = SMALL_PAD, entries: int = SMALL_CODEX, agents: int = 3
    ) -> "Machine":
        """The first agent has the sizes given. Each other has a small pad and ten entries."""
        capabilities = {"admin": {}, "capabilities": [["knowledge", {}], ["skills", {}]]}
        for number in range(agents):
            home, prose = self.project / f".lingtai/agent-{number:03}", Prose(str(number))
            write(home / ".agent.json", json.dumps(capabilities))
            write(home / "system/lingtai.md", prose.bullets(5))
            write(home / "system/pad.md", prose.pad(SMALL_PAD if number else pad))
            for name, _, text in map(prose.entry, range(10 if number else entries)):
                write(home / "knowledge" / name / "KNOWLEDGE.md", text)
            self.homes.append(home)
        self.pad = self.homes[0] / "system/pad.md"
        return self._aged()

    def beat(self, homes: list[Path] | None = None) -> None:
        for home in homes or self.homes:
            (home / ".agent.heartbeat").write_text(str(time.time()))

    def append(self, note: str) -> None:
        with self.pad.open("a") as pad:
            pad.write(f"- {note}\n")

    def forget(self) -> None:
        """As if Sevenfold had never run here."""
        for folder in ("state", "home/.cache"):
            shutil.rmtree(self.root / folder, ignore_errors=True)

    def run(self, *command: object) -> Terminal:
        return Terminal([str(word) for word in command], self.environ, self.project)

    def _aged(self) -> "Machine":
        """A memory is seldom as young as a second."""
        then = time.time() - 3600
        for path in self.root.rglob("*"):
            os.utime(path, (then, then))
        return self


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _write_transcript(path: Path, size: int) -> None:
    prose = Prose("transcript")
    texts = [prose.bullets(20) for _ in range(101)]
    usage = {"input_tokens": 9, "cache_read_input_tokens": 60_000, "output_tokens": 300}
    with path.open("w") as stream:
        number = 0
        while stream.tell() < size:
            role = ("user", "assistant")[number % 2]
            content = [{"type": "text", "text": f"{number}\n{texts[number % len(texts)]}"}]
            message = {"id": f"msg_{number}", "role": role, "content": content}
            record = {
                "type": role,
                "uuid": str(number),
                "parentUuid": str(number - 1) if number else None,
                "sessionId": path.stem,
                "timestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 3600)),
                "message": message | ({"usage": usage} if number % 2 else {}),
            }
            stream.write(json.dumps(record, separators=(",", ":")) + "\n")
            number += 1
