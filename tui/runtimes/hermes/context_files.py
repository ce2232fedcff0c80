"""SOUL.md and a project's context files: which load, and where the middle of a long one goes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.bounds import Bounds
from ...model.cut import Cut
from ...model.limits import Limit, Unit
from ...model.paths import real_path
from ...model.quick import dataclass
from ...model.snapshot import Document
from ...model.text.lines import BOM
from ..assembly import document
from ..files import File
from ..reading import Reading
from .home import OWN_NAMES, own_file
from .scene import BLOCKED_BY_SCAN, Loaded, Scene, text_of

#: A file's limit is this, or more if the model's window is large.
_LEAST_LIMIT = 20_000
ASSUMED_WINDOW = 256_000
_GREATEST_LIMIT, _CHARACTERS_A_TOKEN, _WINDOW_SHARE = 500_000, 4, 0.06
_HEAD, _TAIL = 0.7, 0.2
_BLOCKED = "[BLOCKED: {} contained potential prompt injection ({}). Content not loaded.]"
_UNSURE = (
    "The model's window is not known, so Hermes may cut {} elsewhere: set model.context_length."
)
_TRUNCATED = (
    "\n\n[...truncated {}: kept {}+{} of {} chars. The middle is omitted — if you need the full "
    "instructions, read the complete file with the read_file tool: {}]\n\n"
)


@dataclass(frozen=True, slots=True)
class Cap:
    characters: int
    exact: bool


@dataclass(frozen=True)
class _Part:
    """One file, as it stands in the prompt before any cut."""

    file: File
    document: Document
    header: str
    body: str
    footer: str = ""


def cap_for(chosen: int | None, window: int | None) -> Cap:
    share = int((window or ASSUMED_WINDOW) * _CHARACTERS_A_TOKEN * _WINDOW_SHARE)
    return Cap(chosen or max(_LEAST_LIMIT, min(share, _GREATEST_LIMIT)), bool(chosen or window))


def read_soul(scene: Scene, cap: Cap) -> Loaded:
    path = scene.home.soul
    if (file := scene.assembly.take(path)) is None:
        return Loaded()
    part = _part(scene, file, path.name, "", (text_of(file) or "").strip())
    return _joined([part], path.name, path, cap)


def read_project(scene: Scene, folder: Path, cap: Cap) -> Loaded:
    """Of the four kinds of context file, only the first that has any text."""
    idle: list[_Part] = []
    for name, path, labelled in _kinds(folder, scene.reading):
        parts = [part for each in labelled if (part := _project_part(scene, name, *each))]
        if any(part.header for part in parts):
            return _joined([*idle, *parts], name, path, cap)
        idle += parts
    return _joined(idle, "", folder, cap)


def _kinds(folder: Path, reading: Reading) -> Iterator[tuple[str, Path, list[tuple[Path, str]]]]:
    """The name and the path that the cut's marker gives, and each file with its heading."""
    if own := own_file(folder, reading):
        yield OWN_NAMES[0], own, [(own, own.name)]
    for usual in ("AGENTS.md", "CLAUDE.md"):
        for name in (usual, usual.lower()):
            yield usual, folder / name, [(folder / name, name)]
    rules = [name for name in reading.listing(folder / ".cursor/rules") if name.endswith(".mdc")]
    names = [".cursorrules", *(f".cursor/rules/{name}" for name in rules)]
    yield names[0], folder / names[0], [(folder / name, name) for name in names]


def _project_part(scene: Scene, kind: str, path: Path, label: str) -> _Part | None:
    # The same agent opens in many projects, and their files join it without being new.
    if (file := scene.assembly.take(path, borrowed=True)) is None:
        return None
    scene.assembly.bounds |= Bounds({path: real_path(path.parents[label.count("/")])})
    text = (text_of(file) or "").strip()
    body = _without_front_matter(text) if kind == OWN_NAMES[0] else text
    part = _part(scene, file, label, f"## {label}\n\n" * bool(text), body)
    footer = "\n\n" * (bool(text) and kind == ".cursorrules")
    shared = replace(part.document, readers=frozenset(["project"]))
    return replace(part, document=shared, footer=footer)


def _without_front_matter(text: str) -> str:
    text = text.lstrip(BOM)
    _, fence, rest = text[3:].partition("\n---")
    return (text.startswith("---") and fence and rest.lstrip("\n")) or text


def _part(scene: Scene, file: File, label: str, header: str, body: str) -> _Part:
    part = _Part(file, document(file), header, body.removeprefix(BOM))
    if text_of(file) is None:
        return replace(part, document=replace(part.document, loaded=False, remark="not loaded"))
    findings = scene.scanner.findings(part.body, is_entry=False)
    if not scene.scanner.rules and scene.was_loaded_as_is(file.path):
        findings = findings or scene.frozen.blocked_file(label)
    if not findings:
        return part
    names = ", ".join(findings)
    scene.reading.unloadable(
        file.path,
        f"Hermes's threat scan blocks the whole file ({names}), and sends a marker",
        "Reword the passage that matches, or remove the invisible character.",
    )
    blocked = replace(part.document, loaded=False, remark=BLOCKED_BY_SCAN)
    return replace(part, document=blocked, body=_BLOCKED.format(label, names))


def _joined(parts: Sequence[_Part], name: str, path: Path, cap: Cap) -> Loaded:
    whole = "".join(part.header + part.body + part.footer for part in parts)
    size, limit = len(whole), cap.characters
    paths = frozenset(part.file.path for part in parts if part.body)
    limits = [Limit(f"{name} limit", size, limit, Unit.CHARACTERS, cap.exact, paths)] * bool(paths)
    head, resumes, marker = size, size, ""
    if size > limit:
        head, tail = int(limit * _HEAD), int(limit * _TAIL)
        # Asked for its last 0 characters, Python gives all of a text.
        resumes, marker = size - (tail or size), _TRUNCATED.format(name, head, tail, size, path)
    documents: list[Document] = []
    texts, start = [], 0
    for part in parts:
        start += len(part.header)
        first, last = (min(max(at - start, 0), len(part.body)) for at in (head, resumes))
        start += len(part.body) + len(part.footer)
        if first < last:
            texts.append(part.body[:first] + marker * (not any(d.cut for d in documents)))
            texts[-1] += part.body[last:]
            cut = _cut(part, first, last, f"{limit:,}-character limit")
            documents.append(replace(part.document, cut=cut if part.document.loaded else None))
        else:
            texts.append(part.body)
            documents.append(part.document)
    is_estimate = not cap.exact and size > _LEAST_LIMIT
    return Loaded(
        tuple(documents),
        tuple(part.file.stored_text for part in parts),
        "\n\n".join(filter(None, map(str.strip, texts))),
        (whole[:head] + marker + whole[resumes:]).strip(),
        tuple(limits),
        (_UNSURE.format(name),) * is_estimate,
        is_estimate,
    )


def _cut(part: _Part, first: int, last: int, reason: str) -> Cut:
    """`first` and `last` bound what is dropped of the body, which ends where the file does."""
    text = part.file.lf_text
    start = len(text.rstrip()) - len(part.body)
    last_line = text.count("\n", 0, start + first - 1) + 1 if first else 0
    # The end of a line is nothing of that line.
    kept = part.body[last:].lstrip("\n")
    resumes_at = text.count("\n", 0, start + len(part.body) - len(kept)) + 1 if kept else None
    return Cut(last_line, reason, resumes_at, dropped=part.body[first:last])
