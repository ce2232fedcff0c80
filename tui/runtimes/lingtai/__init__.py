"""LingTai networks, of the codex generation and of the knowledge generation."""
