"""Layer 2: the `CLAUDE.md` family, its imports and its rules, in the order sent."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...model.blocks import Kind
from ...model.layers import Level
from ...model.paths import resolve_link
from ...model.snapshot import Document, Layer
from .. import front_matter
from ..assembly import Assembly, anchor, document
from ..files import File
from ..reading import Reading
from ..topic_folder import PAD_NAME, belongs_to_project
from .home import PROJECT_FOLDER, Home
from .limits import IMPORT_HOPS, INSTRUCTION_FILE_BYTES
from .loading import instructions_text

LOCAL_NAME = "CLAUDE.local.md"
RULES_FOLDER = "rules"
_IMPORT = re.compile(r"(?:^|(?<=[\s*]))@((?:\\ |[^\s\\*])+)")
_CODE_SPAN = re.compile(r"`[^`\n]*`")
_BINARY = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".zip"}


@dataclass(frozen=True)
class Instruction:
    file: File
    scope: str
    imported: bool = False
    conditional: bool = False

    @property
    def is_pad(self) -> bool:
        return self.imported and self.file.path.name == PAD_NAME


def find_instructions(reading: Reading, home: Home) -> list[Instruction]:
    found: dict[str, Instruction] = {}

    def add(path: Path, scope: str, hops: int) -> None:
        file = reading.file(path)
        if file is None or (real := os.path.realpath(path)) in found:
            return
        if len(file.data) > INSTRUCTION_FILE_BYTES:
            reading.report(path, "Claude Code skips an instruction file over 4 MiB")
            return
        conditional = not hops and RULES_FOLDER in path.parent.parts and file.derive(_has_paths)
        found[real] = Instruction(file, scope, imported=hops > 0, conditional=conditional)
        if conditional or hops == IMPORT_HOPS:
            return
        for _, target in file.derive(_imports):
            if imported := _resolve_import(reading, home, path, target):
                if scope == "project" and not imported.is_relative_to(home.places.start):
                    reading.report(path, f"@{target} is not counted: it loads only once approved")
                else:
                    add(imported, scope, hops + 1)

    for path, scope in _candidates(reading, home):
        add(path, scope, 0)
    return list(found.values())


def instruction_document(assembly: Assembly, home: Home, instruction: Instruction) -> Document:
    file, path = instruction.file, instruction.file.path
    own_folders = (home.config, home.places.project / PROJECT_FOLDER)
    is_own = path.parent == home.places.project or any(map(path.is_relative_to, own_folders))
    assembly.take(path, borrowed=instruction.imported or path.name == "AGENTS.md" or not is_own)
    if instruction.imported:
        reachable = any(map(path.is_relative_to, (home.config, home.places.project)))
        curated = reachable and path.suffix == ".md" and not belongs_to_project(path)
    else:
        curated = instruction.scope != "managed" and not instruction.conditional
    remark = "imported" if instruction.imported else instruction.scope
    anchors = [block_id for block_id, _ in file.derive(_imports)]
    if any(path.is_relative_to(scope / RULES_FOLDER) for scope in home.scopes):
        anchors = [block.id for block in file.blocks]  # All of a rules file is rules.
    is_private = path.name == LOCAL_NAME
    return replace(
        anchor(document(file), anchors),
        readers=frozenset() if is_private else frozenset([instruction.scope]),
        remark="loads only when a matching file is read" if instruction.conditional else remark,
        loaded=not instruction.conditional,
        curated=curated and file.is_utf8,
    )


def identity_layer(assembly: Assembly, home: Home, instructions: list[Instruction]) -> Layer:
    own = [instruction for instruction in instructions if not instruction.is_pad]
    sent = [i.file.derive(instructions_text) for i in own if not i.conditional]
    return Layer(
        Level.IDENTITY,
        "\n\n".join(filter(None, sent)),
        wrapped=tuple(sent),
        stored=tuple(instruction.file.lf_text for instruction in own),
        documents=tuple(instruction_document(assembly, home, instruction) for instruction in own),
    )


def _candidates(reading: Reading, home: Home) -> Iterator[tuple[Path, str]]:
    yield home.managed / "CLAUDE.md", "managed"
    yield home.config / "CLAUDE.md", "user"
    yield from ((path, "user") for path in reading.markdown(home.config / RULES_FOLDER, deep=True))
    start = home.places.start
    folders = [*reversed(start.parents), start]

    def named(folder: Path, name: str) -> list[Path]:
        paths = [folder / name, folder / PROJECT_FOLDER / name]
        return [path for path in paths if path.parent != home.config]

    own = (path for f in folders for path in (*named(f, "CLAUDE.md"), f / LOCAL_NAME))
    has_own = any((file := reading.file(path)) and file.text.strip() for path in own)
    for folder in folders:
        paths = named(folder, "CLAUDE.md") + ([] if has_own else named(folder, "AGENTS.md"))
        paths += reading.markdown(folder / PROJECT_FOLDER / RULES_FOLDER, deep=True)
        yield from ((path, "project") for path in (*paths, folder / LOCAL_NAME))


def _has_paths(file: File) -> bool:
    paths = front_matter.values(front_matter.split(file.lf_text)[0]).get("paths", "")
    return paths.strip("\"'") not in ("", "**")


def _imports(file: File) -> list[tuple[str, str]]:
    """Each import, with the id of the block that makes it."""
    prose = (b for b in file.blocks if b.kind not in (Kind.FENCE, Kind.COMMENT, Kind.FRONT_MATTER))
    return [
        (block.id, target.replace("\\ ", " ").partition("#")[0])
        for block in prose
        if "@" in block.text and not block.text.startswith(("    ", "\t"))
        for target in _IMPORT.findall(_CODE_SPAN.sub("x", block.text))
    ]


def _resolve_import(reading: Reading, home: Home, importer: Path, target: str) -> Path | None:
    for spelling in dict.fromkeys((target, target.rstrip(".,;:!?"))):
        path = resolve_link(importer.parent, str(home.places.expand(spelling)))
        if path.suffix.lower() not in _BINARY and reading.exists(path) and not os.path.isdir(path):
            return path
    return None
