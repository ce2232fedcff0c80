"""Sevenfold: supervise the file-based memory of AI agents."""
