"""Try the four drafting jobs against a real model server, on a small scratch memory.

python benchmarks/drafts.py http://127.0.0.1:8080/v1 MODEL [--key-env NAME] [--rounds 2]
"""

import argparse
import contextlib
import io
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from sevenfold.cli.main import main

NOTES = (
    "- Please keep in mind that we must never deploy on a Friday, unless Mara has explicitly "
    "approved it beforehand, because nobody is on call during the weekend.",
    "- On 12 December the gauge import failed twice. After a lot of digging it turned out that "
    "the feed had switched from metres to centimetres, so we now divide by 100 in `parse.py`.",
    "- In order to be able to reach the staging database, you first need to open the tunnel on "
    "port 5433, and the password: Hn4tB7qX2vMe93 is what you then have to type in.",
)
ENTRIES = {
    "gauge-limits": ("Gauge API rate limits", "It allows 60 calls a minute. Never retry a 403."),
    "backups": ("Nightly backups", "They run at 02:00 and are kept for 30 days."),
    "throttling": ("When the tide feed says 429", "Wait 90 seconds. Batch up to 20 stations."),
    "style": ("Report style", "Use British spelling. Give heights in metres."),
    "restoring": ("Getting a lost table back", "Load last night's dump into staging first."),
}
JOBS = (
    *(("condense", f"MEMORY.md:{line}") for line in (3, 4, 5)),
    ("merge", "gauge-limits", "throttling"),
    ("merge", "backups", "restoring"),
    ("groups",),
    ("classify", "Always run the migrations before the tests."),
    ("classify", "Waiting for the build to finish right now."),
    ("classify", "3 March: fixed the typo in the footer and deployed it."),
)


def write_memory(folder: Path) -> None:
    folder.mkdir(parents=True)
    index = [f"- [{name}]({name}.md) — {summary}" for name, (summary, _) in ENTRIES.items()]
    lines = ["# Tides", "", *NOTES, "", "## Index", "", *index, ""]
    (folder / "MEMORY.md").write_text("\n".join(lines), "utf-8")
    for name, (summary, body) in ENTRIES.items():
        card = f"---\nname: {name}\ndescription: {summary}\n---\n\n{body}\n"
        (folder / f"{name}.md").write_text(card, "utf-8")


def attempt(words: tuple[str, ...], settings: str) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_memory(root / "project/memory")
        (root / "sevenfold.toml").write_text(settings, "utf-8")
        os.environ.update(HOME=scratch, SEVENFOLD_HOME=scratch, CLAUDE_CONFIG_DIR=scratch)
        with (
            contextlib.redirect_stdout(io.StringIO()) as out,
            contextlib.redirect_stderr(io.StringIO()),
        ):
            main(["draft", *words, "-C", str(root / "project"), "--yes", "--json"])
        return json.loads(out.getvalue())


def report(answer: Any) -> None:
    for name in ("error", "verdict", "reason", "remark"):
        if answer.get(name):
            print(f"  {name}: {answer[name]}")
    for proposal in answer.get("proposals", ()):
        print(f"  {proposal['title']}, saves {proposal['tokens_saved']}. {proposal['reason']}")
        for line in proposal["diff"].splitlines():
            if line.startswith("+") and line.strip("+ ") and not line.startswith("+++"):
                print(f"    {line}")
        for loss in proposal["losses"]:
            print(f"    {loss['fate']}: {loss['text']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--key-env", default="")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    table = {"url": options.url, "model": options.model, "key_env": options.key_env}
    table["timeout"] = 600
    toml = "[drafter]\n" + "".join(f"{key} = {json.dumps(text)}\n" for key, text in table.items())
    for job in JOBS * options.rounds:
        started, answer = time.monotonic(), attempt(job, toml)
        print(f"{' '.join(job)}  ({time.monotonic() - started:.0f} s)")
        report(answer)
