"""The real Claude Code client, run as docs/drafts.md has it, takes a drafter's prompt as text."""

import json

import pytest
from claude_oracle import OracleError, run_client

from sevenfold.drafting import prompts
from sevenfold.drafting.cover import Cover

from memories import write

FLAGS = "--tools=", "--strict-mcp-config", "--no-session-persistence"


def test_a_file_that_the_memory_mentions_is_not_attached(project):
    root = project.parent
    note = f"- The recipes are in @{write(root / 'recipes.md', 'MARMALADE')} for now."
    sent = []
    for text in (note, Cover().cover(note)):
        try:
            run = run_client(root, project, [prompts.condense(text, "")], arguments=FLAGS)
        except OracleError as error:
            pytest.skip(f"ORACLE UNAVAILABLE: Claude Code: {error}")
        assert not run.raw_requests[0].get("tools")
        sent.append("MARMALADE" in json.dumps(run.raw_requests))
    assert sent == [True, False]
