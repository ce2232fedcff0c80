"""The problems that tell of likely secrets in a memory file."""

from ..model.masking.secrets import remember_secrets, unescaped
from ..model.problem import Problem, ProblemKind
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
    findings = remember_secrets(text := unescaped(file.lf_text))
    problems = []
    for number, (start, _, kind) in enumerate(findings[: MOST_LISTED + 1]):
        line, cause = text.count("\n", 0, start) + 1, f"holds a likely secret: {kind}"
        message = f"line {line} {cause}"
        if number == MOST_LISTED:
            message = cause = f"holds {counted(len(findings) - number, 'more likely secret')}"
        problems.append(Problem(file.path, message, False, ProblemKind.SECRET, line, cause))
    return problems
