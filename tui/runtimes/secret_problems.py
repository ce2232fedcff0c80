"""The problems that tell of likely secrets in a memory file."""

from ..model.masking.secrets import remember_secrets, unescaped
from ..model.problem import Problem, ProblemKind
from ..model.progress import pulse
from ..model.text.pieces import Piece, pieces_of
from ..model.visible import counted
from .files import File
from .key_files import is_key_file, withhold_keys

MOST_LISTED = 10


def secret_problems(file: File) -> list[Problem]:
    """Each names a line and a kind, never a value. The values are masked from now on."""
    if file.derive(is_key_file):
        withhold_keys(file)
        cause = "a settings file, read as memory: its keys reach the model"
        message, remedy = f"{cause}. It is only counted here", "Remove the import, pin or link."
        return [Problem(file.path, message, kind=ProblemKind.SECRET, cause=cause, remedy=remedy)]
    findings = _findings(file)
    problems = []
    for number, (line, kind) in enumerate(findings[: MOST_LISTED + 1]):
        cause = f"holds a likely secret: {kind}"
        message = f"line {line} {cause}"
        if number == MOST_LISTED:
            message = cause = f"holds {counted(len(findings) - number, 'more likely secret')}"
        problems.append(Problem(file.path, message, False, ProblemKind.SECRET, line, cause))
    return problems


def _findings(file: File) -> list[tuple[int, str]]:
    """The line and the kind of each. Only a private key can reach from one piece to the next."""
    text, found, above = file.lf_text, list[tuple[int, str]](), 0
    pieces = pieces_of(file.path, text)
    for piece in [Piece(text)] if any(each.derive(_has_key) for each in pieces) else pieces:
        found += ((above + line, kind) for line, kind in piece.derive(_secrets))
        above += piece.lines
    return found


def _has_key(text: str) -> bool:
    return "PRIVATE KEY" in unescaped(text)


def _secrets(text: str) -> list[tuple[int, str]]:
    pulse()
    found, line, at = [], 1, 0
    for start, _, kind in remember_secrets(text := unescaped(text)):
        line, at = line + text.count("\n", at, start), start
        found.append((line, kind))
    return found
