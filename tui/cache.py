"""Files that only save time. One that is damaged or can't be written is as good as missing.

`status` reads one before it imports anything else, so this module does without `pathlib`.
"""

import marshal
import os
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_FORMAT = f"sevenfold cache 1 {sys.implementation.cache_tag}\n".encode()
_MOST_BYTES = 8 * 2**20
_MOST_FILES = 64
_PLAINLY = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
#: How long a file system may go on giving writes one timestamp, with and without fractions.
_FINE_TICK_NS, _COARSE_TICK_NS = 30_000_000, 2_100_000_000


def folder(environ: "Mapping[str, str]") -> str:
    home = environ.get("HOME") or os.path.expanduser("~")
    if own := environ.get("SEVENFOLD_HOME"):
        own = home + own[1:] if own == "~" or own.startswith("~/") else own
        return os.path.join(os.path.abspath(own), "cache")
    if not os.path.isabs(shared := environ.get("XDG_CACHE_HOME", "")):
        usual = {"darwin": "Library/Caches", "win32": "AppData/Local"}.get(sys.platform, ".cache")
        shared = os.path.join(home, usual)
    return os.path.join(shared, "sevenfold", "cache")


def path_for(root: str, kind: str, subject: object) -> str:
    """Two subjects can share a file, so its value must say what it is true of."""
    return os.path.join(root, kind, f"{zlib.crc32(ascii(subject).encode()):08x}")


def load(path: str) -> "Any":
    """What `save` was given, or None."""
    try:
        with open(os.open(path, os.O_RDONLY | _PLAINLY), "rb", buffering=0) as stream:
            found = os.fstat(stream.fileno())
            is_ours = not hasattr(os, "geteuid") or found.st_uid == os.geteuid()
            if not is_ours or not 0 < found.st_size <= _MOST_BYTES:
                return None
            start, data = stream.read(len(_FORMAT) + 4), stream.read()
        return marshal.loads(data) if start == _start(data) else None
    except (OSError, ValueError, EOFError, TypeError):
        return None


def save(path: str, value: "Any") -> None:
    """`value` is made of numbers, strings, bytes and their containers."""
    if len(data := marshal.dumps(value)) > _MOST_BYTES:
        return
    kind = os.path.dirname(path)
    draft = f"{path}.{os.urandom(4).hex()}"
    try:
        make(os.path.dirname(kind))
        os.makedirs(kind, 0o700, exist_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _PLAINLY
        with open(os.open(draft, flags, 0o600), "wb") as stream:
            stream.write(_start(data))
            stream.write(data)
        os.replace(draft, path)
        if len(files := _files(kind)) > _MOST_FILES:
            _remove(sorted(files, key=os.path.getmtime)[:-_MOST_FILES])
    except OSError:
        _remove([draft])


def make(root: str) -> None:
    """Raises OSError. The folder above it can be the state folder, so that is private too."""
    for each in (os.path.dirname(root), root):
        os.makedirs(each, 0o700, exist_ok=True)


def clear(root: str) -> None:
    """Forget all that was worked out from anyone's memory."""
    for kind in ("counts", "answers"):
        _remove(_files(os.path.join(root, kind)))


def stamp(found: os.stat_result) -> tuple[int, ...]:
    """Differs after any change to a file that `is_settled`."""
    owner = found.st_mode, found.st_uid, found.st_gid
    return *owner, found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def is_settled(found: os.stat_result, seen: int) -> bool:
    """False if a write after `seen`, in Unix nanoseconds, could get the same timestamp."""
    changed = found.st_ctime_ns
    tick = _FINE_TICK_NS if changed % 10**9 else _COARSE_TICK_NS
    # On Windows that time is the file's birth, which a write leaves as it was.
    return sys.platform != "win32" and seen - changed > tick


def _start(data: bytes) -> bytes:
    return _FORMAT + zlib.crc32(data).to_bytes(4)


def _files(kind: str) -> list[str]:
    try:
        return [os.path.join(kind, name) for name in os.listdir(kind)]
    except OSError:
        return []


def _remove(paths: list[str]) -> None:
    for path in paths:
        try:  # noqa: SIM105  `contextlib` is slow to import.
            os.remove(path)
        except OSError:
            pass
