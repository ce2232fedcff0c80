"""A change in the making: edits are tried on an overlay, and nothing is written."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial, reduce
from pathlib import Path

from ..model.blocks import Block, Kind
from ..model.change import Change, Edit
from ..model.errors import RefusedError, StaleError
from ..model.forms import MARKDOWN, Form, Lineage
from ..model.paths import real_path, relative
from ..model.progress import pulse
from ..model.protocol import HEADINGS, Outline, Part, outline_of
from ..model.snapshot import NewEntry, Snapshot
from ..model.text import splice
from ..model.text.links import file_targets
from . import front_matter
from .files import File, signature
from .reading import Overlay, Reading


class Draft:
    def __init__(self, reading: Reading, snapshot: Snapshot, today: date) -> None:
        self._base = reading
        self.reading = Overlay(reading)
        self.snapshot = snapshot
        self.today = today
        self.vacated: list[Path] = []
        self.moved: dict[Path, Path] = {}
        """For a file that is carried over whole, where it was."""
        self.relinks: list[Callable[[str], str]] = []
        """Rewrites that say the same, as of a link. A receipt must not take one for a rewording."""
        self.restated: dict[str, str] = {}
        """For a statement that goes as a repeat, the one that makes it."""
        # A proposal keeps these, so none may hold the draft, with all that it has parsed.
        self.relinks.append(partial(_as_restated, self.restated, self.relinks))
        self.destination = ""
        """Where moved text went, in words."""
        self.lineage = Lineage()
        self.restores = False
        """It brings back what was lost, for which a file may go over its limit."""
        # A change that makes such a file must start from what the runtime would have put in it.
        self._unwritten = dict(layer.unwritten for layer in snapshot.layers if layer.unwritten)
        for path, text in self._unwritten.items():
            self.write(path, text)

    def text(self, path: Path) -> str:
        file = self.reading.file(path)
        if file is None and self.reading.exists(path):
            raise RefusedError(f"{path} can't be read, so it is left alone.")
        if file is not None and file.encoding:
            raise RefusedError(
                f"{path} is left alone: {file.encoding}.", "`sevenfold convert` makes it UTF-8."
            )
        if file and file.is_link and real_path(path).suffix == ".json" != path.suffix:
            raise RefusedError(f"{path} is a link to a JSON file, which text would corrupt.")
        return file.text if file else ""

    def blocks(self, path: Path) -> tuple[Block, ...]:
        file = self.reading.file(path)
        return file.blocks_in(self.form(path)) if file else ()

    def form(self, path: Path) -> Form:
        return self.snapshot.form_of(path)

    def outline(self, path: Path) -> Outline | None:
        """None unless the file keeps the protocol."""
        file = self.reading.file(path)
        return file.derive(_outline) if file and self.form(path).takes_markup else None

    def write(self, path: Path, text: str) -> None:
        if (form := self.form(path)) is not MARKDOWN:
            old = self._base.file(path)
            text = form.settled(text, old.text if old else "")
        pulse()
        self.reading.write(path, text.encode("utf-8", "replace"))

    def styled(self, path: Path, text: str, near: Block | None = None, skip: int = 0) -> str:
        """A list with the bullets of the file that it goes in, `skip` items on from `near`."""
        if not self.form(path).takes_markup:
            return text
        file = self.reading.file(path)
        usual = file.derive(_usual_marker) if file else ""
        own = splice.marker_of(near) if near else ""
        # Among other bullets, numbers mark the steps of something.
        is_step = own[:1].isdigit() and not usual[:1].isdigit()
        return splice.with_marker(text, own if own and not is_step else usual, skip * bool(own))

    def link_note(self, text: str, source: Path, folder: Path) -> str:
        """Text moves word for word, so its relative links are explained rather than rewritten."""
        if source.parent == folder or all(Path(link).is_absolute() for link in file_targets(text)):
            return ""
        base = relative(source.parent, folder)
        return f"\n\nLinks that came from {source.name} are relative to `{base}/`."

    def delete(self, path: Path) -> None:
        self.reading.write(path, None)

    def append(self, path: Path, addition: str) -> None:
        last = next(reversed(self.blocks(path)), None)
        addition = self.styled(path, addition, last, 1)
        self.write(path, self.form(path).append(self.text(path), addition))

    def add_under(self, path: Path, part: Part, addition: str) -> bool:
        """At the end of a part, which is made if it is missing. False if there is no protocol."""
        if (outline := self.outline(path)) is None:
            return False
        if last := outline.end_of(part):
            addition = self.styled(path, addition, last, 1)
            self.replace({last: splice.join_blocks([last.text, addition])})
            return True
        depth = max((heading.depth for heading in outline.headings.values()), default=0) or 2
        section = f"{'#' * depth} {HEADINGS[outline.language][part]}\n\n"
        section += self.styled(path, addition)
        # Rules and the index go near the top, where no cut reaches.
        earlier = [outline.entry, *(outline.headings.get(p) for p in Part if _is_before(p, part))]
        start = max((block.start for block in earlier if block), default=-1)
        below = (b for b in self.blocks(path) if b.start > start and 0 < b.depth <= depth)
        if part is not Part.GAPS and (following := next(below, None)):
            self.insert(path, following.start, f"{section}\n")
        else:
            self.append(path, section)
        return True

    def insert(self, path: Path, offset: int, lines: str) -> None:
        self.write(path, self.form(path).insert(self.text(path), offset, lines))

    def replace(self, replacements: Mapping[Block, str]) -> None:
        """Replace or, with an empty text, remove blocks, wherever they have shifted to.

        A passage has no place to give up, so what replaces it goes at the end of its file.
        """
        placed = {old: new for old, new in replacements.items() if old.kind is not Kind.PASSAGE}
        for path in dict.fromkeys(block.path for block in placed):
            wanted = {old: new for old, new in placed.items() if old.path == path}
            now = located(wanted, self.blocks(path))
            edits = {now[old]: new for old, new in wanted.items()}
            self.write(path, self.form(path).replace(self.text(path), edits))
        for old, new in replacements.items():
            if new and old not in placed:
                self.append(old.path, new)

    def free_path(
        self, named: Callable[[str], Path], name: str, others: Iterable[str] = ()
    ) -> Path:
        """`named(name)`, numbered if it is taken. Case is ignored, as some file systems do."""
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        taken = {other.lower() for other in (*self.reading.listing(named(name).parent), *others)}
        return next(path for path in map(named, names) if path.name.lower() not in taken)

    def write_skill(self, root: Path, skill: NewEntry, others: Iterable[str] = ()) -> Path:
        """As a SKILL.md in a new folder of `root`, whose name is also none of `others`."""
        folder = self.free_path(root.joinpath, skill.title, others)
        text = front_matter.render(skill.content, name=folder.name, description=skill.summary)
        self.write(path := folder / "SKILL.md", text)
        return path

    def change(self) -> Change:
        edits = []
        for path, new in self.reading.written.items():
            if new and path in self._unwritten and new.text == self._unwritten[path]:
                continue
            old = self._base.file(path)
            before, after = old.data if old else None, new.data if new else None
            edits.append(Edit(path, before, after, _mode_of(self.moved.get(path))))
        change = Change(tuple(e for e in edits if e.before != e.after), tuple(self.vacated))
        for form in dict.fromkeys(map(self.form, change.paths)):
            change = form.carried(change, self.lineage)
        return change


def _as_restated(
    restated: Mapping[str, str], relinks: Sequence[Callable[[str], str]], said: str
) -> str:
    if said not in restated:
        return said
    return reduce(lambda text, relink: relink(text), relinks[1:], restated[said])


def _usual_marker(file: File) -> str:
    return splice.usual_marker(file.blocks)


def _outline(file: File) -> Outline | None:
    return outline_of(file.blocks)


def _is_before(part: Part, other: Part) -> bool:
    return [*Part].index(part) < [*Part].index(other)


def _mode_of(path: Path | None) -> int | None:
    found = signature(path) if path else None
    return found[0] & 0o777 if found else None


def located(planned: Iterable[Block], blocks: Sequence[Block]) -> dict[Block, Block]:
    """An earlier step can renumber the repeats of a text, such as a heading, and so their ids."""
    wanted = dict.fromkeys(planned)
    texts = {old.text for old in wanted}
    alike: dict[object, dict[str, Block]] = defaultdict(dict)
    for block in reversed([block for block in blocks if block.text in texts]):
        alike[block.text, block.headings][block.id] = block
    found = {}
    for old in wanted:
        if not (same := alike[old.text, old.headings]):
            raise StaleError(f"The text at line {old.line} of {old.path} has changed.")
        found[old] = same.pop(old.id) if old.id in same else same.popitem()[1]
    return found
