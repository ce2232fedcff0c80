"""Which older encoding some bytes are in: the one in which they read most like ordinary text."""

import re
from collections.abc import Callable
from functools import partial

from ..patterns import lazy

_SAMPLE = 4000
_LEAST_SCORE = 0.6
_PLAIN_RUN = lazy(r"(?<=[\0-\x7f])[\0-\x7f]+(?=[\0-\x7f])")
_MARKS = "‘’‚“”„«»–—…•·°€£§©®™×±µ¿¡ºª½²№\xa0"
_SPACED = lazy(r"[^\0-\x7f] (?=[^\0-\x7f])")
_CYRILLIC = lazy(r"(?<![^\W\d_])(?:[Ѐ-Яа-џҐґ][а-џґ]*+|[Ѐ-Я]++(?![^ ]))(?![^\W\d_])")


def likeliest(data: bytes) -> str | None:
    """A codec that reads all of `data`, or None if none reads it as text."""
    best, most = None, _LEAST_SCORE
    for codec, (_, score) in CHARSETS.items():
        try:
            sample = _PLAIN_RUN.sub("", data.decode(codec))[:_SAMPLE]
        except UnicodeDecodeError:
            continue
        usual = score(sample) / max(sum(char > "\x7f" for char in sample), 1)
        if usual > most:
            best, most = codec, usual
    return best


def _latin(letters: str, sample: str) -> float:
    """Accented letters stand among plain ones, and seldom three in a row."""
    usual = {*letters, *letters.upper(), *_MARKS}
    runs = re.findall(r"[^\0-\x7f]+", sample)
    words = (run for run in runs if len(core := run.strip(_MARKS)) < 2 or _is_pair(core))
    return sum(char in usual for word in words for char in word)


def _is_pair(letters: str) -> bool:
    return len(letters) == 2 and (letters[1].islower() or letters in ("ÇÃ", "ÇÕ", "ÉÉ"))


def _cyrillic(sample: str) -> float:
    return sum(map(len, _CYRILLIC.findall(sample))) + sum(map(sample.count, _MARKS))


def _double_byte(codec: str, common: bytes, has_spaces: bool, sample: str) -> float:
    """Each of these standards keeps its punctuation and its everyday characters in set rows."""
    usual = sum(bool(re.fullmatch(common, c.encode(codec, "replace"), re.DOTALL)) for c in sample)
    return usual - (0 if has_spaces else len(_SPACED.findall(sample)) / 4)


#: By codec, its name and how many of a text's characters are usual in it. The first wins a tie.
CHARSETS: dict[str, tuple[str, Callable[[str], float]]] = {
    "cp1252": ("Windows-1252 (Latin-1)", partial(_latin, "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþœß")),
    "gb18030": (
        "GBK (GB18030)",
        partial(_double_byte, "gb18030", rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]", False),
    ),
    "cp950": ("Big5", partial(_double_byte, "cp950", rb"[\xa1\xa4-\xc5].|\xc6[@-~]", False)),
    "cp932": ("Shift-JIS", partial(_double_byte, "cp932", rb"[\x81-\x83\x88-\x97].", False)),
    "euc_jp": (
        "EUC-JP",
        partial(_double_byte, "euc_jp", rb"[\xa1\xa3-\xa5\xb0-\xcf].", False),
    ),
    "cp949": ("EUC-KR", partial(_double_byte, "cp949", rb"[\xa1\xb0-\xc8][\xa1-\xfe]", True)),
    "cp1251": ("Windows-1251", _cyrillic),
    "cp1250": ("Windows-1250", partial(_latin, "áâăąäčćçďđéęěíîłľĺńňóôőöřŕśšşťţúůűüýźżž")),
}
