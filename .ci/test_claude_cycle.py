"""One whole cycle in the real Claude Code client, with the real Sevenfold as its hook."""

import json
import os
import sys
from pathlib import Path

import pytest
from claude_oracle import OracleError, run_client, tool

import sevenfold

from memories import budget, write

DIARY = "".join(f"- {day} March: raked row {day}, nothing to report.\n" for day in range(1, 21))
RULE = "- Never spray during bloom.\n"
PERSON = (
    "sevenfold decision --json > decisions.json && sevenfold approve --comment 'Good. No diaries.'"
    " $(python -c \"import json; print(json.load(open('decisions.json'))['decisions'][0]['id'])\")"
)


def test_the_agent_writes_and_proposes_the_person_approves_and_the_agent_reloads(cli, project):
    assert cli("init", "--skill", "--deny-approve", "--yes").status == 0
    assert cli("hook", "install").status == 0
    budget(project, 300)
    pad = project / "memory/MEMORY.md"
    short = write(project.parent / "short.md", pad.read_text() + RULE)
    long = write(project.parent / "long.md", short.read_text() + DIARY)
    own = {name: value for name, value in os.environ.items() if name.startswith("SEVENFOLD_")}
    env = own | {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    person = f"export {' '.join(f'{k}={v}' for k, v in env.items())}; cd {project}; {PERSON}"
    replies = [
        [tool("Bash", command=f"cp {long} memory/MEMORY.md")],
        [{"text": "Noted."}],
        [tool("Bash", command=f"sevenfold propose memory/MEMORY.md {short} --reason 'No diary'")],
        [{"shell": f"export HOME={project.parent}/home; {person}"}, {"text": "Proposed."}],
        [{"text": "Thanks."}],
        [{"text": "<summary>We tidied up.</summary>"}],
    ]
    try:
        run = run_client(
            project.parent,
            project,
            ["Take notes.", "Go on.", "And now?", "/compact", "Carry on."],
            replies,
            env,
            ["--allowedTools=Bash"],
            dict.fromkeys((sys.base_prefix, Path(sevenfold.__file__).parents[1], sys.prefix)),
        )
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Claude Code: {error}")
    first, _, warned, _, answered, _, last = map(json.dumps, run.raw_requests)
    assert "memory supervisor" not in first
    assert "is over its budget" in warned and "was approved" not in warned
    assert "was approved and applied" in answered and "Good. No diaries." in answered
    assert answered.count("is over its budget") == 1
    sent = {file["path"]: file["sent"] for file in run.report["requests"][-1]["files"]}
    assert sent[str(pad)] == short.read_text().strip() == pad.read_text().strip()
    assert "is over its budget" not in last
