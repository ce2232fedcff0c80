"""What the estimate sees of a text: o200k_base's pieces, and the features of each.

Any change here needs a new table from `benchmarks/fit_estimate.py`.
"""

import re

# `re` has no Unicode categories. These ranges come close, and are small enough to compile fast.
_DIGITS = r"0-9\uff10-\uff19"
_SYMBOLS = (
    r"\x00-\x08\x0e-\x1f!-/:-@\[-`{-\x9f¡-¿×÷\u2010-\u2bff\u3001-\u3004\u3008-\u303f・"
    r"\ufe00-\ufe6f！-／：-＠［-｀｛-･\uffe0-\uffff\u200b-\u200f\U0001f000-\U0001ffff"
)
_NO_LETTERS = rf"\s{_DIGITS}{_SYMBOLS}"
_UPPER = rf"[^{_NO_LETTERS}a-zß-ÿά-ώа-џ]"
_LOWER = rf"[^{_NO_LETTERS}A-ZÀ-ÞΆ-ΫЀ-Я]"
# Every repeat is bounded, which keeps time linear and cached pieces small.
_PIECE = re.compile(
    rf"[ \t\xa0\u3000{_SYMBOLS}]?(?:{_UPPER}{{0,64}}{_LOWER}{{1,64}}|{_UPPER}{{1,64}})"
    r"(?:'(?:[stmdSTMD]|re|ve|ll))?"
    rf"|[{_DIGITS}]{{1,3}}"
    rf"| ?[{_SYMBOLS}]{{1,128}}[\r\n/]{{0,16}}"
    r"|\s{0,127}[\r\n]|\s{1,128}(?!\S)|\s"
)
_RULE = re.compile(r"([-=_*#.~/+ \t\n─━═])\1{4,}")
_VISIBLE = str.maketrans("\n\r\t", "¶¤¬")
_EDGE = "¦"
_LONGEST_SHAPE = 20
_LAST_BLOCK = 0x200


def pieces(text: str) -> list[str]:
    """The words, numbers, marks and blanks that no token reaches across."""
    return _PIECE.findall(text)


def features(piece: str) -> list[str]:
    """Sequences of one to four characters, and longer names for the piece's other traits."""
    found = ["piece"]
    if _RULE.search(piece):
        # One token covers many characters of a rule or an indent, so they are counted in eights.
        for rule in _RULE.finditer(piece):
            found += [f"rule {rule[1].translate(_VISIBLE)}"] * ((len(rule[0]) + 3) // 8)
        piece = _RULE.sub(r"\1\1\1\1\1", piece)
    if piece[-1].isalpha():
        found += _shapes(piece)
    if not piece.isascii():
        # A character that the table lacks is priced like its neighbours in Unicode.
        found += [f"U+{min(ord(c) >> 8, _LAST_BLOCK):02X}xx" for c in piece if c > "\x7f"]
        if piece[0] == " " and piece[1] > "\u0800":
            # A space can merge with the first bytes of a character, and so break it apart.
            found.append(f" U+{ord(piece[1]) & ~0x3F:04X}")
    if not piece.isprintable():
        piece = piece.translate(_VISIBLE)
        found += ["invisible" for c in piece if not c.isprintable()]
    found += piece
    marked = piece + _EDGE if piece[0] == " " else _EDGE + piece + _EDGE
    for size in (2, 3, 4):
        found += [marked[at : at + size] for at in range(len(marked) - size + 1)]
    return found


def _shapes(piece: str) -> list[str]:
    lead, word = ("", piece) if piece[0].isalpha() else (" " if piece[0] == " " else "-", piece[1:])
    if word[0] > "\u024f" or word[-1] > "\u024f":
        return [f"{lead}other {min(len(word), 4)}"]
    case = "word" if word.islower() else "WORD" if word.isupper() else "Word"
    return [f"{lead}{case} {min(len(word), _LONGEST_SHAPE)}", f"{lead}{case}-{word[-2:].lower()}"]
