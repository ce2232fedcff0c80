"""The problems that tell of likely secrets in a memory file."""

from ..model.secrets import remember_secrets, unescaped
from ..model.visible import counted
from .files import File
from .key_files import is_key_file, withhold_keys

MOST_LISTED = 10


def secret_problems(file: File) -> list[str]:
    """Each names a line and a kind, never a value. The values are masked from now on."""
    if file.derive(is_key_file):
        withhold_keys(file)
        return [
            "a settings file, read as memory: its keys reach the model. It is only counted here"
        ]
    findings = remember_secrets(text := unescaped(file.lf_text))
    problems = [
        f"line {text.count(chr(10), 0, start) + 1} holds a likely secret: {kind}"
        for start, _, kind in findings[:MOST_LISTED]
    ]
    if (more := len(findings) - MOST_LISTED) > 0:
        problems.append(f"holds {counted(more, 'more likely secret')}")
    return problems
