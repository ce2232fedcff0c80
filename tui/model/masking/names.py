"""Secrets that what they are called gives away: in prose, code, commands and tables."""

import re
from collections.abc import Iterator

from ..patterns import lazy
from .shapes import Finding
from .values import is_key, is_password, is_wordy

_PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)|parola d['’]ordine|contraseña|mot de passe|senha|пароль"
    r"|密码|密碼|口令|パスワード|비밀번호"
)
#: These have everyday meanings too, so letters alone are not taken for a password.
_MAYBE_PASSWORD = r"pass|pwd|pw|parola|pin"
_KEY = (
    r"secret|token|key|credentials?|chiave|segreto|bearer|basic|sig"
    r"|密钥|秘钥|密鑰|令牌|トークン|キー"
)
_NAME = lazy(rf"{_PASSWORD}|{_MAYBE_PASSWORD}|{_KEY}|login|mysql|curl")
_IS_PASSWORD, _IS_MAYBE, _IS_KEY = map(lazy, (_PASSWORD, _MAYBE_PASSWORD, _KEY))
_SECRET_KEY = lazy(
    r"(?:api|access|secret|private|account|auth|app|admin|client|master|service|role|signing"
    r"|encryption|licen[cs]e|subscription)[ _-]?$"
)
_NOT_SECRET = lazy(r"(?:pub|public|publishable|page|next|cursor|site|host|csrf)[ _-]?$")
_CLOSING = (
    r"(?![a-z])(?:[_-](?:base|prod|production|dev|staging|live|\d)\b| api\b)?[\\\"'`*_\]]{0,4}+"
)
_ASIDE = (
    r" ?[(（][^()（）\n]{1,30}[)）]| (?:for|of|on|to|di|del\w{0,2}|per)(?: [\w.'@-]{1,30}+){1,5}?"
)
_SIGN = r"[ \t]{0,20}+(?P<sign>=>|:=|[:：=]|(?<= )(?:\||->|→|—))(?!=)(?:[*_]{2}(?= ))?"
_FENCE_BELOW = r"(?P<below>[ \t\r]{0,9}\n\s{0,9}```\w{0,12}\r?\n)"
_VERB = r"(?P<verb> (?:is|was|è|ist|es|est)(?: now)?:?(?= )| ?(?:是|为|改为|改成|は)[:：]?)"
#: What stands between a name and its value. It can be as little as a space.
_LINK = lazy(
    rf"{_CLOSING}(?:(?:{_ASIDE})??\*{{0,2}}+(?:{_SIGN}{_FENCE_BELOW}?|{_VERB})"
    r"| to(?= )|(?<![\"'`*\]]))"
    r"[ \t]{0,20}+"
)
_VALUE = lazy(
    r"(?P<quote>\\?[\"'`]|\*\*)(?P<quoted>[^\n]{1,500}?)(?P=quote)"
    r"|[“「](?P<curly>[!-~ ]{1,200})[”」]"
    r"|(?P<groups>[a-z]{4}(?: [a-z]{4}){3}(?=\.?[ \r]*(?:\n|$)))"
    r"|[\"'`]?(?P<bare>(?:(?![;&,]\w{1,30}=)[!#-&(-\[\]-_a-{}~À-ɏ])++)"
)
_SHORT = 60
_CLAUSE_END = lazy(r"[\\\"'`*]{0,3}[ \t\r]*(?:\n|$|\.(?:\s|$)|[|，。])")
_COMMANDS = {
    "login": lazy(r"\**[:：]\** `?[\w.@-]{1,60}`? ?/ ?`?([!-_a-~]{4,100})"),
    "mysql": lazy(r"\w* (?:[^\n]{0,100}? )?-p['\"]?([!#-&(-_a-~]{4,100})"),
    "curl": lazy(r" (?:[^\n]{0,200}? )?(?:-u|--user) ['\"]?[\w.@-]{1,60}:([!#-&(-_a-~]{4,200})"),
    "pass": lazy(r"(?<=sshpass) -p ?['\"]?([!#-&(-_a-~]{4,100})"),
}
_TABLE = lazy(r"\n[ \t]*+\|[ :]*+-[ \t:|-]*+\r?\n((?:[ \t]*+\|[^\n]*+\n?)++)")
_ROW = lazy(r"[^\n]+")
_CELL = lazy(r"\|[ `*]*+((?:[^|\n\\]|\\.)*+)")


def named(text: str) -> Iterator[Finding]:
    # One capital has a lower case of two characters, which would shift every position after it.
    lower = text.replace("İ", "I").lower()
    done = 0
    for name in _NAME.finditer(lower):
        if name.start() >= done and (found := _command(text, name) or _assigned(text, name)):
            # A short value that is no secret may hold a name. Not reading a long one twice
            # keeps the time linear.
            done = found.end if found.kind or found.end - found.start > _SHORT else done
            if found.kind:
                yield found
    for table in _TABLE.finditer(text):
        yield from _columns(text, lower, table)


def _command(text: str, name: re.Match[str]) -> Finding | None:
    found = name[0] in _COMMANDS and _COMMANDS[name[0]].match(text, name.end())
    if found and is_password(value := found[1].rstrip(".,;"), may_be_words=name[0] != "login"):
        return Finding(found.start(1), found.start(1) + len(value), "password")
    return None


def _assigned(text: str, name: re.Match[str]) -> Finding | None:
    """The value that a name is given. Its kind is empty if it is no secret."""
    link = _LINK.match(name.string, name.end())
    if not link or (name[0].isascii() and not (link["sign"] or " " in link[0])):
        return None
    if not (found := _VALUE.match(text, link.end())) or not (part := found.lastgroup):
        return None
    value = found[part].rstrip(".,;:)]}*") if part == "bare" else found[part]
    start, end = found.start(part), found.start(part) + len(value)
    # A word after "password:" is the password only if the sentence does not go on.
    stands_alone = part != "bare" or bool(_CLAUSE_END.match(text, end))
    is_stated = link["sign"] in (":", "：", "=", "=>", ":=") or (
        part != "bare" and bool(link["verb"])
    )
    is_sentence = " " in value and not (is_stated and value[0].islower() and value.count(" ") < 8)
    if is_sentence or "](" in value or found[part].endswith("..."):
        kind = ""
    else:
        kind = _kind(name, value, may_be_words=stands_alone and is_stated and not link["below"])
    passed = found.end() if part == "bare" else start
    return Finding(start, end if kind else passed, kind)


def _kind(name: re.Match[str], value: str, *, may_be_words: bool) -> str:
    word, before = name[0], name.string[max(name.start() - 16, 0) : name.start()]
    if not value.isascii() and (is_wordy(value) or max(value) > "ɏ"):
        return ""
    if _IS_PASSWORD.fullmatch(word):
        return "password" if is_password(value, may_be_words=may_be_words) else ""
    if _IS_MAYBE.fullmatch(word):
        if before[-1:].isalpha() or before.endswith("-"):
            return ""
        if word == "pin":
            return "PIN" if value.isdigit() and 4 <= len(value) <= 8 else ""
        is_set = name.string.startswith(("=", ":", "：", '"', " ="), name.end())
        is_set &= len(value) >= 6
        is_sure = before.endswith("_") or not re.search("[_/.=-]", value)
        return "password" if is_set and is_sure and is_password(value, may_be_words=False) else ""
    if (
        not _IS_KEY.fullmatch(word)
        or " " in value
        or _NOT_SECRET.search(before)
        or not is_key(value)
    ):
        return ""
    if word in ("bearer", "basic"):
        return "authorization header" if not before[-1:].isalpha() else ""
    if word in ("key", "sig", "chiave", "キー") and not _SECRET_KEY.search(before):
        # Any table has keys, and those are hashes, ids and names.
        is_variable = before.endswith(("_", "?", "&")) or name.string.startswith(" api", name.end())
        is_id = is_wordy(value) or value in (value.lower(), value.upper()) or "/" in value
        if len(value) < 20 or (is_id and not is_variable) or ":" in value:
            return ""
    return "token" if word in ("token", "令牌", "トークン") else "key"


def _columns(text: str, lower: str, table: re.Match[str]) -> Iterator[Finding]:
    """The cells under a heading such as "Password"."""
    start, end = lower.rfind("\n", 0, table.start()) + 1, table.start()
    names = {
        number: name
        for number, cell in enumerate(_CELL.finditer(lower, start, end))
        for name in _NAME.finditer(lower, *cell.span(1))
        if not lower[name.end() : cell.end()].strip(" `*\r")
    }
    for row in _ROW.finditer(text, *table.span(1)) if names else ():
        for number, cell in enumerate(_CELL.finditer(text, *row.span())):
            value = cell[1].rstrip(" `*\r")
            name = names.get(number) if " " not in value else None
            if kind := name and _kind(name, value, may_be_words=True):
                yield Finding(cell.start(1), cell.start(1) + len(value), kind)
