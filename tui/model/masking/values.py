"""Telling a secret's value from a placeholder, a reference to one, code or prose."""

import re

from ..patterns import lazy

_FILLER = lazy(
    r"x{4}|\*{3}|\.{3}|[…•]|example|placeholder|redacted|masked|change[_-]?(?:me|this|it)|dummy"
    r"|(?<![a-z0-9])(?:your|my[_-]|replace|insert|fake|sample|mock|here(?![a-z0-9]))",
    re.IGNORECASE,
)
_REFERENCE = lazy(
    r"[<{\[(]|%[\w(]+[%)]|\$(?:[{(]|[A-Z_][A-Z0-9_]*\b|[a-z_:]+$|\d$)|[~.]{0,2}/[\w.-]+/|[~.]+/"
    r"|[A-Za-z]:\\|[a-z][\w+]*://|(?:env|vault|arn|file|keychain):|--?[a-z]"
)
_CODE = lazy(
    r"[\w.!?:&*]*[(\[<]|[A-Za-z_]\w*(?:[?!]?\.[A-Za-z_]\w{0,30})+!?$|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$"
    r"|.*\$?\{\w"
)
_NAMES_ITSELF = lazy(
    r"(?:my|the|new|old|test|user|admin|db|secure|strong|valid|wrong|super|[\W_])*+"
    r"(?:pass(?:word|wd)?|pwd?|secret|token)\W*$|password123$",
    re.IGNORECASE,
)
_QUANTITY = lazy(r"[v~≈>^]?\d+(?:[.,:/-]\d+)+\w{0,3}|\d{1,4}[+-]?[A-Za-z]{1,10}\+?")
_LONG_RUN = lazy(r"[A-Za-z0-9]{14,}")
_PIECE = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
#: What a note says of a password in one word, and what a schema calls its type.
_SAID = lazy(
    r"[a-z]+(?:ed|ing|ly|ion|able|ible|less|ata|ato)|none|null|true|false|empty|blank|same|unknown"
    r"|unset|optional|string|text|number|boolean|bytes|varchar|default|random|strong|weak|hidden"
    r"|invalid|valid|wrong|correct|incorrect|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|base64|1password"
    r"|bitwarden|vault|keychain|below|above|value|input|field|reset|await|nessuna|vuota|oauth2",
    re.IGNORECASE,
)


def is_filler(value: str) -> bool:
    """Whether it was typed as a stand-in for a key."""
    return bool(_FILLER.search(value[:60]) or _FILLER.search(value[-12:]))


def looks_random(value: str) -> bool:
    """Names change between words, and a key changes between cases and digits all the time."""
    if any(map(_is_choppy, _LONG_RUN.findall(value[:200]))):
        return True
    pieces = _PIECE.findall(value[:200])
    in_words = sum(len(piece) for piece in pieces if _is_word(piece))
    return len(pieces) >= 4 and in_words < sum(map(len, pieces)) / 2


def is_key(value: str) -> bool:
    if len(value) < (16 if is_wordy(value) else 12) or _stands_in(value):
        return False
    return looks_random(value) or (
        value.isalnum() and bool(re.search(r"[A-Za-z].*\d{3}", value[:200]))
    )


def is_password(value: str, *, may_be_words: bool) -> bool:
    """With `may_be_words`, letters alone will do: the wording leaves no doubt."""
    if len(value) < 4 or _stands_in(value) or _NAMES_ITSELF.match(value) or _SAID.fullmatch(value):
        return False
    if is_wordy(value):
        return may_be_words and len(value) >= 6 and not re.search("(?i)password|secret", value)
    return value.isdigit() or (not _QUANTITY.fullmatch(value) and bool(re.search(r"\w", value)))


def is_wordy(value: str) -> bool:
    return not re.search(r"[\d!@#$%^&*+=?~]", value)


def _is_choppy(run: str) -> bool:
    pieces = _PIECE.findall(run)
    return len(run) < 3.2 * len(pieces) or sum(map(str.isdigit, pieces)) > 1


def _is_word(piece: str) -> bool:
    """It has a vowel, and a letter that no hexadecimal number has."""
    letters = set(piece.lower())
    return len(piece) >= 4 and bool(letters & set("aeiouy") and letters - set("abcdef"))


def _stands_in(value: str) -> bool:
    start = value[:200]
    is_code = _CODE.match(start) and not (looks_random(start) and len(start) >= 24)
    return bool(is_code or _REFERENCE.match(start)) or is_filler(value)
