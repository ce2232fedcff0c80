"""What a run can ask of the file system and the environment, in a form that can be asked again."""

import os
import stat

from ..cache import stamp
from ..model.present import question

#: How a failure to reach a path is answered.
Failure = int | None


@question
def kind(path: str, follow: bool) -> int | Failure:
    """Its mode, or minus the error's number."""
    try:
        return os.stat(path, follow_symlinks=follow).st_mode
    except OSError as error:
        return failure(error)


@question
def version(path: str, follow: bool) -> tuple[int, ...] | Failure:
    try:
        return stamp(os.stat(path, follow_symlinks=follow))
    except OSError as error:
        return failure(error)


@question
def opened(path: str) -> tuple[int, ...] | Failure:
    """A network file system may say that a file is unchanged until it is opened."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except OSError as error:
        return failure(error)
    try:
        return stamp(os.fstat(descriptor))
    finally:
        os.close(descriptor)


@question
def names(path: str) -> list[str] | Failure:
    try:
        return os.listdir(path)
    except OSError as error:
        return failure(error)


@question
def children(path: str) -> list[tuple[str, bool, bool, bool]] | Failure:
    try:
        with os.scandir(path) as entries:
            return list(map(described, entries))
    except OSError as error:
        return failure(error)


@question
def target(path: str) -> str | Failure:
    try:
        return os.readlink(path)
    except OSError as error:
        return failure(error)


@question
def allows(path: str, mode: int) -> bool:
    return os.access(path, mode)


@question
def variable(name: str) -> str | None:
    return os.environ.get(name)


@question
def variables() -> list[str]:
    return list(os.environ)


def described(entry: "os.DirEntry[str]") -> tuple[str, bool, bool, bool]:
    is_link = entry.is_symlink()
    return entry.name, is_link, not is_link and entry.is_dir(), not is_link and entry.is_file()


def failure(error: OSError) -> Failure:
    return error.errno and -error.errno
