"""How often a short note in an older encoding is read rightly. docs/figures.md has the figures.

The notes are made of the translated messages in /usr/share/locale. chardet and charset-normalizer
are measured too, if they are installed.
"""

import contextlib
import gettext
from pathlib import Path
from random import Random

from sevenfold.model.text.charsets import CHARSETS
from sevenfold.model.text.encodings import readable

CODECS = {"zh_CN": "gbk", "zh_TW": "cp950", "ja": "cp932", "ko": "cp949", "ru": "cp1251"}
CODECS |= {"pl": "cp1250"} | dict.fromkeys(("de", "es", "fr", "it"), "cp1252")
NOTES = 200
READERS = {"sevenfold": readable}
with contextlib.suppress(ImportError):
    import chardet

    READERS["chardet"] = lambda data: data.decode(chardet.detect(data)["encoding"] or "ascii")
with contextlib.suppress(ImportError):
    from charset_normalizer import from_bytes

    READERS["normalizer"] = lambda data: str(from_bytes(data, cp_isolation=[*CHARSETS]).best())


def messages(language):
    for path in sorted(Path("/usr/share/locale", language).glob("*/*.mo")):
        with contextlib.suppress(ValueError, LookupError, OSError), path.open("rb") as stream:
            catalog = {} if "iso" in path.name else gettext.GNUTranslations(stream)._catalog
            for text in (" ".join(message.split()) for message in catalog.values()):
                fits = text.encode(CODECS[language], "replace").decode(CODECS[language]) == text
                if fits and not text.isascii() and 4 < len(text) < 90:
                    yield text


def is_right(read, text, codec):
    with contextlib.suppress(UnicodeError, LookupError):
        return read(text.encode(codec)) == text
    return False


if __name__ == "__main__":
    for language, codec in CODECS.items():
        pool, random = list(messages(language)), Random(2026)
        for lines in (1, 3) if pool else ():
            picks = (random.choices(pool, k=lines) for _ in range(NOTES))
            notes = ["# Notes\n\n" + "".join(f"- {text}\n" for text in texts) for texts in picks]
            shares = (
                f"{name} {sum(is_right(read, note, codec) for note in notes) / NOTES:.1%}"
                for name, read in READERS.items()
            )
            print(language, codec, f"{lines} line(s):", *shares)
