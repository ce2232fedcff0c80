"""Writing old statements back into a text, each where it belongs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import dedent

from ...model.blocks import BULLET, Block, Kind, parse
from ...model.change import Edit
from ...model.forms import MARKDOWN, Form
from ...model.quick import dataclass
from ...model.text.lines import BOM, to_lf
from ...model.text.splice import join_blocks, replace_blocks
from ...model.text.statements import sentences
from .tracing import said_in


@dataclass(frozen=True)
class Wish:
    wanted: Collection[str]
    forms: Mapping[str, str]
    """What each old statement has become, wanted or not."""
    replaceable: Collection[str]
    """The wanted statements whose new form says nothing else, and can give way."""


@dataclass(frozen=True)
class _Item:
    """A bullet without its children, a table's row, or a whole block of another kind."""

    block: Block
    first: int
    lines: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def said(self) -> tuple[str, ...]:
        return said_in(dedent(self.text))

    def only(self, wanted: Sequence[str]) -> tuple[str, ...]:
        if len(wanted) == len(self.said):
            return self.lines
        marker = BULLET.match(self.lines[0])
        return ((marker[0] if marker else "") + _run_on(wanted),)


def with_statements(
    now: str, old: str, wish: Wish, *, is_same_file: bool = True, form: Form = MARKDOWN
) -> str:
    """`now` with the wanted statements of `old`. One that `old` lacks goes at the end."""
    old = to_lf(old).removeprefix(BOM)
    items = [item for block in parse(old) if block.is_note for item in _items(block)]
    text = _Text(now)
    pending = {said for said in wish.wanted if said not in text.homes}
    pending = _with_lost_leads(pending, old, text, wish)
    pieces: dict[_Item, tuple[str, ...]] = {}
    for item in items:
        own = [said for said in item.said if said in pending]
        pending.difference_update(own)
        if apart := [said for said in own if not text.take_in(said, item, wish)]:
            pieces[item] = item.only(apart)
    if is_same_file:
        for section in _renamed_sections(text, items, pieces, wish):
            own_pieces = {item: pieces.pop(item) for item in section if item in pieces}
            _beside_neighbours(text, section, own_pieces, wish)
        now = _as_lines(text.whole, old, pieces, form)
    else:
        rest = _beside_neighbours(text, items, pieces, wish)
        now = form.append(text.whole, rest) if rest else text.whole
    for said in (said for said in wish.wanted if said in pending):
        now = form.append(now, said)
    return now


def with_blocks(now: str, old: str, blocks: Sequence[Block], form: Form = MARKDOWN) -> str:
    pieces = {item: item.lines for block in blocks for item in _items(block)}
    return _as_lines(now, to_lf(old).removeprefix(BOM), pieces, form)


class _Text:
    """A text whose blocks are being amended."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.edits: dict[Block, str] = {}
        self.homes: dict[str, list[Block]] = defaultdict(list)
        self.titles: set[tuple[str, ...]] = {()}
        for block in parse(text):
            self.titles.add(block.headings[-1:])
            for said in said_in(block.text) if block.is_note else ():
                self.homes[said].append(block)

    @property
    def whole(self) -> str:
        return replace_blocks(self._text, self.edits)

    def home_of(self, said: str, near: Block) -> Block | None:
        """None if it stands in several places, and the heading does not tell which is meant."""
        homes = self.homes.get(said, [])
        if len(homes) > 1:
            homes = [home for home in homes if home.headings[-1:] == near.headings[-1:]]
        return homes[0] if len(homes) == 1 else None

    def take_in(self, said: str, item: _Item, wish: Wish) -> bool:
        """In the place of its new form, or beside a sentence that it stood with."""
        raw = next((found[0] for found in _spans(item.text, said)), said)
        if said in wish.replaceable and self._splice(said, wish.forms[said], item, raw):
            return True
        at = item.said.index(said)
        for is_after, siblings in ((True, item.said[:at][::-1]), (False, item.said[at + 1 :])):
            for sibling in siblings:
                form = sibling if self.homes.get(sibling) else wish.forms.get(sibling, "")
                if self._splice(said, form, item, said, is_after):
                    return True
        return False

    def _splice(
        self, said: str, form: str, item: _Item, new: str, is_after: bool | None = None
    ) -> bool:
        """Unless the block would then say anything but what it did, and this."""
        if (home := self.home_of(form, item.block)) is None:
            return False
        text = self.edits.get(home, home.text)
        expected = [*said_in(text), said]
        if is_after is None:
            expected.remove(form)
        for found in _spans(text, form):
            pair = (found[0], new) if is_after else (new, found[0])
            middle = new if is_after is None else _run_on(pair)
            candidate = text[: found.start()] + middle + text[found.end() :]
            if sorted(said_in(candidate)) == sorted(expected):
                self.edits[home] = candidate
                self.homes[said].append(home)
                if is_after is None:
                    self.homes[form].remove(home)
                return True
        return False


def _with_lost_leads(wanted: Collection[str], old: str, text: _Text, wish: Wish) -> set[str]:
    """Without "Never do these:", the bullet "Push to main" would say the opposite."""
    found = set(wanted)
    for sentence in reversed(sentences(old)):
        lead = sentence.lead
        is_gone = lead not in text.homes and lead not in wish.forms
        if sentence.text in found and lead.rstrip("*_ ").endswith((":", "：")) and is_gone:
            found.add(lead)
    return found


def _as_lines(now: str, old: str, pieces: Mapping[_Item, tuple[str, ...]], form: Form) -> str:
    """Each after the line that it used to follow, under its heading even if that has gone."""
    if not pieces:
        return now
    source, lines, parts, position = old.split("\n"), [], set[int | str](), 0
    for item, piece in pieces.items():
        lines += source[position : item.first]
        parts.update(range(len(lines), len(lines) + len(piece)))
        lines += piece
        position = item.first + len(item.lines)
    lines += source[position:]
    edit = Edit(Path(), "\n".join(lines).encode(), now.encode())
    gone = form.removals(edit)
    blocks = parse("\n".join(lines))
    headings = {block.line - 1: block.headings for block in blocks if block.kind is Kind.HEADING}
    missing = {part for removal in gone for part in removal.parts}
    # A section that still has some of its text was only renamed.
    standing = {b.headings for b in blocks if b.is_note and b.line - 1 not in missing}
    trails = {trail[: depth + 1] for trail in standing for depth in range(len(trail))}
    renamed = {line for line, trail in headings.items() if trail in trails}
    context = {part for each in gone if each.parts & parts for part in each.context} - renamed
    return (form.restored(edit, edit.after, parts | context, is_whole=False) or b"").decode()


def _renamed_sections(
    text: _Text, items: Sequence[_Item], wanted: Collection[_Item], wish: Wish
) -> Iterator[list[_Item]]:
    """Those whose heading has gone, while some of their text stands under another."""
    for headings, group in groupby(items, lambda item: item.block.headings):
        section = list(group)
        is_gone = headings[-1:] not in text.titles and any(item in wanted for item in section)
        if is_gone and _home_of(text, section, wish):
            yield section


def _home_of(text: _Text, items: Sequence[_Item], wish: Wish) -> Block | None:
    homes = (text.home_of(wish.forms.get(s, s), item.block) for item in items for s in item.said)
    return next(filter(None, homes), None)


def _beside_neighbours(
    text: _Text, items: Sequence[_Item], pieces: Mapping[_Item, tuple[str, ...]], wish: Wish
) -> str:
    """Each follows what is left of the text that it used to follow. Returns any with no place."""
    anchor: Block | None = None
    early: list[str] = []
    for block, group in groupby(items, lambda item: item.block):
        own = list(group)
        if home := _home_of(text, own, wish):
            if early:
                text.edits[home] = join_blocks([*early, text.edits.get(home, home.text)])
            anchor, early = home, []
        lines = [line for item in own if item in pieces for line in pieces[item]]
        if lines and block.kind is Kind.TABLE:
            lines = list(dict.fromkeys([*block.text.split("\n")[:2], *lines]))
        if lines and anchor:
            above = text.edits.get(anchor, anchor.text)
            text.edits[anchor] = join_blocks([above, dedent("\n".join(lines))])
        elif lines:
            early.append(dedent("\n".join(lines)))
    return join_blocks(early)


def _items(block: Block) -> Iterator[_Item]:
    lines = block.text.split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if not number
        or block.kind is Kind.TABLE
        or (block.kind is Kind.BULLET and BULLET.match(line))
    ]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield _Item(block, block.line - 1 + start, tuple(lines[start:stop]))


def _spans(text: str, said: str) -> Iterator[re.Match[str]]:
    """Wherever it stands, however it is wrapped."""
    return re.finditer(r"[\s>]+".join(map(re.escape, said.split())) or "(?!)", text)


def _run_on(sentences: Sequence[str]) -> str:
    return "".join(each + " " * (each[-1] not in "。！？；") for each in sentences).rstrip()
