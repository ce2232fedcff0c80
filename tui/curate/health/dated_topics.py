"""P2 in the codex: a file that is named by a date, and a topic that is divided by dates."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ...language.headings import FINISHED, LOG
from ...model.blocks import Block, Kind, parse
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.snapshot import Entry, Role
from ...model.text.splice import replace_blocks
from ...model.visible import counted, excerpt
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from .calendar_cues import is_only_a_date, looks_ahead
from .finding import Axiom, Cure, Finding
from .phrases import PHRASES
from .regrouping import home_of, stamped
from .scene import Scene

_ENOUGH_HEADINGS = 2
_BY_NATURE = lazy(
    r"timeline|incident|release|meeting|itinerar|riunion|verbal[ei]|时间线|会议|日志|行程",
    re.IGNORECASE,
)


def findings(scene: Scene) -> Iterator[Finding]:
    if dated := [entry for entry in scene.topics if is_only_a_date(entry.path.stem)]:
        names = ", ".join(entry.path.name for entry in dated[:3]) + ", …" * (len(dated) > 3)
        yield Finding(
            Axiom.ASSONANCE,
            "dated files",
            f"Named by date: {names}",
            f"{counted(len(dated), 'topic file')} ({names}) {'is' if len(dated) == 1 else 'are'} "
            "named by a date, which says nothing of when to read it.",
            dated[0].path,
            1,
            [entry.block for entry in dated],
            Cure(
                "Regroups the text word for word, with its dates: what is on another topic's "
                "subject goes there, and the rest to the session log. The index follows.",
                partial(_dissolve, scene, dated),
            ),
        )
    for entry in paced(scene.topics):
        if entry not in dated and (days := _days(scene, entry)):
            yield Finding(
                Axiom.ASSONANCE,
                "dated sections",
                f"Sections by date in {entry.path.name}",
                f"{counted(len(days), 'section')} of this topic, from "
                f"“{excerpt(days[0].headings[-1], 40)}” on, are named by a date alone.",
                entry.path,
                days[0].line,
                [entry.block],
                Cure(
                    "Takes out those headings. Each note stays, and takes its date along.",
                    partial(_flatten, scene, entry),
                ),
            )


def _days(scene: Scene, entry: Entry) -> list[Block]:
    """A changelog, a schedule or a timeline goes by date by its nature."""
    headings = [block for block in scene.files.blocks(entry.path) if block.depth]
    days = [block for block in headings if is_only_a_date(block.headings[-1])]
    if len(days) < _ENOUGH_HEADINGS:
        return []
    about = " ".join([entry.path.stem.replace("_", " "), entry.title, *days[0].headings[:-1]])
    is_natural = _BY_NATURE.search(about) or looks_ahead(about, scene.state.today)
    return [] if is_natural or LOG.search(about) or FINISHED.search(about) else days


def _flatten(scene: Scene, entry: Entry, memory: Memory, draft: Draft) -> None:
    edits: dict[Block, str] = {}
    above: Block | None = None
    last: Block | None = None
    for block in draft.blocks(entry.path):
        day = next(filter(is_only_a_date, block.headings), "")
        if block.depth and day == block.headings[-1]:
            # Its notes must not come to stand under the section before it.
            is_covered = above is None or above.depth < block.depth or above in edits
            title = f"{'#' * block.depth} {PHRASES[scene.outline.language].notes}"
            edits[block] = "" if is_covered else title
        elif day and block.is_note:
            edits[block] = stamped(scene, draft, block.text, day)
            if last and _would_join(last, block):
                edits[block] = f"\n{edits[block]}"
        above = block if block.depth else above
        last = last if edits.get(block) == "" else block
    draft.replace(edits)


def _would_join(above: Block, below: Block) -> bool:
    """Whether nothing but one heading keeps two notes from being read as one."""
    is_tight = below.line - above.last_line == 2 and above.headings != below.headings
    return is_tight and above.is_note and below.kind is not Kind.BULLET


def _dissolve(scene: Scene, entries: Sequence[Entry], memory: Memory, draft: Draft) -> None:
    shelf = memory.shelf(Role.SESSION_LOG, scene.pad.path)
    for entry in entries:
        day, blocks = entry.path.stem, parse(moves.entry_now(draft, entry.block).content)
        is_a_list = all(block.kind is Kind.BULLET for block in blocks if block.is_note)
        homes = {block: home for block in blocks if is_a_list and (home := home_of(scene, block))}
        lines = [
            memory.extend_entry(draft, home, stamped(scene, draft, block.text, day), scene.pad.path)
            for block, home in homes.items()
        ]
        lowered = {b: f"{'#' * min(b.depth + 2, 6)} {b.headings[-1]}" for b in blocks if b.depth}
        lowered |= {block: "" for block in lowered if block.headings[-1] == day}
        rest = replace_blocks(entry.content, lowered | dict.fromkeys(homes, "")).strip("\n")
        title = "" if is_only_a_date(entry.title) or entry.title in rest else entry.title
        parts = dict.fromkeys((title, entry.hook, entry.summary, entry.labels, rest))
        text = "\n\n".join(filter(None, parts))
        text += draft.link_note(text, entry.path, shelf.path.parent)
        lines.append(moves.put_on_shelf(draft, shelf, Role.SESSION_LOG, day, text))
        for line in dict.fromkeys(lines):
            if line and line not in draft.text(shelf.index):
                moves.add_to_index(draft, shelf.index, line)
        memory.remove_entry(draft, entry, shelf.path)
