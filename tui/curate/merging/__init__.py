"""The merge queue: which codex entries belong together, and their merged draft."""
