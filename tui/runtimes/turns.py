"""A conversation's messages as items, for runtimes that store them as lists of typed blocks."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..model.again import once
from ..model.layers import Level
from ..model.limits import Limit, Unit
from ..model.snapshot import Item, ItemKind, Layer
from ..model.visible import excerpt
from .files import dig

#: A recorded count of tokens that is this large is damage.
IMPLAUSIBLE_TOKENS = 2**40


class _Turn(Item):
    @cached_property
    def label(self) -> str:
        """Made when first shown. Masking every one is half the work of reading a transcript."""
        speaker, _, said = self.text.partition(": ")
        return f"{speaker}: {excerpt(said)}"


def token_count(value: object) -> int | None:
    """From a runtime's records, where 0 stands for no count."""
    return value if type(value) is int and 0 < value < IMPLAUSIBLE_TOKENS else None


def turn(key: str, role: str, content: object, time: float | None = None) -> Item | None:
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    parts = [part for block in blocks if isinstance(block, dict) and (part := _describe(block))]
    if not parts:
        return None
    is_result = all(dig(block, "type", expect=str) == "tool_result" for block in blocks)
    speaker = "tool" if is_result else "agent" if role == "assistant" else role
    item = _Turn(key, "", f"{speaker}: " + "\n".join(parts), time=time)
    del vars(item)["label"]
    return item


def molt(
    name: str, summary: str, time: float | None, before: int | None, after: int | None
) -> Item:
    """`name` is unique within a conversation, such as "molt 3"."""
    is_known = all(size is not None and 0 <= size < IMPLAUSIBLE_TOKENS for size in (before, after))
    shed = f": {before:,} → {after:,}" if is_known else ""
    text = summary.strip() or "The runtime kept no summary of it."
    return Item(name, name + shed, text, kind=ItemKind.MOLT, time=time)


def conversation(
    turns: Sequence[Item],
    reported: int | None,
    window: int | None = None,
    remark: str = "",
    molts: Sequence[Item] = (),
    threshold: tuple[str, int] | None = None,
    is_assumed: bool = False,
) -> Layer:
    """Turns and molts come oldest first. `threshold` names the size at which a molt is due."""
    texts, whole = _texts(tuple(turns))
    caps = [("window", window), *([threshold] if threshold else [])]
    if turns and reported is not None:
        remark += " The figure is the provider's count for the last call, prompt included."
    return Layer(
        Level.CONVERSATION,
        whole,
        wrapped=texts,
        stored=texts,
        items=(*reversed(turns), *reversed(molts)),
        limits=tuple(
            Limit(name, reported, cap, Unit.TOKENS, exact=not is_assumed)
            for name, cap in caps
            if cap and reported is not None
        ),
        reported_tokens=reported,
        remark=remark.strip(),
    )


@once
def _texts(turns: tuple[Item, ...]) -> tuple[tuple[str, ...], str]:
    texts = tuple(item.text for item in turns)
    return texts, "\n\n".join(texts)


def _describe(block: dict[str, Any]) -> str:
    match block.get("type"):
        case "text":
            return (dig(block, "text", expect=str) or "").strip()
        case "tool_call" | "tool_use":
            return f"{block.get('name')} {_as_text(block.get('args', block.get('input')))}"
        case "tool_result":
            return _as_text(block.get("content"))
    return ""


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
