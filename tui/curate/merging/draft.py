"""The draft of a merged entry: every statement of its members, once and word for word."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from ...language.words.terms import words
from ...model.blocks import BULLET, Kind, parse
from ...model.quick import dataclass
from ...model.snapshot import Entry, NewEntry
from ...model.text.splice import join_blocks
from ...model.text.statements import sentences, statements
from .conflicts import Conflict, Side, contradictions
from .naming import summary_of, title_of
from .repeats import Member, Said, leave_out_repeats, said_by

_SECTION_DEPTH = 2
_NOTHING_ELSE = "(It said nothing that is not said elsewhere in this entry.)"
Marks = Mapping[Said, Sequence[tuple[Conflict, Side]]]


@dataclass(frozen=True)
class Merger:
    entry: NewEntry
    repeats: tuple[tuple[str, str], ...]
    """Each statement that is left out, and the one that makes it."""
    conflicts: tuple[Conflict, ...]

    def edited(self, entry: NewEntry) -> "Merger":
        """Deleting one side of a conflict settles it, and so does deleting its marks."""
        said = {sentence.text for sentence in sentences(entry.content)}
        content, standing = entry.content, []
        for conflict in self.conflicts:
            if conflict.first.text not in said or conflict.second.text not in said:
                mark = rf"\n+[ \t]*(?:[-*+>] )?{re.escape(conflict.tag)}.*"
                content = re.sub(mark, "", "\n" + content).lstrip("\n")
            elif conflict.tag in content:
                standing.append(conflict)
        return replace(self, entry=replace(entry, content=content), conflicts=tuple(standing))


@lru_cache(maxsize=64)  # The queue is worked out again whenever any memory file changes.
def merger_of(entries: tuple[Entry, ...]) -> Merger:
    """In odd Markdown, taking a line out can run two others together. Then the repeats stay."""
    members = list(map(_member, entries))
    merger = _drafted(entries, members, keeps_repeats=False)
    if merger.repeats:
        fuller, kept = dict(merger.repeats), set(statements(merger.entry.content))
        old = {said for member in members for said in statements(member.text)}
        if any(fuller.get(said) not in kept for said in old - kept):
            return _drafted(entries, members, keeps_repeats=True)
    return merger


def _drafted(entries: Sequence[Entry], members: Sequence[Member], *, keeps_repeats: bool) -> Merger:
    """First what all of them say, then each entry under its title."""
    subject = set.intersection(*(set(words(entry.title)) for entry in entries))
    said = [said_by(number, member, subject) for number, member in enumerate(members)]
    everything = [each for own in said for each in own]
    if not keeps_repeats:
        leave_out_repeats(everything)
    conflicts: list[Conflict] = []
    marks: dict[Said, list[tuple[Conflict, Side]]] = defaultdict(list)
    for pair in contradictions(everything):
        sides = [Side(each.sentence.text, entries[each.member].title) for each in pair]
        conflicts.append(Conflict(len(conflicts) + 1, *sides))
        for each, side in zip(pair, sides, strict=True):
            marks[each].append((conflicts[-1], side))
    common = [each for each in _said_by_all(everything, len(entries)) if each not in marks]
    parts = [f"- {each.sentence.text}" for each in common]
    for entry, member, own in zip(entries, members, said, strict=True):
        parts.append(f"{'#' * _SECTION_DEPTH} {member.heading}")
        if entry.labels not in ("", entries[0].labels):
            parts.append(f"({entry.labels})")
        gone = {each for each in own if each.made_by}.union(common)
        parts.append(_rest(member.text, own, gone, marks) or _NOTHING_ELSE)
    title = title_of(entries)
    summary = summary_of(entries, title, {each.sentence.text for each in marks})
    repeats = ((s.sentence.text, s.keeper.sentence.text) for s in everything if s.made_by)
    return Merger(NewEntry(title, summary, join_blocks(parts)), tuple(repeats), tuple(conflicts))


def _member(entry: Entry) -> Member:
    """A heading that titles all of an entry becomes that of its section."""
    heading, content = " ".join(entry.title.split()), entry.content
    blocks = parse(content)
    headings = [block for block in blocks if block.kind is Kind.HEADING]
    if headings and all(block.depth > headings[0].depth for block in headings[1:]):
        top = headings[0]
        own = top.headings[-1]
        if own == entry.title or (top is blocks[0] and top.depth == 1):
            heading = own if set(words(heading)) <= set(words(own)) else f"{heading}: {own}"
            content = content[: top.start] + content[top.end :]
    gist = "".join(f"{text}\n\n" for text in dict.fromkeys((entry.summary, entry.hook)) if text)
    return Member(heading, gist + content.strip("\n"), gist.count("\n"))


def _said_by_all(everything: Sequence[Said], members: int) -> list[Said]:
    """Under one member's title, these would seem to hold for that one alone."""
    sayers: dict[Said, set[int]] = defaultdict(set)
    for said in everything:
        if said.form == said.keeper.form:
            sayers[said.keeper].add(said.member)
    return [
        said
        for said in everything
        if len(sayers.get(said, ())) == members and not said.setting and not said.is_needed
        if said.sentence.kind in (Kind.BULLET, Kind.PARAGRAPH)
    ]


def _rest(text: str, said: Sequence[Said], gone: set[Said], marks: Marks) -> str:
    """A member's text without what is `gone`, with its headings below its section's."""
    lines: list[str | None] = list(text.split("\n"))
    blocks = parse(text)
    table_ends = {
        number: block.last_line
        for block in blocks
        if block.kind is Kind.TABLE
        for number in range(block.line, block.last_line + 1)
    }
    notes: dict[int, str] = defaultdict(str)
    for item in (list(run) for _, run in groupby(said, lambda each: each.item)):
        first, last = item[0].sentence.line, item[-1].sentence.last_line
        old = "\n".join(line or "" for line in lines[first - 1 : last])
        if gone.issuperset(item):
            last += item[0].sentence.is_header
            lines[first - 1 : last] = [None] * (last - first + 1)
        elif not gone.isdisjoint(item):
            lines[first - 1 : last] = [_without(old, item, gone), *[None] * (last - first)]
        for conflict, side in (mark for each in item for mark in marks.get(each, ())):
            is_row = first in table_ends
            mark = conflict.mark(side, among_others=len(item) > 1 or is_row)
            bullet = BULLET.match(old)
            margin = re.sub(r"\S", " ", bullet[0]) if bullet else ""
            notes[table_ends.get(first, last)] += f"\n{margin}- {mark}" if bullet else f"\n\n{mark}"
    _lower_headings(text, lines, said, gone)
    kept: list[str] = []
    follows_gap = False
    for number, line in enumerate(lines, 1):
        is_spare = follows_gap and not (line or "").strip() and not (kept and kept[-1].strip())
        follows_gap = line is None or is_spare
        if line is not None and not is_spare:
            kept.append(line)
        if number in notes:
            runs_on = any((below or "").strip() for below in lines[number : number + 1])
            kept[-1] += notes[number] + "\n" * (runs_on and notes[number].startswith("\n\n"))
    return "\n".join(kept).strip("\n")


def _lower_headings(
    text: str, lines: list[str | None], said: Sequence[Said], gone: set[Said]
) -> None:
    """One that has lost all that it headed goes too."""
    headings = [block for block in parse(text) if block.kind is Kind.HEADING]
    shift = _SECTION_DEPTH + 1 - min((block.depth for block in headings), default=0)
    had, has = (
        {s.sentence.headings[: n + 1] for s in some for n in range(len(s.sentence.headings))}
        for some in (said, [each for each in said if each not in gone])
    )
    for block in headings:
        if block.headings in had and block.headings not in has:
            lines[block.line - 1 : block.last_line] = [None] * (block.last_line - block.line + 1)
        elif block.line == block.last_line:  # An underlined one may be prose above a rule.
            lines[block.line - 1] = f"{'#' * min(block.depth + shift, 6)} {block.headings[-1]}"


def _without(text: str, item: Sequence[Said], gone: set[Said]) -> str:
    """A bullet or a paragraph without some of its sentences. The rest keep their wrapping."""
    bullet = BULLET.match(text)
    filled = [found.start() for found in re.finditer(r"\S", text)]
    place = len(bullet[0].strip()) if bullet else 0
    pieces = [text[: filled[place]]]
    for said in item:
        start, place = filled[place], place + len("".join(said.sentence.text.split()))
        if said not in gone:
            pieces.append(text[start : filled[place] if place < len(filled) else None])
    return "".join(pieces).rstrip()
