"""tiktoken's vocabularies: loaded from the cache, and downloaded only in another process."""

import contextlib
import functools
import os
import sys
import threading
import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from .. import cache as saved
from ..model import present
from ..model.errors import UsageError

if TYPE_CHECKING:
    from subprocess import Popen

    from tiktoken import Encoding

DOWNLOAD_SECONDS = 60
RETRY_AFTER_SECONDS = 6 * 3600
_CACHE_VARIABLE = "TIKTOKEN_CACHE_DIR"
#: The encodings that we count from an index: tiktoken's name for the file, and its SHA-256.
INDEXED = {
    "o200k_base": (
        "fb374d419588a4632f3f557e76b4b70aebbca790",
        "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    ),
    "cl100k_base": (
        "9b5ad71b2ce5302211f9c61530b329a4922fc6a4",
        "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    ),
}
_loading = threading.Lock()


class _NotCachedError(Exception):
    pass


def _refuse_download(blobpath: str) -> bytes:
    raise _NotCachedError(blobpath)


def check_name(name: str) -> None:
    if name in INDEXED:
        return
    import tiktoken

    if name not in (known := tiktoken.list_encoding_names()):
        raise UsageError(f"No tokenizer is called {name!r}.", f"Use estimate, {', '.join(known)}.")


def is_intact(name: str, folder: Path, kept: str | None) -> bool:
    """Of an indexed encoding. Its file is hashed again only when it has changed."""
    seen = time.time_ns()
    try:
        found = os.stat(folder / INDEXED[name][0])
    except OSError:
        return False
    note = saved.path_for(kept, "vocabularies", name) if kept else None
    if note and saved.load(note) == saved.stamp(found):
        return True
    if content(name, folder) is None:
        return False
    if note and saved.is_settled(found, seen):
        saved.save(note, saved.stamp(found))
    return True


def content(name: str, folder: Path) -> bytes | None:
    """The file of an indexed encoding. A damaged one is removed, as tiktoken removes it."""
    import hashlib

    file_name, expected = INDEXED[name]
    with contextlib.suppress(OSError):
        if (path := folder / file_name).is_file():
            if hashlib.sha256(data := path.read_bytes()).hexdigest() == expected:
                return data
            path.unlink()
    return None


def split_pattern(name: str) -> str:
    """tiktoken gives it out only with the vocabulary, which it is slow to parse."""
    from tiktoken_ext import openai_public  # type: ignore[import-untyped]

    with _loading:
        parse = openai_public.load_tiktoken_bpe
        openai_public.load_tiktoken_bpe = lambda *_, **__: {}
        try:
            return str(openai_public.ENCODING_CONSTRUCTORS[name]()["pat_str"])
        finally:
            openai_public.load_tiktoken_bpe = parse


@functools.cache
def edition() -> bytes:
    """Differs from one tiktoken to the next, which may know more of Unicode."""
    spec = find_spec("tiktoken")
    try:
        return Path(spec.origin).read_bytes() if spec and spec.origin else b""
    except OSError:
        return b""


def load(name: str, cache: Path) -> "Encoding | None":
    """The encoding if its vocabulary is in the cache and intact. Never touches the network."""
    import tiktoken
    import tiktoken.load

    # tiktoken has no offline switch, and its download has no time limit.
    with _loading:
        fetch, folder = tiktoken.load.read_file, os.environ.get(_CACHE_VARIABLE)
        tiktoken.load.read_file = _refuse_download
        os.environ[_CACHE_VARIABLE] = str(cache)
        try:
            return tiktoken.get_encoding(name)
        except (_NotCachedError, OSError):
            return None
        finally:
            tiktoken.load.read_file = fetch
            del os.environ[_CACHE_VARIABLE]
            if folder is not None:
                os.environ[_CACHE_VARIABLE] = folder


def start_download(name: str, cache: Path) -> "Popen[bytes] | None":
    """Fetch a vocabulary in the background, unless that was tried a short while ago."""
    attempt = cache / f"{name}.attempt"
    with contextlib.suppress(OSError):
        if present.is_within(RETRY_AFTER_SECONDS, attempt.stat().st_mtime):
            return None
    import subprocess

    present.unrepeatable()
    # -P keeps the project's folder off the child's import path.
    script = (
        "import os, sys, threading, tiktoken;"
        f"limit = threading.Timer({DOWNLOAD_SECONDS}, os._exit, [1]);"
        "limit.daemon = True; limit.start(); tiktoken.get_encoding(sys.argv[1])"
    )
    try:
        cache.mkdir(parents=True, exist_ok=True)
        attempt.touch()
        return subprocess.Popen(
            [sys.executable, "-P", "-c", script, name],
            cwd=cache,
            env={**os.environ, _CACHE_VARIABLE: str(cache)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError:
        return None
