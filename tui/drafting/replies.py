"""Reading a model's reply, which is untrusted text in whatever shape the model felt like."""

import json
import re
from collections.abc import Sequence

from ..model.blocks import BULLET, Kind, parse
from ..model.errors import RefusedError
from ..model.lines import to_lf
from ..model.snapshot import NewEntry
from ..model.visible import excerpt
from .prompts import ECHOES

ASK_AGAIN = "Ask again, or try another model."
LONGEST = 100_000
_THOUGHT = "think|thinking|thought|reasoning"
_THOUGHT_END = re.compile(rf"</(?:{_THOUGHT})>", re.IGNORECASE)
_FRAME = re.compile(r"(?m)^(?:(?:BEGIN|END) DATA(?: [0-9a-f]{1,16})?|</?[\w-]{1,30}>) *(?:\n|\Z)")
_FENCED = re.compile(r"(`{3,}|~{3,})(?:markdown|md|te?xt|plaintext|json)?[ \t]*\n(.*)\n\1", re.S)
_PREAMBLE = re.compile(
    r"(?i)(?:(?:sure|certainly|of course|ok(?:ay)?)[,.!] *)?"
    r"(?:here(?:['’]s| is| are)|ecco|以下是|(?:the )?(?:condensed|shorter|merged))"
    r".{0,120}[:：]\** *\n"
)
_REFUSAL = re.compile(
    r"(?i)(?:(?:I['’]m|I am) (?:\w+ )?(?:sorry|afraid|unable|not able)|sorry\b|I apologi[sz]e"
    r"|(?:unfortunately, )?I (?:can['’]?t|cannot|can not|won['’]t|will not|must decline)|as an AI\b"
    r"|mi dispiace|non posso|(?:很|非常)?抱歉|对不起|我(?:无法|不能))"
)
_SEPARATOR = r"(?: *(?:[,+&/、，]|and|, and) *| +)"
_GROUP = re.compile(
    r"(?i)(?:group(?: \w{1,3})?\** ?[:：]\**|group\b)? *[\[(]?(?:entries )?"
    rf"(\d{{1,6}}(?:{_SEPARATOR}\d{{1,6}})*)[\])]?(?:[.,]?$| *[(:—–-] *\D)"
)
_LARGEST_GROUP = 8


def cleaned(reply: str, source: str) -> str:
    """Without reasoning, a preamble or a fence around it, unless `source` has the like."""
    text = _THOUGHT_END.split(to_lf(reply))[-1].strip()
    if re.match(rf"(?i)<(?:{_THOUGHT})>", text):
        raise RefusedError("The reply was cut off while the model was still reasoning.")
    if len(text) > LONGEST:
        raise _malformed(f"it has {len(text):,} characters, and the limit is {LONGEST:,}")
    text = _FRAME.sub(lambda line: line[0] * (line[0].strip() in source), text).strip()
    if any(echo in text and echo not in source for echo in ECHOES):
        raise _malformed("it repeats the prompt")
    if (preamble := _PREAMBLE.match(text)) and preamble[0].strip() not in source:
        text = text[preamble.end() :].strip()
    # A remark after the fence goes too, unless the memory has fences that it could belong to.
    fenced = _FENCED.fullmatch(text) if re.search("```|~~~", source) else _FENCED.match(text)
    if fenced and not _is_own_fence(fenced, source):
        text = fenced[2].strip()
    if not text:
        raise RefusedError("The reply is empty.", ASK_AGAIN)
    if (refusal := _REFUSAL.match(text)) and refusal[0].lower() not in source.lower():
        raise RefusedError(f"The model refused: “{excerpt(text, 120)}”")
    return text


def notes(text: str) -> str:
    """The headings stay as the file has them."""
    blocks, lines = parse(text), text.split("\n")
    for block in reversed(blocks):
        if block.kind in (Kind.HEADING, Kind.DIVIDER, Kind.FRONT_MATTER):
            del lines[block.line - 1 : block.last_line]
    if text.startswith('{"') or not any(block.is_note for block in blocks):
        raise _malformed("it has no notes", text)
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def entry(text: str) -> NewEntry:
    """A title or a summary that the reply lacks is ""."""
    if (given := _json(text)) is not None or text.startswith('{"'):
        names = ("title", "summary", "content")
        found = [given.get(name, "") if isinstance(given, dict) else None for name in names]
        if not all(isinstance(value, str) for value in found):
            raise _malformed("it is no entry", text)
        title, summary, content = map(str, found)
    else:
        title, text = _field("title", text)
        summary, text = _field("summary", text)
        content = re.sub(r"(?i)\A[#* ]*content\** ?(?:[:：]\**|\n)", "", text)
    if not any(block.is_note for block in parse(content)):
        raise _malformed("the entry has no content", text)
    title = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", title)
    return NewEntry(" ".join(title.split()), " ".join(summary.split()), content.strip())


def groups(text: str, count: int) -> tuple[list[list[int]], int]:
    """The usable groups, as indexes from 0, and how many others there were."""
    given = _json(text)
    given = given.get("groups") if isinstance(given, dict) else given
    if isinstance(given, list):
        named = [each if isinstance(each, list) else [] for each in given]
    else:
        lines = (BULLET.sub("", x, 1) if BULLET.match(x) else x for x in text.split("\n"))
        found = filter(None, (_GROUP.match(line.strip("* ")[:400]) for line in lines))
        named = [[int(number) for number in re.findall(r"\d+", each[1])] for each in found]
        if not named and not re.match(r"(?i)\W*(?:groups?\W+)?(?:none|no groups?)\b", text):
            raise _malformed("it names no group", text)
    usable: list[list[int]] = []
    free = set(range(1, count + 1))
    for group in named:
        is_known = all(type(number) is int and number in free for number in group)
        if is_known and 2 <= len(set(group)) <= _LARGEST_GROUP:
            free -= set(group)
            usable.append(sorted({number - 1 for number in group}))
    if named and not usable:
        raise _malformed(f"no group has 2 to {_LARGEST_GROUP} of the entries that were sent", text)
    return usable, len(named) - len(usable)


def verdict(text: str, possible: Sequence[str]) -> tuple[str, str]:
    """The verdict and the reason."""
    if isinstance(given := _json(text), dict):
        said, reason = str(given.get("verdict", "")), str(given.get("reason") or "")
    else:
        said, rest = _field("verdict", text)
        if not said:
            said, _, rest = text.partition("\n")
        reason = _field("reason", rest)[0] or rest
    word = re.split(r"[.:：(,;—–]| - ", said.strip("-*`\"' ").lower())[0]
    name = re.sub(r"[\s-]+", "_", word.strip("*`\"' "))
    if name not in possible:
        raise _malformed(f"it gives none of the verdicts {', '.join(possible)}", text)
    return name, excerpt(reason, 300)


def _field(name: str, text: str) -> tuple[str, str]:
    """The value on the first line, if that line has this name, and the rest."""
    found = re.match(rf"(?i)[#* ]*{name}\** ?[:：]\**(.*)", text.lstrip())
    return (found[1].strip("* "), text.lstrip()[found.end() :].strip()) if found else ("", text)


def _is_own_fence(fenced: re.Match[str], source: str) -> bool:
    """Whether it is a code block of the memory's, and no wrapping."""
    opening = fenced[0].partition("\n")[0].strip()
    return not opening.endswith(("markdown", "md")) and opening in source.split("\n")


def _json(text: str) -> object:
    try:
        return json.loads(text) if text.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _malformed(why: str, text: str = "") -> RefusedError:
    start = f" It begins: “{excerpt(text, 80)}”" * bool(text.strip())
    return RefusedError(f"The reply is malformed: {why}.{start}", ASK_AGAIN)
