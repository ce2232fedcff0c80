"""The problems that tell of likely secrets in a memory file."""

from ..model.secrets import secrets_in
from .files import File


def secret_problems(file: File) -> list[str]:
    return ["holds a likely secret"] if secrets_in(file.text) else []
