"""List a layer's files, entries, turns, agents or sources."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence

from ..curate.state import MemoryState
from ..model.meters import paid_tokens
from ..model.snapshot import Document, Entry, Item, ItemKind, Layer
from ..model.times import ago, iso
from ..model.visible import excerpt
from .options import add_json, add_layer, open_workspace
from .output import emit, emit_json, emit_table


def configure(parser: ArgumentParser) -> None:
    add_layer(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    state, others = workspace.states(options.agent)[0], {s.agent.key: s for s in workspace.states()}
    layer = state.snapshot[options.layer]
    if options.json:
        emit_json(
            {
                "agent": state.agent.name,
                "layer": layer.level,
                "files": [_file_json(state, document) for document in layer.documents],
                "entries": [_entry_json(state, entry) for entry in layer.entries],
                "items": [_item_json(item, others.get(item.agent)) for item in layer.items],
            }
        )
        return 0
    tables = [table for table in _tables(state, others, layer) if len(table) > 1]
    for table in tables:
        emit_table(table)
    if layer.remark or not tables:
        emit(layer.remark or "This layer holds nothing.")
    return 0


def _tables(
    state: MemoryState, others: Mapping[str, MemoryState], layer: Layer
) -> Iterator[Sequence[Sequence[str]]]:
    def cost(text: str) -> str:
        return state.figure(state.tokenizer.count(text))

    yield [("file", ">stored", "")] + [
        (state.agent.label(d.path), cost(d.text), d.loss or d.remark) for d in layer.documents
    ]
    yield [("entry", ">index", ">stored", "last read", "")] + [
        (excerpt(e.title, 40), cost(e.index_text), cost(e.block.text), state.last_read(e), e.remark)
        for e in layer.entries
    ]
    yield [("kind", "what", "when", "")] + [
        (
            i.kind,
            "  " * i.depth + excerpt(i.label, 60),
            ago(i.time) if i.time else "",
            _note(state, i, others.get(i.agent)),
        )
        for i in layer.items
    ]


def _note(state: MemoryState, item: Item, other: MemoryState | None) -> str:
    if item.kind is ItemKind.AGENT:
        life = {True: "running", False: "not running", None: ""}[
            item.life(other.snapshot if other else None)
        ]
        about = f"{other.cost} tokens a turn" if other else excerpt(item.text.rpartition("\n")[2])
        return ", ".join(filter(None, (life, about)))
    if item.kind in (ItemKind.BROKEN, ItemKind.MOLT):
        return excerpt(item.text, 120)
    places = ", ".join(f"{state.agent.label(path)}:{line}" for path, line in item.cited_by)
    return f"cited in {places}" if places else ""


def _file_json(state: MemoryState, document: Document) -> dict[str, object]:
    return {
        "path": str(document.path),
        "stored_tokens": state.tokenizer.count(document.text),
        "loaded": document.loaded,
        "remark": document.loss or document.remark or None,
    }


def _entry_json(state: MemoryState, entry: Entry) -> dict[str, object]:
    return {
        "id": entry.key,
        "title": entry.title,
        "path": str(entry.path),
        "role": entry.role,
        "index_tokens": state.tokenizer.count(entry.index_text),
        "stored_tokens": state.tokenizer.count(entry.block.text),
        "last_read": iso((state.snapshot.telemetry.reads or {}).get(entry.key)),
        "last_written": iso(state.snapshot.modified.get(entry.path)),
        "hidden": entry.is_hidden,
        "remark": entry.remark or None,
    }


def _item_json(item: Item, other: MemoryState | None) -> dict[str, object]:
    return {
        "kind": item.kind,
        "label": item.label,
        "text": item.text,
        "time": iso(item.time),
        "depth": item.depth,
        "agent": other and other.agent.name,
        "running": item.life(other.snapshot if other else None),
        "paid_tokens": other and paid_tokens(other.meters),
        "cited_by": [{"path": str(path), "line": line} for path, line in item.cited_by],
    }
