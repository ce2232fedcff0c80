"""Layers 0 and 6, from the chat history and the event log."""

from ...model.snapshot import Item, Layer
from ...model.telemetry import Visit
from ...model.visible import counted
from .. import turns
from ..files import File, dig
from ..logs import moment
from ..reading import Reading
from .layout import Layout


def conversation_layer(reading: Reading, layout: Layout, molts: int) -> Layer:
    chat, status = reading.file(layout.chat, tail=True), reading.file(layout.status)
    tokens = dig(status.json, "tokens", expect=dict) if status else None
    total = dig(tokens, "context", "total_tokens", expect=int)
    return turns.conversation(
        chat.derive(_turns) if chat else [],
        reported=None if dig(tokens, "estimated", expect=bool) else total or None,
        window=dig(tokens, "context", "window_size", expect=int),
        remark=f"{counted(molts, 'molt')} so far.",
    )


def visits(reading: Reading, layout: Layout) -> list[Visit]:
    events = reading.file(layout.events, tail=True)
    return events.derive(_visits) if events else []


def _turns(chat: File) -> list[Item]:
    found = (
        turns.turn(f"{line.get('id')}:{line.get('timestamp')}", line["role"], line.get("content"))
        for line in chat.records()
        if line.get("role") in ("user", "assistant")
    )
    return [item for item in found if item]


def _visits(events: File) -> list[Visit]:
    items = []
    for event in events.records(b'"web"', b'"web_search"', b'"web_read"'):
        if event.get("type") != "tool_result" or not str(event.get("tool_name")).startswith("web"):
            continue
        arguments = dig(event, "tool_args", "input", expect=dict) or event.get("tool_args")
        time = moment(event.get("ts"))
        if query := dig(arguments, "query", expect=str):
            hits = _hits(dig(event, "result", "results", expect=object))
            items.append(Visit(time, query=query, result=hits))
        elif url := dig(arguments, "url", expect=str):
            items.append(Visit(time, url=url))
    return items


def _hits(results: object) -> str:
    if isinstance(results, list):
        hits = (hit for hit in results if isinstance(hit, dict))
        return "\n".join(f"{hit.get('title')} {hit.get('url')}" for hit in hits)
    return results if isinstance(results, str) else ""
