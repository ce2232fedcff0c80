"""Runs the real commands on a project in a folder that nothing else knows."""

import contextlib
import io
import json
import os
import tempfile
from pathlib import Path
from unittest import mock

from sevenfold.cli.main import main
from sevenfold.language import sentence_model

_FOLDERS = {
    "HOME": "home",
    "CLAUDE_CONFIG_DIR": "claude",
    "SEVENFOLD_CLAUDE_MANAGED_DIR": "managed",
    "SEVENFOLD_HOME": "state",
}


@contextlib.contextmanager
def project():
    """Its parent holds the home, Claude Code's folder and the state."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / "project").mkdir()
        if model := sentence_model.chosen():
            write({root / "state/sevenfold.toml": f"model = {json.dumps(model.source)}"})
        with mock.patch.dict(os.environ, {name: str(root / own) for name, own in _FOLDERS.items()}):
            yield root / "project"


def write(files):
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def run(folder, *words):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as errors,
    ):
        status = main([*map(str, words[:1]), "-C", str(folder), "--json", *map(str, words[1:])])
    if status:
        raise SystemExit(f"sevenfold {words[0]} failed: {errors.getvalue()}")
    return json.loads(out.getvalue())
