"""What `check` fails on: cut text, a broken limit, an entry that can't be loaded, a secret."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from pathlib import Path

from ...model.change import Change, Edit
from ...model.layers import LOADED_WHOLE, Level
from ...model.limits import Limit, Pressure, Unit
from ...model.problem import Problem, ProblemKind
from ...model.quick import dataclass
from ...model.snapshot import Document, Layer
from ...model.text.lines import line_count
from ...model.visible import counted
from ..state import MemoryState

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


def cuts_elsewhere(state: MemoryState) -> Iterator[Failure]:
    """No fault of the memory as it loads here, but one of each file that has a share in it."""
    for each in state.snapshot.problems:
        if each.kind is ProblemKind.CUT_ELSEWHERE:
            level = state.snapshot.level_of(each.path)
            yield Failure(Fault.CUT, each.path, each.line, each.cause, each.remedy, level)


def oversize(state: MemoryState) -> Iterator[Failure]:
    """A full conversation is no fault of the memory's."""
    cut_files = [document.path for _, document in state.snapshot.documents() if document.cut]
    for layer in state.snapshot.layers[Level.PAD :]:
        cuts = list(_cuts(state, layer))
        yield from cuts
        for limit in state.meters[layer.level].limits:
            is_told = any(map(limit.counts, cut_files if limit.paths else (c.path for c in cuts)))
            is_told = is_told and (limit.unit is not Unit.TOKENS or bool(limit.paths))
            if limit.pressure is Pressure.OVER and layer.holders and not is_told:
                yield _broken(state, layer, limit)


def without(state: MemoryState, paths: Collection[Path]) -> MemoryState:
    """The memory as it is for someone who lacks these files."""
    files = state.snapshot.files
    return state.after(Change(tuple(Edit(path, files[path], None) for path in paths)))


def _cuts(state: MemoryState, layer: Layer) -> Iterator[Failure]:
    for document in layer.documents:
        if document.cut:
            lost = state.figure(state.tokenizer.count(layer.cut_from(document)))
            line = min(document.cut.last_line + 1, max(line_count(document.text), 1))
            cause = f"{document.loss}, so the agent misses {lost} tokens"
            yield Failure(Fault.CUT, document.path, line, cause, f"{_TRIM}.", layer.level)
    if layer.cut and layer.entries and not layer.documents:
        lost = state.figure(state.meters[layer.level].cut_tokens)
        entry = max(layer.entries, key=lambda entry: len(entry.summary))
        cause = f"the {layer.level.title.lower()}'s list is full, so {lost} tokens of it are cut"
        remedy = "Shorten the descriptions, this one first, or remove a skill."
        yield Failure(Fault.CUT, entry.path, 1, cause, remedy, layer.level)
    for entry in layer.entries:
        if entry.is_cut:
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
    document = max(layer.documents, key=lambda d: (limit.counts(d.path), d.loaded, len(d.text)))
    if limit.unit is not Unit.TOKENS or limit.paths:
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
        for number, line in reversed([*enumerate(block.text.split("\n"), block.line)]):
            if (excess := excess - state.tokenizer.count(f"{line}\n")) <= 0:
                return number
    return 1


def _of_problems(state: MemoryState) -> Iterator[Failure]:
    for problem in state.snapshot.problems:
        if problem.kind is ProblemKind.SECRET:
            fault, usual = Fault.SECRET, "Take it out, and revoke it."
        elif problem.kind is ProblemKind.UNLOADABLE or _is_skipped_memory(state, problem):
            fault, usual = Fault.UNLOADABLE, "Mend it, or remove it."
        else:
            continue
        cause, remedy = problem.cause or problem.message, problem.remedy or usual
        yield Failure(fault, problem.path, problem.line, cause, remedy)


def _is_skipped_memory(state: MemoryState, problem: Problem) -> bool:
    """A transcript, a mailbox or a status file that can't be read costs the agent nothing."""
    if problem.kind is not ProblemKind.SKIPPED:
        return False
    return problem.path.suffix.lower() == ".md" or state.owns(problem.path)
