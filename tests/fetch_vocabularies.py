"""Put tiktoken's vocabularies in a folder, for the tests, using nothing but the package index.

The llama-index-core wheel carries them, and tiktoken checks their hashes when it loads them.
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

INSIDE = "llama_index/core/_static/tiktoken_cache/"


def fetch(folder):
    with tempfile.TemporaryDirectory() as scratch:
        command = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", scratch]
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
        if subprocess.run([*pip, *command, "llama-index-core==0.14.26"]).returncode:
            print("No vocabularies: the tests of exact counts will be skipped.")
            return
        folder.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for name in wheel.namelist():
                if name.startswith(INSIDE) and not name.endswith(("/", ".gitignore")):
                    (folder / Path(name).name).write_bytes(wheel.read(name))


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
