"""tiktoken's vocabularies: loaded from the cache, and downloaded only in another process."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.errors import UsageError

if TYPE_CHECKING:
    from tiktoken import Encoding

DOWNLOAD_SECONDS = 60
RETRY_AFTER_SECONDS = 6 * 3600
_CACHE_VARIABLE = "TIKTOKEN_CACHE_DIR"
_loading = threading.Lock()


class _NotCachedError(Exception):
    pass


def _refuse_download(blobpath: str) -> bytes:
    raise _NotCachedError(blobpath)


def check_name(name: str) -> None:
    import tiktoken

    if name not in (known := tiktoken.list_encoding_names()):
        raise UsageError(f"No tokenizer is called {name!r}.", f"Use estimate, {', '.join(known)}.")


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


def start_download(name: str, cache: Path) -> "subprocess.Popen[bytes] | None":
    """Fetch a vocabulary in the background, unless that was tried a short while ago."""
    attempt = cache / f"{name}.attempt"
    with contextlib.suppress(OSError):
        if time.time() - attempt.stat().st_mtime < RETRY_AFTER_SECONDS:
            return None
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
