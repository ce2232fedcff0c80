"""Two versions of a file of entries: what went, how it comes back, and how they are merged.

Line by line, one `§` can't be told from another, so entries would be run together.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from ...model.change import Edit
from ...model.forms import Form
from ...model.text import removals as by_line
from ...model.text import restore
from ...model.text.encodings import is_utf8_text, readable
from ...model.text.lines import to_lf
from ...model.text.placeholders import is_placeholder
from ...model.text.removals import Part, Removal
from ...model.text.splice import in_style_of
from ...model.text.three_way import Merged, merge_lines, merge_sequences
from .entries_text import Piece, entries_of, joined, opens_with_page, pieces

#: An entry that has this share of another's text, in whole lines, is a version of it.
_SHARE = 0.2


def merged(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    sides = base, ours, theirs
    if theirs in (base, ours) or ours == base or not all(map(is_utf8_text, sides)):
        return merge_lines(*sides)
    like = theirs.decode()
    # Hermes saves every file with LF, which changes no entry.
    lists = [entries_of(to_lf(side.decode())) for side in sides]
    entries, clean = merge_sequences(*lists)
    if not clean and opens_with_page(lists[0]) and all(_is_akin(lists[0], own) for own in lists):
        page = merge_lines(*(own[0].encode() for own in lists))
        rest, clean = merge_sequences(*(own[1:] for own in lists))
        entries, clean = [*entries_of(page.data.decode()), *rest], clean and page.clean
    return Merged(_saved(entries, like), clean)


def removals(edit: Edit, form: Form) -> list[Removal]:
    """One for each block that lost a line. A delimiter is never among them."""
    text = readable(edit.before or b"")
    old = [piece for piece in pieces(text) if piece.entry]
    now = entries_of(to_lf(readable(edit.after or b"")))
    heirs, blocks = _heirs(old, now), form.parse(text)
    holder = {line: block for block in blocks for line in range(block.line - 1, block.last_line)}
    found: dict[object, Removal] = {}
    for piece in old:
        heir = now[heirs[piece]] if piece in heirs else ""
        if heir == to_lf(piece.entry):
            continue
        own = Edit(edit.path, piece.raw.encode(errors="replace"), heir.encode(errors="replace"))
        for gone in by_line.removals(own):
            parts, context = (_shifted(x, piece.first) for x in (gone.parts, gone.context))
            gone = replace(gone, parts=parts, context=context, line=gone.line + piece.first)
            block = holder.get(gone.line - 1)
            if earlier := found.get(block):
                parts, context = earlier.parts | parts, earlier.context | context
                gone = Removal(
                    edit.path, f"{earlier.text}\n{gone.text}", parts, context, earlier.line
                )
            found[block] = gone
    return list(found.values())


def restored(
    edit: Edit, current: bytes | None, parts: Collection[Part], *, is_whole: bool
) -> bytes | None:
    """An entry comes back after the one that it followed, and a line of one inside its entry."""
    is_bare = is_whole and not (current or b"").strip()
    if is_bare or not all(is_utf8_text(side or b"") for side in (edit.before, current)):
        return restore.restored(edit, current, parts, is_whole=is_whole)
    before, like = (edit.before or b"").decode(), (current or b"").decode()
    old, present = [p for p in pieces(before) if p.entry], entries_of(to_lf(like))
    now = present[:]
    if is_whole:
        added = set(entries_of(to_lf(readable(edit.after or b"")))) - set(entries_of(to_lf(before)))
        now = [x for x in now if x not in added or "\n" in x or not is_placeholder(x.encode())]
    heirs, place = _heirs(old, now), -1
    following: dict[int, list[str]] = defaultdict(list)
    for piece in old:
        place = heirs.get(piece, place)
        heir = now[place] if piece in heirs else ""
        wanted = {line - piece.first for line in piece.lines if line in parts}
        if not wanted or heir == to_lf(piece.entry):
            continue
        raw = to_lf(piece.raw).encode()
        if not heir and all(n in wanted for n, line in enumerate(raw.split(b"\n")) if line.strip()):
            following[place].append(to_lf(piece.entry))
            continue
        own = Edit(edit.path, raw, _heir_in(edit.after, piece))
        text = (restore.restored(own, heir.encode(), wanted, is_whole=is_whole) or b"").decode()
        if heir:
            now[place] = text.strip()
        else:
            following[place] += entries_of(text)
    entries = [*following[-1], *(x for n, entry in enumerate(now) for x in (entry, *following[n]))]
    if entries == entries_of(to_lf(before)) and is_whole and current == edit.after:
        return edit.before
    return current if entries == present else _saved(entries, like or before)


def _heirs(old: Sequence[Piece], now: Sequence[str]) -> dict[Piece, int]:
    """Where each entry is now: as it was, or else as the new one that has most of its lines."""
    free: dict[str, list[int]] = defaultdict(list)
    for number, entry in reversed(list(enumerate(now))):
        free[entry].append(number)
    found = {piece: same.pop() for piece in old if (same := free[to_lf(piece.entry)])}
    holders: dict[str, list[int]] = defaultdict(list)
    taken = set(found.values())
    for number in sorted(set(range(len(now))) - taken):
        for line in _lines(now[number]):
            holders[line].append(number)
    for piece in (piece for piece in old if piece not in found):
        shared: dict[int, int] = defaultdict(int)
        for line in _lines(piece.entry):
            for number in set(holders[line]) - taken:
                shared[number] += len(line)
        best = max(sorted(shared), key=shared.__getitem__, default=None)
        if best is not None and shared[best] >= _SHARE * min(len(piece.entry), len(now[best])):
            found[piece] = best
            taken.add(best)
    return found


def _is_akin(base: Sequence[str], side: Sequence[str]) -> bool:
    """Whether both open with a version of the same entry."""
    return bool(_heirs([Piece(base[0], 0, 0)], side[:1]))


def _heir_in(data: bytes | None, piece: Piece) -> bytes:
    entries = entries_of(to_lf(readable(data or b"")))
    return b"".join(entries[n].encode() for n in _heirs([piece], entries).values())


def _lines(entry: str) -> set[str]:
    return {line.strip() for line in to_lf(entry).split("\n") if line.strip()}


def _shifted(lines: Collection[Part], by: int) -> frozenset[Part]:
    return frozenset(line + by for line in lines if isinstance(line, int))


def _saved(entries: Sequence[str], like: str) -> bytes:
    """An entry that `like` has keeps its bytes."""
    own = {to_lf(entry): entry for entry in entries_of(like)}
    return joined((own.get(x) or in_style_of(like, x) for x in entries), like).encode()
