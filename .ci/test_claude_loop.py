"""What `sevenfold init` and `sevenfold hook install` set up, in the real Claude Code client."""

import json
import subprocess
import sys

import pytest
from claude_oracle import OracleError, run_client, tool

from sevenfold.fitter.hook import hook_step
from sevenfold.fitter.setup import DENIED
from sevenfold.places import Places

from memories import write

#: It stands in for Sevenfold, which the sandbox can't see, and notes how it was called.
STAND_IN = '#!/bin/sh\necho "$*" >> "{calls}"\necho "Said by the stand-in."\n'


def run(project, start=None, **options):
    try:
        return run_client(project.parent, start or project, **options)
    except OracleError as error:
        pytest.skip(f"ORACLE UNAVAILABLE: Claude Code: {error}")


def stand_in(folder, name, calls):
    path = write(folder / name, STAND_IN.format(calls=calls))
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("language", "instructions"), [("en", None), ("zh", "CLAUDE.md"), ("it", "AGENTS.md")]
)
def test_a_new_memory_is_sent_and_its_skill_listed(cli, project, language, instructions):
    if instructions:
        write(project / instructions, "Answer briefly.")
    assert cli("init", "--language", language, "--skill", "--yes").status == 0
    pad, request = project / "memory/MEMORY.md", run(project).first
    sent = {file["path"]: file["sent"] for file in request["files"]}
    assert sent[str(pad)] == pad.read_text().strip() == cli.show(1)
    assert request["skills"]["sevenfold-memory"] == cli.show(4)
    if instructions:
        assert sent[str(project / instructions)].startswith("Answer briefly.")


def test_the_rules_stop_approving_and_leave_proposing(cli, project):
    subprocess.run(["git", "init", "-q"], check=True)
    calls, programs = project.parent / "calls", project.parent / "bin"
    for name in ("sevenfold", "python", "uvx"):
        stand_in(programs, name, calls)
    assert cli("init", "--deny-approve", "--yes").status == 0
    denied = [
        *(f"sevenfold {command}" for command in DENIED),
        "sevenfold approve --all --queue trim",
        "sevenfold -C . approve 1a2b",
        "sevenfold -C . health 1a2b --apply",
        "sevenfold --agent=claude --json approve 1a2b",
        "python -m sevenfold approve 1a2b",
        "uvx sevenfold approve 1a2b",
        f"{programs}/sevenfold approve 1a2b",
        "cd . && SEVENFOLD_OFFLINE=1 sevenfold approve 1a2b | cat",
        "sh -c 'sevenfold approve 1a2b'",
    ]
    allowed = [
        "sevenfold classify 'We store and approve invoices' -C .",
        "sevenfold propose memory/MEMORY.md new.md --reason 'Please approve it'",
        "sevenfold decision 1a2b",
        "sevenfold check",
        "sevenfold health 1a2b",
    ]
    # The limit that the docs state: the rules see only the text of the command.
    write(project / "sub/tidy.sh", "sevenfold approve from-a-script\n")
    commands = [*denied, *allowed, "sh tidy.sh"]
    run(
        project,
        project / "sub",
        replies=[[tool("Bash", command=command) for command in commands]],
        env={"PATH": f"{programs}:/usr/bin:/bin"},
        arguments=["--allowedTools=Bash"],
    )
    ran = [command.removeprefix("sevenfold ").replace("'", "") for command in allowed]
    assert calls.read_text().splitlines() == [*ran, "approve from-a-script"]


def test_the_hook_runs_and_is_harmless_once_sevenfold_is_gone(project, monkeypatch):
    calls = project.parent / "calls"
    program = stand_in(project.parent / "Ada's tools", "sevenfold", calls)
    monkeypatch.setattr(sys, "argv", [str(program)])
    hook_step(Places.at(project), install=True).apply()
    assert "Said by the stand-in." in json.dumps(run(project).raw_requests[0])
    assert calls.read_text() == "hook\nhook\n"
    program.unlink()
    after = run(project)
    assert after.report["results"] == ["Done."]
    assert "tools/sevenfold" not in json.dumps(after.raw_requests[0])
