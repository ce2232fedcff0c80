"""Adding to and removing from a JSON text, while every other character stays as it was."""

import json
from collections.abc import Mapping, Sequence

from ..model.patterns import lazy
from ..model.quick import dataclass
from ..model.text.lines import usual_end

#: The way from the root to a value.
Keys = Sequence[str | int]

_DECODER = json.JSONDecoder()
_FILLER = lazy(r"[\ufeff \t\r\n,:]*+")
_SPACE = " \t\r\n"
_INDENT = lazy(r"[\r\n]([ \t]*+)\"")


@dataclass(frozen=True)
class Member:
    key: str | int
    start: int
    """Where its key starts, if it has one."""
    value: int
    end: int


def members(text: str, keys: Keys) -> list[Member]:
    """What an object or a list holds. Like all here, it expects valid JSON."""
    return _inside(text, _find(text, keys))


def appended(text: str, keys: Sequence[str], item: object) -> str:
    """With `item` at the end of the list at `keys`. What is missing on the way there is made."""
    depth = _depth_reached(text, keys)
    holder = _find(text, keys[:depth])
    if depth == len(keys):
        return _with_member(text, holder, "", item)
    value: object = [item]
    for key in reversed(keys[depth + 1 :]):
        value = {key: value}
    return _with_member(text, holder, keys[depth], value)


def hollow_on(text: str, keys: Sequence[str]) -> dict[str, str]:
    """The empty object or list that `appended` would fill, if any, and the blanks in it."""
    reached = keys[: _depth_reached(text, keys)]
    holder = _find(text, reached)
    inside = text[holder.value + 1 : holder.end - 1]
    return {} if inside.strip(_SPACE) else {_name(reached): inside}


def removed(text: str, keys: Keys, hollows: Mapping[str, str]) -> str:
    """Without a value and whatever held nothing else, apart from the root and `hollows`."""
    holder, gone = _find(text, keys[:-1]), _find(text, keys)
    siblings = _inside(text, holder)
    place = siblings.index(gone)
    if place:
        return text[: siblings[place - 1].end] + text[gone.end :]
    if siblings[1:]:
        return text[: gone.start] + text[siblings[1].start :]
    if keys[:-1] and _name(keys[:-1]) not in hollows:
        return removed(text, keys[:-1], hollows)
    blanks = "".join(char for char in hollows.get(_name(keys[:-1]), "") if char in _SPACE)
    return text[: holder.value + 1] + blanks + text[holder.end - 1 :]


def replaced(text: str, keys: Keys, value: str) -> str:
    old = _find(text, keys)
    return text[: old.value] + json.dumps(value) + text[old.end :]


def _name(keys: Keys) -> str:
    return "/" + "/".join(map(str, keys))


def _past_filler(text: str, at: int) -> int:
    found = _FILLER.match(text, at)
    return found.end() if found else at


def _find(text: str, keys: Keys) -> Member:
    start = _past_filler(text, 0)
    found = Member("", start, start, len(text.rstrip(_SPACE)))
    for key in keys:
        # Of two members with one key, every reader takes the last.
        found = {member.key: member for member in _inside(text, found)}[key]
    return found


def _inside(text: str, holder: Member) -> list[Member]:
    found: list[Member] = []
    at = holder.value + 1
    while (start := _past_filler(text, at)) < holder.end - 1:
        key, value = len(found), start
        if text[holder.value] == "{":
            key, at = _DECODER.raw_decode(text, start)
            value = _past_filler(text, at)
        at = _DECODER.raw_decode(text, value)[1]
        found.append(Member(key, start, value, at))
    return found


def _depth_reached(text: str, keys: Sequence[str]) -> int:
    for depth, key in enumerate(keys):
        if all(member.key != key for member in members(text, keys[:depth])):
            return depth
    return len(keys)


def _with_member(text: str, holder: Member, key: str, value: object) -> str:
    newline, siblings = usual_end(text), _inside(text, holder)
    unit = found[1] if (found := _INDENT.search(text)) else "  "
    if siblings:
        before = text[: siblings[-1].start]
        gap = before[len(before.rstrip(_SPACE)) :]
        is_inline = not {"\r", "\n"} & set(gap)
    else:
        is_inline = not found and bool(members(text, ()))
        gap = ""
    if is_inline:
        space = " " * ('": ' in text)
        written = json.dumps(value, separators=(f",{space}", f":{space}"))
        written = (f"{json.dumps(key)}:{space}" if key else "") + written
        opening, closing = (f",{space}" if siblings else ""), ""
    else:
        indent = _indent_at(text, siblings[-1].start if siblings else holder.value)
        closing = "" if siblings else newline + indent
        indent += "" if siblings else unit
        written = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=unit)
        written = written.replace("\n", newline + indent)
        opening = "," * bool(siblings) + newline + indent
    start, end = (siblings[-1].end,) * 2 if siblings else (holder.value + 1, holder.end - 1)
    return text[:start] + opening + written + closing + text[end:]


def _indent_at(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
