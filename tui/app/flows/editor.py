"""Editing a copy of some text in the person's own editor."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ...model.errors import UsageError


class EditorCopy:
    """A private temporary file. It is kept until `discard`, so a refused edit is not lost."""

    def __init__(self, suffix: str, content: bytes) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="sevenfold-edit-")) / f"memory{suffix}"
        self.path.write_bytes(content)

    def edit(self, environ: Mapping[str, str]) -> bytes:
        default = "notepad" if os.name == "nt" else "vi"
        editor = environ.get("VISUAL") or environ.get("EDITOR") or default
        # Ctrl+C is the editor's to handle. A handler, unlike SIG_IGN, is not inherited.
        interrupt = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            command = shlex.split(editor, posix=os.name != "nt")
            status = subprocess.run([*command, str(self.path)], check=False).returncode
            text = self.path.read_bytes()
        except (OSError, ValueError) as error:
            raise UsageError(f"The editor {editor!r} could not be run.", "Set $EDITOR.") from error
        finally:
            signal.signal(signal.SIGINT, interrupt)
        if status:
            raise UsageError(f"The editor exited with status {status}, so nothing was saved.")
        return text

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)
