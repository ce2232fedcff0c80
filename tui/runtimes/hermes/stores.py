"""MEMORY.md and USER.md: what Hermes loads of each, and what would stop it from writing."""

from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from ...model.limits import Limit, Unit
from ...model.problem import Problem
from ...model.quick import dataclass
from ...model.snapshot import Document
from ...model.text.lines import BOM
from ...model.visible import counted
from ..assembly import document
from ..files import File
from .entries import ENTRIES
from .frozen import PAD_TITLE, PROFILE_TITLE, RULE, findings_in
from .install import CHECKED_VERSION
from .scene import BLOCKED_BY_SCAN, Loaded, Scene, text_of
from .settings import is_number

DELIMITER = "\n§\n"
_MARKER = (
    "[BLOCKED: {} entry contained threat pattern(s): {}. Removed from system prompt; "
    "use memory(action=remove) to delete the original.]"
)
_STUCK = "so Hermes's drift guard refuses its edits to this file"
_MARK_FINDING = "invisible_unicode_U+FEFF"
_MARK_IN_DOUBT = (
    f"it starts with a byte-order mark, for which Hermes {CHECKED_VERSION} blocks the first entry. "
    "The meter follows later versions, which skip it. Save the file without one."
)
_REPEAT = "dropped by Hermes as a repeat"
_BLOCKED_SHOWN = 20


@dataclass(frozen=True, slots=True)
class _Store:
    path: Path
    title: str
    switch: str
    setting: str
    default: int


def read_stores(scene: Scene) -> tuple[Loaded, Loaded]:
    """The pad and the profile. Hermes loads them in one step, so one can take the other down."""
    stores = (
        _Store(scene.home.pad, PAD_TITLE, "memory_enabled", "memory_char_limit", 2200),
        _Store(scene.home.profile, PROFILE_TITLE, "user_profile_enabled", "user_char_limit", 1375),
    )
    files = [scene.assembly.take(store.path, form=ENTRIES) for store in stores]
    causes = [_failure(scene, store, file) for store, file in zip(stores, files, strict=True)]
    failure = next(filter(None, causes), "")
    pad, profile = (_read(scene, *each, failure) for each in zip(stores, files, strict=True))
    return pad, profile


def _failure(scene: Scene, store: _Store, file: File | None) -> str:
    """Why Hermes would start with no memory at all, or ""."""
    text = text_of(file) if file else ""
    if text is None and not scene.install.is_later:
        outcome = "Hermes then loads neither MEMORY.md nor USER.md, and says nothing."
        scene.assembly.misread(store.path, outcome)
        return f"{store.path.name} is not UTF-8"
    if is_number(scene.settings.get("memory", store.setting, store.default)):
        return ""
    cause = f"memory.{store.setting} is not a number"
    scene.reading.unloadable(
        scene.home.config,
        f"{cause}, so Hermes loads neither memory file while {store.path.name} has an entry",
        f"Write it without quotes or commas. The meter uses the default, {store.default:,}.",
    )
    return cause if _entries(text or "") else ""


def _read(scene: Scene, store: _Store, file: File | None, failure: str) -> Loaded:
    name, cap = store.path.name, scene.settings.get("memory", store.setting)
    cap = cap if is_number(cap) else store.default
    text = (text_of(file) or "") if file else ""
    is_marked = text.startswith(BOM)
    text = text.removeprefix(BOM) if _skips_mark(scene, store) else text
    written = _entries(text)
    entries = list(dict.fromkeys(written))
    used = len(DELIMITER.join(entries))
    paths = frozenset([store.path])
    limit = Limit(f"{name} limit", used, int(cap), Unit.CHARACTERS, paths=paths, leads=True)
    documents = (document(file, ENTRIES),) if file else ()
    kept = Loaded(documents, (file.stored_text,) if file else (), limits=(limit,))
    if not scene.settings.is_on(store.switch):
        return _unloaded(replace(kept, limits=()), name, f"memory.{store.switch} is off")
    if failure:
        return _unloaded(kept, name, failure)
    for problem in _drift(scene, store, text, cap):
        scene.reading.note(problem)
    if is_marked and not text.startswith(BOM) and not scene.install.version:
        scene.reading.report(store.path, _MARK_IN_DOUBT)
    blocked = _blocked(scene, store, entries)
    for entry, findings in [*blocked.items()][:_BLOCKED_SHOWN]:
        _report(scene, store.path, _line_of(entry, text), findings)
    body = DELIMITER.join(
        _MARKER.format(name, ", ".join(blocked[x])) if x in blocked else x for x in entries
    )
    marked = tuple(_marked(each, text, blocked) for each in documents)
    repeats = len(written) - len(entries)
    remarks = (
        f"{name} is over its limit: all of it loads, but Hermes can add nothing." * (used > cap),
        f"Hermes drops {counted(repeats, 'repeated entry', 'repeated entries')} as it loads {name}."
        * bool(repeats),
    )
    sent = f"{RULE}\n{store.title} [{_usage(len(body), cap)}]\n{RULE}\n{body}" if body else ""
    return Loaded(marked, kept.stored, body, sent, kept.limits, tuple(filter(None, remarks)))


def _marked(whole: Document, text: str, blocked: Container[str]) -> Document:
    """An entry that is a page of Markdown has many blocks, and all are withheld with it."""
    reasons: dict[int, str] = {}
    seen: set[str] = set()
    for line, entry in _placed(text):
        if entry and (entry in blocked or entry in seen):
            reason = BLOCKED_BY_SCAN if entry in blocked else _REPEAT
            reasons |= dict.fromkeys(range(line, line + entry.count("\n") + 1), reason)
        seen.add(entry)
    withheld = {x.id: reasons[x.last_line] for x in whole.blocks if x.last_line in reasons}
    return replace(whole, withheld=withheld)


def _skips_mark(scene: Scene, store: _Store) -> bool:
    """Of an unknown version that is assumed, unless its latest prompt shows otherwise."""
    if scene.install.version:
        return scene.install.is_later
    return _MARK_FINDING not in scene.frozen.block(store.title)


def _entries(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(DELIMITER))))


def _usage(used: int, cap: float) -> str:
    """Hermes rounds down."""
    return f"{int(min(used / cap, 1) * 100) if cap > 0 else 0}% — {used:,}/{cap:,} chars"


def _unloaded(kept: Loaded, name: str, cause: str) -> Loaded:
    documents = (replace(x, loaded=False, remark=f"not loaded: {cause}") for x in kept.documents)
    return replace(kept, documents=tuple(documents), remarks=(f"{name} is not loaded: {cause}.",))


def _blocked(scene: Scene, store: _Store, entries: list[str]) -> dict[str, tuple[str, ...]]:
    """What the scan finds in each entry. Without its patterns, the latest prompt may tell."""
    seen: dict[str, tuple[str, ...]] = {}
    if not scene.scanner.rules:
        held = scene.frozen.block(store.title).split("\n", 3)[-1].split(DELIMITER)
        if scene.was_loaded_as_is(store.path) and len(held) == len(entries):
            seen = {
                x: findings_in(sent) for x, sent in zip(entries, held, strict=True) if x != sent
            }
        elif names := sorted({name for each in held for name in findings_in(each)}):
            message = f"Hermes's threat scan blocked part of it last time ({', '.join(names)})"
            scene.reading.report(store.path, f"{message}; it has changed since")
    return {
        entry: findings
        for entry in entries
        if not entry.startswith("[BLOCKED:")
        and (findings := seen.get(entry) or scene.scanner.findings(entry, is_entry=True))
    }


def _report(scene: Scene, path: Path, line: int, findings: tuple[str, ...]) -> None:
    cause, remedy = ", ".join(findings), "Reword it, or remove it."
    if line == 1 and findings == (_MARK_FINDING,):
        cause, remedy = "a byte-order mark", "Save the file as UTF-8 without a byte-order mark."
    elif all(name.startswith("invisible") for name in findings):
        remedy = "Remove that character. An emoji that joins several has one inside it."
    message = f"Hermes's threat scan blocks the entry at line {line} ({cause}), and sends a marker"
    scene.reading.unloadable(path, message, remedy, line)


def _drift(scene: Scene, store: _Store, text: str, cap: float) -> Iterator[Problem]:
    entries = _entries(text)
    if len(longest := max(entries, key=len, default="")) > max(cap, 0):
        line = _line_of(longest, text)
        cause = f"the entry at line {line} is longer than the whole limit ({len(longest):,} of "
        cause += f"{cap:,} characters), {_STUCK}"
        remedy = f"Split it with lines that hold only §, trim it, or raise memory.{store.setting}."
        yield Problem(store.path, f"{cause}. {remedy}", line=line, cause=cause, remedy=remedy)
    if not scene.install.is_later and text.strip() != DELIMITER.join(entries):
        cause = f"it has blanks or an empty entry beside a §, {_STUCK}"
        remedy = "Remove them. Any change to it that you approve here does so too."
        yield Problem(store.path, f"{cause}. {remedy}", cause=cause, remedy=remedy)


def _line_of(entry: str, text: str) -> int:
    """Of the entry itself, which an earlier one may quote."""
    return next((line for line, each in _placed(text) if each == entry), 1)


def _placed(text: str) -> Iterator[tuple[int, str]]:
    """Each entry, with the line on which it starts."""
    line = 1
    for raw in text.split(DELIMITER):
        yield line + raw.count("\n", 0, len(raw) - len(raw.lstrip())), raw.strip()
        line += raw.count("\n") + 2
