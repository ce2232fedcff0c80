"""Bytes that are not UTF-8 text: what they are instead, and the text that their writer meant."""

import codecs
import re
from functools import lru_cache

from ..patterns import lazy
from ..quick import dataclass
from ..visible import counted
from .charsets import CHARSETS, likeliest
from .lines import BOM, to_lf

#: UTF-32 comes first, since its little-endian mark opens with that of UTF-16.
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_NO_TEXT = lazy("[\0-\x06\x0e-\x1a\x1c-\x1f\ufffe\uffff]")
_ASCII = lazy("[\n -~]")
_NARROW_WORDS = lazy(rb"[a-z]{2} [a-z]{2,20} [a-z]{2}")
_STRAY = lazy("[\udc80-\udcff]")
_STRAYS = lazy("[\udc80-\udcff]{2}")
_HIGH_RUN = lazy(rb"[\x80-\xff]+")
# Windows leaves five bytes undefined. They are read as Latin-1 has them.
_AS_WESTERN = {0xDC00 + b: bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(128, 256)}


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    name: str
    can_convert: bool = True
    is_guess: bool = False
    loss: str = ""
    """What `text` does not carry over, if anything."""
    line: int = 1
    """The first that is not UTF-8, where the rest is."""

    def __str__(self) -> str:
        contrast = "" if "UTF-8" in self.name else ", not UTF-8"
        return f"it {'looks like' if self.is_guess else 'is'} {self.name}{contrast}"


def is_utf8_text(data: bytes) -> bool:
    try:
        return b"\0" not in data and (data.isascii() or bool(data.decode()))
    except UnicodeError:
        return False


def readable(data: bytes) -> str:
    """The text for a person's eyes, whatever its encoding."""
    return data.decode() if is_utf8_text(data) else decode(data).text


@lru_cache(maxsize=8)
def decode(data: bytes) -> Decoded:
    """For bytes that are not UTF-8 text. What can't be read is spelt out, never guessed at."""
    if found := _wide_in_part(data) or _wide(data) or _wide_and_damaged(data):
        return found
    if b"\0" in data:
        return _with_nuls(data) or _unknown(data, "binary")
    found = _cut_short(data) or _mostly_utf8(data) or _legacy(data)
    return found or _unknown(data, "in an unknown encoding")


def decode_as(data: bytes, encoding: str) -> Decoded | None:
    """None unless the text gives back the same bytes. Raises LookupError for an unknown name."""
    codec = codecs.lookup(encoding).name
    # These two would write the machine's own byte order, whatever the file's is.
    orders = [c for c in _WIDE if c.startswith(f"{codec}-")]
    codec = next((c for c in _marked(data) if c in orders), orders[0]) if orders else codec
    text = _exactly(data, codec)
    if text is None or not is_utf8_text(text.encode(errors="surrogatepass")):
        return None
    return Decoded(text.removeprefix(BOM), _name(codec))


def _exactly(data: bytes, codec: str) -> str | None:
    try:
        text = data.decode(codec)
        return text if text.encode(codec) == data else None
    except UnicodeError:
        return None


def _name(codec: str) -> str:
    if codec in CHARSETS:
        return CHARSETS[codec][0]
    return re.sub("-(?=[LB]E$)", " ", codec.upper())


def _unknown(data: bytes, name: str) -> Decoded:
    return Decoded(data.decode("utf-8", "backslashreplace"), name, can_convert=False)


def _marked(data: bytes) -> list[str]:
    return [codec for codec in _WIDE if data.startswith(BOM.encode(codec))]


def _wide(data: bytes) -> Decoded | None:
    marked = _marked(data)
    if _NARROW_WORDS.search(data) or not (marked or b"\0" in data):
        return None
    texts = {codec: text for codec in marked or _WIDE if (text := _wide_text(data, codec))}
    # In the wrong byte order, no character is ASCII.
    codec = max(texts, key=lambda codec: len(_ASCII.findall(texts[codec])), default=None)
    if codec is None or not (marked or _has_its_line_ends(data, texts[codec])):
        return None
    return Decoded(texts[codec].removeprefix(BOM), _name(codec), is_guess=not marked)


def _wide_text(data: bytes, codec: str) -> str | None:
    text = _exactly(data, codec)
    return None if text is None or _NO_TEXT.search(text) else text


def _has_its_line_ends(data: bytes, text: str) -> bool:
    """Narrow text with a NUL in it also reads as wide text, of one line and hardly any ASCII."""
    if data.count(b"\n") <= 2 * text.count("\n") > 0:
        return True
    return len(_ASCII.findall(text)) * 2 > len(text) or not is_utf8_text(data.replace(b"\0", b""))


def _wide_in_part(data: bytes) -> Decoded | None:
    """PowerShell's `>>` adds UTF-16 to any file, and other shells add UTF-8."""
    if b"\n\0" not in data:
        return None
    start = 0 if _marked(data) else data.rfind(b"\n", 0, max(data.index(b"\0") - 1, 0)) + 1
    end = data.rindex(b"\n\0") + 2
    before, wide, after = data[:start], _wide_text(data[start:end], "utf-16-le"), data[end:]
    # A last line of Chinese in UTF-16 can pass for ASCII, but hardly for a line of it.
    is_mixed = after.endswith(b"\n") or _NARROW_WORDS.search(after) if after else before
    if not (wide and is_mixed and is_utf8_text(before) and is_utf8_text(after)):
        return None
    if _NARROW_WORDS.search(data, start, end):
        return None
    text = before.decode() + wide.removeprefix(BOM) + after.decode()
    return Decoded(text, "part UTF-8 and part UTF-16 LE", is_guess=True)


def _wide_and_damaged(data: bytes) -> Decoded | None:
    """It can be read, but a conversion would lose some bytes for good."""
    if not (marked := _marked(data)) or _NARROW_WORDS.search(data):
        return None
    text = data.decode(marked[0], "backslashreplace").removeprefix(BOM)
    return Decoded(text, f"damaged {_name(marked[0])}", can_convert=False)


def _with_nuls(data: bytes) -> Decoded | None:
    """As a crash or a fixed-width export leaves it."""
    text = _exactly(data.replace(b"\0", b""), "utf-8")
    if text is None or _NO_TEXT.search(text):
        return None
    name = f"UTF-8 with {counted(data.count(0), 'NUL byte')}"
    return Decoded(text, name, loss="The NUL bytes are dropped.")


def _cut_short(data: bytes) -> Decoded | None:
    try:
        text, used = codecs.utf_8_decode(data, "strict", False)
    except UnicodeDecodeError:
        return None
    if text.isascii() and len(data) - used == 1:  # As likely the last letter of "café".
        return None
    loss = f"The cut character's bytes, {data[used:].hex(' ')}, become U+FFFD."
    return Decoded(text + "\ufffd", "UTF-8 with its last character cut short", loss=loss)


def _mostly_utf8(data: bytes) -> Decoded | None:
    """Other encodings seldom spell valid UTF-8 by chance, so a good share of it is no chance."""
    text = data.decode("utf-8", "surrogateescape")
    strays = len(_STRAY.findall(text))
    runs = _HIGH_RUN.findall(data)
    high, intact = sum(map(len, runs)), sum(len(run) for run in runs if is_utf8_text(run))
    if intact * 2 < high and strays * 5 > high and not (intact > 8 and intact * 5 > high):
        return None
    lines = data.splitlines(keepends=True)
    broken = b"".join(line for line in lines if not is_utf8_text(line))
    codec = likeliest(broken) if _STRAYS.search(text) and strays * 5 > high - intact else None
    if codec and _exactly(broken, codec):
        text = "".join(line.decode("utf-8" if is_utf8_text(line) else codec) for line in lines)
        return Decoded(text, f"part UTF-8 and part {_name(codec)}", is_guess=True)
    return _with_strays(text)


def _with_strays(text: str) -> Decoded:
    strays = [found.start() for found in _STRAY.finditer(text)]
    line = to_lf(text[: strays[0]]).count("\n") + 1
    where = f"{'from' if strays[1:] else 'at'} line {line:,}"
    name = f"UTF-8 with {counted(len(strays), 'stray byte')} {where}"
    loss = "Each stray byte becomes the character that it is in Windows-1252."
    return Decoded(text.translate(_AS_WESTERN), name, loss=loss, line=line)


def _legacy(data: bytes) -> Decoded | None:
    if (codec := likeliest(data)) and (text := _exactly(data, codec)):
        return Decoded(text.removeprefix(BOM), _name(codec), is_guess=True)
    if len(_STRAY.findall(text := data.decode("utf-8", "surrogateescape"))) == 1:
        return _with_strays(text)
    return None
