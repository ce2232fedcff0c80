"""Layer 2: the instructions as documents, with those that load only on demand."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Document, Layer
from ..assembly import Assembly, anchor, document
from ..ceilings import IMPORTS
from ..files import File
from ..reading import Reading
from ..topic_folder import belongs_to_project
from .home import PROJECT_FOLDER, Home
from .instructions import (
    AGENTS_NAME,
    LOCAL_NAME,
    RULES_FOLDER,
    SHARED_NAME,
    Instruction,
    import_targets,
)

_SUBFOLDER_DEPTH = 2
_MOST_SUBFOLDERS = 300


def identity_layer(assembly: Assembly, home: Home, instructions: list[Instruction]) -> Layer:
    own = [instruction for instruction in instructions if not instruction.is_pad]
    sent = tuple(filter(None, (instruction.sent for instruction in own)))
    return Layer(
        Level.IDENTITY,
        "\n\n".join(sent),
        wrapped=sent,
        stored=tuple(instruction.file.stored_text for instruction in own),
        documents=tuple(instruction_document(assembly, home, instruction) for instruction in own),
    )


def instruction_document(assembly: Assembly, home: Home, instruction: Instruction) -> Document:
    file, path = instruction.file, instruction.file.path
    project = home.places.project
    own_folders = (home.config, project / PROJECT_FOLDER)
    is_own = path.parent == project or any(map(path.is_relative_to, own_folders))
    assembly.take(path, borrowed=instruction.imported or path.name == AGENTS_NAME or not is_own)
    if instruction.imported:
        reachable = any(map(path.is_relative_to, (home.config, project)))
        curated = reachable and path.suffix == ".md" and not belongs_to_project(path)
    else:
        curated = instruction.scope != "managed"
    # All of a rules file is rules.
    anchors = [b.id for b in file.blocks] if rules_folder(home, path) else file.derive(_importing)
    return replace(
        anchor(document(file), anchors),
        readers=frozenset() if path.name == LOCAL_NAME else frozenset([instruction.scope]),
        remark=instruction.unsent or ("imported" if instruction.imported else instruction.scope),
        loaded=not instruction.unsent,
        curated=curated and file.is_utf8 and not instruction.unsent,
    )


def rules_folder(home: Home, path: Path) -> Path | None:
    """The folder of rules that holds a file, if any does."""
    folders = (folder for folder in path.parents if folder.name == RULES_FOLDER)
    own = (f for f in folders if f.parent == home.config or f.parent.name == PROJECT_FOLDER)
    return next(own, None)


def below(reading: Reading, paths: Iterable[Path], known: list[Instruction]) -> list[Instruction]:
    """The instructions among `paths` that a session does not start with."""
    taken = {instruction.file.path for instruction in known}
    files = (reading.file(path) for path in dict.fromkeys(paths) if path not in taken)
    unsent = "loads only when a file in its folder is read"
    return [Instruction(file, "project", unsent=unsent) for file in files if file]


def subfolder_instructions(start: Path) -> list[Path]:
    """A shallow look, and an unwatched one, since the project's folders change all the time."""
    folders, level = [], [start]
    for _ in range(_SUBFOLDER_DEPTH):
        inside = (child for folder in level for child in _subfolders(folder))
        level = list(islice(inside, _MOST_SUBFOLDERS))
        folders += level
    return [folder / SHARED_NAME for folder in folders if os.path.isfile(folder / SHARED_NAME)]


def _subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as children:
            names = sorted(c.name for c in children if c.is_dir(follow_symlinks=False))
    except OSError:
        return []
    return [folder / n for n in names if not n.startswith(".") and n != "node_modules"]


def _importing(file: File) -> list[str]:
    """The blocks that make an import."""
    names = {target.partition(" ")[0] for target in file.derive(import_targets)[:IMPORTS]}
    mark = re.compile(f"@(?:{'|'.join(map(re.escape, sorted(names)))})")
    return [block.id for block in file.blocks if names and mark.search(block.text)]
