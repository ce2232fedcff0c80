"""What `check` fails on: cut text, a broken limit, an entry that can't be loaded, a secret."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ...model.change import Change, Edit
from ...model.layers import LOADED_WHOLE, Level
from ...model.limits import Limit, Pressure, Unit
from ...model.lines import line_count
from ...model.snapshot import Document, ItemKind, Layer, Problem, Role
from ...model.visible import counted
from ..state import MemoryState

_LINE = re.compile(r"\bline (\d+)")
_SECRET = re.compile(r"likely secret|keys reach the model|any key in it")
_UNLOADED = re.compile(
    r"^(?:bad encoding|hidden from the agent|not loaded|damaged)|nothing is pinned"
    r"|no pinned file is loaded|pinned to the pad, but missing|skips an instruction file"
)
#: A dead link is the index's fault and no entry's. The others are so by choice.
_HARMLESS = re.compile(r"^missing, but linked|is switched off|already read")
_TRIM = "Move text out with `sevenfold review --queue trim`"


class Fault(StrEnum):
    """The gravest first."""

    SECRET = "secret"
    CUT = "cut"
    UNLOADABLE = "unloadable"
    BUDGET = "budget"
    CAP = "cap"


@dataclass(frozen=True)
class Failure:
    kind: Fault
    path: Path
    line: int
    cause: str
    remedy: str
    level: Level | None = None
    """For one that a whole layer has a share in."""


def failures(state: MemoryState) -> list[Failure]:
    return [*_of_problems(state), *oversize(state)]


def oversize(state: MemoryState) -> Iterator[Failure]:
    """A full conversation is no fault of the memory's."""
    for layer in state.snapshot.layers[Level.PAD :]:
        cuts = list(_cuts(state, layer))
        yield from cuts
        for limit in state.meters[layer.level].limits:
            is_told = bool(cuts) and limit.unit is not Unit.TOKENS
            if limit.pressure is Pressure.OVER and layer.holders and not is_told:
                yield _broken(state, layer, limit)


def without(state: MemoryState, paths: Collection[Path]) -> MemoryState:
    """The memory as it is for someone who lacks these files."""
    files = state.snapshot.files
    return state.after(Change(tuple(Edit(path, files[path], None) for path in paths)))


def _cuts(state: MemoryState, layer: Layer) -> Iterator[Failure]:
    lost = state.figure(state.meters[layer.level].cut_tokens)
    for document in layer.documents:
        if document.cut:
            line = min(document.cut.last_line + 1, max(line_count(document.text), 1))
            cause = f"{document.loss}, so the agent misses {lost} tokens"
            yield Failure(Fault.CUT, document.path, line, cause, f"{_TRIM}.", layer.level)
    if layer.cut and layer.entries and not layer.documents:
        entry = max(layer.entries, key=lambda entry: len(entry.summary))
        cause = f"the {layer.level.title.lower()}'s list is full, so {lost} tokens of it are cut"
        remedy = "Shorten the descriptions, this one first, or remove a skill."
        yield Failure(Fault.CUT, entry.path, 1, cause, remedy, layer.level)
    for entry in layer.entries:
        if entry.remark.startswith("its description is cut"):
            yield Failure(Fault.CUT, entry.path, 1, entry.remark, "Shorten it.")


def _broken(state: MemoryState, layer: Layer, limit: Limit) -> Failure:
    name = layer.level.title.lower()
    cause = f"the {name} is over its {limit.name}, at {limit}"
    if layer.level not in LOADED_WHOLE:
        path = (layer.topics or layer.entries)[-1].path
        remedy = "Merge entries with `sevenfold review --queue merge`"
        remedy += ", or raise budgets.codex in sevenfold.toml" * (limit.name == "soft cap")
        remedy = remedy if layer.level is Level.CODEX else "Shorten or remove an entry"
        return Failure(Fault.CAP, path, 1, cause, f"{remedy}.", layer.level)
    document = max(layer.documents, key=lambda each: (each.loaded, len(each.text)))
    if limit.unit is not Unit.TOKENS:
        line = limit.cap + 1 if limit.unit is Unit.LINES else 1
        return Failure(Fault.CAP, document.path, line, cause, f"{_TRIM}.", layer.level)
    if (files := sum(each.loaded for each in layer.documents)) > 1:
        cause += f" in {counted(files, 'file')}, of which this is the largest"
    line = _overflow(state, document, limit.used - limit.cap)
    remedy = f"{_TRIM}, or raise budgets.{name} in sevenfold.toml."
    return Failure(Fault.BUDGET, document.path, line, cause, remedy, layer.level)


def _overflow(state: MemoryState, document: Document, excess: int) -> int:
    """The line from which the rest of a file is about as long as the excess."""
    for block in reversed([*filter(document.loads, document.blocks)]):
        if (excess := excess - state.tokenizer.count(f"{block.text}\n")) <= 0:
            return block.line
    return 1


def _of_problems(state: MemoryState) -> Iterator[Failure]:
    snapshot = state.snapshot
    items = (item for layer in snapshot.layers for item in layer.items)
    broken = {item.key for item in items if item.kind is ItemKind.BROKEN}
    skills = {e.path for e in snapshot[Level.LIBRARY].entries if e.role is Role.SKILL}
    for problem in snapshot.problems:
        path, cause = problem.path, problem.message
        line = int(found[1]) if (found := _LINE.search(cause)) else 1
        if _SECRET.search(cause):
            cause = cause.removeprefix(f"line {line} ")
            yield Failure(Fault.SECRET, path, line, cause, "Take it out, and revoke it.")
        elif _HARMLESS.search(cause):
            continue
        elif cause.startswith("bad encoding"):
            yield _misread(problem)
        elif str(path) in broken or _UNLOADED.search(cause) or _is_skipped_memory(state, problem):
            what = "skill" if path in skills else "file"
            yield Failure(Fault.UNLOADABLE, path, line, cause, f"Mend the {what}, or remove it.")


def _is_skipped_memory(state: MemoryState, problem: Problem) -> bool:
    """A transcript, a mailbox or a status file that can't be read costs the agent nothing."""
    if not problem.message.startswith("skipped"):
        return False
    return problem.path.suffix.lower() == ".md" or state.owns(problem.path)


def _misread(problem: Problem) -> Failure:
    cause = problem.message.partition(" It is not edited here")[0].rstrip(".")
    command = f"sevenfold convert {problem.path.name}" + " --from ENCODING" * (
        not problem.can_convert
    )
    return Failure(Fault.UNLOADABLE, problem.path, 1, cause, f"Make it UTF-8 with `{command}`.")
