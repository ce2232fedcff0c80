"""Claude Code: auto memory, instructions, skills and subagents."""
