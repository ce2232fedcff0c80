"""Writes that Hermes holds for approval, in `pending/memory/`. They are shown, and not touched."""

from collections.abc import Iterator
from pathlib import Path

from ...model.snapshot import Item
from ...model.visible import counted, excerpt
from ..files import dig
from ..logs import moment
from .scene import Scene

_DECIDE = "Decide in Hermes, with /memory pending."


def staged_items(scene: Scene) -> tuple[list[Item], list[Item]]:
    """For the pad, and for the profile."""
    folder, reading = scene.home.folder / "pending" / "memory", scene.reading
    pad: list[Item] = []
    profile: list[Item] = []
    for path in (folder / name for name in reading.listing(folder) if name.endswith(".json")):
        if (file := reading.file(path)) is None:
            continue
        if payload := dig(file.json, "payload", expect=dict):
            item = _item(path, payload, moment(file.json.get("created_at")))
            (profile if payload.get("target") == "user" else pad).append(item)
        else:
            reading.report(path, "skipped: it is not a staged write")
    if count := len(pad) + len(profile):
        waiting = counted(count, "staged write waits", "staged writes wait")
        reading.report(folder, f"{waiting} for approval. {_DECIDE}")
    return sorted(pad, key=_age), sorted(profile, key=_age)


def _item(path: Path, payload: dict[str, object], time: float | None) -> Item:
    steps = "\n".join(_steps(dig(payload, "operations", expect=list) or [payload]))
    text = f"{steps}\n\nStaged as {path.stem}, and not loaded. {_DECIDE}"
    return Item(str(path), f"staged: {excerpt(steps)}", text, time=time)


def _steps(operations: list[object]) -> Iterator[str]:
    for step in operations:
        texts = filter(None, (dig(step, key, expect=str) for key in ("old_text", "content")))
        yield f"{dig(step, 'action', expect=str) or 'change'} {' → '.join(texts)}"


def _age(item: Item) -> float:
    return item.time or 0
