"""What a session has been sent besides its messages, from the attachments in its transcript."""

import json
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from ...model.quick import dataclass
from ..files import dig
from ..logs import moment
from .limits import BUILT_IN_AGENTS
from .loading import quoted
from .projects import as_folder

_REMINDERS = ("environment", "model", "deferred_tools_delta", "date", "remote_session_change")
_MOST_COPIES = 2000


@dataclass(frozen=True, slots=True)
class Copy:
    """A file as it was loaded."""

    path: Path
    text: str
    is_auto_memory: bool


@dataclass(frozen=True, slots=True)
class Listed:
    """A skill's or a subagent's line as it was sent."""

    name: str
    line: str


@dataclass(frozen=True)
class Context:
    """A compaction empties the first group of fields. None means not sent yet, or not recorded."""

    files: tuple[Copy, ...] | None = None
    nested: tuple[Copy, ...] = ()
    skills: tuple[Listed, ...] | None = None
    skills_time: float | None = None
    later_skills: tuple[Listed, ...] = ()
    agents: tuple[Listed, ...] | None = None

    subfolder_skills: frozenset[str] = frozenset()
    built_in_agents: tuple[Listed, ...] = ()
    system: tuple[str, ...] = ()
    tools: str = ""
    file_headers: str = ""
    reminders: dict[str, str] = field(default_factory=dict)
    model: str = ""

    def compacted(self) -> "Context":
        return replace(self, files=None, nested=(), skills=None, later_skills=(), agents=None)

    def after(self, record: dict[str, Any]) -> "Context":
        """With one more attachment."""
        attachment = dig(record, "attachment", expect=dict) or {}
        kind = dig(attachment, "type", expect=str)
        context = self
        if kind in _REMINDERS and (text := _rendered(record)):
            context = replace(self, reminders={**self.reminders, str(kind): text})
        match kind:
            case "instructions":
                return self._with_files(attachment, _rendered(record))
            case "nested_memory":
                copies = (*self.nested, *_copies([attachment.get("content")]))
                return replace(self, nested=copies[-_MOST_COPIES:])
            case "skill_listing":
                return self._with_skills(attachment, moment(record.get("timestamp")))
            case "dynamic_skill":
                names = self.subfolder_skills.union(_strings(attachment, "skillNames"))
                return replace(self, subfolder_skills=names)
            case "agent_listing_delta":
                return self._with_agents(attachment)
            case "prompt_snapshot":
                # It follows the instructions, so a session with none so far has none at all.
                system, tools = _strings(attachment, "systemPrompt"), _tools(attachment)
                return replace(
                    self, files=self.files or (), system=system, tools=tools or self.tools
                )
            case "model":
                name = dig(attachment, "identity", "modelId", expect=str)
                return replace(context, model=name or self.model)
        return context

    def _with_files(self, attachment: dict[str, Any], rendered: str) -> "Context":
        copies = _copies(dig(attachment, "files", expect=list) or [])[:_MOST_COPIES]
        if attachment.get("changed"):  # A resumed session keeps the old copies too.
            return replace(self, files=(*(self.files or ()), *copies)[-_MOST_COPIES:])
        return replace(self, files=copies, file_headers=_headers(rendered, copies))

    def _with_skills(self, attachment: dict[str, Any], time: float | None) -> "Context":
        content = dig(attachment, "content", expect=str) or ""
        listed = _split_listing(content, _strings(attachment, "names"))
        if attachment.get("isInitial") is False:
            return replace(self, later_skills=(*self.later_skills, *listed)[-_MOST_COPIES:])
        return replace(self, skills=listed, skills_time=time, later_skills=())

    def _with_agents(self, attachment: dict[str, Any]) -> "Context":
        built_in = {
            *(_strings(attachment, "builtInTypes") or BUILT_IN_AGENTS),
            *_strings(attachment, "builtInPluginTypes"),
        }
        lines = _strings(attachment, "addedLines")
        names = _strings(attachment, "addedTypes") or (x[2:].partition(": ")[0] for x in lines)
        listed = [*map(Listed, names, lines)]
        own = tuple(agent for agent in listed if agent.name not in built_in)
        if attachment.get("isInitial") is False:
            return replace(self, agents=(*(self.agents or ()), *own)[-_MOST_COPIES:])
        others = tuple(agent for agent in listed if agent.name in built_in)
        return replace(self, agents=own, built_in_agents=others)


def _strings(attachment: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(item for item in dig(attachment, key, expect=list) or () if isinstance(item, str))


def _copies(files: list[Any]) -> tuple[Copy, ...]:
    return tuple(
        Copy(path, text, file.get("type") == "AutoMem")
        for file in files
        if (path := as_folder(dig(file, "path", expect=str)))
        and (text := dig(file, "content", expect=str))
    )


def _rendered(record: dict[str, Any]) -> str:
    texts = []
    for message in dig(record, "rendered", expect=list) or ():
        blocks = dig(message, "content", expect=list) or ()
        texts += [
            dig(message, "content", expect=str),
            *(dig(b, "text", expect=str) for b in blocks),
        ]
    return "\n".join(filter(None, texts))


def _headers(rendered: str, copies: tuple[Copy, ...]) -> str:
    """What is left of the message once the files' own text is taken out."""
    for copy in copies:
        text = quoted(copy.text) if copy.is_auto_memory else copy.text
        if f":\n\n{text}" not in rendered:
            return ""
        rendered = rendered.replace(f":\n\n{text}", ":\n\n", 1)
    return rendered


def _tools(attachment: dict[str, Any]) -> str:
    tools = dig(attachment, "tools", expect=list) or ()
    schemas = [dig(tool, "schema", expect=dict) or tool for tool in tools]
    return json.dumps(schemas, ensure_ascii=False, separators=(",", ":")) if schemas else ""


def _split_listing(content: str, names: tuple[str, ...]) -> tuple[Listed, ...]:
    """Only a built-in skill's entry can run over several lines."""
    entries = f"\n{content}".split("\n- ")[1:]
    if len(names) != len(entries):
        names = tuple(entry.partition(": ")[0].partition(" (")[0] for entry in entries)
    return tuple(Listed(name, f"- {entry}") for name, entry in zip(names, entries, strict=True))
