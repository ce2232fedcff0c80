"""Layer 2: the person's own AGENTS.md, then the project's chain under its shared budget."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.cut import Cut
from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.paths import real_path, relative
from ...model.problem import Problem, ProblemKind
from ...model.snapshot import Document, Layer
from ...model.visible import counted
from ..assembly import Assembly, document
from ..reading import Reading
from ..topic_folder import belongs_to_project
from . import chain, elsewhere
from .home import AGENTS_NAME, OVERRIDE_NAME, Home
from .profiles import profiles
from .text import lines_begun, lossy, trim

_PROJECT_MARK = "\n\n--- project-doc ---\n\n"
_USER = frozenset(["user"])


def identity_layer(assembly: Assembly, home: Home, branches: Sequence[elsewhere.Branch]) -> Layer:
    reading, budget = assembly.reading, home.settings.chain_bytes
    own = chain.global_file(reading, home)
    found = [each for f in home.chain if (each := chain.present(reading, f, home.names))]
    paths = [each[0] for each in found]
    why_not = _why_not_loaded(assembly, home, paths)
    links = list(chain.links(reading, paths, 0 if why_not else budget))
    documents = [*_global_documents(assembly, home, own.path if own else None)]
    for link, (_, *hidden) in zip(links, found, strict=True):
        documents += _chain_document(assembly, home, link, why_not)
        for path in hidden:
            documents += _unloaded(assembly, path, f"not loaded: {link.path.name} takes its place")
    is_root_cut = any(link.lost and link.path.parent == home.root for link in links)
    if not (why_not or is_root_cut):
        documents += _cut_elsewhere(assembly, home, branches)
    first = trim(own.text) if own else ""
    project = "\n\n".join(link.sent for link in links if link.kept)
    charged = [link for link in links if not link.is_blank and not why_not]
    used, files = sum(link.size for link in charged), frozenset(link.path for link in charged)
    remarks = [f"The project's files are not loaded: {why_not}."] if why_not and paths else []
    if branches and is_root_cut and not why_not:
        others = counted(len(branches), "other folder")
        remarks.append(f"The root's file leaves no room for the instructions in {others}.")
    remarks += _above_the_start(reading, home)
    remarks += (
        f"With `--profile {name}`, the chain's budget is {other.chain_bytes:,} bytes."
        for name, other in profiles(reading, home)
        if other.chain_bytes != budget
    )
    return Layer(
        Level.IDENTITY,
        "\n\n".join(filter(None, (first, project))),
        _wrapped(home, first, project),
        tuple(file.stored_text for d in documents if (file := reading.file(d.path))),
        "\n\n".join(link.dropped for link in charged if link.lost),
        _each_file_once(documents),
        limits=(Limit("chain limit", used, budget, Unit.BYTES, paths=files),) if files else (),
        remark=" ".join(remarks),
    )


def _wrapped(home: Home, first: str, project: str) -> tuple[str, ...]:
    body = _PROJECT_MARK.join(filter(None, (first, project)))
    header = f"# {AGENTS_NAME} instructions" + (f" for {home.chain[-1]}" if project else "")
    return (f"{header}\n\n<INSTRUCTIONS>\n{body}\n</INSTRUCTIONS>",) if body else ()


def _why_not_loaded(assembly: Assembly, home: Home, paths: Sequence[Path]) -> str:
    if home.is_untrusted:
        return "config.toml marks this project as untrusted"
    if not home.settings.chain_bytes:
        return "project_doc_max_bytes is 0"
    if broken := chain.unreadable(assembly.reading, paths):
        cause = "it can't be read, so Codex CLI loads none of the project's instructions"
        assembly.reading.unloadable(broken, cause, "Mend it or remove it.")
        return f"{assembly.agent.label(broken)} can't be read"
    return ""


def _global_documents(assembly: Assembly, home: Home, loaded: Path | None) -> Iterator[Document]:
    for path in (home.folder / name for name in (OVERRIDE_NAME, AGENTS_NAME) if home.folder):
        if file := assembly.take(path):
            own = replace(document(file), readers=_USER, remark="user")
            if loaded and path != loaded and trim(file.text):
                why = f"not loaded: {loaded.name} takes its place"
                own = replace(own, loaded=False, curated=False, remark=why)
            yield own


def _chain_document(
    assembly: Assembly, home: Home, link: chain.Link, why_not: str
) -> Iterator[Document]:
    path = link.path
    if why_not:
        yield from _unloaded(assembly, path, f"not loaded: {why_not}")
    # A file below the root joins when the start folder changes, which is not being created.
    elif file := assembly.take(path, borrowed=path.parent != home.root):
        own = document(file)
        # Sessions in the folders above a file do not get it, so it has fewer readers than theirs.
        above = home.chain[home.chain.index(path.parent) : -1]
        readers = frozenset(["project", *(f"sessions in {folder}" for folder in above)])
        is_borrowed = path.name not in (OVERRIDE_NAME, AGENTS_NAME) and _is_for_people(path)
        curated = own.curated and not is_borrowed
        yield replace(own, readers=readers, remark="project", cut=_cut(home, link), curated=curated)


def _is_for_people(path: Path) -> bool:
    """A fallback name can be that of a README, or of something that is not Markdown."""
    is_instructions = path.stem.upper().startswith(("AGENTS", "CLAUDE"))
    return path.suffix.lower() != ".md" or (belongs_to_project(path) and not is_instructions)


def _cut(home: Home, link: chain.Link) -> Cut | None:
    if not link.lost:
        return None
    reason = f"chain limit of {home.settings.chain_bytes:,} bytes: {link.lost:,} bytes lost"
    return Cut(lines_begun(lossy(link.data[: link.kept])), reason, dropped=link.dropped)


def _unloaded(assembly: Assembly, path: Path, remark: str) -> Iterator[Document]:
    if file := assembly.take(path, borrowed=True):
        readers = frozenset(["project"])
        yield replace(document(file), loaded=False, curated=False, readers=readers, remark=remark)


def _cut_elsewhere(
    assembly: Assembly, home: Home, branches: Sequence[elsewhere.Branch]
) -> Iterator[Document]:
    for link in elsewhere.overflows(assembly.reading, home, branches):
        folder = relative(link.path.parent, home.chain[-1])
        loss = f"a session started in {folder}/ loses {link.lost:,} of its {link.size:,} bytes"
        there = f"-C {shlex.quote(folder)}"
        assembly.reading.note(
            Problem(
                link.path,
                f"{loss}; see `sevenfold status {there}`",
                kind=ProblemKind.CUT_ELSEWHERE,
                line=link.sent.count("\n") + 1,
                cause=loss,
                remedy=f"Move text out with `sevenfold review --queue trim {there}`.",
            )
        )
        yield from _unloaded(assembly, link.path, f"not loaded here; {loss}")


def _above_the_start(reading: Reading, home: Home) -> list[str]:
    """Other runtimes go on upward, so a person may well expect this file to load."""
    if home.is_rooted or home.root is None:
        return []
    above = (folder / AGENTS_NAME for folder in home.root.parents if folder != home.folder)
    if (path := next(filter(reading.exists, above), None)) is None:
        return []
    markers = " or ".join(home.settings.root_markers) or "marker"
    return [f"{relative(path, home.root)} is not loaded: no {markers} marks a project's root."]


def _each_file_once(documents: Sequence[Document]) -> tuple[Document, ...]:
    """A file that is linked twice is sent twice, but its blocks are no repeats of each other."""
    first: dict[Path, Document] = {}
    return tuple(
        replace(doc, curated=False)
        if doc.loaded and first.setdefault(real_path(doc.path), doc) is not doc
        else doc
        for doc in documents
    )
