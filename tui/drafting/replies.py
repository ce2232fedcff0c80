"""Reading a model's answer, which is untrusted text in whatever shape the model felt like."""

import contextlib
import json
import re
from collections.abc import Sequence

from ..model.blocks import BULLET, Kind, parse
from ..model.snapshot import NewEntry
from ..model.text.splice import as_bullet
from ..model.visible import excerpt
from .wrapping import malformed

#: Told to write in the language of the memory, a model translates the labels too.
_LABELS = {
    "title": "title|标题|titolo",
    "summary": "summary|摘要|概要|总结|sommario|riassunto",
    "verdict": "verdict|判定|结论|裁定|verdetto",
    "reason": "reason|理由|原因|motivo",
}
_CONTENT_LABEL = re.compile(r"(?i)\A[#* ]*(?:content|facts|内容|contenuto)\** ?(?:[:：]\**|\n)")
_TEXT_KEYS = ("content", "text", "condensed", "notes", "facts", "body", "draft")
_JSON_START = re.compile(r'\{\s*"|\[\s*[\[{]')
_SEPARATOR = r"(?: *(?:[,+&/、，和]|and|, and) *| +)"
_GROUP = re.compile(
    r"(?i)(?:(?:group|gruppo|第? ?\w? ?组) ?\w{0,3}\** ?[:：]\**|group\b)? *\[?(?:entries )?"
    rf"(\d{{1,6}}(?:{_SEPARATOR}\d{{1,6}})*)\]?(?:[.,。]?$| *[:—–-] *\D)"
)
_ASIDE = re.compile(r" ?[(（][^()（）]*[^\d\s,()（）][^()（）]*[)）]|[()#]")
_NO_GROUP = re.compile(
    r"(?im)^[-*` ]*(?:groups?[:：* ]+)?(?:none|无|nessuno)\b|\bno (?:merge )?groups?\b"
    r"|(?:n['’]t|not) (?:find|see) any|没有.{0,12}(?:组|合并)"
)
_LARGEST_GROUP = 8


def notes(text: str, source: str) -> str:
    """The headings stay as the file has them."""
    is_in_prose = "{" not in source and isinstance(_json(text), dict)
    if is_in_prose or (text.startswith("{") and not source.startswith("{")):
        text = _text_in(_json(text), text)
    blocks, lines = parse(text), text.split("\n")
    for block in reversed(blocks):
        if block.kind in (Kind.HEADING, Kind.DIVIDER, Kind.FRONT_MATTER):
            del lines[block.line - 1 : block.last_line]
    if not any(block.is_note for block in blocks):
        raise malformed("it has no notes", text)
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def entry(text: str) -> NewEntry:
    """A title or a summary that the reply lacks is ""."""
    given = _json(text)
    if text.startswith("{") or (isinstance(given, dict) and _is_entry(given, text)):
        content = _text_in(given, text)
        assert isinstance(given, dict)
        title, summary = (str(given.get(name) or "") for name in ("title", "summary"))
    else:
        title, summary, content = _labelled_entry(text)
    if not any(block.is_note for block in parse(content)):
        raise malformed("the entry has no content", text)
    title = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", title)
    return NewEntry(" ".join(title.split()), " ".join(summary.split()), content.strip())


def groups(text: str, count: int) -> tuple[list[list[int]], int]:
    """The usable groups, as indexes from 0, and how many others there were."""
    given = [] if text == "[]" else _json(text)
    given = given.get("groups") if isinstance(given, dict) else given
    if isinstance(given, list):
        named = list(map(_members, given))
    else:
        lines = (BULLET.sub("", x, 1) if BULLET.match(x) else x for x in text.split("\n"))
        found = (_GROUP.match(_ASIDE.sub("", line[:400]).strip("*` ")) for line in lines)
        named = [[int(n) for n in re.findall(r"\d+", each[1])] for each in found if each]
        if not named and not _NO_GROUP.search(text):
            raise malformed("it names no group", text)
    usable: list[list[int]] = []
    free = set(range(1, count + 1))
    for group in named:
        is_known = all(type(number) is int and number in free for number in group)
        if is_known and 2 <= len(set(group)) <= _LARGEST_GROUP:
            free -= set(group)
            usable.append(sorted({number - 1 for number in group}))
    if named and not usable:
        raise malformed(f"no group has 2 to {_LARGEST_GROUP} of the entries that were sent", text)
    return usable, len(named) - len(usable)


def verdict(text: str, possible: Sequence[str]) -> tuple[str, str]:
    """The verdict and the reason."""
    if isinstance(given := _json(text), dict) and "verdict" in given:
        said, reason = str(given["verdict"]), str(given.get("reason") or "")
    else:
        label = re.search(rf"(?i)(?:{_LABELS['verdict']})\**(?: is\b:?| ?[:：])[*\s]*", text)
        said, _, rest = text[label.end() if label else 0 :].partition("\n")
        because = re.search(rf"(?i)(?:{_LABELS['reason']})\** ?[:：][*\s]*(.*)", text)
        said = re.split(rf"(?i){_LABELS['reason']}", said)[0]
        reason = because[1] if because else rest
    word = re.split(r"[.。:：(（,，;—–]| - ", said.strip("-*`\"' ").lower())[0]
    name = re.sub(r"[\s-]+", "_", word.strip("*`\"' "))
    if name not in possible:
        raise malformed(f"it gives none of the verdicts {', '.join(possible)}", text)
    return name, excerpt(reason, 300)


def _labelled_entry(text: str) -> tuple[str, str, str]:
    """The title, the summary and the content. Whatever stands above a labelled title is chat."""
    if (blocks := parse(text)) and blocks[0].kind is Kind.FRONT_MATTER:
        text = text[blocks[0].end :].strip()  # The entry keeps its own.
    start = _field("title").search(text)
    if start and _field("summary").match(text[start.end() :].lstrip()):
        text = text[start.start() :]
    values = []
    for name in ("title", "summary"):
        found = _field(name).match(text)
        if not found and name == "title":
            found = re.match(r"# (.*)", text)
        values.append(found[1].strip("* ") if found else "")
        text = text[found.end() if found else 0 :].strip()
    return values[0], values[1], _CONTENT_LABEL.sub("", text)


def _field(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?im)^[#* ]*(?:{_LABELS[name]})\** ?[:：]\**(.*)")


def _is_entry(given: dict[str, object], text: str) -> bool:
    """As opposed to some JSON that the entry quotes."""
    is_quoted = _field("title").search(text) or any(b.kind is Kind.BULLET for b in parse(text))
    return "title" in given and not is_quoted


def _text_in(given: object, text: str) -> str:
    """The Markdown that a reply in JSON carries."""
    fields = given if isinstance(given, dict) else {}
    value = next((fields[key] for key in _TEXT_KEYS if key in fields), None)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "\n".join(each if BULLET.match(each) else as_bullet(each) for each in value)
    if not isinstance(value, str):
        raise malformed("it is JSON that is broken or holds no text", text)
    return value


def _members(group: object) -> list[int]:
    """From a list of numbers, or from an object that has one."""
    lists = group.values() if isinstance(group, dict) else [group]
    return next((each for each in lists if isinstance(each, list)), [])


def _json(text: str) -> object:
    """The first JSON in it, whatever prose surrounds that. None if it is broken."""
    if start := _JSON_START.search(text):
        with contextlib.suppress(ValueError, RecursionError):
            return json.JSONDecoder().raw_decode(text, start.start())[0]
    return None
