"""The parts of a snapshot that every runtime builds in the same way."""

import shlex
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..model.blocks import Block
from ..model.bounds import Bounds
from ..model.forms import MARKDOWN, Form
from ..model.layers import Level
from ..model.paths import shown
from ..model.problem import Problem, ProblemKind
from ..model.snapshot import Agent, Document, Item, ItemKind, Layer, Snapshot
from ..model.telemetry import Telemetry, Visit
from ..model.text.links import is_pointer
from .files import File
from .key_files import is_key_file
from .reading import Reading
from .secret_problems import secret_problems
from .unverifiable import names_paths, unverifiable_item
from .world import cites, world_layer

T = TypeVar("T")

_CONVERT = "It is not edited here until `sevenfold convert` has made it UTF-8."
_NAME_IT = "It is not edited here. If you know its encoding, use `sevenfold convert --from`."


class Assembly:
    """Collects the memory files that a runtime reads on its way to a snapshot."""

    def __init__(self, agent: Agent, reading: Reading, misreads: Callable[[File], str]) -> None:
        """`misreads` says, in a sentence, what the runtime makes of a file that is not UTF-8."""
        self.agent = agent
        self.reading = reading
        self.dead_links: list[Item] = []
        """Index lines with no entry. They join the codex's items."""
        self.bounds = Bounds()
        self._misreads = misreads
        self._outcomes: dict[Path, str] = {}
        self._contents: dict[Path, bytes] = {}
        self._modified: dict[Path, float] = {}
        self._files: dict[Path, File] = {}
        """Of a part, only those that have something to add to the snapshot."""
        self._borrowed: set[Path] = set()
        self._forms: dict[Path, Form] = {}

    def take(self, path: Path, *, borrowed: bool = False, form: Form = MARKDOWN) -> File | None:
        """Read a file as memory, which puts it in the history unless it is a settings file."""
        if form is not MARKDOWN:
            self._forms[path] = form
        file = self.reading.file(path)
        if file is not None:
            if not file.derive(is_key_file):
                self._files[path], self._contents[path] = file, file.data
                self._modified[path] = self.reading.modified(path) / 1e9
            if borrowed:
                self._borrowed.add(path)
            for problem in file.meant.derive(secret_problems):
                self.reading.note(problem)
        return file

    def part(self, key: Hashable, make: Callable[["Assembly"], T], *, cited: bool = True) -> T:
        """As `Reading.part`, for files of memory. Unless `cited`, their links are of no account."""

        def read(reading: Reading) -> tuple[Assembly, T]:
            value = make(own := Assembly(self.agent, reading, self._misreads))
            own._files = {
                path: file
                for path, file in own._files.items()
                if file.encoding or (cited and (cites(file) or names_paths(file)))
            }
            return own, value

        own, value = self.reading.part((self.agent, key), read)
        self._files |= own._files
        self._contents |= own._contents
        self._modified |= own._modified
        self._borrowed |= own._borrowed
        self._forms |= own._forms
        self._outcomes = own._outcomes | self._outcomes
        return value

    def misread(self, path: Path, outcome: str) -> None:
        """For a file that is not UTF-8, and of which the runtime makes worse than the usual."""
        self._outcomes.setdefault(path, outcome)

    def snapshot(
        self,
        layers: Iterable[Layer],
        visits: Sequence[Visit] = (),
        alive: bool | None = None,
        telemetry: Telemetry | None = None,
    ) -> Snapshot:
        given = {level: Layer(level) for level in Level} | {layer.level: layer for layer in layers}
        codex = given[Level.CODEX]
        given[Level.CODEX] = replace(codex, items=(*codex.items, *self.dead_links))
        skills = {entry.path for entry in given[Level.LIBRARY].entries}
        citers = [file for path, file in self._files.items() if path not in skills]
        world, paths = (
            world_layer(visits, citers),
            unverifiable_item(self.agent, self.reading, citers),
        )
        given[Level.WORLD] = replace(world, items=(*world.items, *paths))
        return Snapshot(
            self.agent,
            tuple(given.values()),
            self._contents,
            frozenset(self._borrowed),
            (*self.reading.problems, *self._encoding_problems()),
            alive,
            telemetry or Telemetry(),
            self._modified,
            self.bounds,
            self._forms,
        )

    def broken(
        self, path: Path, cause: str, kind: ProblemKind = ProblemKind.UNLOADABLE, line: int = 1
    ) -> Item:
        """Something meant as an entry that can't be one, for its pane and for the problems."""
        self.reading.note(Problem(path, cause, kind=kind, line=line))
        text = f"{self.agent.label(path)}\n\n{cause[0].upper()}{cause[1:]}."
        return Item(str(path), path.name, text, kind=ItemKind.BROKEN)

    def _encoding_problems(self) -> Iterator[Problem]:
        for path, file in self._files.items():
            if encoding := file.encoding:
                outcome = self._outcomes.get(path) or self._misreads(file)
                advice = _CONVERT if encoding.can_convert else _NAME_IT
                cause = f"bad encoding: {encoding}. {outcome}"
                # Several files are called SKILL.md, so the name alone may not do.
                command = f"sevenfold convert {shlex.quote(shown(path, self.agent.project))}"
                command += "" if encoding.can_convert else " --from ENCODING"
                yield Problem(
                    path,
                    f"{cause} {advice}",
                    encoding.can_convert,
                    ProblemKind.UNLOADABLE,
                    encoding.line,
                    cause.rstrip("."),
                    f"Make it UTF-8 with `{command}`.",
                )


def document(file: File, form: Form = MARKDOWN) -> Document:
    """A file that is loaded whole, in the form that it was taken in. Its pointers stay put."""
    text, blocks = file.meant.text, file.blocks_in(form)
    anchored = file.derive(_pointers) if form is MARKDOWN else _pointers_among(blocks)
    curated = file.is_utf8 and not file.derive(is_key_file)
    attached = form.attached(text)
    return Document(file.path, text, blocks, curated=curated, anchored=anchored, attached=attached)


def anchor(document: Document, block_ids: Iterable[str]) -> Document:
    return replace(document, anchored=document.anchored.union(block_ids))


def _pointers(file: File) -> frozenset[str]:
    return _pointers_among(file.blocks)


def _pointers_among(blocks: Iterable[Block]) -> frozenset[str]:
    return frozenset(block.id for block in blocks if "](" in block.text and is_pointer(block))
