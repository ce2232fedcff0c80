"""A command that reads a prompt on stdin, run where no file of the project can steer it."""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..model.errors import RefusedError
from ..model.visible import excerpt
from .patience import MOST_REPLY_BYTES, TICK_SECONDS, TOO_MUCH, Patience

_CHUNK = 65_536
_KEPT_OF_STDERR = 8192
_NAMES_THE_PROJECT = ("OLDPWD", "CLAUDE_PROJECT_DIR", "GIT_DIR", "GIT_WORK_TREE")


def run(
    words: Sequence[str],
    environ: Mapping[str, str],
    is_trusted: Callable[[Path], bool],
    prompt: str,
    patience: Patience,
) -> str:
    """`is_trusted` is false for a folder that lies in a project."""
    name = Path(words[0]).name
    try:
        parents = map(Path, (tempfile.gettempdir(), "/tmp", environ.get("HOME", "/")))
        parent = next(filter(is_trusted, parents), "/")
        with tempfile.TemporaryDirectory("", "sevenfold-", parent, True) as folder:
            own = _environment(environ, is_trusted) | {"PWD": folder}
            status, out, err = _finish(words, own, folder, prompt.encode(), patience)
    except OSError as error:
        cause = "was not found" if isinstance(error, FileNotFoundError) else "can't be run"
        raise RefusedError(
            f"The command {words[0]} {cause}: {error.strerror}.",
            "Give its full path in drafter.command. Folders of the project are not searched.",
        ) from None
    if status:
        how = f"exit status {status}" if status > 0 else f"signal {-status}"
        said = (err.strip() or out.strip()).decode("utf-8", "replace").rpartition("\n")[2]
        quote = f" It says: “{excerpt(said, 160)}”" * bool(said)
        raise RefusedError(f"The command {name} failed, with {how}.{quote}")
    try:
        return out.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RefusedError(f"The reply is malformed: {name} did not print UTF-8.") from None


def _environment(environ: Mapping[str, str], is_trusted: Callable[[Path], bool]) -> dict[str, str]:
    folders = map(Path, os.get_exec_path(environ))
    path = os.pathsep.join(str(each) for each in folders if each.is_absolute() and is_trusted(each))
    return {k: v for k, v in environ.items() if k not in _NAMES_THE_PROJECT} | {"PATH": path}


def _finish(
    words: Sequence[str], environ: Mapping[str, str], folder: str, prompt: bytes, patience: Patience
) -> tuple[int, bytes, bytes]:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words, 0, None, pipe, pipe, pipe, cwd=folder, env=environ, start_new_session=True
    ) as process:
        try:
            out, err = _converse(process, prompt, patience)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, out, err


def _converse(
    process: "subprocess.Popen[bytes]", prompt: bytes, patience: Patience
) -> tuple[bytes, bytes]:
    """Until it has ended and its pipes are dry. A child that it leaves may keep them open."""
    assert process.stdin and process.stdout and process.stderr
    out, err = bytearray(), bytearray()
    with selectors.DefaultSelector() as selector:
        os.set_blocking(process.stdin.fileno(), False)
        selector.register(process.stdin, selectors.EVENT_WRITE)
        selector.register(process.stdout, selectors.EVENT_READ, out)
        selector.register(process.stderr, selectors.EVENT_READ, err)
        while True:
            patience.check()
            has_ended = process.poll() is not None
            ready = selector.select(0 if has_ended else TICK_SECONDS)
            if has_ended and not ready:
                return bytes(out), bytes(err)
            for key, _ in ready:
                if key.data is None:
                    if not (prompt := _unsent(key.fd, prompt)):
                        selector.unregister(key.fileobj)
                        process.stdin.close()
                elif chunk := os.read(key.fd, _CHUNK):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            del err[:-_KEPT_OF_STDERR]
            if len(out) > MOST_REPLY_BYTES:
                raise RefusedError(TOO_MUCH)


def _unsent(descriptor: int, data: bytes) -> bytes:
    try:
        return data[os.write(descriptor, data) :]
    except BlockingIOError:
        return data
    except BrokenPipeError:
        return b""
